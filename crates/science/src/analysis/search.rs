//! `ml.symbolic_regression` by `ml.law_search`: the search for a law of any form.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use sa_laws::{Fit, Observer, search_law};
use sa_record::{Alternative, JobContext, JobOutput, Problem, names};
use schemars::JsonSchema;
use serde::Deserialize;

use super::fitting::{METRICS, propose, unfitted};
use crate::built_in::BuiltIn;
use crate::columns::{ONE_TABLE, Roles, read_table};
use crate::law::{FEWEST_DIGITS, typeset};
use crate::sample::without_rounding_error;

const SHOWN_EVERY: Duration = Duration::from_millis(250);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SearchLaws {
    /// The most formulas to try. The `work` that a search reports makes it find the same again.
    /// Default: until nothing more is to be found, or the time is up.
    work: Option<u64>,
    #[serde(flatten)]
    roles: Roles,
}

impl BuiltIn for SearchLaws {
    const NAME: &str = names::SEARCH;
    const DESCRIPTION: &str = "Searches formulas of any form (powers, ratios, exponentials, \
        logarithms, waves) for the shortest that explains the target, and lists its rivals.";
    const ARTIFACTS: &[(&str, &str)] = ONE_TABLE;
    const METRICS: &[&str] = &METRICS;
    const SECONDS: f64 = 2.0;
    const TAGS: &[&str] = &["table", "formula", "symbolic regression"];

    fn run(self, job: &dyn JobContext) -> Result<JobOutput, Problem> {
        let table = read_table(job)?;
        let roles = self.roles.settled(job, &table);
        let rows = roles.observations(&table)?;
        drop(table);
        job.progress(0.0, "Searching for a law");
        let seconds = job.seconds_left();
        let watch = Watch {
            job,
            target: roles.target()?,
            seconds,
            reserve: finishing_seconds(rows.rows()).min(0.4 * seconds),
            work: self.work,
            shown: Mutex::new(Instant::now()),
        };
        let seed = job.contract().seed;
        let search = rows.with_data(|data| search_law(data, seed, self.work, &watch));
        let search = search.map_err(unfitted)?;
        let found = &search.found;
        let mut output = propose(job, &rows, &found.best, &found.front, &found.rivals)?;
        output.outputs.insert("work".into(), search.work.into());
        output
            .outputs
            .insert("cut_short".into(), (!search.is_complete).into());
        Ok(output)
    }
}

/// Kept back for choosing among the formulas found, on a sample, and for fitting the winner to
/// every row.
fn finishing_seconds(rows: usize) -> f64 {
    0.25 + 5e-5 * rows.min(10_000) as f64 + 1.5e-6 * rows as f64
}

struct Watch<'a> {
    job: &'a dyn JobContext,
    target: &'a str,
    /// What the job had at the start, and how much of it the trials must leave.
    seconds: f64,
    reserve: f64,
    work: Option<u64>,
    shown: Mutex<Instant>,
}

impl Observer for Watch<'_> {
    fn is_time_up(&self) -> bool {
        self.job.seconds_left() <= self.reserve
    }

    fn must_stop(&self) -> bool {
        self.job.stop().is_some()
    }

    fn see(&self, work: u64, front: &dyn Fn() -> Vec<Fit>) {
        match self.shown.lock() {
            Ok(mut shown) if shown.elapsed() >= SHOWN_EVERY => *shown = Instant::now(),
            _ => return,
        }
        let of_time = 1.0 - self.job.seconds_left() / self.seconds;
        let of_work = self.work.map_or(0.0, |most| work as f64 / most as f64);
        let message = format!("Searching for a law: {work} formulas tried");
        self.job.progress(of_work.max(of_time).min(1.0), &message);
        let alternative = |fit: &Fit| Alternative {
            formula: fit.formula.to_string(),
            typeset: typeset(self.target, &fit.formula, FEWEST_DIGITS),
            complexity: fit.formula.complexity(),
            working_r2: Some(without_rounding_error(fit.r2)).filter(|it| it.is_finite()),
        };
        self.job
            .show_front(front().iter().map(alternative).collect());
    }
}
