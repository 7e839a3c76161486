//! `evaluation.regression`: how well numbers were predicted.

use sa_record::{AccessRole, JobContext, JobOutput, Problem, names};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{CANDIDATE, Sealed};
use crate::built_in::{BuiltIn, output};
use crate::sample::{extent, is_constant, t_95, variance};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Regression {}

impl BuiltIn for Regression {
    const NAME: &str = names::REGRESSION;
    const DESCRIPTION: &str = "Scores a candidate's predictions on the sealed rows: R² with a 95% \
        interval, typical errors, and the same for the mean as a baseline.";
    const ROLE: AccessRole = AccessRole::TrustedEvaluator;
    const ARTIFACTS: &[(&str, &str)] = CANDIDATE;
    const METRICS: &[&str] = &[
        names::R2,
        names::R2_LOW,
        "r2_high",
        "rmse",
        "mae",
        "baseline_r2",
        "baseline_rmse",
        "sealed_rows",
        "chi2_per_row",
    ];
    const TAGS: &[&str] = &["evaluation"];

    fn run(self, job: &dyn JobContext) -> Result<JobOutput, Problem> {
        let sealed = Sealed::read(job)?;
        let target = sealed.answers.numbers(&sealed.study.target.name)?;
        let predicted = sealed.predictions.numbers(names::PREDICTED)?;
        let baseline = sealed.predictions.numbers(names::BASELINE)?;
        let sigma = sealed.study.uncertainty.as_ref();
        let sigma = sigma
            .map(|it| sealed.answers.numbers(&it.name))
            .transpose()?;
        if sigma.is_some_and(|sigma| !sigma.iter().all(|it| it.is_finite() && *it > 0.0)) {
            return Err(Problem::job_failed(
                "Some sealed rows have no error bar above zero.",
                "Give each one an error bar, or set `uncertainty` to `none`.",
            ));
        }

        let rows = target.len() as f64;
        let errors = |guesses: &[f64]| -> Vec<f64> {
            target.iter().zip(guesses).map(|(y, p)| y - p).collect()
        };
        let misses = errors(predicted);
        let chi2 = sigma.map_or(f64::NAN, |sigma| {
            misses.iter().zip(sigma).map(|(e, s)| (e / s).powi(2)).sum()
        });
        let mut metrics = vec![
            ("rmse", root_mean_square(&misses)),
            ("mae", misses.iter().map(|it| it.abs() / rows).sum()),
            ("baseline_rmse", root_mean_square(&errors(baseline))),
            ("sealed_rows", rows),
            ("chi2_per_row", chi2 / rows),
        ];
        // A share of no variance is undefined.
        if !is_constant(target) {
            let r2 = sa_laws::r2(target, predicted, sigma);
            let (low, high) = interval(&squares(target, &misses, sigma));
            metrics.push((names::R2, r2));
            metrics.push(("baseline_r2", sa_laws::r2(target, baseline, sigma)));
            metrics.extend([(names::R2_LOW, low.min(r2)), ("r2_high", high.max(r2))]);
        }
        output((), &metrics)
    }
}

/// Scaled first, so that units such as 1e-170 survive squaring.
fn root_mean_square(values: &[f64]) -> f64 {
    let (least, most) = extent(values);
    let unit = most.max(-least).max(f64::MIN_POSITIVE);
    let squares: f64 = values.iter().map(|it| (it / unit).powi(2)).sum();
    unit * (squares / values.len() as f64).sqrt()
}

/// Each row's weighted squares: of its error, and of its distance from the mean.
fn squares(target: &[f64], errors: &[f64], sigma: Option<&[f64]>) -> Vec<[f64; 2]> {
    let finest = sigma.map_or(1.0, |sigma| extent(sigma).0);
    let weight = |row: usize| sigma.map_or(1.0, |sigma| (finest / sigma[row]).powi(2));
    let rows = 0..target.len();
    let total: f64 = rows.clone().map(weight).sum();
    let mean: f64 = rows
        .clone()
        .map(|row| weight(row) / total * target[row])
        .sum();
    let (least, most) = extent(target);
    let squares = rows.map(|row| {
        [errors[row], target[row] - mean].map(|it| weight(row) * (it / (most - least)).powi(2))
    });
    squares.collect()
}

/// A jackknife of log(1 − R²), with Student's t. On ten rows a percentile bootstrap misses the
/// true value twice as often.
fn interval(rows: &[[f64; 2]]) -> (f64, f64) {
    let sum = |side: usize| rows.iter().map(|it| it[side]).sum::<f64>();
    let (unexplained, total, count) = (sum(0), sum(1), rows.len() as f64);
    if unexplained == 0.0 {
        return (1.0, 1.0);
    }
    // Where one row is all of a sum, leaving it out would leave nothing to take a logarithm of.
    let without = |part: f64, whole: f64| (1.0 - part / whole).max(1e-3).ln();
    let shifts = rows
        .iter()
        .map(|it| without(it[0], unexplained) - without(it[1], total));
    let spread = variance(&shifts.collect::<Vec<_>>()).sqrt() * (count - 1.0) / count.sqrt();
    let factor = (t_95(count - 1.0) * spread).exp();
    let share = unexplained / total;
    (1.0 - share * factor, 1.0 - share / factor)
}
