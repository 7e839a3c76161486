//! Cross-validation: each fold is predicted by a model that was made, from the start, without it.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use sa_record::{Contract, Fields, JobContext, Problem, RunState, Stop, Workspace, kinds, names};
use sa_store::OrProblem;
use sa_tables::Table;

use super::job::copy_to;
use super::sealed::Predictions;
use crate::registry::Offer;
use crate::runtime::lock;

/// The call that made a model, to be repeated for each fold.
pub(super) struct Fitting {
    pub offer: Arc<Offer>,
    pub inputs: Fields,
}

/// One fold's model, and the rows on either side.
pub(super) struct Fold<'a> {
    pub model: &'a [u8],
    pub fitted: &'a Table,
    pub sealed: &'a Table,
    pub job: &'a dyn JobContext,
}

/// A throwaway job on one fold's working rows. Nothing of it is kept but its model.
struct Refit<'a> {
    job: &'a dyn JobContext,
    inputs: &'a Fields,
    fold: usize,
    table: Vec<u8>,
    model: Mutex<Vec<u8>>,
    /// The seconds that the later folds will need.
    left_for_others: f64,
}

impl Fitting {
    /// `folds` gives each row's fold, from 0. The predictions are in the order of the rows.
    pub fn cross_validate(
        &self,
        job: &dyn JobContext,
        table: &Table,
        folds: &[f64],
        predict: impl Fn(Fold) -> Result<Predictions, Problem>,
    ) -> Result<Predictions, Problem> {
        let count = folds.iter().copied().fold(0.0, f64::max) as usize + 1;
        let (mut parts, mut order) = (Vec::new(), Vec::new());
        for fold in 0..count {
            let (sealed, rest): (Vec<_>, Vec<_>) =
                (0..folds.len()).partition(|&row| folds[row] as usize == fold);
            let fitted = table.take(&rest);
            let refit = Refit {
                job,
                inputs: &self.inputs,
                fold,
                table: fitted.to_csv(),
                model: Mutex::default(),
                left_for_others: job.seconds_left() * (1.0 - 1.0 / (count - fold) as f64),
            };
            self.offer.capability().execute(&refit).map_err(|problem| {
                let message = format!("With one fold sealed, the fit failed. {}", problem.message);
                Problem::job_failed(message, problem.hint)
            })?;
            if job.stop() == Some(Stop::Interrupted) {
                return Err(Problem::internal("an interrupted job's result was kept"));
            }
            let model = std::mem::take(&mut *lock(&refit.model));
            // A fit may use up its fold's time, and applying it must not be cut off for that.
            let job = &Refit {
                left_for_others: 0.0,
                ..refit
            };
            let (model, fitted) = (&model[..], &fitted);
            parts.push(predict(Fold {
                model,
                fitted,
                sealed: &table.take(&sealed),
                job,
            })?);
            order.extend(sealed);
        }
        let all = parts.into_iter().reduce(|mut all, part| {
            all.predicted.append(part.predicted);
            all.baseline.append(part.baseline);
            all
        });
        let all = all.ok_or_else(|| Problem::internal("there was no fold"))?;
        let mut places = Vec::from_iter(0..order.len());
        places.sort_by_key(|&place| order[place]);
        Ok(Predictions {
            predicted: all.predicted.take(&places),
            baseline: all.baseline.take(&places),
        })
    }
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
        if [kinds::FORMULA, kinds::MODEL].contains(&kind) {
            let mut model = lock(&self.model);
            model.clear();
            content.read_to_end(&mut model).map_err(Problem::internal)?;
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
