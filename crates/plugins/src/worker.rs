//! Worker protocol v1, from the app's side: a request, then progress, then one answer.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::Instant;

use sa_process::{Output, Process, Tail};
use sa_record::{
    Briefing, Fields, Metrics, Move, Problem, TableStudy, Watcher, count, json_excess,
};
use serde::{Deserialize, Serialize};

use crate::environment::{Anchor, Site};
use crate::manifest::Manifest;
use crate::waiting::{POLL, cancelled};

const PROTOCOL: u32 = 1;
const MAX_MESSAGE_BYTES: usize = 16 << 20;
const AS_ARTIFACTS: &str = "Pass large data as artifacts.";
/// On stdout, messages start after this line. On stderr, a request's log ends with it.
const MARK: &[u8] = b"\x1escientific-agent\n";

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Request<'a> {
    Load {
        entrypoint: &'a str,
        reasoner: Option<&'a str>,
    },
    Execute {
        capability: &'a str,
        inputs: &'a Fields,
        artifacts: BTreeMap<String, PathBuf>,
        workspace: &'a Path,
        seconds_left: f64,
        seed: u64,
        table: Option<&'a TableStudy>,
    },
    Decide(&'a Briefing),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reply {
    Progress { fraction: f64, message: String },
    Ready { protocol: u32 },
    Result(Returned),
    Move(Move),
    Error { message: String, hint: String },
}

#[derive(Deserialize)]
pub(crate) struct Returned {
    pub outputs: Fields,
    pub metrics: Metrics,
    pub artifacts: Vec<ReturnedFile>,
}

#[derive(Deserialize)]
pub(crate) struct ReturnedFile {
    pub path: PathBuf,
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
}

/// Whoever waits on a worker. Without a log of its own, a watcher is told what the plugin prints.
pub(crate) trait Listener: Watcher {
    fn log(&self, text: &str) {
        if !text.trim().is_empty() {
            self.say(&format!("{:.200}", text.trim()));
        }
    }

    fn progress(&self, _fraction: f64, _message: &str) {}
}

pub(crate) struct Watching<'a>(pub &'a dyn Watcher);

/// How long a request may take, and the manifest's key that says so.
pub(crate) struct Limit(pub f64, pub Option<&'static str>);

pub(crate) struct Worker {
    process: Process,
    anchor: Anchor,
    /// Whether stdout has come to the messages.
    greeted: bool,
}

/// One request's share of stderr.
struct Log<'a> {
    listener: &'a dyn Listener,
    tail: Tail,
    /// The line break that opens the mark is not the plugin's.
    held_break: bool,
    closed: bool,
}

impl Worker {
    /// Imports the plugin and makes its object: the first time that any of its code runs.
    pub fn start(
        site: Site,
        manifest: &Manifest,
        with_reasoner: bool,
        listener: &dyn Listener,
    ) -> Result<Self, Problem> {
        listener.say(&format!("Starting {}", manifest.id));
        let mut worker = Self {
            process: site.launch.start(MAX_MESSAGE_BYTES).map_err(cannot_run)?,
            anchor: site.anchor,
            greeted: false,
        };
        let load = Request::Load {
            entrypoint: &manifest.entrypoint,
            reasoner: manifest.reasoner.as_deref().filter(|_| with_reasoner),
        };
        let subject = format!("Loading `{}`", manifest.id);
        let limit = Limit(manifest.startup_seconds, Some("startup_timeout_seconds"));
        match worker.ask(&subject, &load, limit, listener)? {
            Reply::Ready { protocol: PROTOCOL } => Ok(worker),
            _ => Err(out_of_turn(&subject)),
        }
    }

    pub fn is_usable(&mut self) -> bool {
        matches!(self.process.has_ended(), Ok(false)) && self.anchor.holds()
    }

    /// Gives the answer. An error that the plugin raised leaves the worker usable; any other ends it.
    pub fn ask(
        &mut self,
        subject: &str,
        request: &Request,
        limit: Limit,
        listener: &dyn Listener,
    ) -> Result<Reply, Problem> {
        let mut line = serde_json::to_vec(request).map_err(Problem::internal)?;
        line.push(b'\n');
        if line.len() > MAX_MESSAGE_BYTES {
            return Err(too_large(subject, "was given"));
        }
        let mut log = Log {
            listener,
            tail: Tail::default(),
            held_break: false,
            closed: false,
        };
        let sent = self.process.send(line).map_err(cannot_run);
        match sent.and_then(|()| self.listen(subject, limit, &mut log)) {
            Ok(Reply::Error { message, hint }) => {
                let hint = if hint.is_empty() {
                    log.last_words()
                } else {
                    hint
                };
                Err(Problem::job_failed(
                    format!("{subject} failed: {message}"),
                    hint,
                ))
            }
            Ok(answer) => Ok(answer),
            Err(problem) => {
                self.end(&mut log);
                Err(problem)
            }
        }
    }

    fn listen(&mut self, subject: &str, limit: Limit, log: &mut Log) -> Result<Reply, Problem> {
        let (started, listener) = (Instant::now(), log.listener);
        let mut answer = None;
        loop {
            if let Some(answer) = answer.take_if(|_| log.closed) {
                return Ok(answer);
            }
            if listener.is_cancelled() {
                return Err(cancelled());
            }
            if started.elapsed().as_secs_f64() > limit.0 {
                return Err(limit.passed(subject));
            }
            match self.process.next(POLL).map_err(cannot_run)? {
                None => {}
                Some(Output::Ended(status)) => return Err(crashed(subject, status, log)),
                Some(Output::Stderr(line)) => log.add(&line),
                Some(Output::Stdout(line)) if !self.greeted => self.greeted = line == MARK,
                Some(Output::Stdout(line)) => match parse(subject, &line)? {
                    Reply::Progress { fraction, message } => listener.progress(fraction, &message),
                    reply => answer = Some(reply),
                },
            }
        }
    }

    fn end(&mut self, log: &mut Log) {
        if self.process.end().is_err() {
            return;
        }
        loop {
            match self.process.next(POLL) {
                Ok(Some(Output::Stderr(line))) => log.add(&line),
                Ok(Some(Output::Ended(_))) | Err(_) => return,
                Ok(_) => {}
            }
        }
    }
}

impl Log<'_> {
    fn add(&mut self, line: &[u8]) {
        let held_break = std::mem::replace(&mut self.held_break, line == b"\n");
        if line == MARK {
            self.closed = true;
            return;
        }
        if held_break {
            self.write("\n");
        }
        if !self.held_break {
            self.write(&String::from_utf8_lossy(line));
        }
    }

    fn write(&mut self, text: &str) {
        self.listener.log(text);
        self.tail.push(text);
    }

    fn last_words(&self) -> String {
        let text = self.tail.text();
        if text.is_empty() {
            return "Check the inputs and the plugin's code.".to_owned();
        }
        let start = text.rmatch_indices('\n').nth(7).map_or(0, |(at, _)| at + 1);
        let start = start.max(text.floor_char_boundary(text.len().saturating_sub(800)));
        format!("The end of its log:\n{}", &text[start..])
    }
}

impl Limit {
    fn passed(&self, subject: &str) -> Problem {
        let message = format!("{subject} timed out after {}.", count(self.0, "second"));
        let raise = self
            .1
            .map(|key| format!(" If not, raise `{key}` in the manifest."));
        let hint = format!("Check whether it hangs.{}", raise.unwrap_or_default());
        Problem::job_failed(message, hint)
    }
}

impl Watcher for Watching<'_> {
    fn say(&self, message: &str) {
        self.0.say(message);
    }

    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}

impl Listener for Watching<'_> {}

pub(crate) fn out_of_turn(subject: &str) -> Problem {
    broke_protocol(subject, &"it answered another request")
}

fn parse(subject: &str, line: &[u8]) -> Result<Reply, Problem> {
    if line.len() == MAX_MESSAGE_BYTES && !line.ends_with(b"\n") {
        return Err(too_large(subject, "sent"));
    }
    if let Some(limit) = json_excess(line) {
        let message = format!("{subject} sent over {limit}.");
        return Err(Problem::job_failed(message, AS_ARTIFACTS));
    }
    serde_json::from_slice(line).map_err(|error| broke_protocol(subject, &error))
}

fn broke_protocol(subject: &str, cause: &dyn std::fmt::Display) -> Problem {
    let message = format!(
        "{subject} gave an unusable answer: {:.300}.",
        cause.to_string()
    );
    Problem::job_failed(message, "Check the types of what it returns.")
}

fn too_large(subject: &str, verb: &str) -> Problem {
    let message = format!("{subject} {verb} over {} MiB.", MAX_MESSAGE_BYTES >> 20);
    Problem::job_failed(message, AS_ARTIFACTS)
}

fn crashed(subject: &str, status: ExitStatus, log: &Log) -> Problem {
    Problem::job_failed(format!("{subject} crashed ({status})."), log.last_words())
}

fn cannot_run(error: io::Error) -> Problem {
    let message = format!("Cannot run the plugin's Python: {error}.");
    Problem::job_failed(message, "Clearing the cache makes its environment again.")
}
