//! Says why a program failed, well enough to repair it from.

use std::io::{self, ErrorKind};

use sa_record::{Permissions, Problem, count};

use crate::watch::{Ending, Ran};

const NO_NETWORK: [&str; 5] = [
    "network is unreachable",
    "name resolution",
    "name or service not known",
    "nodename nor servname",
    "could not resolve host",
];
const NO_ACCESS: [&str; 3] = [
    "permission denied",
    "operation not permitted",
    "read-only file system",
];
const FILES_HINT: &str = "Confined code writes only in its own folder, and reads only that and \
    what `permissions.read_paths` names. Pass data as an artifact; sealed data is never available.";
const NETWORK_HINT: &str = "Confined code has no network without `permissions.network`. \
    Packages listed in `requirements` are installed for it.";

/// `confined_by` is `None` for a program that ran unconfined.
pub(crate) fn check(
    ran: &Ran,
    seconds: f64,
    confined_by: Option<&Permissions>,
) -> Result<(), Problem> {
    let (what, hint) = match ran.ending {
        Ending::Exited(status) if status.success() => return Ok(()),
        Ending::Exited(status) => {
            let what = match status.code() {
                Some(code) => format!("exited with code {code}"),
                None => format!("was ended by {status}"),
            };
            (what, advice(ran, confined_by))
        }
        Ending::TimedOut => (
            format!("was ended at its limit of {}", count(seconds, "second")),
            "Make it faster, or raise `timeout_seconds`.",
        ),
        Ending::Stopped => ("was stopped".to_owned(), "Run it again."),
        Ending::PrintedOver(limit) => (
            format!("printed more than the limit of {limit}"),
            "Print a summary, and write the rest to a file in `outputs`.",
        ),
        Ending::WroteOver(limit) => (
            format!("wrote more than the limit of {limit}"),
            "Write less, or remove files as it goes.",
        ),
    };
    let problem = Problem::job_failed(format!("The program {what}."), hint);
    Err(with_last_words(problem, ran))
}

pub(crate) fn with_last_words(mut problem: Problem, ran: &Ran) -> Problem {
    for (stream, text) in [("stdout", &ran.stdout), ("stderr", &ran.stderr)] {
        if !text.is_empty() {
            problem.message += &format!("\nThe end of its {stream}:\n{text}");
        }
    }
    problem
}

pub(crate) fn not_started(program: &str, cause: &io::Error) -> Problem {
    let hint = match cause.kind() {
        ErrorKind::PermissionDenied if program.contains('/') => {
            "It must be executable, and in the workspace, the system's folders or \
             `permissions.read_paths`."
        }
        _ => {
            "Give the program and each argument apart: [\"python\", \"main.py\"]. A program \
             outside the system's folders needs `permissions.read_paths`."
        }
    };
    Problem::job_failed(format!("`{program}` could not be started: {cause}."), hint)
}

/// The system tells a denial only to the program, so it is read from the program's last lines.
fn advice(ran: &Ran, confined_by: Option<&Permissions>) -> &'static str {
    let said = [&ran.stderr, &ran.stdout].map(|it| it.lines().rev().take(5));
    let said = said
        .into_iter()
        .flatten()
        .collect::<String>()
        .to_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|it| said.contains(it));
    // macOS denies a socket in the same words as a file.
    let denied_socket = says(&NO_ACCESS) && ran.stderr.contains("socket.py");
    match confined_by {
        Some(allowed) if !allowed.network && (says(&NO_NETWORK) || denied_socket) => NETWORK_HINT,
        Some(_) if says(&NO_ACCESS) => FILES_HINT,
        _ if says(&["no module named"]) => {
            "Add the package to `requirements` by its name on PyPI (scikit-learn for sklearn)."
        }
        _ if says(&["filenotfounderror", "can't open file", " not found."]) => {
            "Each call starts in a new folder, with only its `files` and `artifacts`."
        }
        _ => "Correct the program, and run it again.",
    }
}
