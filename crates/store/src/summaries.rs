//! Summaries of ended runs, kept in the cache so that a listing need not replay every log.

use std::fs;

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
        let kept_in = self.directories().cache.join("summaries").join(APP_VERSION);
        let path = kept_in.join(format!("{}.json", folder.id()));
        let stamp = folder.stamp()?;
        let kept = fs::read(&path).ok();
        match kept.and_then(|bytes| serde_json::from_slice::<(Stamp, RunSummary)>(&bytes).ok()) {
            Some((then, summary)) if then == stamp => Ok(summary),
            _ => {
                let summary = compute()?;
                if summary.state.is_final() {
                    // Disposable: a failed or torn write only means computing it again.
                    let bytes = serde_json::to_vec(&(stamp, &summary)).unwrap_or_default();
                    let _ = fs::create_dir_all(kept_in).and_then(|()| fs::write(path, bytes));
                }
                Ok(summary)
            }
        }
    }
}
