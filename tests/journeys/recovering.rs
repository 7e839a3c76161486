//! Killing, interrupting and steering real processes.

use std::env;
use std::thread::sleep;
use std::time::Duration;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::desk::{Desk, Running, id, naps, until};
use crate::server::Server;

/// A process in the middle of a long job, and its run.
fn busy(desk: &Desk) -> (Running, String) {
    desk.write("study.yaml", naps(&[0.0, 600.0]).to_string());
    let (process, run) = (desk.spawn(&["run", "study.yaml"]), desk.only_run());
    until("the long job runs", || {
        (desk.json(0, &["status", &run])["budget"]["steps"]["used"] == 2).then_some(())
    });
    (process, run)
}

/// The `x` of each job that succeeded, in order.
fn finished_points(events: &Value) -> Vec<u64> {
    let (mut point, mut finished) = (0, Vec::new());
    for event in events.as_array().unwrap() {
        match event["type"].as_str().unwrap() {
            "decided" => point = event["calls"][0]["inputs"]["x"].as_u64().unwrap(),
            "job_succeeded" => finished.push(point),
            _ => {}
        }
    }
    finished
}

#[test]
fn killing_at_random_moments_loses_nothing() {
    const JOBS: usize = 40;
    let wanted = env::var("SCIENTIFIC_AGENT_TEST_KILLS").map_or(25, |it| it.parse().unwrap());
    let (mut random, mut kills) = (ChaCha8Rng::seed_from_u64(1), 0);
    while kills < wanted {
        let desk = Desk::new();
        desk.write("study.yaml", naps(&[0.004; JOBS]).to_string());
        let mut run = Value::Null;
        while run["state"] != "SUCCEEDED" {
            let mut process = match run["run_id"].as_str() {
                Some(id) => desk.spawn(&["resume", id]),
                None => desk.spawn(&["run", "study.yaml"]),
            };
            sleep(Duration::from_micros(random.random_range(0..150_000)));
            let shown = desk.json(0, &["list"])[0].clone();
            kills += usize::from(process.0.try_wait().unwrap().is_none());
            drop(process);
            run = desk.json(0, &["list"])[0].clone();
            if let Some(digest) = shown["log_digest"].as_str() {
                desk.json(0, &["verify", id(&run), "--digest", digest]);
                assert!(
                    run["state"] == "INTERRUPTED" || run["state"] == "SUCCEEDED",
                    "{run}"
                );
            }
        }
        let events = &desk.json(0, &["status", id(&run), "--events"])["events"];
        assert_eq!(
            finished_points(events),
            (0..JOBS as u64).collect::<Vec<_>>()
        );
        assert_eq!(
            run["budget"]["steps"]["used"],
            JOBS as u64 + run["jobs"]["interrupted"].as_u64().unwrap()
        );
    }
}

#[test]
fn two_resumes_at_once_leave_one_writer() {
    let desk = Desk::new();
    let (process, run) = busy(&desk);
    drop(process);
    assert_eq!(desk.json(0, &["status", &run])["state"], "INTERRUPTED");
    let mut both = vec![desk.spawn(&["resume", &run]), desk.spawn(&["resume", &run])];
    let refused = until("one gives up", || {
        both.iter_mut()
            .position(|it| it.0.try_wait().unwrap().is_some())
    });
    let (code, refusal) = both.remove(refused).finish();
    assert!(
        code == 1
            && refusal["error"]["message"]
                .as_str()
                .unwrap()
                .contains("is RUNNING")
    );
    desk.json(0, &["cancel", &run]);
    assert_eq!(both.remove(0).finish().1["state"], "CANCELLED");
    let events = desk.json(0, &["status", &run, "--events"])["events"].to_string();
    assert_eq!(events.matches(r#""type":"resumed""#).count(), 1);
}

#[test]
fn another_process_can_steer_extend_and_pause_a_run() {
    let desk = Desk::new();
    let (process, run) = busy(&desk);
    let server = Server::start(&desk);
    desk.json(0, &["steer", &run, "Try harder"]);
    server.post(
        200,
        &format!("/runs/{run}/interventions"),
        r#"{"kind": "extend", "by": {"steps": 3}}"#,
    );
    assert_eq!(
        desk.json(0, &["extend", &run, "--steps", "5"])["budget"]["steps"]["limit"],
        60
    );
    assert_eq!(
        server.post(200, &format!("/runs/{run}/pause"), "")["state"],
        "PAUSED"
    );
    assert_eq!(process.finish().1["state"], "PAUSED");
    assert_eq!(
        server.post(200, &format!("/runs/{run}/resume"), "")["state"],
        "RUNNING"
    );
    assert_eq!(desk.json(0, &["pause", &run])["state"], "PAUSED");
    assert!(
        desk.text(0, &["status", &run, "--events"])
            .contains("Note: Try harder")
    );
}

#[test]
fn a_question_is_answered_from_the_command_line_or_the_api() {
    let desk = Desk::new();
    desk.write(
        "study.yaml",
        "reasoner: {provider: plan, steps: [{ask: One?}, {ask: Two?}]}",
    );
    let run = desk.json(1, &["run", "study.yaml"]);
    assert_eq!(
        desk.json(1, &["answer", id(&run), "Yes"])["question"],
        "Two?"
    );
    let server = Server::start(&desk);
    server.post(
        200,
        &format!("/runs/{}/interventions", id(&run)),
        r#"{"kind": "answer", "text": "Yes"}"#,
    );
    server.wait_for(id(&run), "SUCCEEDED");
}

#[cfg(unix)]
#[test]
fn ctrl_c_pauses_the_runs_of_run_and_of_serve() {
    let interrupt = |process: &Running| {
        let pid = process.0.id().to_string();
        assert!(
            std::process::Command::new("sh")
                .args(["-c", "kill -INT $0", &pid])
                .status()
                .unwrap()
                .success()
        );
    };
    let desk = Desk::new();
    let (process, run) = busy(&desk);
    interrupt(&process);
    assert_eq!(process.finish().1["state"], "PAUSED");

    let mut server = Server::start(&desk);
    server.post(200, &format!("/runs/{run}/resume"), "");
    interrupt(&server.process);
    assert!(server.process.0.wait().unwrap().success());
    assert_eq!(desk.json(0, &["status", &run])["state"], "PAUSED");
}
