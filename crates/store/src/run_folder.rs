//! One run's folder, which is complete in itself.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sa_record::{Code, Problem, RunId};

use crate::Disk;
use crate::lock::Lock;

#[derive(Clone)]
pub struct RunFolder {
    pub(crate) id: RunId,
    pub(crate) root: PathBuf,
    pub(crate) disk: Arc<dyn Disk>,
}

impl RunFolder {
    pub fn id(&self) -> RunId {
        self.id
    }

    pub fn path(&self) -> &Path {
        &self.root
    }

    /// Whether some process is writing to the run. Ask before reading the log: the other way
    /// round, a run that ends in between would look interrupted.
    pub fn is_held(&self) -> Result<bool, Problem> {
        Lock::has_writer(&self.lock_path())
    }

    /// A folder with neither is a run that crashed before its contract was recorded.
    pub(crate) fn exists(&self) -> bool {
        let may_exist = |path: PathBuf| path.try_exists().unwrap_or(true);
        may_exist(self.log_path()) || may_exist(self.head_path())
    }

    pub(crate) fn log_path(&self) -> PathBuf {
        self.root.join("events").join("events.jsonl")
    }

    pub(crate) fn state_dir(&self) -> PathBuf {
        self.root.join("state")
    }

    pub(crate) fn head_path(&self) -> PathBuf {
        self.state_dir().join("head.json")
    }

    pub(crate) fn lock_path(&self) -> PathBuf {
        self.state_dir().join("lock")
    }

    pub fn damaged(&self, place: impl Display) -> Problem {
        Problem::new(
            Code::Damaged,
            format!("Run {} is damaged: {place}.", self.id),
            "Restore the run from a backup. Other runs are not affected.",
        )
    }
}
