//! That nothing of a child survives on Windows. This program plays every part, so Wine can run it.

#![cfg(windows)]
#![allow(clippy::unwrap_used)]

mod waiting;

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{self, Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use sa_process::{Launch, Output, Process};
use tempfile::NamedTempFile;
use waiting::{is_held, next, wait_until_free};

const PLAY: [&str; 3] = [
    "--exact",
    "a_tree_ends_with_its_job_its_root_or_the_app",
    "--nocapture",
];
const STARTED: &str = "the lock is held";

#[test]
fn a_tree_ends_with_its_job_its_root_or_the_app() {
    if let (Ok(part), Some(held)) = (env::var("PART"), env::var_os("HELD")) {
        play(&part, held.as_ref());
    }
    let file = NamedTempFile::new().unwrap();
    let held = file.path();

    let job = launch("child", held);
    assert!(is_held(held));
    drop(job);
    wait_until_free(held);

    let mut job = launch("leaving child", held);
    let status = loop {
        if let Output::Ended(status) = next(&mut job) {
            break status;
        }
    };
    assert_eq!(status.code(), Some(7));
    wait_until_free(held);

    let mut app = spawn("app", held);
    assert!(is_held(held));
    app.kill().unwrap();
    app.wait().unwrap();
    wait_until_free(held);
}

/// The app starts a child, which starts the holder of the lock. Each reports once that has it.
fn play(part: &str, held: &Path) -> ! {
    let _kept: Box<dyn Send> = match part {
        "app" => Box::new(launch("child", held)),
        "holder" => {
            let file = File::open(held).unwrap();
            file.lock().unwrap();
            Box::new(file)
        }
        _ => Box::new(spawn("holder", held)),
    };
    println!("{STARTED}");
    if part != "leaving child" {
        thread::sleep(Duration::from_mins(1));
    }
    process::exit(7)
}

fn launch(part: &str, held: &Path) -> Process {
    let launch = Launch::new(env::current_exe().unwrap()).args(PLAY);
    let mut job = launch
        .env("PART", part)
        .env("HELD", held)
        .start(200)
        .unwrap();
    loop {
        match next(&mut job) {
            Output::Stdout(line) if String::from_utf8_lossy(&line).contains(STARTED) => return job,
            Output::Ended(status) => panic!("the {part} ended early: {status}"),
            _ => {}
        }
    }
}

fn spawn(part: &str, held: &Path) -> process::Child {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(PLAY).env("PART", part).env("HELD", held);
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains(STARTED)));
    child
}
