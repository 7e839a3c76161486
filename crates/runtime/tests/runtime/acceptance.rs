//! Who is accepted, and who is not.

use sa_record::*;

use crate::lab::{Lab, id, line, provider, table, toy_plan};

const ASK: &str = "goal: How does y depend on x?\ninputs: {t: t.csv}\n";

/// How many of 200 studies are accepted, each on the table and with the seed that `make` gives.
fn accepted(make: impl Fn(u64) -> (String, u64)) -> usize {
    let is_accepted = |&n: &u64| {
        let (lab, (table, seed)) = (Lab::new(), make(n));
        lab.write("t.csv", table);
        let run = lab.run(&format!("{ASK}seed: {seed}"));
        assert!(
            matches!(run.reason, None | Some(Reason::NotAccepted)),
            "{run:?}"
        );
        run.state == State::Succeeded
    };
    (0..200).filter(is_accepted).count()
}

#[test]
fn a_scattered_line_of_32_rows_is_accepted_whatever_the_seed() {
    assert!(accepted(|seed| (table(32, 4, 1.7, |x| x), seed)) >= 190);
}

#[test]
fn noise_of_6_rows_is_seldom_accepted() {
    assert!(accepted(|n| (table(6, n, 1.0, |_| 0.0), n)) <= 10);
}

#[test]
fn noise_of_30_rows_is_hardly_ever_accepted() {
    assert!(accepted(|n| (table(30, n, 1.0, |_| 0.0), n)) <= 2);
}

#[test]
fn five_rows_are_enough_and_four_are_not() {
    let lab = Lab::new();
    lab.write("t.csv", line(4));
    assert_eq!(lab.refusal(ASK).code, Code::InvalidTable);
    lab.write("t.csv", line(5));
    let run = lab.run(ASK);
    assert_eq!(
        (run.state, run.provisional, run.metrics["sealed_rows"]),
        (State::Succeeded, false, 5.0)
    );
}

#[test]
fn the_result_says_what_kind_it_is() {
    let finding = |table: String, rest: &str| {
        let lab = Lab::new();
        lab.write("t.csv", table);
        let run = lab.run(&format!("{ASK}{rest}"));
        assert!(
            lab.text(&run, "report.md")
                .contains(&run.result.finding.unwrap().phrase()[1..])
        );
        (run.state, run.result.finding.unwrap())
    };
    assert_eq!(
        finding(line(200), ""),
        (State::Succeeded, Finding::WithinNoise)
    );
    let curve = table(200, 1, 0.1, |x| x * x);
    assert_eq!(
        finding(curve, "formula: a*x + b"),
        (State::Succeeded, Finding::Approximation)
    );
    assert_eq!(
        finding(table(200, 1, 1.0, |_| 0.0), ""),
        (State::Failed, Finding::NoRelation)
    );
}

#[test]
fn a_formula_with_error_bars_gives_parameters_and_chi_squared() {
    let lab = Lab::new();
    let rows = table(300, 2, 0.05, |t| 5.0 * (-t / 2.5).exp() + 1.0);
    let rows: String = rows
        .lines()
        .skip(1)
        .map(|row| format!("{row} ± 0.05\n"))
        .collect();
    lab.write("t.csv", format!("t,y\n{rows}"));
    let run = lab.run("inputs: {t: t.csv}\nformula: A*exp(-t/tau)+B");
    for (parameter, truth) in run.result.parameters.iter().zip([5.0, 2.5, 1.0]) {
        let error = parameter.error.unwrap();
        assert!(
            error < 0.05 && (parameter.value - truth).abs() < 4.0 * error,
            "{parameter:?}"
        );
    }
    assert_eq!(run.result.parameters.len(), 3);
    assert!((0.7..1.3).contains(&run.result.chi2_per_dof.unwrap()));
}

#[test]
fn a_formula_with_no_value_on_a_sealed_row_is_not_accepted() {
    let lab = Lab::new();
    lab.write("t.csv", line(100));
    lab.write("sealed.csv", "x,y\n-1,1\n2,5\n3,7\n");
    let run = lab.run("inputs: {t: t.csv, s: sealed.csv}\nholdout: {input: s}\nformula: a*sqrt(x)");
    assert_eq!((run.reason, run.scored), (Some(Reason::NotAccepted), false));
    assert!(run.problem.is_some() && run.result.formula.is_some() && run.result.report.is_some());
}

#[test]
fn a_plan_on_few_rows_is_provisional_and_is_scored_even_if_it_forgets_to_ask() {
    let lab = Lab::new();
    lab.write("t.csv", line(20));
    let run = lab.run(
        "inputs: {t: t.csv}\ntarget: y\nacceptance: [{metric: r2, at_least: 0.9}]\n\
         reasoner: {provider: plan, steps: [{capability: analysis.fit, inputs: {formula: a*x+b}}]}",
    );
    assert_eq!((run.state, run.provisional), (State::Succeeded, true));
}

#[test]
fn a_plan_with_no_criterion_is_not_scored() {
    let run = Lab::new().run(&toy_plan(&["x: 1"]));
    assert_eq!(
        (run.state, run.scored, run.metrics["loss"]),
        (State::Succeeded, false, 4.0)
    );
    assert_eq!(run.headline, "Finished, not independently scored");
}

#[test]
fn an_unaccepted_run_shows_its_best_result() {
    let plan = toy_plan(&["x: 0", "x: 2", "x: 9"]);
    let run = Lab::new().run(&format!(
        "{plan}acceptance: [{{metric: loss, at_most: 0.5}}]"
    ));
    assert_eq!(
        (run.reason, run.metrics["loss"]),
        (Some(Reason::NotAccepted), 1.0)
    );
}

#[test]
fn every_criterion_must_be_met_by_the_same_result() {
    let spec = CapabilitySpec {
        name: "pair".into(),
        metric_outputs: vec!["a".into(), "b".into()],
        ..CapabilitySpec::default()
    };
    let echo = provider(spec, |job| {
        let metrics = job
            .inputs()
            .iter()
            .map(|(name, it)| (name.clone(), it.as_f64().unwrap()));
        Ok(JobOutput {
            metrics: metrics.collect(),
            ..JobOutput::default()
        })
    });
    let lab = Lab::with(vec![echo]);
    let run = |steps: &str| {
        let criteria = "acceptance: [{metric: a, at_least: 1}, {metric: b, at_least: 1}]";
        lab.run(&format!(
            "{criteria}\nreasoner: {{provider: plan, steps: [{steps}]}}"
        ))
        .state
    };
    let halves =
        "{capability: pair, inputs: {a: 1, b: 0}}, {capability: pair, inputs: {a: 0, b: 1}}";
    assert_eq!(run(halves), State::Failed);
    assert_eq!(
        run(&format!(
            "{halves}, {{capability: pair, inputs: {{a: 1, b: 1}}}}"
        )),
        State::Succeeded
    );
}

#[test]
fn running_again_is_no_fresh_chance() {
    let lab = Lab::new();
    lab.write("t.csv", line(100));
    let first = lab.run(ASK);
    lab.write("t.csv", line(100).replace(',', "\t"));
    let second = lab.run(ASK);
    assert_eq!(lab.sealed_rows(&first), lab.sealed_rows(&second));
    assert_eq!((first.result.looks, second.result.looks), (1, 2));
    let third = lab.run(&format!("{ASK}seed: 1"));
    assert_ne!(lab.sealed_rows(&first), lab.sealed_rows(&third));
    assert_eq!(third.result.looks, 3);
}

#[test]
fn every_example_is_accepted() {
    let lab = Lab::new();
    let examples = lab.runtime.examples().unwrap();
    assert!(examples.len() >= 3);
    for example in examples {
        let study = lab.runtime.example(&example.id).unwrap();
        let run = lab.runtime.start(&study).unwrap().wait().unwrap().summary;
        assert_eq!(run.state, State::Succeeded, "{}", example.id);
        assert!(!example.credit.is_empty());
    }
}

#[test]
fn classes_are_accepted_halfway_from_chance_to_certainty() {
    let lab = Lab::new();
    lab.write("t.csv", table(200, 1, 0.0, |x| (x / 2.5).floor()));
    let capabilities = "capabilities: [analysis.fit, evaluation.classification]";
    let run = lab.run(&format!("{ASK}formula: a*x + b\n{capabilities}"));
    let criteria = &lab.runtime.contract(&id(&run)).unwrap().acceptance;
    assert_eq!(criteria[0].to_string(), "balanced_accuracy ≥ 0.625");
    assert_eq!((criteria.len(), run.state), (1, State::Succeeded));
}
