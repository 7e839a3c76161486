//! The first stage of a sealed evaluation: the Runtime applies the candidate to the sealed rows'
//! features. The candidate never sees their targets, and the evaluator never runs the candidate.

use sa_executor::Executor;
use sa_record::{
    Artifact, ArtifactId, Candidate, Clearance, Code, JobContext, Problem, RunState, TableStudy,
    kinds, names,
};
use sa_tables::{Column, Table, Values};
use sa_tools::Frozen;

use super::admission::Admitted;
use super::folds::{Fitting, Fold};
use super::job::Job;
use crate::registry::Registry;

/// The private table of a holdout's rows.
pub(crate) const SEALED_ROWS: &str = "sealed.csv";
/// The private table whose column [`FOLD`] gives each working row's fold.
pub(crate) const SEALED_FOLDS: &str = "folds.csv";
pub(crate) const FOLD: &str = "fold";
/// The input under which an evaluator's record names that table.
const FOLDS: &str = "folds";

pub(super) struct Trial {
    working: Artifact,
    sealed: Artifact,
    /// None if the candidate is a bare formula.
    frozen: Option<Frozen>,
    /// Set where the study is cross-validated.
    fitting: Option<Fitting>,
}

/// Predictions for some rows, beside the mean target of the rows that were fitted.
pub(super) struct Predictions {
    pub predicted: Values,
    pub baseline: Values,
}

impl Trial {
    /// `None` unless the call asks an evaluator to score a candidate on a table's sealed rows.
    pub fn of(
        run: &RunState,
        call: &Admitted,
        registry: &Registry,
    ) -> Option<Result<Self, Problem>> {
        let evaluates = call.clearance != Clearance::PUBLIC;
        let candidate = call.granted.get(names::CANDIDATE).filter(|_| evaluates)?;
        Some(Self::new(
            run,
            run.contract.table.as_ref()?,
            candidate,
            registry,
        ))
    }

    fn new(
        run: &RunState,
        study: &TableStudy,
        candidate: &Artifact,
        registry: &Registry,
    ) -> Result<Self, Problem> {
        let missing = || Problem::internal("a table study lacks one of its parts");
        let frozen = (candidate.kind == kinds::PREDICTOR).then(|| Frozen::of(run, candidate));
        let frozen = frozen.transpose()?;
        let fitting = || -> Result<Fitting, Problem> {
            let model = frozen.as_ref().map_or(Some(candidate), Frozen::model);
            let job = model.and_then(|it| run.job(it.job?)).ok_or_else(missing)?;
            let lease = run.contract.lease(&job.capability).ok_or_else(missing)?;
            Ok(Fitting {
                offer: registry.leased(lease)?.clone(),
                inputs: job.inputs.to_fields(),
            })
        };
        let fitting = study.is_cross_validated().then(fitting).transpose()?;
        let sealed = run
            .artifacts
            .iter()
            .find(|it| !it.is_public() && it.kind == kinds::TABLE);
        Ok(Self {
            working: run.working_table().ok_or_else(missing)?.clone(),
            sealed: sealed.ok_or_else(missing)?.clone(),
            frozen,
            fitting,
        })
    }

    /// What it reads besides the candidate: the rows to be scored, and a predictor's files.
    pub fn given(&self) -> Vec<(String, ArtifactId)> {
        let rows = match self.fitting {
            Some(_) => vec![(&names::ANSWERS, &self.working), (&FOLDS, &self.sealed)],
            None => vec![(&names::ANSWERS, &self.sealed)],
        };
        let given = self.frozen.iter().flat_map(|it| &it.files).chain(rows);
        given
            .map(|(input, it)| ((*input).to_owned(), it.id))
            .collect()
    }

    /// The answers and the predictions, as clean tables.
    pub fn run(&self, context: &dyn JobContext, job: &Job) -> Result<(Vec<u8>, Vec<u8>), Problem> {
        let study = job.contract.table.as_ref();
        let study = study.ok_or_else(|| Problem::internal("there is no table to score on"))?;
        let working = job.folder.read(&self.working, job.admitted.clearance)?;
        let sealed = job.folder.read(&self.sealed, job.admitted.clearance)?;
        let (fitted, rows) = (Table::from_csv(&working)?, Table::from_csv(&sealed)?);
        let (answers, predictions) = match &self.fitting {
            Some(fitting) => {
                let folds = rows.numbers(FOLD)?;
                let predict =
                    |fold: Fold| match self.frozen.as_ref().filter(|it| it.formula.is_none()) {
                        Some(frozen) => run_predictor(frozen, Some(fold.model), job, study, &fold),
                        None => apply_formula(study, &fold),
                    };
                (
                    working,
                    fitting.cross_validate(context, &fitted, folds, predict)?,
                )
            }
            None => {
                let model = &context.read(names::CANDIDATE)?;
                let fold = Fold {
                    model,
                    fitted: &fitted,
                    sealed: &rows,
                    job: context,
                };
                let predictions = match &self.frozen {
                    Some(frozen) => run_predictor(frozen, None, job, study, &fold),
                    None => apply_formula(study, &fold),
                };
                (sealed, predictions?)
            }
        };
        let columns = [
            (names::PREDICTED, predictions.predicted),
            (names::BASELINE, predictions.baseline),
        ];
        let columns = columns.map(|(name, values)| Column {
            name: name.to_owned(),
            values,
        });
        Ok((
            answers,
            Table {
                columns: columns.into(),
            }
            .to_csv(),
        ))
    }
}

/// A predictor that has seen sealed features could tell of them in how it fails.
fn discreet(problem: Problem, job: &dyn JobContext) -> Problem {
    if matches!(
        problem.code,
        Code::Storage | Code::Damaged | Code::Unauthorised
    ) {
        return problem;
    }
    job.workspace()
        .inspect(|it| it.log(&format!("{}\n", problem.message)));
    Problem::job_failed(
        "The predictor failed on the sealed rows, or left one without a finite prediction.",
        "What it said is private. It must handle values, categories and gaps that it has not seen.",
    )
}

/// The mean target of the fitted rows, for each sealed one. Classes of text have none.
fn baseline(study: &TableStudy, fold: &Fold) -> Values {
    let targets = fold.fitted.numbers(&study.target.name).unwrap_or_default();
    let mean = targets.iter().sum::<f64>() / targets.len() as f64;
    Values::Numbers(vec![mean; fold.sealed.rows()])
}

pub(super) fn parse_candidate(bytes: &[u8]) -> Result<Candidate, Problem> {
    serde_json::from_slice(bytes).map_err(|error| {
        let message = format!("The formula artifact is not valid: {error}.");
        Problem::job_failed(message, "It should be JSON with a `formula` key.")
    })
}

fn apply_formula(study: &TableStudy, fold: &Fold) -> Result<Predictions, Problem> {
    let (features, rows) = (fold.sealed.select(&study.features)?, fold.sealed.rows());
    let predicted = sa_science::predict(&parse_candidate(fold.model)?, &features, rows);
    let predicted = predicted.map_err(|problem| Problem {
        code: Code::JobFailed,
        ..problem
    })?;
    Ok(Predictions {
        predicted: Values::Numbers(predicted),
        baseline: baseline(study, fold),
    })
}

/// With `model` in place of its own, if one is given.
fn run_predictor(
    frozen: &Frozen,
    model: Option<&[u8]>,
    job: &Job,
    study: &TableStudy,
    fold: &Fold,
) -> Result<Predictions, Problem> {
    let features = fold.sealed.select(&study.features)?;
    let like = &fold.fitted.column(&study.target.name)?.values;
    let executor = Executor(job.runtime.plugins.clone());
    let predicted = frozen.predict(model, &executor, &job.folder, &features, like, fold.job);
    Ok(Predictions {
        predicted: predicted.map_err(|problem| discreet(problem, fold.job))?,
        baseline: baseline(study, fold),
    })
}
