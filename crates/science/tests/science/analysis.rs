//! The expected values are SciPy's, or are worked out beside the test.

use sa_record::names;
use sa_tables::Table;
use serde_json::{Value, json};

use crate::bench::*;

/// Dried weights of plants, from Dobson's An Introduction to Statistical Modelling (1983).
fn plants() -> Table {
    let weights = [
        [4.17, 5.58, 5.18, 6.11, 4.50, 4.61, 5.17, 4.53, 5.33, 5.14],
        [4.81, 4.17, 4.41, 3.59, 5.87, 3.83, 6.03, 4.89, 4.32, 4.69],
        [6.31, 5.12, 5.54, 5.50, 5.37, 5.29, 4.92, 6.15, 5.80, 5.26],
    ];
    let groups = [["a"; 10], ["b"; 10], ["c"; 10]];
    with_text(
        table(&[("y", &weights.concat())]),
        "group",
        &groups.concat(),
    )
}

fn statistics(table: &Table, inputs: Value) -> Value {
    let output = Bench::on(table).call("analysis.statistics", inputs);
    output.unwrap().outputs.into()
}

#[test]
fn correlations_come_with_p_values_and_intervals() {
    let found = &statistics(&anscombe(), json!({}))["correlations"][0];
    near(found["pearson"]["value"].clone(), 0.816420516);
    near(found["pearson"]["p_value"].clone(), 0.002169628873);
    near(found["pearson"]["low"].clone(), 0.424391213);
    near(found["pearson"]["high"].clone(), 0.950693254);
    near(found["spearman"]["value"].clone(), 0.818181818);
    near(found["spearman"]["p_value"].clone(), 0.002083144840);
}

#[test]
fn few_rows_in_order_are_no_proof_and_a_constant_has_no_correlation() {
    let columns = table(&[("x", &[1., 2., 3.]), ("c", &[0.1; 3]), ("y", &[1., 4., 9.])]);
    let found = &statistics(&columns, json!({"target": "y"}))["correlations"];
    // Two of the six orders of three rows are monotonic.
    near(found[0]["spearman"]["p_value"].clone(), 1.0 / 3.0);
    assert_eq!(found[1]["pearson"]["value"], Value::Null);
}

#[test]
fn groups_are_compared_by_welch() {
    let inputs = json!({"group_by": "group"});
    let three = &statistics(&plants(), inputs.clone())["comparisons"][0];
    near(three["anova"]["f"].clone(), 5.180972408);
    near(three["anova"]["p_value"].clone(), 0.017392821);
    let first_two = plants().take(&Vec::from_iter(0..20));
    let two = &statistics(&first_two, inputs)["comparisons"][0]["difference"];
    near(two["p_value"].clone(), 0.250382509);
    near(two["low"].clone(), -1.029516221);
    near(two["high"].clone(), 0.287516221);
}

#[test]
fn the_contracts_formula_is_fitted_with_standard_errors() {
    let mut study = study(&anscombe());
    study.formula = Some("a*x + b".to_owned());
    let mut bench = Bench::studying(study, &anscombe());
    let output = bench.call(names::FIT, json!({})).unwrap();
    near(output.metrics["working_r2"], 0.816420516_f64.powi(2));
    assert!(!output.metrics.contains_key("chi2_per_dof"));
    let parameters = bench.candidate().parameters;
    near(parameters[0].value, 0.500090909);
    near(parameters[0].error, 0.117905501);
    near(parameters[1].error, 1.124746791);
    assert_eq!(output.outputs["parameters"]["a"], "0.50 ± 0.12");
}

#[test]
fn error_bars_weight_a_fit_and_incomplete_rows_are_passed_over() {
    let rows = table(&[("y", &[1., 6., f64::NAN]), ("sigma", &[1., 2., 1.])]);
    let mut bench = Bench::studying(study(&rows), &rows);
    let output = bench.call(names::FIT, json!({"formula": "c"})).unwrap();
    // The weighted mean is (1 + 6/4) / (1 + 1/4), and leaves 1² + 2².
    near(bench.candidate().parameters[0].value, 2.0);
    near(output.metrics["chi2_per_dof"], 5.0);
    bench
        .call(names::FIT, json!({"formula": "c", "uncertainty": "none"}))
        .unwrap();
    near(bench.candidate().parameters[0].value, 3.5);
}

#[test]
fn a_column_is_never_silently_fitted_as_a_parameter() {
    let inputs = json!({"formula": "a*y", "target": "y"});
    let problem = Bench::on(&anscombe()).call(names::FIT, inputs).unwrap_err();
    assert!(problem.message.contains("`y`"), "{problem}");
}

#[test]
fn the_search_finds_a_parabola_that_holds_beyond_its_rows() {
    let rows = table(&[("x", &X), ("y", &X.map(|x| 2.0 * x * x - 7.0))]);
    let mut bench = Bench::on(&rows);
    bench.call(names::SEARCH, json!({"target": "y"})).unwrap();
    let candidate = bench.candidate();
    assert!(candidate.front.contains(&candidate.formula));
    let predicted = sa_science::predict(&candidate, &table(&[("x", &[100.0])]), 1);
    near(predicted.unwrap()[0], 19993.0);
}

#[test]
fn the_search_reports_its_work_and_repeats_itself_when_given_it() {
    let mut bench = Bench::on(&table(&[("x", &X), ("y", &Y)]));
    let first = bench.call(names::SEARCH, json!({"target": "y"})).unwrap();
    assert_eq!(first.outputs["cut_short"], false);
    let again = json!({"target": "y", "work": first.outputs["work"]});
    assert_eq!(bench.call(names::SEARCH, again).unwrap(), first);
    let short = json!({"target": "y", "work": 1});
    let short = bench.call(names::SEARCH, short).unwrap().outputs;
    assert_eq!(short["work"], 32);
    assert_eq!(short["cut_short"], true);
}
