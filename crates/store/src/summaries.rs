//! Summaries of ended runs: in the cache, so that a listing need not replay every log, and for
//! good once a run is archived, so that its looks at a table still count.

use std::fs;
use std::path::PathBuf;

use sa_record::{APP_VERSION, Problem, RunId, RunSummary};

use crate::disk::{OrProblem, names_in};
use crate::replay::Stamp;
use crate::{RunFolder, Store};

impl Store {
    /// The kept summary if the log is untouched since, or else what `compute` gives.
    pub fn summary_or(
        &self,
        folder: &RunFolder,
        compute: impl FnOnce() -> Result<RunSummary, Problem>,
    ) -> Result<RunSummary, Problem> {
        let stamp = folder.stamp()?;
        let kept = fs::read(self.summary_path(folder.id)).ok();
        match kept.and_then(|bytes| serde_json::from_slice::<(Stamp, RunSummary)>(&bytes).ok()) {
            Some((then, summary)) if then == stamp => Ok(summary),
            _ => compute().inspect(|summary| self.write_summary(stamp, summary)),
        }
    }

    /// Takes the summary of a run that this process has just written.
    pub fn keep_summary(&self, summary: &RunSummary) {
        if let Ok(stamp) = self.folder(summary.run_id).stamp() {
            self.write_summary(stamp, summary);
        }
    }

    /// Drops the kept summary of a run that has been found damaged.
    pub fn forget_summary(&self, folder: &RunFolder) {
        let _ = fs::remove_file(self.summary_path(folder.id));
    }

    /// Of the runs that were archived and have not been restored.
    pub fn archived(&self) -> Result<Vec<RunSummary>, Problem> {
        let (folder, mut runs) = (self.archived_dir(), Vec::<RunSummary>::new());
        for name in names_in(&folder)?.iter().filter(|it| it.ends_with(".json")) {
            let path = folder.join(name);
            let bytes = fs::read(&path).or_cannot("read", &path)?;
            runs.extend(serde_json::from_slice(&bytes));
        }
        runs.retain(|run| !self.folder(run.run_id).exists());
        Ok(runs)
    }

    pub(crate) fn note_archived(&self, summary: &RunSummary) -> Result<(), Problem> {
        let path = self.archived_dir().join(format!("{}.json", summary.run_id));
        let bytes = serde_json::to_vec(summary).map_err(Problem::internal)?;
        self.disk.replace(&path, &bytes)
    }

    fn archived_dir(&self) -> PathBuf {
        self.runs_dir().join("archived")
    }

    /// Disposable: a failed or torn write only means computing it again.
    fn write_summary(&self, stamp: Stamp, summary: &RunSummary) {
        if summary.state.is_final() {
            let bytes = serde_json::to_vec(&(stamp, summary)).unwrap_or_default();
            let _ = fs::create_dir_all(self.summaries_dir());
            let _ = fs::write(self.summary_path(summary.run_id), bytes);
        }
    }

    fn summaries_dir(&self) -> PathBuf {
        self.directories()
            .rebuildable()
            .join("summaries")
            .join(APP_VERSION)
    }

    fn summary_path(&self, run: RunId) -> PathBuf {
        self.summaries_dir().join(format!("{run}.json"))
    }
}
