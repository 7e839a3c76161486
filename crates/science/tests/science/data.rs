use sa_tables::Table;
use serde_json::{Value, json};

use crate::bench::*;

const NONE: f64 = f64::NAN;

fn birds() -> Table {
    let numbers = table(&[
        ("mass", &[2., 4., NONE, 9., 6.]),
        ("span", &[1., 2., 3., 0., 4.]),
    ]);
    with_text(numbers, "kind", &["tern", "gull", "tern", "", "tern"])
}

fn transformed(inputs: Value) -> Table {
    let mut bench = Bench::on(&birds());
    bench.call("data.transform", inputs).unwrap();
    Table::from_csv(bench.made("transformed.csv").as_bytes()).unwrap()
}

#[test]
fn a_profile_agrees_with_numpy() {
    let mut bench = Bench::on(&anscombe());
    let outputs = bench
        .call("data.profile", json!({"target": "x"}))
        .unwrap()
        .outputs;
    let y = &outputs["columns"][1];
    let expected = [
        ("sd", 2.031568136),
        ("min", 4.26),
        ("q1", 6.315),
        ("median", 7.58),
        ("q3", 8.57),
        ("max", 10.84),
        ("correlation", 0.816420516),
    ];
    for (name, value) in expected {
        near(y[name].clone(), value);
    }
}

#[test]
fn a_profile_counts_missing_values_and_text() {
    let outputs = Bench::on(&birds())
        .call("data.profile", json!({}))
        .unwrap()
        .outputs;
    let [mass, kind] = [0, 2].map(|place| &outputs["columns"][place]);
    assert_eq!(
        [&mass["count"], &mass["missing"], &kind["distinct"]],
        [4, 1, 2]
    );
    assert_eq!(mass["mean"], 5.25);
    let top = json!([{"value": "tern", "count": 3}, {"value": "gull", "count": 1}]);
    assert_eq!(kind["top"], top);
}

#[test]
fn a_table_without_rows_has_a_profile() {
    let mut bench = Bench::on(&birds().take(&[]));
    let outputs = bench
        .call("data.profile", json!({"target": "mass"}))
        .unwrap()
        .outputs;
    assert_eq!(outputs["columns"][1]["median"], Value::Null);
}

#[test]
fn a_transform_derives_then_filters_then_selects() {
    let result = transformed(json!({
        "derive": [{"name": "load", "formula": "mass / span"}],
        "filter": [{"column": "load", "is": "!=", "value": 1.5}],
        "select": ["load", "span"],
    }));
    assert_eq!(result, table(&[("load", &[2., 2.]), ("span", &[1., 2.])]));
}

#[test]
fn a_transform_aggregates_what_is_present_in_each_group() {
    let result = transformed(json!({
        "group_by": ["kind"],
        "aggregate": [
            {"column": "mass", "function": "mean"},
            {"column": "mass", "function": "sem", "name": "error"},
            {"column": "kind", "function": "count"},
        ],
    }));
    let mut expected = with_text(table(&[]), "kind", &["tern", "gull", ""]);
    let numbers = table(&[
        ("mass_mean", &[4., 4., 9.]),
        ("error", &[2., NONE, NONE]),
        ("kind_count", &[3., 1., 0.]),
    ]);
    expected.columns.extend(numbers.columns);
    assert_eq!(result.to_csv(), expected.to_csv());
}

#[test]
fn a_bad_transform_names_its_cause() {
    let cases = [
        (json!({"select": ["mas"]}), "`mas`"),
        (
            json!({"derive": [{"name": "a,b", "formula": "span"}]}),
            "`a,b`",
        ),
        (
            json!({"derive": [{"name": "mass", "formula": "span"}]}),
            "two columns",
        ),
        (
            json!({"derive": [{"name": "z", "formula": "wing"}]}),
            "`wing`",
        ),
        (
            json!({"filter": [{"column": "kind", "is": "<", "value": 3}]}),
            "holds text",
        ),
    ];
    for (inputs, cause) in cases {
        let problem = Bench::on(&birds())
            .call("data.transform", inputs)
            .unwrap_err();
        assert!(problem.message.contains(cause), "{problem}");
    }
}
