//! What a contract allows, and what is refused before or during a run.

use sa_record::*;

use crate::lab::{Lab, flip_a_byte, id, line, provider, toy_plan};

#[test]
fn a_capability_outside_the_contract_is_refused_and_the_refusal_recorded() {
    let lab = Lab::new();
    let run = lab.run(&format!(
        "capabilities: [data.profile]\n{}",
        toy_plan(&["x: 3"])
    ));
    assert_eq!(
        (run.reason, run.budget.steps.used),
        (Some(Reason::Error), 0)
    );
    assert_eq!(run.problem.as_ref().unwrap().code, Code::Unauthorised);
    let events = lab.runtime.events(&id(&run), 0, 99).unwrap().events;
    assert!(
        events
            .iter()
            .any(|it| matches!(it.entry.event, Event::CallRefused { .. }))
    );
    assert!(lab.text(&run, "report.html").contains("does not authorise"));
}

#[test]
fn inputs_are_checked_before_the_call() {
    for (inputs, cause) in [
        ("", "`x` is required"),
        ("x: three", "at `x`"),
        ("x: 1, z: 2", "'z'"),
    ] {
        let plan = toy_plan(&[inputs]);
        assert!(Lab::new().refusal(&plan).message.contains(cause));
        // A sweep's points are checked only when they are called.
        let run = Lab::new().run(&plan.replace("}}]", "}, sweep: {output_bytes: [1]}}]"));
        assert!(
            run.problem.as_ref().unwrap().message.contains(cause),
            "{run:?}"
        );
        assert_eq!(run.budget.steps.used, 0);
    }
}

#[test]
fn mistakes_in_a_study_are_named_before_any_run() {
    let lab = Lab::new();
    lab.write("t.csv", line(20));
    lab.write("flat.csv", "x,y\n1,2\n2,2\n3,2\n4,2\n5,2\n");
    lab.write("words.csv", "x,y\na,1\nb,2\nc,3\nd,4\ne,5\n");
    let t = "inputs: {t: t.csv}\ntarget: y\n";
    let cases = [
        (
            "goal: x\ntraget: y".to_owned(),
            "line 2, column 1: unknown key `traget`",
            "`target`",
        ),
        (
            "inputs: {t: {pth: t.csv}}".to_owned(),
            "unknown key `pth`",
            "`path`",
        ),
        (
            "reasoner: {provider: plann}".to_owned(),
            "unknown value `plann`",
            "`plan`",
        ),
        (
            "goal: Cure everything".to_owned(),
            "language model",
            "Attach a table",
        ),
        (String::new(), "No table is attached", "Attach a table"),
        (
            "inputs: {t: none.csv}".to_owned(),
            "Cannot read",
            "Check the path",
        ),
        (
            "capabilities: [toy.evalute]".to_owned(),
            "No enabled plugin",
            "`toy.evaluate`",
        ),
        (
            "plugins: [toi]".to_owned(),
            "no enabled plugin `toi`",
            "`toy`",
        ),
        (
            "inputs: {t: t.csv}\ntarget: z".to_owned(),
            "`z`",
            "`x`, `y`",
        ),
        ("inputs: {t: flat.csv}\ntarget: y".to_owned(), "`y`", ""),
        ("inputs: {t: words.csv}\ntarget: y".to_owned(), "`y`", ""),
        (
            "inputs: {a: t.csv, b: flat.csv}".to_owned(),
            "which of t.csv, flat.csv",
            "--holdout-file",
        ),
        (format!("{t}budget: {{seconds: 0}}"), "`seconds`", "default"),
        (
            format!("{t}acceptance: [{{metric: r2}}]"),
            "no bound",
            "`at_least`",
        ),
        (
            format!("{t}acceptance: [{{metric: working_r2, at_least: 0}}]"),
            "No trusted evaluator",
            "",
        ),
        (
            format!("{t}providers: {{ml.symbolic_regression: ml.poly}}"),
            "`ml.poly`",
            "`ml.polynomial`",
        ),
    ];
    for (yaml, message, hint) in cases {
        let problem = lab.refusal(&yaml);
        assert!(problem.code.is_bad_input(), "{problem:?}");
        assert!(
            problem.message.contains(message) && problem.hint.contains(hint),
            "{problem:?}"
        );
    }
}

#[test]
fn a_file_with_only_capabilities_runs_their_examples() {
    let run = Lab::new().run("plugins: [toy]\ncapabilities: [toy.evaluate]");
    assert_eq!((run.state, run.jobs.succeeded), (State::Succeeded, 1));
}

#[test]
fn a_slip_in_a_plan_s_last_step_is_refused_before_its_first() {
    let problem = Lab::new().refusal(&toy_plan(&["x: 1", "x: 2, sleep_second: 1"]));
    assert!(problem.message.starts_with("Step 2: ") && problem.message.contains("sleep_second"));
}

#[test]
fn a_plan_that_only_describes_its_table_shows_what_it_found() {
    let lab = Lab::new();
    lab.write("t.csv", line(60));
    let run = lab.run("inputs: {t: t.csv}\ntarget: y\nreasoner: {provider: plan, steps: [{capability: data.profile}]}");
    assert_eq!(lab.runtime.overview(&id(&run)).unwrap().outputs["rows"], 48);
}

#[test]
fn steps_are_checked_before_they_are_spent() {
    let run = Lab::new().run(&format!(
        "budget: {{steps: 2}}\n{}",
        toy_plan(&["x: 1", "x: 2", "x: 3"])
    ));
    assert_eq!(
        (run.reason, run.budget.steps.used),
        (Some(Reason::BudgetExhausted), 2)
    );
    assert!(run.result.report.is_some());
}

#[test]
fn a_job_is_stopped_when_the_time_is_up() {
    let plan = toy_plan(&["x: 1, sleep_seconds: 600"]);
    let run = Lab::new().run(&format!("budget: {{seconds: 0.3}}\n{plan}"));
    assert_eq!(run.reason, Some(Reason::BudgetExhausted));
}

#[test]
fn room_is_kept_back_for_the_evaluation_and_evaluations_are_limited() {
    let lab = Lab::new();
    lab.write("t.csv", line(100));
    let study = |budget: &str, steps: &[&str]| {
        lab.run(&format!(
            "inputs: {{t: t.csv}}\ntarget: y\nformula: a*x+b\nacceptance: [{{metric: r2, at_least: 0.9}}]\n\
             budget: {{{budget}}}\nreasoner: {{provider: plan, steps: [{{capability: {}}}]}}",
            steps.join("}, {capability: ")
        ))
    };
    let run = study(
        "steps: 3",
        &[
            "analysis.fit",
            "data.profile",
            "data.profile",
            "data.profile",
        ],
    );
    assert_eq!((run.state, run.budget.steps.used), (State::Succeeded, 3));
    let score = "evaluation.regression";
    let run = study("evaluations: 1", &["analysis.fit", score, score]);
    assert_eq!((run.budget.evaluations.used, run.jobs.succeeded), (1, 2));
}

#[test]
fn a_sweep_runs_one_job_for_each_point() {
    let run = Lab::new().run(
        "acceptance: [{metric: loss, at_most: 0}]\nreasoner: {provider: plan, steps: \
         [{capability: toy.evaluate, sweep: {x: [1, 2, 3], sleep_seconds: [0, 0.01]}}]}",
    );
    assert_eq!((run.state, run.jobs.succeeded), (State::Succeeded, 6));
}

#[test]
fn large_outputs_become_an_artifact() {
    let lab = Lab::new();
    let run = lab.run(&toy_plan(&[
        "x: 1, output_bytes: 1000",
        "x: 2, output_bytes: 100000",
    ]));
    let jobs = lab.runtime.jobs(&id(&run), 0, 9).unwrap();
    assert_eq!((jobs[0].artifacts.len(), jobs[1].artifacts.len()), (0, 1));
    assert!(lab.text(&run, "outputs.json").len() > 100_000);
}

#[test]
fn a_capability_that_misbehaves_fails_only_its_job() {
    let spec = CapabilitySpec {
        name: "odd".into(),
        metric_outputs: vec!["m".into()],
        ..CapabilitySpec::default()
    };
    let odd = provider(spec, |job| {
        let metric = match job.inputs()["how"].as_str().unwrap() {
            "nan" => ("m".to_owned(), f64::NAN),
            "undeclared" => ("r2".to_owned(), 1.0),
            _ => panic!("on purpose"),
        };
        Ok(JobOutput {
            metrics: [metric].into(),
            ..JobOutput::default()
        })
    });
    let lab = Lab::with(vec![odd]);
    for (how, cause) in [
        ("nan", "of NaN"),
        ("undeclared", "does not declare"),
        ("panic", "panicked"),
    ] {
        let run = lab.run(&format!(
            "reasoner: {{provider: plan, steps: [{{capability: odd, inputs: {{how: '{how}'}}}}]}}"
        ));
        assert_eq!((run.reason, run.jobs.failed), (Some(Reason::Error), 1));
        assert!(run.problem.unwrap().message.contains(cause));
    }
}

#[test]
fn artifacts_name_their_job_and_inputs() {
    let lab = Lab::new();
    lab.write("t.csv", line(100));
    let run = lab.run("inputs: {t: t.csv}\ntarget: y");
    let lineage = lab.runtime.lineage(&id(&run)).unwrap();
    let named = |name: &str| lineage.artifacts.iter().find(|it| it.name == name).unwrap();
    let formula = named("formula.json");
    assert_eq!(
        (formula.job, &formula.inputs),
        (Some(JobId(2)), &vec![named("t").id])
    );
    assert!(named("report.html").inputs.contains(&formula.id));
    assert!(
        lineage
            .edges
            .iter()
            .any(|it| it.from == formula.id.to_string() && it.to == "j3")
    );
}

#[test]
fn one_changed_byte_in_any_artifact_damages_that_run_alone() {
    let lab = Lab::new();
    lab.write("t.csv", line(100));
    let other = lab.run(&toy_plan(&["x: 3"]));
    let run = lab.run("inputs: {t: t.csv}\ntarget: y");
    let files = walkdir::WalkDir::new(lab.folder(&run).join("artifacts"))
        .into_iter()
        .flatten();
    let files: Vec<_> = files.filter(|it| it.file_type().is_file()).collect();
    assert_eq!(
        files.len(),
        lab.runtime.verify(&id(&run), None).unwrap().artifacts
    );
    for file in files {
        flip_a_byte(file.path());
        let problem = lab.runtime.verify(&id(&run), None).unwrap_err();
        assert!(
            problem.message.contains(file.file_name().to_str().unwrap()),
            "{problem}"
        );
        let states: Vec<_> = lab
            .runtime
            .list()
            .unwrap()
            .iter()
            .map(|it| (it.run_id, it.state))
            .collect();
        assert_eq!(states.len(), 2);
        assert!(
            states.contains(&(run.run_id, State::Damaged))
                && states.contains(&(other.run_id, State::Succeeded))
        );
        flip_a_byte(file.path());
    }
    let report = lab.runtime.open_artifact(&id(&run), "report.md").unwrap().0;
    flip_a_byte(
        &lab.folder(&run)
            .join("artifacts")
            .join(report.sha256.to_string()),
    );
    assert_eq!(
        lab.runtime
            .open_artifact(&id(&run), "report.md")
            .unwrap_err()
            .code,
        Code::Damaged
    );
}

#[test]
fn a_kept_digest_proves_the_record() {
    let lab = Lab::new();
    let (run, other) = (lab.run(&toy_plan(&["x: 3"])), lab.run(&toy_plan(&["x: 3"])));
    assert_eq!(
        lab.runtime
            .verify(&id(&run), Some(run.log_digest))
            .unwrap()
            .digest_at,
        Some(run.seq)
    );
    assert_eq!(
        lab.runtime
            .verify(&id(&run), Some(other.log_digest))
            .unwrap_err()
            .code,
        Code::Damaged
    );
}
