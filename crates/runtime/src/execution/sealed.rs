//! The first stage of a sealed evaluation: the Runtime applies the candidate to the sealed rows'
//! features. The candidate never sees their targets, and the evaluator never runs the candidate.

use std::sync::{Arc, Mutex};

use sa_executor::Executor;
use sa_record::{
    Artifact, ArtifactId, Candidate, Clearance, Code, Fields, JobContext, Problem, RunState, Stop,
    TableStudy, kinds, names,
};
use sa_tables::{Column, Table, Values};
use sa_tools::Frozen;

use super::admission::Admitted;
use super::job::Job;
use super::refit::Refit;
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
    method: Method,
}

enum Method {
    Formula,
    Predictor(Box<Frozen>),
    /// The call that made the candidate, to be repeated for each fold.
    CrossValidation(Arc<Offer>, Fields),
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
        let method = if study.is_cross_validated() {
            let job = candidate
                .job
                .and_then(|id| run.job(id))
                .ok_or_else(missing)?;
            let lease = run.contract.lease(&job.capability).ok_or_else(missing)?;
            Method::CrossValidation(registry.leased(lease)?.clone(), job.inputs.clone())
        } else if candidate.kind == kinds::PREDICTOR {
            Method::Predictor(Frozen::of(run, candidate)?.into())
        } else {
            Method::Formula
        };
        let sealed = run
            .artifacts
            .iter()
            .find(|it| !it.is_public() && it.kind == kinds::TABLE);
        Ok(Self {
            working: run.working_table().ok_or_else(missing)?.clone(),
            sealed: sealed.ok_or_else(missing)?.clone(),
            method,
        })
    }

    /// What it reads besides the candidate: the rows to be scored, and a predictor's files.
    pub fn given(&self) -> Vec<(String, ArtifactId)> {
        let (answers, files) = match &self.method {
            Method::CrossValidation(..) => (&self.working, None),
            Method::Predictor(frozen) => (&self.sealed, Some(&frozen.files)),
            Method::Formula => (&self.sealed, None),
        };
        let given = files
            .into_iter()
            .flatten()
            .chain([(&names::ANSWERS, answers)]);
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
        let numbers = |it: Predictions| (Values::Numbers(it.predicted), it.baseline);
        let (answers, (predicted, baseline)) = match &self.method {
            Method::Formula => (
                sealed,
                numbers(apply(
                    &context.read(names::CANDIDATE)?,
                    study,
                    &fitted,
                    &rows,
                )?),
            ),
            Method::CrossValidation(offer, inputs) => {
                let folds = rows.numbers(FOLD)?;
                (
                    working,
                    numbers(cross_validate(
                        context, offer, inputs, study, &fitted, folds,
                    )?),
                )
            }
            Method::Predictor(frozen) => {
                let (features, like) = (
                    rows.select(&study.features)?,
                    &fitted.column(&study.target.name)?.values,
                );
                let executor = Executor(job.runtime.plugins.clone());
                let predicted = frozen.predict(&executor, &job.folder, &features, like, context);
                let predicted = predicted.map_err(|problem| discreet(problem, context))?;
                (sealed, (predicted, baseline(study, &fitted, rows.rows())))
            }
        };
        let columns = [
            (names::PREDICTED, predicted),
            (names::BASELINE, Values::Numbers(baseline)),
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

/// The mean target of the fitted rows, for each of `rows`. Classes of text have none.
fn baseline(study: &TableStudy, fitted: &Table, rows: usize) -> Vec<f64> {
    let targets = fitted.numbers(&study.target.name).unwrap_or_default();
    vec![targets.iter().sum::<f64>() / targets.len() as f64; rows]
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
    let features = sealed.select(&study.features)?;
    let predicted = sa_science::predict(&parse_candidate(candidate)?, &features, sealed.rows());
    Ok(Predictions {
        predicted: predicted.map_err(|problem| Problem {
            code: Code::JobFailed,
            ..problem
        })?,
        baseline: baseline(study, fitted, sealed.rows()),
    })
}

/// Predicts each fold with a candidate that was made, from the start, without that fold.
fn cross_validate(
    job: &dyn JobContext,
    offer: &Offer,
    inputs: &Fields,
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
