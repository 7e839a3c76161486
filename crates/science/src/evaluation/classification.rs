//! `evaluation.classification`: how well classes were told apart.

use sa_record::{AccessRole, JobContext, JobOutput, Problem, names};
use sa_tables::Values;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{CANDIDATE, Sealed};
use crate::built_in::{BuiltIn, output};
use crate::columns::{cell_text, rows_by_value};
use crate::sample::Z_95;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Classification {}

impl BuiltIn for Classification {
    const NAME: &str = names::CLASSIFICATION;
    const DESCRIPTION: &str = "Scores a candidate's classes on the sealed rows: balanced accuracy \
        with a 95% interval, accuracy, and chance as a baseline.";
    const ROLE: AccessRole = AccessRole::TrustedEvaluator;
    const ARTIFACTS: &[(&str, &str)] = CANDIDATE;
    const METRICS: &[&str] = &[
        names::BALANCED_ACCURACY,
        "balanced_accuracy_low",
        "balanced_accuracy_high",
        "accuracy",
        "baseline_balanced_accuracy",
        "sealed_rows",
    ];
    const TAGS: &[&str] = &["evaluation"];

    fn run(self, job: &dyn JobContext) -> Result<JobOutput, Problem> {
        let sealed = Sealed::read(job)?;
        let target = sealed.target()?;
        let classes = rows_by_value(target);
        let lacks_a_class = sealed.study.classes > Some(classes.len());
        let hits = hits(target, sealed.predicted()?, lacks_a_class);
        let (mut recalls, mut below, mut above) = (0.0, 0.0, 0.0);
        for rows in classes.values() {
            let size = rows.len() as f64;
            let recall = rows.iter().filter(|&&row| hits[row]).count() as f64 / size;
            let (low, high) = wilson(recall, size);
            recalls += recall;
            below += (recall - low).powi(2);
            above += (high - recall).powi(2);
        }
        let (classes, rows) = (classes.len() as f64, hits.len() as f64);
        let mut metrics = vec![
            (
                "accuracy",
                hits.iter().filter(|hit| **hit).count() as f64 / rows,
            ),
            ("sealed_rows", rows),
        ];
        // With one class there is nothing to tell apart, and any constant would score 1.
        if classes > 1.0 {
            // The classes' intervals add in quadrature. A bootstrap would give a perfect score on
            // a handful of rows an interval of no width.
            metrics.extend([
                (names::BALANCED_ACCURACY, recalls / classes),
                ("balanced_accuracy_low", (recalls - below.sqrt()) / classes),
                ("balanced_accuracy_high", (recalls + above.sqrt()) / classes),
                ("baseline_balanced_accuracy", 1.0 / classes),
            ]);
        }
        output((), &metrics)
    }
}

/// Whether each row's prediction is its class. A number stands for the nearest class, or for
/// the nearest whole number if the sealed rows lack a class: it may be that one.
fn hits(target: &Values, predicted: &Values, lacks_a_class: bool) -> Vec<bool> {
    let (Values::Numbers(answers), Values::Numbers(guesses)) = (target, predicted) else {
        let same = |row| cell_text(target, row) == cell_text(predicted, row);
        return (0..target.len()).map(same).collect();
    };
    let mut classes = answers.clone();
    classes.sort_unstable_by(f64::total_cmp);
    classes.dedup();
    let borders: Vec<f64> = classes
        .array_windows()
        .map(|&[a, b]| a.midpoint(b))
        .collect();
    let nearest = |guess: f64| match lacks_a_class {
        true => guess.round(),
        false => classes[borders.partition_point(|&border| border < guess)],
    };
    let rows = answers.iter().zip(guesses);
    rows.map(|(&answer, &guess)| nearest(guess) == answer)
        .collect()
}

/// Wilson's interval for a share of so many trials.
fn wilson(share: f64, trials: f64) -> (f64, f64) {
    let pull = Z_95 * Z_95 / trials;
    let centre = (share + pull / 2.0) / (1.0 + pull);
    let reach = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt() / (1.0 + pull);
    ((centre - reach).max(0.0), (centre + reach).min(1.0))
}
