use sa_tables::Table;
use serde_json::{Value, json};

use crate::bench::*;

fn drawn(table: &Table, inputs: Value) -> String {
    let mut bench = Bench::studying(study(table), table);
    bench.call("analysis.plot", inputs).unwrap();
    let svg = bench.made("plot.svg");
    assert!(!svg.contains("NaN") && !svg.contains("inf"), "{svg}");
    svg
}

/// Each label, with `^` before its exponent.
fn labels(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|it| it.has_tag_name("text"));
    let parts = texts.map(|it| it.children().filter_map(|it| it.text()).collect::<Vec<_>>());
    parts.map(|parts| parts.join("^")).collect()
}

fn x_labels(x: &[f64]) -> String {
    let labels = labels(&drawn(&table(&[("x", x), ("y", x)]), json!({})));
    labels.split(|it| it == "x").next().unwrap().join(" ")
}

#[test]
fn ticks_are_round_and_can_be_told_apart() {
    assert_eq!(
        x_labels(&[-0.3, 0.1, 0.3]),
        "−0.3 −0.2 −0.1 0.0 0.1 0.2 0.3"
    );
    assert_eq!(x_labels(&[1e-34, 3e-34, 6e-34]), "1 2 3 4 5 6 ×10^−34");
    assert_eq!(
        x_labels(&[2450000.0, 2450001.0, 2450003.0]),
        "2450000 2450001 2450002 2450003"
    );
}

#[test]
fn values_that_span_decades_get_a_log_axis() {
    assert_eq!(
        x_labels(&[0.1, 1.0, 10.0, 100.0, 1000.0]),
        "0.1 1 10 100 1000"
    );
    assert_eq!(x_labels(&[1e7, 1e8, 1e9, 1e10]), "10^7 10^8 10^9 10^10");
    assert_eq!(
        x_labels(&[0.1, 30.0, 50.0, 70.0, 100.0]),
        "0 20 40 60 80 100"
    );
}

#[test]
fn degenerate_columns_are_still_drawn() {
    let columns: [&[f64]; 6] = [
        &[0.0],
        &[5.0, 5.0],
        &[1.0, 1.0 + 1e-15],
        &[1.0, 1.0 + 1e-11],
        &[1e-250, 1.0, 1e250],
        &[-1e308, 1e308],
    ];
    for values in columns {
        for kind in ["scatter", "line", "histogram"] {
            let svg = drawn(
                &table(&[("x", values), ("y", values)]),
                json!({"kind": kind}),
            );
            assert!(
                (5..30).contains(&labels(&svg).len()),
                "{kind} of {values:?}"
            );
        }
    }
}

#[test]
fn many_rows_are_thinned_and_an_outlier_is_kept() {
    let x: Vec<f64> = (0..50_000).map(f64::from).collect();
    let mut y: Vec<f64> = x.iter().map(|x| x.sin()).collect();
    y[12_345] = -700.0;
    for kind in ["scatter", "line"] {
        let svg = drawn(&table(&[("x", &x), ("y", &y)]), json!({"kind": kind}));
        assert!(svg.len() < 120_000);
        assert!(labels(&svg).contains(&"−700".to_owned()));
    }
}

#[test]
fn a_histograms_tallest_bar_sets_its_axis() {
    let rows = table(&[("y", &[1., 1.2, 1.4, 2.9, 3.])]);
    let labels = labels(&drawn(&rows, json!({"kind": "histogram", "bins": 2})));
    assert!(labels.join(" ").ends_with("y 0 1 2 3 Rows"), "{labels:?}");
}

#[test]
fn a_log_scale_refuses_what_it_cannot_show() {
    let rows = table(&[("x", &[0., 1.]), ("y", &[1., 2.])]);
    let refused = Bench::on(&rows).call("analysis.plot", json!({"y": "y", "x_scale": "log"}));
    assert!(refused.unwrap_err().message.contains("`x`"));
}
