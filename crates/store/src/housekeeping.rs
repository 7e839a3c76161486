//! How much room things take, and clearing what can be made again.

use std::fs;
use std::path::{Path, PathBuf};

use sa_record::{Code, Problem};
use serde::Serialize;
use utoipa::ToSchema;
use walkdir::WalkDir;

use crate::disk::{OrProblem, if_present};
use crate::files::{RESEARCH, free_space, resolved};
use crate::{Lock, Store};

/// In bytes.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Usage {
    pub runs: u64,
    pub attachments: u64,
    pub models: u64,
    pub reports: u64,
    pub plugins: u64,
    pub exports: u64,
    pub backups: u64,
    /// The whole data directory.
    pub total: u64,
    /// What clearing the cache would free.
    pub cache: u64,
    /// On the data directory's disk.
    pub free: u64,
}

impl Store {
    pub fn usage(&self) -> Result<Usage, Problem> {
        let data = self.data();
        let [runs, attachments, models, reports, plugins] =
            RESEARCH.map(|it| size_of(&data.join(it)));
        let copies = size_of(&self.exports_dir());
        let backups = size_of(&self.exports_dir().join("backups"));
        let set_aside = size_of(&data.join("set-aside"));
        Ok(Usage {
            total: runs + attachments + models + reports + plugins + copies + set_aside,
            runs: runs + set_aside,
            attachments,
            models,
            reports,
            plugins,
            exports: copies.saturating_sub(backups),
            backups,
            cache: size_of(&self.directories().rebuildable()),
            free: free_space(&data)?,
        })
    }

    /// Checks that `folder` takes a synced file and honours a lock, and gives its path.
    pub fn probe(&self, folder: &Path) -> Result<String, Problem> {
        let file = folder.join(format!(".probe-{}.tmp", std::process::id()));
        self.disk.replace(&file, b"")?;
        let locked = Lock::exclusive(&file).and_then(|_held| Lock::has_writer(&file));
        self.disk.remove(&file).or_cannot("remove", &file)?;
        if !locked? {
            let message = format!("{} does not honour file locks.", folder.display());
            return Err(Problem::new(
                Code::Storage,
                message,
                "Use a folder on a local disk.",
            ));
        }
        Ok(folder.display().to_string())
    }

    /// Gives the bytes freed. The caller holds [`Self::lock_changes`].
    pub fn clear_cache(&self) -> Result<u64, Problem> {
        let directories = self.directories();
        let cache = directories.rebuildable();
        let research = RESEARCH
            .iter()
            .chain(&["exports"])
            .map(|it| directories.data.join(it));
        let kept = [directories.data.clone(), directories.config.clone()]
            .into_iter()
            .chain(research);
        let kept: Vec<PathBuf> = kept.map(|it| resolved(&it)).collect();
        let before = size_of(&cache);
        self.remove_except(&cache, &kept)?;
        Ok(before.saturating_sub(size_of(&cache)))
    }

    /// Removes `path` but for the `kept` folders within it. A link is removed, never followed.
    fn remove_except(&self, path: &Path, kept: &[PathBuf]) -> Result<(), Problem> {
        let real = resolved(path);
        if kept.contains(&real) {
            return Ok(());
        }
        if !kept.iter().any(|it| it.starts_with(&real)) {
            return if_present(self.disk.remove(path))
                .map(drop)
                .or_cannot("remove", path);
        }
        if path.is_symlink() {
            return Ok(());
        }
        let entries = if_present(fs::read_dir(path)).or_cannot("list", path)?;
        let mut entries = entries.into_iter().flatten();
        entries
            .try_for_each(|entry| self.remove_except(&entry.or_cannot("list", path)?.path(), kept))
    }
}

fn size_of(folder: &Path) -> u64 {
    let entries = WalkDir::new(folder).into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    files
        .filter_map(|file| file.metadata().ok())
        .map(|it| it.len())
        .sum()
}
