//! A package's or a solver's files, in memory, within limits that hold for a ZIP and a folder alike.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;

use sa_record::{Code, Digest, Problem};
use sa_store::OrProblem;
use tempfile::NamedTempFile;
use walkdir::{DirEntry, WalkDir};

use crate::paths::{checked_path, holds_clutter, is_clutter, refusal};

const MAX_FILES: usize = 512;
const MAX_BYTES: usize = 50 << 20;
pub(crate) const SLIMMING: &str =
    "Attach data to the study instead. A plugin declares its libraries under `dependencies`.";

/// By path, with `/` between its parts. Every path is safe to join to a folder.
#[derive(Default)]
pub struct Files {
    pub by_path: BTreeMap<String, File>,
    /// Each file's and folder's path, by its lower-case form. A folder's ends in `/`.
    taken: BTreeMap<String, String>,
    bytes: usize,
}

pub struct File {
    pub bytes: Vec<u8>,
    pub executable: bool,
}

impl Files {
    /// All but the clutter.
    pub fn read(folder: &Path) -> Result<Self, Problem> {
        Self::walk(folder, |_| false)
    }

    /// An author's folder, without what only serves the work on it.
    pub fn read_source(folder: &Path) -> Result<Self, Problem> {
        Self::walk(folder, is_for_authors)
    }

    /// Passes clutter over. Bytes are counted as they come, whatever a header says.
    pub fn add(&mut self, name: &str, content: impl Read, executable: bool) -> Result<(), Problem> {
        let path = &checked_path(name)?;
        if path.is_empty() || holds_clutter(path) {
            return Ok(());
        }
        if self.by_path.len() == MAX_FILES {
            return Err(too_large(path, &format!("{MAX_FILES} files")));
        }
        self.claim(path)?;
        let mut bytes = Vec::new();
        let mut content = content.take((MAX_BYTES - self.bytes + 1) as u64);
        let read = content.read_to_end(&mut bytes);
        read.map_err(|error| unreadable(path, &error))?;
        self.bytes += bytes.len();
        check_size(path, self.bytes as u64)?;
        let file = File { bytes, executable };
        self.by_path.insert(path.to_owned(), file);
        Ok(())
    }

    /// Writes each file that is missing or differs. Programs may be running there.
    pub fn write_to(&self, folder: &Path) -> Result<(), Problem> {
        for (path, file) in &self.by_path {
            let path = folder.join(path);
            let write = || -> io::Result<()> {
                let parent = path.parent().unwrap_or(folder);
                fs::create_dir_all(parent)?;
                let mut temporary = NamedTempFile::new_in(parent)?;
                temporary.write_all(&file.bytes)?;
                file.permit(temporary.path())?;
                Ok(temporary.into_temp_path().persist(&path)?)
            };
            if !fs::read(&path).is_ok_and(|found| found == file.bytes) {
                write().or_cannot("write", &path)?;
            }
        }
        Ok(())
    }

    /// Keeps what is in `folder`, which ends in `/` or is empty, and makes that the top.
    pub fn enter(&mut self, folder: &str) {
        let inside = |(path, file): (String, File)| Some((path.strip_prefix(folder)?.into(), file));
        let all = std::mem::take(&mut self.by_path).into_iter();
        self.by_path = all.filter_map(inside).collect();
    }

    /// The SHA-256 of what `sha256sum` prints for the files, in the order of their paths.
    pub fn digest(&self) -> Digest {
        let line =
            |(path, file): (&String, &File)| format!("{}  {path}\n", Digest::of(&file.bytes));
        Digest::of(self.by_path.iter().map(line).collect::<String>())
    }

    /// Refuses a path that is another's on a disk that ignores letter case.
    fn claim(&mut self, path: &str) -> Result<(), Problem> {
        let folders = path.match_indices('/').map(|(end, _)| &path[..=end]);
        for name in folders.chain([path]) {
            let key = name.trim_end_matches('/').to_lowercase();
            match self.taken.insert(key, name.to_owned()) {
                Some(other) if other != name || name == path => {
                    return Err(duplicate(path, &other));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn walk(folder: &Path, left_out: fn(&DirEntry) -> bool) -> Result<Self, Problem> {
        let mut files = Self::default();
        let wanted =
            |it: &DirEntry| !is_clutter(&it.file_name().to_string_lossy()) && !left_out(it);
        let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name();
        for entry in entries.into_iter().filter_entry(wanted) {
            let entry = entry.map_err(io::Error::from).or_cannot("read", folder)?;
            let (place, kind) = (entry.path(), entry.file_type());
            let name = place.strip_prefix(folder).map_err(Problem::internal)?;
            let path = checked_path(&name.to_string_lossy())?;
            if kind.is_file() {
                let file = fs::File::open(place).or_cannot("read", place)?;
                let executable = is_executable(&file).or_cannot("read", place)?;
                files.add(&path, file, executable)?;
            } else if !kind.is_dir() {
                return Err(not_a_file(&path, kind.is_symlink()));
            }
        }
        Ok(files)
    }
}

impl File {
    /// Gives a copy of this file its permissions.
    pub fn permit(&self, copy: &Path) -> io::Result<()> {
        #[cfg(unix)]
        if self.executable {
            use std::os::unix::fs::PermissionsExt;
            return fs::set_permissions(copy, fs::Permissions::from_mode(0o755));
        }
        let _ = copy;
        Ok(())
    }
}

/// `total` is the size of all files up to and including this one.
pub(crate) fn check_size(path: &str, total: u64) -> Result<(), Problem> {
    if total > MAX_BYTES as u64 {
        let limit = format!("{} MiB expanded", MAX_BYTES >> 20);
        return Err(too_large(path, &limit));
    }
    Ok(())
}

pub(crate) fn duplicate(path: &str, other: &str) -> Problem {
    let hint = "Give each its own name. Names that differ only in letter case count as the same.";
    refusal(path, &format!("is a duplicate of `{other}`"), hint)
}

pub(crate) fn not_a_file(path: &str, is_link: bool) -> Problem {
    let rule = if is_link {
        "is a symlink"
    } else {
        "is not a regular file"
    };
    refusal(path, rule, "A package holds only files and folders.")
}

pub(crate) fn unreadable(path: &str, cause: &dyn std::fmt::Display) -> Problem {
    let hint = "Make the ZIP again, with ordinary (Deflate) compression.";
    refusal(path, &format!("cannot be read: {cause}"), hint)
}

fn too_large(path: &str, limit: &str) -> Problem {
    let rule = format!("takes the package past the limit of {limit}");
    Problem {
        code: Code::TooLarge,
        ..refusal(path, &rule, SLIMMING)
    }
}

fn is_for_authors(entry: &DirEntry) -> bool {
    let (path, name) = (entry.path(), entry.file_name().to_string_lossy());
    if entry.file_type().is_dir() {
        return (entry.depth() == 1 && name == "tests") || path.join("pyvenv.cfg").exists();
    }
    let packed = name.ends_with(".zip") && path.with_added_extension("sha256").exists();
    packed || name.ends_with(".zip.sha256") || name.ends_with(".log")
}

fn is_executable(file: &fs::File) -> io::Result<bool> {
    let _permissions = file.metadata()?.permissions();
    cfg_select! {
        unix => Ok(std::os::unix::fs::PermissionsExt::mode(&_permissions) & 0o100 != 0),
        _ => Ok(false),
    }
}
