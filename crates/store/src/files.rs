//! The files of a data directory that are worth keeping, and copying them.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use sa_record::{Code, Problem};
use walkdir::{DirEntry, WalkDir};

use crate::disk::OrProblem;
use crate::{Blob, Directories, Disk};

/// The folders that hold research, as opposed to copies of it in `exports`.
pub(crate) const RESEARCH: [&str; 5] = ["runs", "artifacts", "models", "reports", "plugins"];

pub(crate) struct DataFile {
    pub path: PathBuf,
    /// From the data directory.
    pub relative: PathBuf,
    pub size: u64,
    pub executable: bool,
}

impl Directories {
    /// The files under `folder`, by name, less locks, work in progress, and a cache or settings
    /// that are kept inside the data directory.
    pub(crate) fn files_under(&self, folder: &Path) -> Result<Vec<DataFile>, Problem> {
        let ours = [self.rebuildable(), self.logs(), self.location_file()];
        let nested = [&self.cache, &self.config].map(|it| it.clone()).into_iter();
        let nested = nested.filter(|it| self.is_apart_inside_data(it));
        let skipped: Vec<PathBuf> = nested.chain(ours).collect();
        let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
        let relative = |path: &Path| path.strip_prefix(&self.data).unwrap_or(path).to_owned();
        let kept =
            |path: &Path| !skipped.iter().any(|it| it == path) && !is_transient(&relative(path));
        let mut files = Vec::new();
        for entry in walk.into_iter().filter_entry(|it| kept(it.path())) {
            let found = entry.map(DirEntry::into_path).map_err(io::Error::from);
            match found.and_then(|path| Ok((path.metadata()?, path))) {
                Ok((metadata, path)) if metadata.is_file() => files.push(DataFile {
                    relative: relative(&path),
                    size: metadata.len(),
                    executable: is_executable(&metadata),
                    path,
                }),
                Err(error) if error.kind() != ErrorKind::NotFound => {
                    return Err(error).or_cannot("list", folder);
                }
                _ => {}
            }
        }
        Ok(files)
    }

    /// Whether `folder` is inside the data directory without being one of its own.
    fn is_apart_inside_data(&self, folder: &Path) -> bool {
        let own = RESEARCH.iter().chain(&["exports", ""]);
        folder.starts_with(&self.data) && own.map(|it| self.data.join(it)).all(|it| it != folder)
    }
}

impl DataFile {
    /// Its name in a ZIP.
    pub fn name(&self) -> String {
        let parts: Vec<_> = self
            .relative
            .iter()
            .map(|it| it.to_string_lossy())
            .collect();
        parts.join("/")
    }
}

/// Writes `content` at `path`, durably.
pub(crate) fn write_file(
    disk: &(dyn Disk + 'static),
    path: &Path,
    content: &mut dyn Read,
    executable: bool,
) -> Result<Blob, Problem> {
    let blob = disk.publish(path.parent().unwrap_or(path), |file| {
        let blob = Blob::copying(content, file).or_cannot("write", path)?;
        Ok((path.to_owned(), blob))
    })?;
    #[cfg(unix)]
    if executable {
        let mode = std::os::unix::fs::PermissionsExt::from_mode(0o755);
        fs::set_permissions(path, mode).or_cannot("write", path)?;
    }
    #[cfg(not(unix))]
    let _ = executable;
    Ok(blob)
}

/// Bytes that can be written where `path` is, or would be.
pub(crate) fn free_space(path: &Path) -> Result<u64, Problem> {
    let existing = path.ancestors().find(|it| it.exists()).unwrap_or(path);
    fs4::available_space(existing).or_cannot("measure", existing)
}

/// Refuses unless `files` of these sizes fit at `path`.
pub(crate) fn require_room(path: &Path, sizes: impl Iterator<Item = u64>) -> Result<(), Problem> {
    const BLOCK: u64 = 4096;
    let needed = sizes.fold(0, |sum: u64, size| {
        sum.saturating_add(size).saturating_add(BLOCK)
    });
    let free = free_space(path)?;
    if needed <= free {
        return Ok(());
    }
    let (needed, free) = (needed.div_ceil(1 << 20), free >> 20);
    let message = format!(
        "{} has {free} MiB free, and {needed} MiB are needed.",
        path.display()
    );
    Err(Problem::new(
        Code::Refused,
        message,
        "Make room, or choose another disk. Nothing was changed.",
    ))
}

/// `path` with the links resolved in as much of it as exists.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let real = path.ancestors().find_map(|above| {
        let rest = path.strip_prefix(above).ok()?;
        Some(
            fs::canonicalize(above)
                .ok()?
                .components()
                .chain(rest.components())
                .collect(),
        )
    });
    real.unwrap_or_else(|| path.to_owned())
}

fn is_transient(relative: &Path) -> bool {
    let parts: Vec<_> = relative
        .iter()
        .map(|it| it.to_str().unwrap_or_default())
        .collect();
    match parts[..] {
        [".lock" | ".changes.lock" | ".storage.lock" | ".scratch" | ".partial"] => true,
        ["runs", _, "workspace"] | ["runs", _, "state", "lock"] => true,
        ["plugins", name] | ["plugins", _, name] if name.starts_with('.') => true,
        [.., name] => name.starts_with('.') && name.ends_with(".tmp"),
        [] => false,
    }
}

#[cfg(unix)]
fn is_executable(metadata: &Metadata) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0
}

#[cfg(not(unix))]
fn is_executable(_: &Metadata) -> bool {
    false
}
