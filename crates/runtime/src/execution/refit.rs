//! The job that cross-validation repeats for each fold.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use sa_record::{Contract, Fields, JobContext, Problem, RunState, Stop, Workspace, kinds, names};
use sa_store::OrProblem;

use super::job::copy_to;
use crate::runtime::lock;

/// A throwaway job on one fold's working rows. Nothing of it is kept but its formula.
pub(super) struct Refit<'a> {
    pub job: &'a dyn JobContext,
    pub inputs: &'a Fields,
    pub fold: usize,
    pub table: Vec<u8>,
    pub candidate: Mutex<Vec<u8>>,
    /// The seconds that the later folds will need.
    pub left_for_others: f64,
}

impl JobContext for Refit<'_> {
    fn contract(&self) -> &Contract {
        self.job.contract()
    }

    fn inputs(&self) -> &Fields {
        self.inputs
    }

    fn has(&self, input: &str) -> bool {
        input == names::TABLE
    }

    fn read(&self, input: &str) -> Result<Vec<u8>, Problem> {
        self.has(input)
            .then(|| self.table.clone())
            .ok_or_else(only_its_rows)
    }

    fn create(&self, _name: &str, kind: &str, content: &mut dyn Read) -> Result<(), Problem> {
        if kind == kinds::FORMULA {
            let mut candidate = lock(&self.candidate);
            candidate.clear();
            content
                .read_to_end(&mut candidate)
                .map_err(Problem::internal)?;
        }
        Ok(())
    }

    fn progress(&self, _fraction: f64, _message: &str) {}

    fn stop(&self) -> Option<Stop> {
        let late = (self.seconds_left() <= 0.0).then_some(Stop::OutOfTime);
        self.job.stop().or(late)
    }

    fn seconds_left(&self) -> f64 {
        self.job.seconds_left() - self.left_for_others
    }

    fn record(&self) -> Result<RunState, Problem> {
        Err(only_its_rows())
    }

    fn workspace(&self) -> Option<&dyn Workspace> {
        Some(self)
    }
}

/// A folder inside the evaluation's own workspace, and so just as private.
impl Workspace for Refit<'_> {
    fn path(&self) -> Result<PathBuf, Problem> {
        let own = self.job.workspace().ok_or_else(only_its_rows)?;
        let path = own.path()?.join(format!("fold-{}", self.fold));
        fs::create_dir_all(&path).or_cannot("create", &path)?;
        Ok(path)
    }

    fn copy_inputs(&self, folder: &Path) -> Result<BTreeMap<String, PathBuf>, Problem> {
        let table = copy_to(folder, names::TABLE, &mut &self.table[..])?;
        Ok([(names::TABLE.to_owned(), table)].into())
    }

    fn log(&self, text: &str) {
        self.job.workspace().inspect(|own| own.log(text));
    }
}

fn only_its_rows() -> Problem {
    let hint = "Give the study a holdout share, so that it is not cross-validated.";
    Problem::job_failed("A fold's fit may read only its own rows.", hint)
}
