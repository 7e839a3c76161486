//! Follows a running program, and ends it at its limits.

use std::io;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use sa_plugins::Enclosure;
use sa_process::{Output, Process, Tail, resolved};
use sa_record::{JobContext, Workspace};

use crate::folder::excess;

const MOST_PRINTED_BYTES: usize = 16 << 20;
/// Of each stream, in a job's outputs or its failure.
const SHOWN_BYTES: usize = 4000;
const PATIENCE: Duration = Duration::from_millis(20);
/// How often the log is written and the workspace measured.
const ROUND: Duration = Duration::from_millis(250);

pub(crate) struct Ran {
    pub ending: Ending,
    pub stdout: String,
    pub stderr: String,
}

pub(crate) enum Ending {
    Exited(ExitStatus),
    TimedOut,
    /// The run paused, or its own time is up.
    Stopped,
    /// With the limit, as a phrase.
    PrintedOver(&'static str),
    WroteOver(&'static str),
}

/// The program and its descendants are gone when this returns.
pub(crate) fn watch(
    mut process: Process,
    seconds: f64,
    folder: &Enclosure,
    job: &dyn JobContext,
    workspace: &dyn Workspace,
) -> io::Result<Ran> {
    process.close_input();
    let (mut stdout, mut stderr) = (Tail::default(), Tail::default());
    let (mut unlogged, mut printed, mut cut) = (String::new(), 0, None);
    let (started, mut round) = (Instant::now(), Instant::now());
    let status = loop {
        let line = match process.next(PATIENCE)? {
            Some(Output::Ended(status)) => break status,
            Some(Output::Stdout(line)) => Some((line, &mut stdout)),
            Some(Output::Stderr(line)) => Some((line, &mut stderr)),
            None => None,
        };
        if let Some((line, tail)) = line {
            printed += line.len();
            let line = String::from_utf8_lossy(&line);
            tail.push(&line);
            unlogged += &line;
        }
        let is_new_round = round.elapsed() >= ROUND;
        if is_new_round {
            if let Some(last) = unlogged.lines().next_back() {
                job.progress(f64::NAN, &readable(last));
            }
            workspace.log(&std::mem::take(&mut unlogged));
            round = Instant::now();
        }
        cut = cut.or_else(|| {
            if job.stop().is_some() {
                Some(Ending::Stopped)
            } else if started.elapsed().as_secs_f64() > seconds {
                Some(Ending::TimedOut)
            } else if printed > MOST_PRINTED_BYTES {
                Some(Ending::PrintedOver("16 MiB"))
            } else {
                let over = is_new_round.then(|| excess(folder));
                over.flatten().map(Ending::WroteOver)
            }
        });
        if cut.is_some() {
            // What it wrote last is still read.
            process.end()?;
        }
    };
    workspace.log(&unlogged);
    let cut = cut.or_else(|| excess(folder).map(Ending::WroteOver));
    Ok(Ran {
        ending: cut.unwrap_or(Ending::Exited(status)),
        stdout: shown(&stdout, folder),
        stderr: shown(&stderr, folder),
    })
}

/// The workspace's own path differs with each job, and tells a reader nothing.
fn shown(tail: &Tail, folder: &Enclosure) -> String {
    let mut text = readable(tail.text());
    for work in [resolved(&folder.work), folder.work.clone()] {
        text = text.replace(&*work.join("").to_string_lossy(), "");
    }
    if text.len() > SHOWN_BYTES {
        text.replace_range(..text.ceil_char_boundary(text.len() - SHOWN_BYTES), "…");
    }
    text
}

/// Without the characters that would command a terminal.
fn readable(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "")
}
