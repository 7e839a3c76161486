//! Workers as Unix processes: their output, their crashes and their ends.

#![cfg(unix)]

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use sa_record::Stop;
use sa_store::OsDisk;

use crate::bench::{Bench, run, sample, says};
use crate::job::Job;

#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(30));
        thread::sleep(Duration::from_millis(10));
    }
}

/// Whether some process holds this file's lock. Unlike a process id, that cannot be reused.
fn is_held(path: &Path) -> bool {
    fs::File::open(path).unwrap().try_lock().is_err()
}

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
