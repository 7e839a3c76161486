//! What a child is given, and that nothing of it survives.

#![cfg(unix)]
#![allow(clippy::unwrap_used)]

mod waiting;

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use sa_process::{Finished, Launch, Output, Process, Tail};
use tempfile::NamedTempFile;
use waiting::{is_held, next, wait_until_free};

/// Locks a file, and shares the lock with a grandchild and, on Linux, a daemon.
const FAMILY: &str = "
import fcntl, os, sys, time
held = open(sys.argv[1]); fcntl.flock(held, fcntl.LOCK_EX)
if not os.fork(): time.sleep(600)
if sys.platform == 'linux' and sys.argv[2] == 'stay':
    if not (child := os.fork()):
        os.setsid(); os.fork() or time.sleep(600); os._exit(0)
    os.waitpid(child, 0)
print('started', flush=True)
if sys.argv[2] == 'stay': time.sleep(600)
";

fn family(held: &Path, how: &str) -> Process {
    let launch = Launch::new("python3").args(["-c", FAMILY]).arg(held);
    let mut process = launch.arg(how).start(100).unwrap();
    assert!(matches!(next(&mut process), Output::Stdout(line) if line == b"started\n"));
    process
}

fn shell(script: &str) -> Finished {
    let launch = Launch::new("sh").args(["-c", script]);
    launch.run(|_| {}, || false).unwrap().unwrap()
}

/// Runs one of these tests again, as the app, under `sh -c`.
fn as_app(test: &str, script: &str) -> Command {
    let mut app = Command::new("sh");
    app.args(["-c", script]).arg(env::current_exe().unwrap());
    app.args([test, "--exact", "--nocapture"])
        .stdout(Stdio::piped());
    app
}

#[test]
fn the_tree_outlives_the_thread_that_started_it_but_not_a_drop() {
    let held = NamedTempFile::new().unwrap();
    let started = thread::scope(|it| it.spawn(|| family(held.path(), "stay")).join());
    let mut process = started.unwrap();
    thread::sleep(Duration::from_millis(100));
    assert!(!process.has_ended().unwrap() && is_held(held.path()));
    drop(process);
    wait_until_free(held.path());
}

#[test]
fn descendants_end_with_the_child() {
    let held = NamedTempFile::new().unwrap();
    let mut process = family(held.path(), "leave");
    assert!(matches!(next(&mut process), Output::Ended(status) if status.success()));
    wait_until_free(held.path());
}

#[test]
fn nothing_outlives_a_killed_app() {
    if let Some(held) = env::var_os("HELD") {
        let _process = family(Path::new(&held), "stay");
        println!("family started");
        return thread::sleep(Duration::from_mins(10));
    }
    let held = NamedTempFile::new().unwrap();
    let mut app = as_app("nothing_outlives_a_killed_app", r#"exec "$0" "$@""#);
    let mut app = app.env("HELD", held.path()).spawn().unwrap();
    let mut lines = BufReader::new(app.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().ends_with("family started")));
    assert!(is_held(held.path()));
    app.kill().unwrap();
    app.wait().unwrap();
    wait_until_free(held.path());
}

#[test]
fn a_child_gets_no_secret_and_no_descriptor() {
    if env::var_os("LAB_API_KEY").is_some() {
        let seen = shell("env");
        assert!(!seen.stdout.text().contains("made-up"));
        assert!(seen.stdout.text().contains("http_proxy=open"));
        assert!(Path::new("/dev/fd/7").exists());
        assert!(!shell("test -e /dev/fd/7").status.success());
        return;
    }
    let test = "a_child_gets_no_secret_and_no_descriptor";
    let mut app = as_app(test, r#"exec "$0" "$@" 7</dev/null"#);
    app.env("LAB_API_KEY", "made-up").env("http_proxy", "open");
    let output = app.env("HTTPS_PROXY", "me:made-up@proxy").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"));
}

#[test]
fn only_the_end_of_a_long_output_is_kept() {
    let finished = shell("head -c 5000000 /dev/zero; echo end; echo warned >&2; exit 3");
    let text = finished.stdout.text();
    assert!(text.ends_with("end") && text.len() <= 2 * Tail::BYTES);
    assert_eq!(
        (finished.stderr.text(), finished.status.code()),
        ("warned", Some(3))
    );
}

#[test]
fn a_child_that_reads_nothing_blocks_nobody() {
    let mut process = Launch::new("sleep").arg("600").start(100).unwrap();
    process.send(vec![0; 1 << 20]).unwrap();
    process.end().unwrap();
    assert!(matches!(next(&mut process), Output::Ended(status) if !status.success()));
    let given_up = Launch::new("sleep").arg("600").run(|_| {}, || true);
    assert!(given_up.unwrap().is_none());
    assert!(Launch::new("./no-such-program").start(100).is_err());
}
