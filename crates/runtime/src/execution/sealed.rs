//! The first stage of a sealed evaluation: the Runtime applies the candidate to the sealed rows'
//! features. The candidate never sees their targets, and the evaluator never runs the candidate.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use sa_record::{
    Artifact, Candidate, Clearance, Code, Contract, Fields, JobContext, Problem, RunState, Stop,
    TableStudy, Workspace, kinds, names,
};
use sa_store::{OrProblem, RunFolder};
use sa_tables::{Column, Table, Values};

use super::admission::Admitted;
use super::job::copy_to;
use crate::registry::{Offer, Registry};
use crate::runtime::lock;

/// The private table of a holdout's rows.
pub(crate) const SEALED_ROWS: &str = "sealed.csv";
/// The private table whose column [`FOLD`] gives each working row's fold.
pub(crate) const SEALED_FOLDS: &str = "folds.csv";
pub(crate) const FOLD: &str = "fold";

pub(super) struct Trial {
    working: Artifact,
    sealed: Artifact,
    /// Under cross-validation, the call that made the candidate, to be repeated for each fold.
    recipe: Option<(Arc<Offer>, Fields)>,
}

/// Predictions for some rows, beside the mean target of the rows that were fitted.
struct Predictions {
    predicted: Vec<f64>,
    baseline: Vec<f64>,
}

impl Trial {
    /// `None` unless the call asks an evaluator to score a candidate on a table's sealed rows.
    pub fn of(
        run: &RunState,
        call: &Admitted,
        registry: &Registry,
    ) -> Result<Option<Self>, Problem> {
        let evaluates = call.clearance != Clearance::PUBLIC;
        let candidate = call.granted.get(names::CANDIDATE).filter(|_| evaluates);
        let (Some(study), Some(candidate)) = (&run.contract.table, candidate) else {
            return Ok(None);
        };
        let missing = || Problem::internal("a table study lacks one of its parts");
        let mut recipe = None;
        if study.is_cross_validated() {
            let job = candidate
                .job
                .and_then(|id| run.job(id))
                .ok_or_else(missing)?;
            let lease = run.contract.lease(&job.capability).ok_or_else(missing)?;
            recipe = Some((registry.leased(lease)?.clone(), job.inputs.clone()));
        }
        let sealed = run
            .artifacts
            .iter()
            .find(|it| !it.is_public() && it.kind == kinds::TABLE);
        Ok(Some(Self {
            working: working_table(run).ok_or_else(missing)?.clone(),
            sealed: sealed.ok_or_else(missing)?.clone(),
            recipe,
        }))
    }

    /// The artifact that holds the rows to be scored.
    pub fn answers(&self) -> &Artifact {
        if self.recipe.is_some() {
            &self.working
        } else {
            &self.sealed
        }
    }

    /// The answers and the predictions, as clean tables.
    pub fn run(
        &self,
        job: &dyn JobContext,
        folder: &RunFolder,
        clearance: Clearance,
    ) -> Result<(Vec<u8>, Vec<u8>), Problem> {
        let study = job.contract().table.as_ref();
        let study = study.ok_or_else(|| Problem::internal("there is no table to score on"))?;
        let working = folder.read(&self.working, clearance)?;
        let sealed = folder.read(&self.sealed, clearance)?;
        let (fitted, rows) = (Table::from_csv(&working)?, Table::from_csv(&sealed)?);
        let (answers, predictions) = match &self.recipe {
            None => (
                sealed,
                apply(&job.read(names::CANDIDATE)?, study, &fitted, &rows)?,
            ),
            Some(recipe) => (
                working,
                cross_validate(job, recipe, study, &fitted, rows.numbers(FOLD)?)?,
            ),
        };
        let column = |name: &str, values| Column {
            name: name.to_owned(),
            values: Values::Numbers(values),
        };
        let columns = vec![
            column(names::PREDICTED, predictions.predicted),
            column(names::BASELINE, predictions.baseline),
        ];
        Ok((answers, Table { columns }.to_csv()))
    }
}

/// The working rows of a table study: the first public table, which the Runtime made itself.
pub(super) fn working_table(run: &RunState) -> Option<&Artifact> {
    run.contract.table.as_ref()?;
    run.public_artifacts().find(|it| it.kind == kinds::TABLE)
}

pub(super) fn parse_candidate(bytes: &[u8]) -> Result<Candidate, Problem> {
    serde_json::from_slice(bytes).map_err(|error| {
        let message = format!("The formula artifact is not valid: {error}.");
        Problem::job_failed(message, "It should be JSON with a `formula` key.")
    })
}

fn apply(
    candidate: &[u8],
    study: &TableStudy,
    fitted: &Table,
    sealed: &Table,
) -> Result<Predictions, Problem> {
    let features = study
        .features
        .iter()
        .map(|it| sealed.column(&it.name).cloned());
    let columns = features.collect::<Result<_, _>>()?;
    let predicted = sa_science::predict(
        &parse_candidate(candidate)?,
        &Table { columns },
        sealed.rows(),
    );
    let predicted = predicted.map_err(|problem| Problem {
        code: Code::JobFailed,
        ..problem
    })?;
    let targets = fitted.numbers(&study.target.name)?;
    let mean = targets.iter().sum::<f64>() / targets.len() as f64;
    let baseline = vec![mean; predicted.len()];
    Ok(Predictions {
        predicted,
        baseline,
    })
}

/// Predicts each fold with a candidate that was made, from the start, without that fold.
fn cross_validate(
    job: &dyn JobContext,
    (offer, inputs): &(Arc<Offer>, Fields),
    study: &TableStudy,
    table: &Table,
    folds: &[f64],
) -> Result<Predictions, Problem> {
    let mut all = Predictions {
        predicted: vec![f64::NAN; folds.len()],
        baseline: vec![f64::NAN; folds.len()],
    };
    let count = folds.iter().copied().fold(0.0, f64::max) as usize + 1;
    for fold in 0..count {
        let (sealed, rest): (Vec<_>, Vec<_>) =
            (0..folds.len()).partition(|&row| folds[row] as usize == fold);
        let fitted = table.take(&rest);
        let refit = Refit {
            job,
            inputs,
            fold,
            table: fitted.to_csv(),
            candidate: Mutex::default(),
            left_for_others: job.seconds_left() * (1.0 - 1.0 / (count - fold) as f64),
        };
        offer.capability().execute(&refit).map_err(|problem| {
            let message = format!("With one fold sealed, the fit failed. {}", problem.message);
            Problem::job_failed(message, problem.hint)
        })?;
        if job.stop() == Some(Stop::Interrupted) {
            return Err(Problem::internal("an interrupted job's result was kept"));
        }
        let some = apply(
            &lock(&refit.candidate),
            study,
            &fitted,
            &table.take(&sealed),
        )?;
        for (place, &row) in sealed.iter().enumerate() {
            all.predicted[row] = some.predicted[place];
            all.baseline[row] = some.baseline[place];
        }
    }
    Ok(all)
}

/// A throwaway job on one fold's working rows. Nothing of it is kept but its formula.
struct Refit<'a> {
    job: &'a dyn JobContext,
    inputs: &'a Fields,
    fold: usize,
    table: Vec<u8>,
    candidate: Mutex<Vec<u8>>,
    /// The seconds that the later folds will need.
    left_for_others: f64,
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
