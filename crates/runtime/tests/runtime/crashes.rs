//! A study is cut off at every write and sync in turn, and each time recovers to the same result.

use std::fs;
use std::sync::{Arc, Mutex};

use sa_record::*;
use sa_runtime::{Directories, Runtime, Setup};
use tempfile::TempDir;

use crate::faulty_disk::FaultyDisk;
use crate::lab::{Lab, id, line, provider};

/// Bounded by its steps, so that every run of it does the same work.
const STUDY: &str = "
inputs: {t: t.csv}
target: y
acceptance: [{metric: r2, at_least: 0.9}]
reasoner:
  provider: plan
  steps:
    - {capability: count, inputs: {n: 0}}
    - {capability: count, sweep: {n: [1, 2, 3]}}
    - {capability: analysis.fit, inputs: {formula: a*x + b}}
    - {capability: evaluation.regression}
";

/// A capability that makes an artifact, and notes each input that it is run on.
fn counter(executed: Arc<Mutex<Vec<u64>>>) -> Vec<Provider> {
    let spec = CapabilitySpec {
        name: "count".into(),
        ..CapabilitySpec::default()
    };
    vec![provider(spec, move |job| {
        let n = job.inputs()["n"].as_u64().unwrap();
        executed.lock().unwrap().push(n);
        job.create("n.txt", kinds::FILE, &mut n.to_string().as_bytes())?;
        Ok(JobOutput::default())
    })]
}

/// Runs the study on ever more patient disks, until one lets it finish. Gives how many did not.
fn fail_everywhere(
    make: impl Fn(usize) -> FaultyDisk,
    aftermath: impl Fn(&FaultyDisk, usize),
) -> usize {
    let lab = Lab::with(counter(Arc::default()));
    lab.write("t.csv", line(60));
    let (study, expected) = (lab.study(STUDY), lab.run(STUDY));
    assert_eq!(
        (expected.state, expected.jobs.succeeded),
        (State::Succeeded, 6)
    );
    for fuel in 0.. {
        let (scratch, disk) = (TempDir::new().unwrap(), make(fuel));
        let directories = Directories::under(scratch.path());
        let setup = Setup {
            disk: Arc::new(disk.clone()),
            providers: counter(Arc::default()),
            ..Setup::default()
        };
        let started =
            Runtime::open_with(directories.clone(), setup).and_then(|it| it.start(&study));
        let acknowledged = started.as_ref().map(|run| run.id()).ok();
        match started.and_then(|run| run.wait()) {
            _ if !disk.has_failed() => return fuel,
            Ok(overview) => assert_eq!(overview.summary.state, State::Paused, "at {fuel}"),
            Err(problem) => assert_eq!(problem.code, Code::Storage, "at {fuel}: {problem}"),
        }
        let log = acknowledged.map(|id| {
            directories
                .data
                .join(format!("runs/{id}/events/events.jsonl"))
        });
        let durable = log.as_ref().map(|log| disk.durable_part(log));
        aftermath(&disk, fuel);
        let recovered = recover(directories, &expected, fuel);
        assert!(
            acknowledged.is_none() || recovered == acknowledged,
            "at {fuel}: the run is gone"
        );
        if let (Some(log), Some(durable)) = (log, durable) {
            assert!(
                !durable.is_empty() && fs::read(log).unwrap().starts_with(&durable),
                "at {fuel}"
            );
        }
    }
    unreachable!()
}

fn recover(directories: Directories, expected: &RunSummary, at: usize) -> Option<RunId> {
    let executed = Arc::default();
    let setup = Setup {
        providers: counter(Arc::clone(&executed)),
        ..Setup::default()
    };
    let runtime = Runtime::open_with(directories, setup).unwrap();
    let found = runtime.list().unwrap().pop()?;
    let before = runtime.jobs(&id(&found), 0, 99).unwrap();
    if found.state != State::Succeeded {
        assert!(
            matches!(found.state, State::Interrupted | State::Paused),
            "at {at}: {found:?}"
        );
        runtime.resume(&id(&found)).unwrap().wait().unwrap();
    }
    let run = runtime.summary(&id(&found)).unwrap();
    assert_eq!(
        (run.state, &run.metrics),
        (State::Succeeded, &expected.metrics),
        "at {at}"
    );
    assert_eq!(run.result.formula, expected.result.formula);
    assert_eq!(
        (run.jobs.succeeded, run.jobs.failed, run.jobs.interrupted),
        (6, 0, found.jobs.interrupted)
    );
    assert_eq!(run.budget.steps.used as usize, 6 + run.jobs.interrupted);
    assert_eq!(run.budget.evaluations.used, 1);
    assert!(run.budget.seconds.used >= found.budget.seconds.used && run.result.report.is_some());
    for job in before
        .iter()
        .filter(|it| it.state == JobState::Succeeded && it.capability == "count")
    {
        let n = job.inputs["n"].as_u64().unwrap();
        assert!(
            !executed.lock().unwrap().contains(&n),
            "at {at}: a finished job ran again"
        );
    }
    assert_eq!(
        runtime
            .verify(&id(&run), Some(found.log_digest))
            .unwrap()
            .torn_bytes,
        0
    );
    Some(run.run_id)
}

#[test]
fn a_power_cut_at_any_write_or_sync_loses_nothing_acknowledged() {
    // Each seed in turn drops, cuts and tears the data that were not synced.
    for seed in 0..3 {
        let cut = |disk: &FaultyDisk, fuel| disk.cut_power(3 * fuel as u64 + seed);
        assert!(fail_everywhere(FaultyDisk::failing_after, cut) > 100);
    }
}

#[test]
fn a_disk_that_fills_up_at_any_write_stops_the_run_until_there_is_room() {
    assert!(fail_everywhere(FaultyDisk::full_after, |_, _| {}) > 50);
}
