//! Jobs in workers: what goes in, what comes out, and plugins that misbehave.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use sa_record::Stop;
use sa_store::OsDisk;
use serde_json::json;

use crate::bench::{Bench, eventually, is_held, run, sample, says};
use crate::job::Job;

const PID: &str = "value = os.getpid()";

#[test]
fn a_job_gets_its_call_and_gives_its_result() {
    let bench = Bench::new();
    let plugin = sample().with("    artifact_inputs: {rows: table}\n    timeout_seconds: 500");
    let mut job = Job::new(
        "call.progress(0.5, 'half')
os.mkdir('out'); open('out/copy.csv', 'w').write(call.artifacts['rows'].read_text())
class Array:
    def tolist(self): return [1.5, 2]
seen = [call.capability, call.seed, call.seconds_left, call.table, call.workspace.samefile('.')]
result = Result({'seen': seen, 'array': Array(), 'text': call.inputs['text']}, {'loss': 0.1 + 0.2},
                [Artifact(call.workspace / 'out/copy.csv', type='table')])",
    );
    let long = "µ\n".repeat(500_000);
    job.inputs.insert("text".to_owned(), long.clone().into());
    job.given.insert("rows".to_owned(), "x\n1\n".to_owned());
    let output = bench.enabled(&plugin).capability.execute(&job).unwrap();
    assert_eq!(
        output.outputs["seen"],
        json!(["lab.a.run", 7, 500.0, null, true])
    );
    assert_eq!(output.outputs["array"], json!([1.5, 2]));
    assert!(output.outputs["text"] == long);
    assert_eq!(output.metrics["loss"], 0.1 + 0.2);
    assert_eq!(*job.progress.lock().unwrap(), [(0.5, "half".to_owned())]);
    let (name, kind, bytes) = job.made.lock().unwrap().remove(0);
    assert_eq!((&*name, &*kind, bytes[0]), ("copy.csv", "table", b'x'));
}

#[cfg(unix)]
#[test]
fn prints_of_every_kind_go_to_their_own_jobs_log() {
    let bench = Bench::new();
    let provider = bench.enabled(&sample().on_import("print('on import')"));
    let job = Job::new(
        r#"print('{"result": {}}\n'); print('warned', file=sys.stderr)
import ctypes; ctypes.CDLL(None).printf(b'from C\n')
subprocess.run(['echo', 'from a child'])
os.write(1, b'\xff' + b'x' * 100_000)
value = sys.stdin.read()"#,
    );
    assert_eq!(
        provider.capability.execute(&job).unwrap().outputs["value"],
        ""
    );
    let start = "{\"result\": {}}\n\nwarned\nfrom C\nfrom a child\n\u{fffd}";
    assert!(job.logged() == format!("{start}{}\n", "x".repeat(100_000)));
    for n in 0..200 {
        let job = Job::new(&format!("print({n})"));
        provider.capability.execute(&job).unwrap();
        assert_eq!(job.logged(), format!("{n}\n"));
    }
}

#[test]
fn a_mistake_fails_its_job_and_the_worker_stays_warm() {
    let bench = Bench::new();
    let provider = bench.enabled(&sample());
    let worker = run(&provider, PID).unwrap();
    let job = Job::new("raise ValueError('no orbit')");
    says(
        provider.capability.execute(&job),
        &["`lab.a.run` failed: ValueError: no orbit (main.py, line"],
    );
    assert!(job.logged().starts_with("Traceback"));
    let outside = bench.path("outside.txt");
    std::fs::write(&outside, "").unwrap();
    let returning = |artifacts: &str| {
        format!("open('a', 'w').close(); result = Result(artifacts=[{artifacts}])")
    };
    let mut mistakes = vec![
        (
            "raise PluginError('Too fast.', 'Slow down.')".to_owned(),
            "failed: Too fast. Slow down.",
        ),
        ("sys.exit(2)".to_owned(), "SystemExit: 2"),
        (
            "result = {'loss': 1}".to_owned(),
            "must be of type Result, not dict",
        ),
        (
            "result = Result(metrics={'loss': float('nan')})".to_owned(),
            "metric `loss` is nan",
        ),
        (
            "result = Result(metrics={'loss': 'low'})".to_owned(),
            "metric `loss` is 'low'",
        ),
        (
            "value = {'a': [0, float('inf')]}".to_owned(),
            "`outputs.value.a.1` is inf",
        ),
        ("value = {1, 2}".to_owned(), "type set"),
        ("value = []; value.append(value)".to_owned(), "Circular"),
        ("value = 'x' * (16 << 20)".to_owned(), "limit of 16 MiB"),
        (
            returning(&format!("Artifact({outside:?})")),
            "outside its workspace",
        ),
        (
            returning("Artifact('..', name='up')"),
            "outside its workspace",
        ),
        (
            returning("Artifact('absent')"),
            "`absent`, which cannot be read",
        ),
        (returning("Artifact('.', name='all')"), "not a regular file"),
        (
            returning("Artifact('a', name='../a')"),
            "not a plain file name",
        ),
        (
            returning("Artifact('a'), Artifact('./a')"),
            "another has too",
        ),
    ];
    if cfg!(unix) {
        let linked = format!(
            "os.symlink({outside:?}, 'link'); {}",
            returning("Artifact('link')")
        );
        let piped = format!("os.mkfifo('pipe'); {}", returning("Artifact('pipe')"));
        mistakes.extend([
            (linked, "outside its workspace"),
            (piped, "not a regular file"),
        ]);
    }
    for (code, words) in mistakes {
        says(run(&provider, &code), &[words]);
    }
    assert_eq!(run(&provider, PID).unwrap(), worker);
}

#[cfg(unix)]
#[test]
fn a_crash_or_a_hang_fails_its_job_and_the_next_gets_a_new_worker() {
    let bench = Bench::new();
    let provider = bench
        .enabled(&sample().with("  - {name: lab.a.brief, description: x, timeout_seconds: 0.3}"));
    for (code, words) in [
        (
            "print('last words'); os._exit(7)",
            ["exit status: 7", "last words"],
        ),
        ("import ctypes; ctypes.string_at(0)", ["SIGSEGV", "crashed"]),
        (
            "os.fork() and os._exit(1); time.sleep(600)",
            ["crashed", "exit status: 1"],
        ),
        ("value = 10 ** 400", ["unusable answer", "out of range"]),
    ] {
        says(run(&provider, code), &words);
        assert_eq!(run(&provider, "os.fork(); value = 1").unwrap(), 1);
    }
    let brief = &bench.plugins.offers().unwrap()[1].provider;
    for hang in ["time.sleep(600)", "while True: print('busy')"] {
        says(
            run(brief, hang),
            &["timed out after 0.3 seconds", "timeout_seconds"],
        );
    }
    assert_eq!(run(&provider, "value = 1").unwrap(), 1);
}

#[cfg(unix)]
#[test]
fn a_stop_ends_the_worker_with_all_that_it_started() {
    let bench = Bench::new();
    let provider = bench.enabled(&sample());
    for stop in [Stop::Interrupted, Stop::OutOfTime] {
        let mut job = Job::new(
            "import fcntl; held = open('held', 'w'); fcntl.flock(held, fcntl.LOCK_EX)
subprocess.Popen(['sleep', '600'], stdout=held, start_new_session=sys.platform == 'linux')
print('so far', end=''); call.progress(0.1); time.sleep(600)",
        );
        job.stop = Some(stop);
        says(provider.capability.execute(&job), &["Cancelled"]);
        assert_eq!(job.logged(), "so far");
        eventually(|| !is_held(&job.folder.path().join("held")));
    }
}

#[test]
fn a_worker_has_none_of_the_apps_own_variables() {
    let bench = Bench::new();
    let names = run(&bench.enabled(&sample()), "value = ' '.join(os.environ)").unwrap();
    let names = names.as_str().unwrap();
    assert!(std::env::var_os("CARGO_MANIFEST_DIR").is_some());
    assert!(
        names.contains("PATH") && !names.contains("CARGO"),
        "{names}"
    );
}

#[test]
fn parallel_jobs_each_get_a_worker() {
    let bench = Bench::new();
    let (provider, meeting) = (bench.enabled(&sample()), bench.path("meeting"));
    std::fs::create_dir(&meeting).unwrap();
    let meet = format!(
        "os.chdir({meeting:?}); open(str(os.getpid()), 'w').close()
while len(os.listdir()) < 3: time.sleep(0.01)"
    );
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| run(&provider, &meet).unwrap());
        }
    });
    assert!(
        meeting
            .join(run(&provider, PID).unwrap().to_string())
            .exists()
    );
}

#[test]
fn a_worker_that_has_evaluated_serves_no_research() {
    let bench = Bench::new();
    let judge = "  - {name: lab.a.judge, description: x, access_role: trusted_evaluator}";
    let research = bench.enabled(&sample().with(judge));
    let evaluator = &bench.plugins.offers().unwrap()[1].provider;
    let sealed = run(evaluator, PID).unwrap();
    assert_ne!(run(&research, PID).unwrap(), sealed);
    assert_eq!(run(evaluator, PID).unwrap(), sealed);
}

#[cfg(unix)]
#[test]
fn workers_end_when_idle_stopped_or_dropped() {
    let first = Bench::new();
    let held = first.path("held");
    let hold = format!(
        "import fcntl; sys.held = open({held:?}, 'w'); fcntl.flock(sys.held, fcntl.LOCK_EX)"
    );
    let provider = first.enabled(&sample());
    run(&provider, &hold).unwrap();
    assert!(is_held(&held));
    first.plugins.stop_workers();
    assert!(!is_held(&held));

    run(&first.reopen().provider("lab.a"), &hold).unwrap();
    eventually(|| !is_held(&held));

    let brief = Bench::open(
        first.folder.clone(),
        Arc::new(OsDisk),
        Some(Duration::from_millis(100)),
    );
    run(&brief.provider("lab.a"), &hold).unwrap();
    eventually(|| !is_held(&held));
}
