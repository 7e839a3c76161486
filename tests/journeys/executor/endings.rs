//! A program's limits, and that none of its processes outlives its job.

use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::{plan, python, run};
use crate::desk::{Desk, until};

/// Leaves a child, and an orphan that asks for a session of its own; then runs `rest`. They outlast
/// any wait of a test, and have the desk's folder in their command line.
fn family(desk: &Desk, rest: &str, mut more: Value) -> Value {
    let source = format!(
        "import contextlib, os, time
def linger():
    time.sleep(150)
    os._exit(0)
if os.fork() == 0:
    linger()
if (child := os.fork()) == 0:
    with contextlib.suppress(PermissionError):
        os.setsid()
    if os.fork() == 0:
        linger()
    os._exit(0)
os.waitpid(child, 0)
{rest}"
    );
    more["command"] = json!(["python", "main.py", desk.path("family")]);
    plan(&[python(&source, more)])
}

fn members(desk: &Desk) -> usize {
    let listed = Command::new("ps").args(["-Aww", "-o", "args="]).output();
    let mark = desk.path("family").display().to_string();
    let listed = String::from_utf8_lossy(&listed.unwrap().stdout).into_owned();
    listed.matches(&mark).count()
}

fn until_there_are(count: usize, desk: &Desk) {
    let what = format!("{count} of the job's processes run");
    until(&what, || (members(desk) == count).then_some(()));
}

#[test]
fn no_process_outlives_its_job_or_its_time() {
    let desk = Desk::new();
    let ended = run(&desk, &family(&desk, "print('bye')", json!({})));
    assert_eq!(ended.outputs()["stdout"], "bye");
    until_there_are(0, &desk);
    let slow = family(
        &desk,
        "print('so far')\nlinger()",
        json!({"timeout_seconds": 2}),
    );
    run(&desk, &slow).failed_with(&["limit of 2 seconds", "so far", "`timeout_seconds`"]);
    until_there_are(0, &desk);
    let mut costly = family(&desk, "linger()", json!({}));
    costly["budget"] = json!({"seconds": 1});
    assert_eq!(run(&desk, &costly).summary["reason"], "budget_exhausted");
    until_there_are(0, &desk);
}

#[test]
fn no_process_outlives_a_pause_or_a_cancel_in_a_server_that_goes_on() {
    let desk = Desk::new();
    let server = crate::server::Server::start(&desk);
    let run = server.post(201, "/runs", family(&desk, "linger()", json!({})));
    let run = crate::desk::id(&run);
    for (action, state) in [("pause", "PAUSED"), ("cancel", "CANCELLED")] {
        until_there_are(3, &desk);
        server.post(200, &format!("/runs/{run}/{action}"), "{}");
        server.wait_for(run, state);
        until_there_are(0, &desk);
        if action == "pause" {
            server.post(200, &format!("/runs/{run}/resume"), "{}");
        }
    }
}

#[test]
fn no_process_outlives_a_kill_at_a_random_moment() {
    let kills = std::env::var("SCIENTIFIC_AGENT_TEST_KILLS").map_or(8, |it| it.parse().unwrap());
    let (desk, mut random) = (Desk::new(), ChaCha8Rng::seed_from_u64(5));
    let study = family(&desk, "linger()", json!({}));
    desk.write("study.yaml", study.to_string());
    // The moments are spread over the time that the whole family takes to start.
    let started = std::time::Instant::now();
    let process = desk.spawn(&["run", "study.yaml"]);
    until_there_are(3, &desk);
    let start_up: Duration = started.elapsed();
    drop(process);
    for _ in 0..kills {
        until_there_are(0, &desk);
        let _process = desk.spawn(&["run", "study.yaml"]);
        sleep(start_up.mul_f64(random.random_range(0.0..1.2)));
    }
    until_there_are(0, &desk);
}

#[test]
fn floods_of_output_are_bounded() {
    let desk = Desk::new();
    let source = "import sys\nfor i in range(5000):\n    print(i, 'é' * 20)\n\
        sys.stderr.buffer.write(b'\\x1b[2J\\xff!')";
    let chatty = run(&desk, &plan(&[python(source, json!({}))]));
    let stdout = chatty.outputs()["stdout"].as_str().unwrap();
    assert!(
        stdout.len() < 4010 && stdout.contains("\n4999 é"),
        "{stdout}"
    );
    assert_eq!(chatty.outputs()["stderr"], "[2J\u{fffd}!");
    assert_eq!(chatty.log(&desk).matches('é').count(), 5000 * 20);
    for flood in ["print('x' * 999)", "print('x' * 999, end='')"] {
        let source = format!("while True:\n    {flood}");
        let ran = run(&desk, &plan(&[python(&source, json!({}))]));
        ran.failed_with(&["printed more than the limit of 16 MiB"]);
        assert!(ran.jobs[0].to_string().len() < 16 << 10);
        assert!(ran.log(&desk).len() < (1 << 20) + 100);
    }
}

#[test]
fn a_workspace_over_its_limits_ends_the_program() {
    let desk = Desk::new();
    for (source, limit) in [
        ("open('a', 'w').truncate(3 << 30)", "2 GiB"),
        (
            "for i in range(20_100): os.link('main.py', str(i))",
            "20,000 files",
        ),
    ] {
        let source = format!("import os, time\n{source}\ntime.sleep(150)");
        let step = python(&source, json!({"timeout_seconds": 60}));
        run(&desk, &plan(&[step])).failed_with(&[limit]);
    }
}
