//! Every write that matters goes through [`Disk`], so that a test can cut the power anywhere.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use sa_record::{Code, Problem};

pub trait Disk: Send + Sync {
    /// Creates a file that must not exist yet.
    fn create(&self, path: &Path) -> io::Result<Box<dyn DiskFile>>;
    /// Cuts a file to `keep` bytes and opens it for writing there.
    fn reopen(&self, path: &Path, keep: u64) -> io::Result<Box<dyn DiskFile>>;
    /// Creates one folder, for its owner alone.
    fn create_dir(&self, path: &Path) -> io::Result<()>;
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;
    /// Removes a file, or a folder with all in it.
    fn remove(&self, path: &Path) -> io::Result<()>;
    /// Makes the names in a folder durable.
    fn sync_dir(&self, path: &Path) -> io::Result<()>;
}

pub trait DiskFile: Write + Send {
    fn sync(&mut self) -> io::Result<()>;
}

pub struct OsDisk;

/// Turns an I/O error into a problem that says what was being done to which file.
pub trait OrProblem<T> {
    fn or_cannot(self, verb: &str, path: &Path) -> Result<T, Problem>;
}

impl<T> OrProblem<T> for io::Result<T> {
    fn or_cannot(self, verb: &str, path: &Path) -> Result<T, Problem> {
        self.map_err(|error| {
            let hint = match error.kind() {
                ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
                    "Make room on the disk, then try again. Nothing recorded is lost."
                }
                ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
                    "Check the permissions of the file and its folder."
                }
                _ => "Check that the disk is mounted and that a synced file is available offline.",
            };
            let message = format!("Cannot {verb} {}: {error}.", path.display());
            Problem::new(Code::Storage, message, hint)
        })
    }
}

impl dyn Disk {
    /// Creates a folder and any missing above it, durably.
    pub fn ensure_dir(&self, path: &Path) -> Result<(), Problem> {
        let Some(parent) = path.parent().filter(|_| !path.is_dir()) else {
            return Ok(());
        };
        self.ensure_dir(parent)?;
        match self.create_dir(path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists && path.is_dir() => Ok(()),
            created => created,
        }
        .and_then(|()| self.sync_dir(parent))
        .or_cannot("create", path)
    }

    /// Puts a whole file at `path`, or leaves what was there.
    pub fn replace(&self, path: &Path, bytes: &[u8]) -> Result<(), Problem> {
        let folder = path.parent().unwrap_or(path);
        let write = |file: &mut dyn Write| {
            file.write_all(bytes).or_cannot("write", path)?;
            Ok((path.to_owned(), ()))
        };
        self.publish(folder, write)
    }

    /// Renames a file or folder, durably, making the new parent if need be.
    pub fn relocate(&self, from: &Path, to: &Path) -> Result<(), Problem> {
        let (old, new) = (from.parent().unwrap_or(from), to.parent().unwrap_or(to));
        self.ensure_dir(new)?;
        self.rename(from, to)
            .and_then(|()| self.sync_dir(new))
            .and_then(|()| self.sync_dir(old))
            .or_cannot("move", from)
    }

    /// Writes a temporary file in `folder`, syncs it, and gives it the name that `write` returns.
    pub fn publish<T>(
        &self,
        folder: &Path,
        write: impl FnOnce(&mut dyn Write) -> Result<(PathBuf, T), Problem>,
    ) -> Result<T, Problem> {
        self.ensure_dir(folder)?;
        let temporary = folder.join(format!(".{:016x}.tmp", rand::random::<u64>()));
        let attempt = || {
            let mut file = self.create(&temporary).or_cannot("write in", folder)?;
            let (path, value) = write(&mut file)?;
            file.sync().or_cannot("write", &path)?;
            drop(file);
            self.rename(&temporary, &path)
                .and_then(|()| self.sync_dir(path.parent().unwrap_or(folder)))
                .or_cannot("write", &path)?;
            Ok(value)
        };
        attempt().inspect_err(|_| drop(self.remove(&temporary)))
    }
}

impl Disk for OsDisk {
    fn create(&self, path: &Path) -> io::Result<Box<dyn DiskFile>> {
        Ok(Box::new(File::create_new(path)?))
    }

    fn reopen(&self, path: &Path, keep: u64) -> io::Result<Box<dyn DiskFile>> {
        let mut file = OpenOptions::new().write(true).open(path)?;
        file.set_len(keep)?;
        file.seek(SeekFrom::Start(keep))?;
        Ok(Box::new(file))
    }

    fn create_dir(&self, path: &Path) -> io::Result<()> {
        let builder = &mut DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
        builder.create(path)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        patiently(|| fs::rename(from, to))
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        if path.symlink_metadata()?.is_dir() {
            patiently(|| fs::remove_dir_all(path))
        } else {
            patiently(|| fs::remove_file(path))
        }
    }

    fn sync_dir(&self, path: &Path) -> io::Result<()> {
        // Windows cannot sync a folder; NTFS journals its names.
        if cfg!(windows) {
            return Ok(());
        }
        File::open(path)?.sync_all()
    }
}

impl DiskFile for File {
    fn sync(&mut self) -> io::Result<()> {
        self.sync_data()
    }
}

/// Windows will not rename a folder while a reader has a file in it open, nor touch a file that
/// a virus scanner or a sync client is looking at. Those soon let go.
fn patiently(change: impl Fn() -> io::Result<()>) -> io::Result<()> {
    const PATIENCE: Duration = Duration::from_secs(2);
    /// Access denied, a sharing violation, and a folder whose removed files are still open.
    const BUSY: [i32; 3] = [5, 32, 145];
    let started = Instant::now();
    loop {
        let result = change();
        let code = result.as_ref().err().and_then(io::Error::raw_os_error);
        let is_busy = cfg!(windows) && code.is_some_and(|it| BUSY.contains(&it));
        if !is_busy || started.elapsed() > PATIENCE {
            return result;
        }
        thread::sleep(Duration::from_millis(10));
    }
}

/// Whether Windows takes this name for a device, a stream or another file's. Never so elsewhere.
pub fn is_reserved_name(name: &str) -> bool {
    let stem = name
        .split('.')
        .next()
        .unwrap_or(name)
        .trim_end()
        .to_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    let is_port = port.is_some_and(|n| n.chars().count() == 1 && "0123456789¹²³".contains(n));
    let is_device = is_port || ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&&*stem);
    let is_odd = name.ends_with(['.', ' ']) || name.contains(['<', '>', ':', '"', '|', '?', '*']);
    cfg!(windows) && (is_device || is_odd)
}

/// `None` where the file or folder does not exist.
pub fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// The names in a folder, sorted; none if there is no such folder.
pub fn names_in(folder: &Path) -> Result<Vec<String>, Problem> {
    let mut names = Vec::new();
    let entries = if_present(fs::read_dir(folder)).or_cannot("list", folder)?;
    for entry in entries.into_iter().flatten() {
        let name = entry.or_cannot("list", folder)?.file_name();
        names.extend(name.into_string());
    }
    names.sort();
    Ok(names)
}
