//! Carrying a request to a model, and saying what came of it.

mod codex;
mod failure;
mod http;
mod wire;

use std::time::Duration;

use sa_record::{Code, ModelUsage, Problem, ReasonerKind, ReasonerSpec, Secret, Watcher};

use crate::exchange::Tokens;
use crate::prompt::clip;
use crate::{Outcome, Reply, Request, complete};

/// The most that is read of one reply.
const MOST_BYTES: usize = 4 << 20;
/// How often a wait looks whether it is cancelled.
const GLANCE: Duration = Duration::from_millis(20);
/// A shorter key is a stand-in such as `none`, which a model may well write for other reasons.
const SHORTEST_KEY: usize = 8;
const CAUSE_TOKENS: usize = 300;

/// Blocks until there is a reply, a failure that retries did not mend, or a cancel.
/// It never costs more than the request's reservation, and nothing in the result holds the key.
pub fn send(
    spec: &ReasonerSpec,
    key: Option<&Secret>,
    request: &Request,
    watcher: &dyn Watcher,
) -> Reply {
    let key = key.map(Secret::reveal).filter(|key| !key.is_empty());
    let ending = match complete(spec) {
        _ if watcher.is_cancelled() => Ending::unbilled(Outcome::Cancelled),
        Ok(spec) if spec.provider == ReasonerKind::CodexCli => codex::send(&spec, request, watcher),
        Ok(spec) => http::send(&spec, key, request, watcher),
        Err(problem) => Ending::unbilled(unavailable(problem.message, problem.hint)),
    };
    let hide = |text: String, shortest| match key {
        Some(key) if key.len() >= shortest => text.replace(key, "[key]"),
        _ => text,
    };
    let outcome = match ending.outcome {
        Outcome::Failed(mut problem) => {
            // Cut only now: a key that was cut in two would no longer be found.
            problem.message = clip(&hide(problem.message, 4), CAUSE_TOKENS);
            Outcome::Failed(problem)
        }
        outcome => outcome,
    };
    Reply {
        text: ending.text.map(|text| hide(text, SHORTEST_KEY)),
        usage: match ending.bill {
            Bill::Nothing => ModelUsage::default(),
            Bill::Unknown => request.reserve(spec),
            Bill::Counted(tokens) => tokens.billed(spec),
        },
        outcome,
    }
}

/// A reply before it is priced, and cleared of the key.
struct Ending {
    text: Option<String>,
    bill: Bill,
    outcome: Outcome,
}

#[derive(Clone, Copy)]
enum Bill {
    Nothing,
    Unknown,
    Counted(Tokens),
}

impl Ending {
    fn unbilled(outcome: Outcome) -> Self {
        Self {
            text: None,
            bill: Bill::Nothing,
            outcome,
        }
    }

    /// The model may have worked, but did not say how much.
    fn uncounted(outcome: Outcome) -> Self {
        Self {
            bill: Bill::Unknown,
            ..Self::unbilled(outcome)
        }
    }
}

fn unavailable(message: impl Into<String>, hint: impl Into<String>) -> Outcome {
    Outcome::Failed(Problem::new(Code::ModelUnavailable, message, hint))
}

fn refused(words: &str) -> Outcome {
    Outcome::Failed(Problem::new(
        Code::ModelFailed,
        with_cause("The model refused to answer", words),
        "Reword the goal, or choose another model.",
    ))
}

fn timed_out(seconds: f64) -> Ending {
    Ending::uncounted(unavailable(
        format!("The model did not answer within {seconds} seconds."),
        "Check that it is running, and try again. A slow model needs a larger `timeout_seconds`.",
    ))
}

fn too_long() -> Ending {
    excessive(&format!("is longer than {} MiB", MOST_BYTES >> 20))
}

fn excessive(flaw: &str) -> Ending {
    Ending::uncounted(unavailable(
        format!("The reply {flaw}."),
        "Check that the address is that of a model's server.",
    ))
}

/// A sentence, with another program's words on one line and free of control characters.
fn with_cause(sentence: &str, cause: &str) -> String {
    let words = cause.split(|it: char| it.is_whitespace() || it.is_control());
    let words: Vec<&str> = words.filter(|it| !it.is_empty()).collect();
    match words.join(" ").trim_end_matches('.') {
        "" => format!("{sentence}."),
        cause => format!("{sentence}: {cause}."),
    }
}
