//! The read models. They come from the disk alone, so they are the same in every process.

use std::cmp::Reverse;
use std::fs::File;
use std::sync::Arc;

use jiff::Timestamp;
use sa_record::{
    Activity, Artifact, Clearance, Code, Contract, Digest, EventView, Exchange, Job, JobId,
    Lineage, Overview, Problem, RunId, RunState, RunSummary, State, names, suggest,
};
use sa_store::{Replay, RunFolder, Watch};
use serde::Serialize;
use utoipa::ToSchema;

use crate::Runtime;
use crate::runtime::lock;

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct EventPage {
    pub events: Vec<EventView>,
    /// How many events the run has.
    pub total: u64,
    pub state: State,
    pub activity: Option<Activity>,
}

/// Wherever a run is named, a unique prefix of its id will do.
impl Runtime {
    /// Newest first. A run that cannot be read is listed as such, and hides no other.
    pub fn list(&self) -> Result<Vec<RunSummary>, Problem> {
        let folders = self.store.runs()?;
        let mut runs: Vec<RunSummary> = folders.iter().map(|it| self.listed(it)).collect();
        runs.sort_by_key(|run| Reverse((run.created_at, run.run_id)));
        Ok(runs)
    }

    pub fn summary(&self, run: &str) -> Result<RunSummary, Problem> {
        self.overview(run).map(|overview| overview.summary)
    }

    pub fn overview(&self, run: &str) -> Result<Overview, Problem> {
        let folder = self.store.find_run(run)?;
        match self.checked_overview(&folder) {
            Err(problem) if problem.code == Code::Damaged => {
                self.store.forget_summary(&folder);
                Ok(Overview::bare(unlistable(&folder, problem)))
            }
            other => other,
        }
    }

    pub fn contract(&self, run: &str) -> Result<Arc<Contract>, Problem> {
        self.with_state(run, |state| state.contract.clone())
    }

    /// Up to `limit` events, from the one after number `after`.
    pub fn events(&self, run: &str, after: u64, limit: u64) -> Result<EventPage, Problem> {
        let folder = self.store.find_run(run)?;
        self.read(&folder, |replay, held| {
            Ok(EventPage {
                events: folder.events(replay, after, limit)?,
                total: replay.state.seq,
                state: replay.state.state(held),
                activity: self.activity(folder.id()),
            })
        })
    }

    /// Calls `written` whenever the run's log grows. None where that cannot be had.
    pub fn watch(&self, run: &str, written: impl Fn() + Send + 'static) -> Option<Watch> {
        self.store.find_run(run).ok()?.watch(written)
    }

    pub fn jobs(&self, run: &str, skip: usize, limit: usize) -> Result<Vec<Job>, Problem> {
        let folder = self.store.find_run(run)?;
        self.read(&folder, |replay, _| {
            let jobs = replay.state.jobs.iter().skip(skip).take(limit);
            jobs.map(|job| folder.whole_job(replay, job)).collect()
        })
    }

    /// What a job printed, up to 1 MiB.
    pub fn job_log(&self, run: &str, job: JobId) -> Result<String, Problem> {
        self.store.find_run(run)?.job_log(job)
    }

    /// Every request to a model, with the artifacts that hold what was sent and what came back.
    pub fn exchanges(&self, run: &str) -> Result<Vec<Exchange>, Problem> {
        self.with_state(run, |state| state.exchanges.clone())
    }

    pub fn lineage(&self, run: &str) -> Result<Lineage, Problem> {
        let folder = self.store.find_run(run)?;
        self.read(&folder, |replay, _| {
            let mut lineage = replay.state.lineage();
            for job in &mut lineage.jobs {
                *job = folder.whole_job(replay, job)?;
            }
            Ok(lineage)
        })
    }

    /// The public ones.
    pub fn artifacts(&self, run: &str) -> Result<Vec<Artifact>, Problem> {
        self.with_state(run, RunState::listed_artifacts)
    }

    /// A public artifact, by id or name, checked against its digest.
    pub fn open_artifact(&self, run: &str, artifact: &str) -> Result<(Artifact, File), Problem> {
        let folder = self.store.find_run(run)?;
        let found = self.read(&folder, |Replay { state, .. }, _| {
            state.find_public(artifact).cloned().ok_or_else(|| {
                let message = format!("Run {} has no public artifact `{artifact}`.", state.id);
                let names = state.public_artifacts().map(|it| &*it.name);
                Problem::new(Code::NotFound, message, suggest(artifact, names))
            })
        })?;
        let file = folder.open(&found, Clearance::PUBLIC)?;
        Ok((found, file))
    }

    /// How often a table's sealed rows have been scored, in every run but `except`.
    pub(crate) fn looks(&self, table: Digest, except: Option<RunId>) -> Result<u32, Problem> {
        let folders = self.store.runs()?;
        let others = folders.iter().filter(|it| Some(it.id()) != except);
        let runs = others.map(|folder| self.listed(folder));
        let runs = runs.chain(self.store.archived()?);
        let on_table = runs.filter(|run| run.table_sha256 == Some(table));
        Ok(on_table.map(|run| run.budget.evaluations.used).sum())
    }

    /// Gives `look` the run as recorded, and whether a process holds it.
    pub(crate) fn read<T>(
        &self,
        folder: &RunFolder,
        look: impl FnOnce(&Replay, bool) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let slot = self.replays.slot(folder.id());
        let mut slot = lock(&slot);
        let held = folder.is_held()?;
        let replay = match slot.take() {
            Some(earlier) => folder.refresh(earlier),
            None => folder.replay(),
        };
        look(slot.insert(replay?), held)
    }

    /// The recorded overview, with what only this process knows.
    pub(crate) fn overview_of(&self, state: &RunState, held: bool) -> Overview {
        let mut summary = state.summary(held);
        if summary.state == State::Interrupted {
            summary.problem = lock(&self.unrecorded).get(&state.id).cloned();
        }
        let mut overview = state.overview(self.with_report_path(summary));
        overview.activity = self.activity(state.id);
        overview
    }

    fn activity(&self, run: RunId) -> Option<Activity> {
        lock(&self.driving).get(&run)?.activity()
    }

    pub(crate) fn with_state<T>(
        &self,
        run: &str,
        look: impl FnOnce(&RunState) -> T,
    ) -> Result<T, Problem> {
        let folder = self.store.find_run(run)?;
        self.read(&folder, |replay, _| Ok(look(&replay.state)))
    }

    fn checked_overview(&self, folder: &RunFolder) -> Result<Overview, Problem> {
        self.read(folder, |replay, held| {
            if !held {
                folder.check_touched(&replay.state.artifacts)?;
            }
            Ok(self.overview_of(&replay.state, held))
        })
    }

    fn listed(&self, folder: &RunFolder) -> RunSummary {
        let compute = || Ok(self.checked_overview(folder)?.summary);
        match self.store.summary_or(folder, compute) {
            Ok(summary) => self.with_report_path(summary),
            Err(problem) => unlistable(folder, problem),
        }
    }

    fn with_report_path(&self, mut summary: RunSummary) -> RunSummary {
        let copy = |name| {
            let path = self.store.report_path(summary.run_id, name);
            (summary.state.is_final() && path.is_file()).then(|| path.display().to_string())
        };
        summary.result.report = copy(names::REPORT_HTML);
        summary.result.predictions = copy(names::PREDICTIONS_CSV);
        summary
    }
}

fn unlistable(folder: &RunFolder, problem: Problem) -> RunSummary {
    let modified = folder.path().metadata().and_then(|it| it.modified()).ok();
    let at = modified.and_then(|at| Timestamp::try_from(at).ok());
    RunSummary::unreadable(folder.id(), problem, at.unwrap_or_default())
}
