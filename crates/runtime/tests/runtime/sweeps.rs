//! A sweep fans out into jobs, and gathers one table.

use sa_record::*;

use crate::lab::{Lab, id, provider, says};

fn plan(step: &str) -> String {
    format!("reasoner: {{provider: plan, steps: [{step}]}}\n")
}

#[test]
fn a_grid_over_nested_inputs_is_gathered_with_its_failures() {
    let spec = CapabilitySpec {
        name: "area".into(),
        metric_outputs: vec!["area".into()],
        ..CapabilitySpec::default()
    };
    let lab = Lab::with(vec![provider(spec, |job| {
        let side = |n: usize| job.inputs()["sides"][n]["m"].as_f64().unwrap();
        if side(0) < 0.0 {
            return Err(Problem::job_failed("=No such side.\nAt all.", ""));
        }
        let outputs = serde_json::json!({"square": side(0) == side(1), "note": "left out"});
        Ok(JobOutput {
            outputs: outputs.as_object().unwrap().clone(),
            metrics: [("area".into(), side(0) * side(1))].into(),
        })
    })]);
    let step = "{capability: area, inputs: {sides: [{}, {m: 2}]}, sweep: {sides.0.m: [2, 3.5, -1], tag: [a]}}";
    let run = lab.run(&plan(step));
    assert_eq!(
        (run.reason, run.jobs.succeeded, run.jobs.failed),
        (Some(Reason::Error), 2, 1)
    );
    says(run.problem.as_ref().unwrap(), "1 of 3 points failed");
    let expected = r#"sides_0_m,"tag",area,square,"failure"
2,"a",4,1,""
3.5,"a",7,0,""
-1,"a",,,"'=No such side. At all."
"#;
    assert_eq!(lab.text(&run, "sweep.csv"), expected);
    says(
        &lab.problem(&plan(&step.replace("sides.0", "sides.2"))),
        "leads to no input",
    );
}

#[test]
fn a_sweep_stops_at_its_budget_and_says_which_points_did_not_run() {
    let lab = Lab::new();
    let run = lab.run(
        &(plan("{capability: toy.evaluate, sweep: {x: [1, 2, 3, 4]}}") + "budget: {steps: 3}"),
    );
    assert_eq!(
        (run.reason, run.jobs.succeeded),
        (Some(Reason::BudgetExhausted), 3)
    );
    assert!(
        lab.text(&run, "sweep.csv")
            .ends_with("3,0,\"\"\n4,,\"It was not run.\"\n")
    );
}

#[test]
fn a_program_s_points_give_the_numbers_in_their_json_files() {
    let lab = Lab::new();
    let code =
        "import sys; open('out.json', 'w').write('{\\\"twice\\\": %d}' % (2 * int(sys.argv[1])))";
    let inputs = format!("{{command: [python, -c, \"{code}\", '0'], outputs: [out.json]}}");
    let run = lab.run(&plan(&format!(
        "{{capability: execution.local.run, inputs: {inputs}, sweep: {{command.3: [4, 5]}}}}"
    )));
    assert_eq!(lab.text(&run, "sweep.csv"), "command_3,twice\n4,8\n5,10\n");
}

#[test]
fn a_reasoner_s_own_sweep_must_fit_the_steps_that_are_left() {
    let lab = Lab::new();
    let run =
        lab.run("capabilities: [toy.evaluate]\nreasoner: {provider: external}\nbudget: {steps: 4}");
    assert!(run.awaits_decision);
    let decide = |points: u32| {
        let sweep = [("x".to_owned(), (0..points).map(Into::into).collect())].into();
        let calls = vec![Call {
            sweep,
            ..Call::to("toy.evaluate")
        }];
        let decision = Move::Call {
            reason: "Scan.".into(),
            calls,
        };
        lab.runtime
            .intervene(&id(&run), &Intervention::Decide { decision })
            .unwrap();
        lab.runtime.resume(&id(&run)).unwrap().wait().unwrap()
    };
    says(&decide(5).decisions[0].problems[0], "sweep of 5 points");
    assert_eq!(decide(4).summary.jobs.succeeded, 4);
    assert_eq!(lab.text(&run, "sweep.csv").lines().count(), 5);
}
