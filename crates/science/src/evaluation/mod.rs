//! `core.evaluation`: the trusted evaluators. They take no inputs, since rows and target are the
//! contract's, and only metrics leave them: no output, and no error that quotes a value.

mod classification;
mod regression;

pub use classification::Classification;
pub use regression::Regression;

use sa_record::{JobContext, Problem, TableStudy, names};
use sa_tables::{Table, Values};

const CANDIDATE: &[(&str, &str)] = &[(names::CANDIDATE, "formula|predictor")];

/// The sealed rows, and what the Runtime predicted for each.
struct Sealed<'a> {
    study: &'a TableStudy,
    answers: Table,
    predictions: Table,
}

impl<'a> Sealed<'a> {
    fn read(job: &'a dyn JobContext) -> Result<Self, Problem> {
        let study = job.contract().table.as_ref();
        let study = study.filter(|_| job.has(names::ANSWERS)).ok_or_else(|| {
            let hint = "Attach a table and name its `target`.";
            Problem::job_failed("This study has no sealed rows to score on.", hint)
        })?;
        let sealed = Self {
            study,
            answers: Table::from_csv(&job.read(names::ANSWERS)?)?,
            predictions: Table::from_csv(&job.read(names::PREDICTIONS)?)?,
        };
        let rows = sealed.answers.rows();
        if rows == 0 || !is_complete(sealed.target()?, rows) {
            let hint = "Give every sealed row a value for the target.";
            return Err(Problem::job_failed(
                "The sealed answers are incomplete.",
                hint,
            ));
        }
        if !is_complete(sealed.predicted()?, rows) {
            return Err(Problem::job_failed(
                "Some sealed rows have no finite prediction.",
                "Use a candidate that is defined wherever the features may lie.",
            ));
        }
        Ok(sealed)
    }

    fn target(&self) -> Result<&Values, Problem> {
        Ok(&self.answers.column(&self.study.target.name)?.values)
    }

    fn predicted(&self) -> Result<&Values, Problem> {
        Ok(&self.predictions.column(names::PREDICTED)?.values)
    }
}

fn is_complete(values: &Values, rows: usize) -> bool {
    let filled = match values {
        Values::Numbers(numbers) => numbers.iter().all(|it| it.is_finite()),
        Values::Text(texts) => texts.iter().all(|it| !it.is_empty()),
    };
    filled && values.len() == rows
}
