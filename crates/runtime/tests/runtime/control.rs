//! Pausing, steering and cancelling, from a second Runtime as from another process.

use sa_record::*;
use sa_runtime::{ActiveRun, Runtime};

use crate::lab::{Lab, id, toy_plan, until};

const LONG: &str = "x: 2, sleep_seconds: 600";

/// A run in the middle of its second job, and another Runtime on the same directories.
fn busy(lab: &Lab, rest: &str) -> (ActiveRun, String, Runtime) {
    let study = lab.study(&format!("{rest}\n{}", toy_plan(&["x: 1", LONG])));
    let active = lab.runtime.start(&study).unwrap();
    let (run, other) = (
        active.id().to_string(),
        Runtime::open(lab.runtime.directories()).unwrap(),
    );
    until("the second job runs", || {
        other.summary(&run).unwrap().budget.steps.used == 2
    });
    (active, run, other)
}

#[test]
fn a_paused_run_goes_on_without_repeating_finished_jobs() {
    let lab = Lab::new();
    let (active, run, other) = busy(&lab, "");
    assert!(
        other
            .resume(&run)
            .err()
            .unwrap()
            .message
            .contains("is RUNNING")
    );
    let paused = other.intervene(&run, &Intervention::Pause).unwrap().summary;
    assert_eq!(
        (paused.state, paused.jobs.succeeded, paused.jobs.interrupted),
        (State::Paused, 1, 1)
    );
    assert_eq!(active.wait().unwrap().summary, paused);

    let active = other.resume(&run).unwrap();
    until("the job starts again", || {
        lab.runtime.summary(&run).unwrap().jobs.running == 1
    });
    let cancelled = lab
        .runtime
        .intervene(&run, &Intervention::Cancel)
        .unwrap()
        .summary;
    assert_eq!(
        (
            cancelled.state,
            cancelled.jobs.succeeded,
            cancelled.budget.steps.used
        ),
        (State::Cancelled, 1, 3)
    );
    assert!(cancelled.result.report.is_some());
    active.wait().unwrap();
    for refused in [
        other.resume(&run).err(),
        other.intervene(&run, &Intervention::Pause).err(),
    ] {
        assert!(refused.unwrap().message.contains("is CANCELLED"));
    }
}

#[test]
fn notes_and_extensions_are_new_records_whether_or_not_the_run_is_running() {
    let lab = Lab::new();
    let (_active, run, other) = busy(&lab, "budget: {steps: 5, seconds: 700}");
    let before = other.contract(&run).unwrap();
    let by = Limits {
        steps: Some(2),
        seconds: Some(10.0),
        ..Limits::default()
    };
    let note = |text: &str| Intervention::Note { text: text.into() };
    for intervention in [
        note("one"),
        Intervention::Extend { by },
        Intervention::Pause,
        note("two"),
        Intervention::Extend { by },
    ] {
        other.intervene(&run, &intervention).unwrap();
    }
    let overview = other.overview(&run).unwrap();
    let budget = overview.summary.budget;
    assert_eq!(
        (
            overview.summary.state,
            budget.steps.limit,
            budget.seconds.limit
        ),
        (State::Paused, 9, 720.0)
    );
    assert_eq!(overview.notes, ["one", "two"]);
    assert_eq!(other.contract(&run).unwrap(), before);
    assert_eq!(
        other.intervene(&run, &note(" ")).unwrap_err().code,
        Code::InvalidInput
    );
    assert_eq!(
        other
            .intervene(&run, &Intervention::Cancel)
            .unwrap()
            .summary
            .state,
        State::Cancelled
    );
}

#[test]
fn a_run_waits_for_an_answer() {
    let lab = Lab::new();
    let run = lab.run("reasoner: {provider: plan, steps: [{ask: Go on?}, {capability: toy.evaluate, inputs: {x: 3}}]}");
    assert_eq!(
        (run.state, run.question.as_deref()),
        (State::Waiting, Some("Go on?"))
    );
    assert_eq!(
        lab.runtime.resume(&id(&run)).err().unwrap().code,
        Code::Refused
    );
    lab.runtime
        .intervene(&id(&run), &Intervention::Answer { text: "Yes".into() })
        .unwrap();
    let ended = lab.runtime.resume(&id(&run)).unwrap().wait().unwrap();
    assert_eq!(
        (ended.summary.state, ended.notes),
        (State::Succeeded, vec!["Yes".to_owned()])
    );
}

#[test]
fn storage_changes_wait_for_active_runs() {
    let lab = Lab::new();
    let (_active, run, other) = busy(&lab, "");
    let elsewhere = lab.scratch.path().join("elsewhere");
    let refusals = [
        other.move_data(&elsewhere, false).err(),
        other.clear_cache().err(),
        other.archive(&run).err(),
        other.export(&run).err(),
    ];
    for refusal in refusals {
        assert!(refusal.unwrap().message.to_lowercase().contains("running"));
    }
    lab.runtime.pause_all();
    assert_eq!(other.summary(&run).unwrap().state, State::Paused);
}
