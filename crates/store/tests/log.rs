//! The log: replay gives the live state, and nothing changes unnoticed.
#![cfg(test)]

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use proptest::prelude::*;
use sa_record::*;
use sa_store::{Directories, OsDisk, RunFolder, RunWriter, Store};
use serde_json::json;
use tempfile::TempDir;

fn contract() -> Contract {
    let lease = |name: &str, role| json!({"name": name, "provider": "p", "version": "1.0.0", "access_role": role});
    serde_json::from_value(json!({
        "goal": "Test", "inputs": [], "seed": u64::MAX, "permissions": {}, "reasoner": {},
        "capabilities": [lease("work", "research"), lease("score", "trusted_evaluator")],
        "acceptance": [{"metric": "m", "at_least": 0.1, "capability": "score"}],
        "budget": {"steps": 9, "seconds": 0.1, "evaluations": 3},
    }))
    .unwrap()
}

fn start() -> (TempDir, RunFolder, RunWriter) {
    let scratch = TempDir::new().unwrap();
    let store = Store::open(Directories::under(scratch.path()), Arc::new(OsDisk)).unwrap();
    let writer = store
        .new_run()
        .unwrap()
        .start(contract(), Vec::new())
        .unwrap();
    (scratch, writer.folder().clone(), writer)
}

fn log_of(run: &RunFolder) -> PathBuf {
    run.path().join("events/events.jsonl")
}

fn note(text: &str) -> Event {
    let intervention = Intervention::Note { text: text.into() };
    Event::Intervened {
        id: text.into(),
        intervention,
    }
}

/// Some event of the given kind. It is often illegal where it comes, which is part of the test.
fn event(run: &RunState, kind: u8, text: &str, number: f64) -> Event {
    let job = run.running.first().copied().unwrap_or(JobId(1));
    let call = run.due.first().copied().unwrap_or(0);
    let problem = Problem::job_failed(text, text);
    let fields = json!({ text: [number, text, null] })
        .as_object()
        .unwrap()
        .clone();
    let artifacts = vec![Artifact {
        id: ArtifactId(run.artifacts.len() + 1),
        name: text.into(),
        kind: kinds::FORMULA.into(),
        sha256: Digest::of(text),
        size: 1,
        visibility: if number < 0.0 {
            Visibility::EvaluatorPrivate
        } else {
            Visibility::Public
        },
        job: Some(job),
        inputs: Vec::new(),
    }];
    let intervened = |intervention| Event::Intervened {
        id: text.into(),
        intervention,
    };
    match kind {
        0..4 => Event::Decided {
            swept: Vec::new(),
            reason: text.into(),
            calls: ["work", "score", "other"]
                .map(|it| Call {
                    inputs: fields.clone().into(),
                    ..Call::to(it)
                })
                .into(),
        },
        4..12 => Event::JobStarted {
            job: run.next_job(),
            call,
            artifacts: [].into(),
            handle: JobHandle::Local { pid: 1 },
        },
        12..18 => Event::JobSucceeded {
            job,
            outputs: fields,
            metrics: [("m".into(), number)].into(),
            artifacts,
        },
        18 => Event::JobFailed { job, problem },
        19 => Event::JobInterrupted { job },
        20 => Event::CallRefused { call, problem },
        21 => Event::Asked {
            question: text.into(),
        },
        22 => intervened(Intervention::Answer { text: text.into() }),
        23 => intervened(Intervention::Extend {
            by: Limits {
                seconds: Some(number.abs()),
                ..Limits::default()
            },
        }),
        24 => Event::Paused {
            cause: Some(problem),
        },
        25..30 => Event::Resumed {
            app_version: text.into(),
        },
        30 => Event::Judged {
            verdict: Verdict::new(run, Ending::Finished, Score::of(run), None, 1).into(),
        },
        _ => Event::Ended { artifacts },
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn replayed_state_equals_live_state(
        steps in prop::collection::vec((0..32_u8, any::<String>(), any::<f64>(), 0..10_u8), 0..80),
    ) {
        let (_scratch, run, mut writer) = start();
        let mut follower = run.replay().unwrap();
        for (kind, text, number, then) in steps {
            let before = writer.state().clone();
            if writer.append(event(&before, kind, &text, number)).is_err() {
                prop_assert_eq!(writer.state(), &before);
            }
            if then == 0 {
                writer.sync().unwrap();
                follower = run.refresh(follower).unwrap();
                prop_assert_eq!(&follower.state, writer.state());
            } else if then == 1 {
                let closed = writer.close().unwrap();
                writer = run.writer().unwrap().unwrap();
                prop_assert_eq!(writer.state(), &closed);
            }
        }
        let live = writer.close().unwrap();
        prop_assert_eq!(&run.replay().unwrap().state, &live);
        prop_assert_eq!(&run.refresh(follower).unwrap().state, &live);
    }

    #[test]
    fn no_tail_panics_or_adds_an_event(tail in prop::collection::vec(any::<u8>(), 1..200)) {
        let (_scratch, run, writer) = start();
        drop(writer);
        fs::write(log_of(&run), [fs::read(log_of(&run)).unwrap(), tail.clone()].concat()).unwrap();
        let replay = run.replay().unwrap();
        prop_assert_eq!((replay.state.seq, replay.torn_bytes), (1, tail.len() as u64));
    }
}

#[test]
fn any_changed_byte_of_a_resting_log_is_caught_and_placed() {
    let (_scratch, run, mut writer) = start();
    writer.append(note("one")).unwrap();
    writer.append(Event::Paused { cause: None }).unwrap();
    writer.close().unwrap();
    let whole = fs::read(log_of(&run)).unwrap();
    for (place, flip) in (0..whole.len()).flat_map(|place| [(place, 1), (place, 0x20)]) {
        let mut changed = whole.clone();
        changed[place] ^= flip;
        fs::write(log_of(&run), changed).unwrap();
        let problem = run.replay().err().unwrap();
        let line = whole[..place].iter().filter(|&&byte| byte == b'\n').count() + 1;
        assert_eq!(problem.code, Code::Damaged);
        assert!(
            problem.message.contains(&format!("line {line} ")),
            "{problem}"
        );
    }
}

#[test]
fn a_shortened_log_is_caught() {
    let (_scratch, run, mut writer) = start();
    let first = fs::read(log_of(&run)).unwrap();
    writer.append(Event::Paused { cause: None }).unwrap();
    writer.close().unwrap();
    fs::write(log_of(&run), first).unwrap();
    assert!(
        run.replay()
            .err()
            .unwrap()
            .message
            .contains("ends at event 1 of 2")
    );
}

#[test]
fn only_a_flaw_in_the_last_batch_is_a_torn_tail() {
    let (_scratch, run, mut writer) = start();
    for batch in [["a", "b"], ["c", "d"]] {
        batch
            .iter()
            .for_each(|text| writer.append(note(text)).unwrap());
        writer.sync().unwrap();
    }
    drop(writer);
    let whole = fs::read_to_string(log_of(&run)).unwrap();

    fs::write(log_of(&run), whole.replace(r#""text":"b""#, "\0\0\0\0")).unwrap();
    assert_eq!(run.replay().err().unwrap().code, Code::Damaged);

    let torn = whole.replace(r#""text":"c""#, "\0\0\0\0");
    fs::write(log_of(&run), &torn).unwrap();
    assert_eq!(run.replay().unwrap().state.notes, ["a", "b"]);
    assert_eq!(
        fs::read_to_string(log_of(&run)).unwrap(),
        torn,
        "a reader repairs nothing"
    );

    drop(run.writer().unwrap());
    let replay = run.replay().unwrap();
    let Event::Repaired { sha256, .. } = run.events(&replay, 3, 1).unwrap()[0].entry.event else {
        panic!("the repair was not recorded");
    };
    let aside = fs::read_to_string(run.path().join(format!("events/torn-{sha256}"))).unwrap();
    assert!(torn.ends_with(&aside) && aside.contains(r#""text":"d""#));
}

#[test]
fn a_run_has_one_writer_and_readers_never_turn_it_away() {
    let (_scratch, run, writer) = start();
    assert!(run.is_held().unwrap() && run.writer().unwrap().is_none());
    drop(writer);
    thread::scope(|scope| {
        let taker = scope.spawn(|| (0..200).all(|_| run.writer().unwrap().is_some()));
        while !taker.is_finished() {
            run.is_held().unwrap();
        }
        assert!(taker.join().unwrap());
    });
}

#[test]
fn a_request_is_applied_once_even_if_its_file_comes_back() {
    let (_scratch, run, mut writer) = start();
    let id = run.post(&Intervention::Note { text: "hi".into() }).unwrap();
    let file = run.path().join(format!("interactions/{id}.json"));
    let bytes = fs::read(&file).unwrap();
    writer.take_requests().unwrap();
    fs::write(&file, bytes).unwrap();
    writer.take_requests().unwrap();
    assert_eq!(writer.state().notes, ["hi"]);
    assert!(!file.exists());
}

#[cfg(unix)]
#[test]
fn a_watch_tells_of_a_write() {
    let (_scratch, run, mut writer) = start();
    let (tell, told) = std::sync::mpsc::channel();
    let _watch = run.watch(move || _ = tell.send(())).unwrap();
    writer.append(note("a")).unwrap();
    writer.sync().unwrap();
    told.recv_timeout(std::time::Duration::from_mins(1))
        .unwrap();
}

#[test]
fn a_newer_format_is_refused() {
    let scratch = TempDir::new().unwrap();
    let directories = Directories::under(scratch.path());
    fs::create_dir(&directories.data).unwrap();
    fs::write(directories.data.join("format.json"), r#"{"format": 2}"#).unwrap();
    let problem = Store::open(directories, Arc::new(OsDisk)).err().unwrap();
    assert_eq!(problem.code, Code::NewerFormat);
}
