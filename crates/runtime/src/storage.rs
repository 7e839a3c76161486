//! Backing up, restoring, archiving and moving research, and clearing the cache.

use std::path::{Path, PathBuf};

use sa_record::{Action, Code, Digest, Problem, RunId, State};
use sa_store::{Backup, BackupFile, Bundle, Moved, Restored, Usage};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{Runtime, export};

const SUBJECT: &str = "storage";

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Storage {
    #[schema(value_type = String)]
    pub data_dir: PathBuf,
    #[schema(value_type = String)]
    pub cache_dir: PathBuf,
    #[schema(value_type = String)]
    pub config_dir: PathBuf,
    /// Whether a flag or a variable names the data directory, and so would outlast a move.
    pub data_dir_is_given: bool,
    pub bytes: Usage,
}

/// What was checked and found whole. Damage is an error that names the place.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ZipVerification {
    pub kind: ZipKind,
    pub files: usize,
    pub runs: Vec<RunId>,
    /// Runs that were damaged already when they were backed up.
    pub damaged_runs: Vec<RunId>,
    /// Of an export's run.
    pub log_digest: Option<Digest>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ZipKind {
    Backup,
    Export,
}

impl Runtime {
    pub fn storage(&self) -> Result<Storage, Problem> {
        let directories = self.directories();
        Ok(Storage {
            data_dir: directories.data,
            cache_dir: directories.cache,
            config_dir: directories.config,
            data_dir_is_given: directories.data_is_given,
            bytes: self.store.usage()?,
        })
    }

    /// The backup holds private inputs too.
    pub fn back_up(&self) -> Result<PathBuf, Problem> {
        self.task(SUBJECT, |watcher| Ok(self.store.back_up(watcher)?.0))
    }

    pub fn backups(&self) -> Result<Vec<BackupFile>, Problem> {
        self.store.backups()
    }

    pub fn restore(&self, zip: &Path) -> Result<Restored, Problem> {
        let reviewed = self.plugins.reviewed();
        self.task(SUBJECT, |watcher| {
            self.store.restore(zip, &reviewed, watcher)
        })
    }

    /// Where an upload is, for [`Self::restore`] and [`Self::verify_zip`].
    pub fn attachment_path(&self, id: &str) -> Result<PathBuf, Problem> {
        Ok(self.store.attachment(id)?.1)
    }

    /// Checks a backup or an export, offline. `kept` is a digest that an export's log must have had.
    pub fn verify_zip(&self, zip: &Path, kept: Option<Digest>) -> Result<ZipVerification, Problem> {
        let mut bundle = Bundle::open(zip)?;
        if bundle.has(export::MANIFEST) {
            return export::verify(&mut bundle, kept);
        }
        if kept.is_some() {
            let message = "A digest belongs to one run, and this ZIP is not an export.";
            return Err(Problem::new(
                Code::InvalidInput,
                message,
                "Leave --digest out.",
            ));
        }
        let backup = Backup::verify(&mut bundle, &self.tasks.begin(SUBJECT))?;
        let damaged = backup.runs.iter().filter(|run| run.log_digest.is_none());
        Ok(ZipVerification {
            kind: ZipKind::Backup,
            files: backup.files.len(),
            runs: backup.runs.iter().map(|run| run.run_id).collect(),
            damaged_runs: damaged.map(|run| run.run_id).collect(),
            log_digest: None,
        })
    }

    /// Replaces a run that has ended by a checked backup of it alone.
    pub fn archive(&self, run: &str) -> Result<PathBuf, Problem> {
        self.task(SUBJECT, |watcher| {
            let (folder, summary) = (self.store.find_run(run)?, self.summary(run)?);
            if summary.state != State::Damaged || folder.is_held()? {
                self.require(&folder, &[Action::Archive], "archived")?;
            }
            self.store.archive(&summary, watcher)
        })
    }

    pub fn move_data(&self, to: &Path, remove_old: bool) -> Result<Moved, Problem> {
        let _alone = self.in_place.try_write().map_err(|_| {
            let hint = "Try again when the backup, upload or installation has finished.";
            Problem::new(Code::Refused, "The data directory is in use.", hint)
        })?;
        self.require_no_active_run("move the data directory")?;
        self.plugins.stop_workers();
        self.store
            .move_to(to, remove_old, &self.tasks.begin(SUBJECT))
    }

    /// Gives the bytes freed.
    pub fn clear_cache(&self) -> Result<u64, Problem> {
        self.task(SUBJECT, |_| {
            let _settled = self.store.lock_changes()?;
            self.require_no_active_run("clear the cache")?;
            self.plugins.stop_workers();
            self.store.clear_cache()
        })
    }

    fn require_no_active_run(&self, to: &str) -> Result<(), Problem> {
        for run in self.store.runs()? {
            if run.is_held()? {
                let message = format!("Cannot {to} while run {} is running.", run.id());
                return Err(Problem::new(
                    Code::Refused,
                    message,
                    "Pause it, or let it finish.",
                ));
            }
        }
        Ok(())
    }
}
