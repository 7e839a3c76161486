//! Summaries of ended runs, kept in the cache so that a listing need not replay every log.

use std::fs;
use std::path::PathBuf;

use sa_record::{APP_VERSION, Problem, RunSummary};

use crate::replay::Stamp;
use crate::{RunFolder, Store};

impl Store {
    /// The kept summary if the log is untouched since, or else what `compute` gives.
    pub fn summary_or(
        &self,
        folder: &RunFolder,
        compute: impl FnOnce() -> Result<RunSummary, Problem>,
    ) -> Result<RunSummary, Problem> {
        let path = self.summary_path(folder);
        let stamp = folder.stamp()?;
        let kept = fs::read(&path).ok();
        match kept.and_then(|bytes| serde_json::from_slice::<(Stamp, RunSummary)>(&bytes).ok()) {
            Some((then, summary)) if then == stamp => Ok(summary),
            _ => {
                let summary = compute()?;
                if summary.state.is_final() {
                    // Disposable: a failed or torn write only means computing it again.
                    let bytes = serde_json::to_vec(&(stamp, &summary)).unwrap_or_default();
                    let _ = fs::create_dir_all(self.summaries_dir());
                    let _ = fs::write(path, bytes);
                }
                Ok(summary)
            }
        }
    }

    /// Drops the kept summary of a run that has been found damaged.
    pub fn forget_summary(&self, folder: &RunFolder) {
        let _ = fs::remove_file(self.summary_path(folder));
    }

    fn summaries_dir(&self) -> PathBuf {
        self.directories()
            .rebuildable()
            .join("summaries")
            .join(APP_VERSION)
    }

    fn summary_path(&self, folder: &RunFolder) -> PathBuf {
        self.summaries_dir().join(format!("{}.json", folder.id()))
    }
}
