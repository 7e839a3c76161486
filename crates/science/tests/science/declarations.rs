use std::time::Instant;

use sa_record::{AccessRole, Code, Stop, names};
use serde_json::{Value, json};

use crate::bench::*;

#[test]
fn every_example_runs() {
    for provider in sa_science::built_ins() {
        let spec = provider.info.spec;
        let mut bench = Bench::studying(study(&anscombe()), &anscombe());
        let guesses = table(&[(names::PREDICTED, &Y), (names::BASELINE, &[7.5; 11])]);
        bench.given.insert(names::ANSWERS, anscombe().to_csv());
        bench.given.insert(names::PREDICTIONS, guesses.to_csv());
        let output = bench.call(&spec.name, Value::Object(spec.example)).unwrap();
        let is_evaluator = spec.access_role == AccessRole::TrustedEvaluator;
        assert_eq!(output.outputs.is_empty(), is_evaluator, "{}", spec.name);
        assert_eq!(
            spec.metric_outputs.contains(&"r2".into()),
            spec.name == names::REGRESSION
        );
    }
}

#[test]
fn unknown_inputs_are_refused_by_schema_and_by_code() {
    for provider in sa_science::built_ins() {
        let spec = provider.info.spec;
        assert_eq!(spec.input_schema["additionalProperties"], false);
        let problem = Bench::on(&anscombe()).call(&spec.name, json!({"colour": 1}));
        let problem = problem.unwrap_err();
        assert_eq!(problem.code, Code::InvalidInput);
        assert!(problem.message.contains("`colour`"), "{problem}");
        let required: &[&str] = match &*spec.name {
            "toy.evaluate" => &["x"],
            "knowledge.record" => &["text"],
            "knowledge.search" => &["query"],
            _ => &[],
        };
        assert_eq!(spec.required_inputs, required);
    }
}

#[test]
fn the_toy_gives_its_loss_and_text_that_differs_with_x() {
    let mut bench = Bench::on(&anscombe());
    let mut toy = |inputs| bench.call("toy.evaluate", inputs);
    let first = toy(json!({"x": 5, "output_bytes": 1000})).unwrap();
    let second = toy(json!({"x": 1, "output_bytes": 1000})).unwrap();
    assert_eq!([first.metrics["loss"], second.metrics["loss"]], [4.0, 4.0]);
    assert_eq!(first.outputs["text"].as_str().unwrap().len(), 1000);
    assert_ne!(first.outputs["text"], second.outputs["text"]);
    assert!(toy(json!({"x": 1e300})).unwrap().metrics.is_empty());
    assert!(toy(json!({"x": 1, "output_bytes": 1u64 << 40})).is_err());
}

#[test]
fn the_toy_sleeps_until_it_is_stopped() {
    let mut bench = Bench::on(&anscombe());
    let started = Instant::now();
    bench
        .call("toy.evaluate", json!({"x": 1, "sleep_seconds": 0.03}))
        .unwrap();
    assert!(started.elapsed().as_secs_f64() >= 0.03);
    bench.stop = Some(Stop::OutOfTime);
    let stopped = bench.call("toy.evaluate", json!({"x": 1, "sleep_seconds": 1e300}));
    assert_eq!(stopped.unwrap_err().code, Code::JobFailed);
}
