//! Results go to standard output, as text or as one JSON value; the exit code says how it went.

use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use console::style;
use sa_record::{Artifact, Code, Problem, Reason, RunSummary, State};
use serde::Serialize;
use serde_json::json;

use crate::layout::inert;

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

#[derive(Clone, Copy)]
pub enum Exit {
    Done = 0,
    Failed = 1,
    BadInput = 2,
    Unaccepted = 3,
}

impl Exit {
    pub fn of_study(run: &RunSummary) -> Self {
        match (run.state, run.reason) {
            (State::Succeeded, _) => Self::Done,
            (_, Some(Reason::NotAccepted | Reason::BudgetExhausted)) => Self::Unaccepted,
            _ => Self::Failed,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

impl Output {
    pub fn show<T: Serialize>(
        self,
        value: &T,
        as_text: impl FnOnce(&T) -> String,
    ) -> Result<Exit, Problem> {
        let text = if self.json {
            serde_json::to_string_pretty(value).map_err(Problem::internal)?
        } else {
            as_text(value)
        };
        written(writeln!(io::stdout(), "{}", text.trim_end()))
    }

    /// A new file's path, alone on standard output so that a script can take it.
    pub fn path(self, path: &Path, note: &str) -> Result<Exit, Problem> {
        let shown = path.display().to_string();
        self.show(&json!({ "path": shown }), |_| shown.clone())?;
        let _ = writeln!(io::stderr(), "{}", style(note).for_stderr().dim());
        Ok(Exit::Done)
    }

    /// An artifact's own bytes; as JSON, what is known of it and its text.
    pub fn content(self, artifact: &Artifact, content: &mut impl Read) -> Result<Exit, Problem> {
        if !self.json {
            let mut stdout = io::stdout().lock();
            return written(io::copy(content, &mut stdout).and_then(|_| stdout.flush()));
        }
        let text = io::read_to_string(content).map_err(|_| {
            let message = format!("`{}` is not text, so JSON cannot hold it.", artifact.name);
            Problem::new(Code::InvalidInput, message, "Leave --json out.")
        })?;
        let mut value = json!(artifact);
        value["content"] = text.into();
        self.show(&value, |_| String::new())
    }

    pub fn fail(self, problem: &Problem) -> Exit {
        if self.json {
            let _ = self.show(&json!({ "error": problem }), |_| String::new());
        } else {
            let error = style("error:").for_stderr().red().bold();
            let hint = style("hint:").for_stderr().cyan().bold();
            let indented = |text: &str| text.lines().map(inert).collect::<Vec<_>>().join("\n  ");
            let (message, advice) = (indented(&problem.message), indented(&problem.hint));
            let _ = writeln!(io::stderr(), "{error} {message}\n{hint} {advice}");
        }
        if problem.code.is_bad_input() {
            Exit::BadInput
        } else {
            Exit::Failed
        }
    }
}

/// A reader that has seen enough, such as `head`, is no failure.
fn written(result: io::Result<()>) -> Result<Exit, Problem> {
    match result {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            let message = format!("Cannot write the result: {error}.");
            Err(Problem::new(
                Code::Storage,
                message,
                "Check where the output goes.",
            ))
        }
        _ => Ok(Exit::Done),
    }
}
