use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use sa_record::{Metrics, Problem, names};
use sa_tables::Table;
use serde_json::json;

use crate::bench::*;

fn scored(evaluator: &str, answers: &Table, predictions: &Table) -> Result<Metrics, Problem> {
    let mut bench = Bench::studying(study(answers), answers);
    bench.given.insert(names::ANSWERS, answers.to_csv());
    bench.given.insert(names::PREDICTIONS, predictions.to_csv());
    Ok(bench.call(evaluator, json!({}))?.metrics)
}

fn guesses(predicted: &[f64]) -> Table {
    let baseline = vec![2.0; predicted.len()];
    table(&[(names::PREDICTED, predicted), (names::BASELINE, &baseline)])
}

fn regression(target: &[f64], predicted: &[f64]) -> Metrics {
    scored(
        names::REGRESSION,
        &table(&[("y", target)]),
        &guesses(predicted),
    )
    .unwrap()
}

#[test]
fn regression_scores_agree_with_arithmetic() {
    // Errors of 1, 0, 0 and 2, on a sum of squares of 20; the baseline is off by 1, 1, 3 and 5.
    let metrics = regression(&[1., 3., 5., 7.], &[2., 3., 5., 5.]);
    near(metrics["r2"], 0.75);
    near(metrics["rmse"], 1.25_f64.sqrt());
    near(metrics["mae"], 0.75);
    near(metrics["baseline_r2"], -0.8);
    near(metrics["baseline_rmse"], 3.0);
    assert_eq!(metrics["sealed_rows"], 4.0);
    assert!(!metrics.contains_key("chi2_per_row"));
}

#[test]
fn error_bars_weight_the_score() {
    // About the weighted mean of 2, the weighted sum of squares is 5.
    let answers = table(&[("y", &[1., 6.]), ("sigma", &[1., 2.])]);
    let metrics = scored(names::REGRESSION, &answers, &guesses(&[1., 4.])).unwrap();
    near(metrics["r2"], 0.8);
    near(metrics["chi2_per_row"], 0.5);
}

#[test]
fn very_few_rows_give_an_interval_with_width_or_no_r2_at_all() {
    let predicted = [1.2, 1.5, 3.9, 4.1, 4.4, 6.3];
    for rows in 2..=6 {
        let metrics = regression(&[1., 2., 3., 4., 5., 6.][..rows], &predicted[..rows]);
        let ends = [metrics["r2_low"], metrics["r2"], metrics["r2_high"], 1.0];
        assert!(ends.is_sorted() && ends[0] < ends[2], "{ends:?}");
    }
    let constant = regression(&[3., 3.], &[3., 3.]);
    assert!(!constant.contains_key("r2") && constant["rmse"] == 0.0);
}

#[test]
fn the_interval_has_the_width_that_theory_gives_whatever_the_units() {
    // With uniform signal and noise of equal variance R² is 1/2, with a variance of 0.35 / rows.
    for (rows, unit) in [(300, 1.0), (20_000, 1e-170)] {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut draw = || random.random_range(-1.0..1.0) * unit;
        let signal: Vec<f64> = (0..rows).map(|_| draw()).collect();
        let target: Vec<f64> = signal.iter().map(|it| it + draw()).collect();
        let metrics = regression(&target, &signal);
        let expected = 2.0 * 1.96 * (0.35 / f64::from(rows)).sqrt();
        let ratio = (metrics["r2_high"] - metrics["r2_low"]) / expected;
        assert!((0.75..1.3).contains(&ratio), "{ratio} on {rows} rows");
        assert_eq!(metrics, regression(&target, &signal));
    }
}

#[test]
fn the_interval_holds_the_true_score_nine_times_in_ten_on_ten_rows() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    let mut draw = || random.random_range(-1.0..1.0);
    let trials = (0..1000).map(|_| {
        let signal: Vec<f64> = (0..10).map(|_| draw()).collect();
        let target: Vec<f64> = signal.iter().map(|it| it + draw() / 3.0).collect();
        regression(&target, &signal)
    });
    let held = trials.filter(|it| (it["r2_low"]..it["r2_high"]).contains(&0.9));
    assert!((900..990).contains(&held.count()));
}

#[test]
fn a_missing_prediction_fails_without_quoting_a_value() {
    let answers = table(&[("y", &[8642.5, 9753.5])]);
    for evaluator in [names::REGRESSION, names::CLASSIFICATION] {
        for predicted in [&[1357.5, f64::NAN][..], &[1357.5]] {
            let problem = scored(evaluator, &answers, &guesses(predicted)).unwrap_err();
            assert!(
                !format!("{problem:?}").contains(char::is_numeric),
                "{problem}"
            );
        }
    }
}

#[test]
fn numbers_go_to_the_nearest_class() {
    let answers = table(&[("y", &[0., 0., 0., 0., 5., 5.])]);
    let predicted = guesses(&[-3., 0.1, 2.4, 2.6, 9., 1.]);
    let metrics = scored(names::CLASSIFICATION, &answers, &predicted).unwrap();
    near(metrics["balanced_accuracy"], (0.75 + 0.5) / 2.0);
    near(metrics["accuracy"], 4.0 / 6.0);
    near(metrics["baseline_balanced_accuracy"], 0.5);
    // SciPy's Wilson intervals for 3 of 4 and for 1 of 2 begin at these.
    let below = f64::hypot(0.75 - 0.300641843, 0.5 - 0.094531206);
    near(metrics["balanced_accuracy_low"], 0.625 - below / 2.0);
}

#[test]
fn text_classes_compare_as_they_are() {
    let answers = with_text(table(&[]), "y", &["gull", "tern", "tern"]);
    let predicted = with_text(table(&[]), names::PREDICTED, &["gull", "Tern", "tern"]);
    let metrics = scored(names::CLASSIFICATION, &answers, &predicted).unwrap();
    near(metrics["balanced_accuracy"], 0.75);
}

#[test]
fn a_class_that_no_sealed_row_has_is_not_taken_for_its_neighbour() {
    let answers = table(&[("y", &[1., 1., 2., 2.])]);
    let mut study = study(&answers);
    study.classes = Some(3);
    let mut bench = Bench::studying(study, &answers);
    bench.given.insert(names::ANSWERS, answers.to_csv());
    let predicted = guesses(&[1., 1.2, 3., 3.]).to_csv();
    bench.given.insert(names::PREDICTIONS, predicted);
    let scored = bench.call(names::CLASSIFICATION, json!({})).unwrap();
    near(scored.metrics["balanced_accuracy"], 0.5);
}
