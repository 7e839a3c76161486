//! Events as sentences, for the Timeline and the terminal.

use serde::Serialize;
use utoipa::ToSchema;

use crate::{Answer, Digest, Entry, Event, Intervention, JobHandle, JobId, Limits, Move, RunState};

const MOST_STEPS_SHOWN: usize = 1_000;

/// An entry as people see it. It names no private artifact.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct EventView {
    #[serde(flatten)]
    pub entry: Entry,
    /// The chain's digest up to and including this entry.
    pub digest: Digest,
    pub text: String,
}

/// A line for someone who watches a run in a terminal.
#[derive(Clone, Debug, PartialEq)]
pub struct News {
    pub elapsed: f64,
    pub text: String,
}

impl RunState {
    /// None for what a watcher sees anyway: what is running, and the verdict.
    pub fn news(&self, entry: &Entry) -> Option<News> {
        use Event::*;
        match &entry.event {
            ModelCalled { .. } | JobStarted { .. } | JobSucceeded { .. } => None,
            Judged { .. } | Ended { .. } => None,
            event => Some(News {
                elapsed: entry.elapsed,
                text: self.sentence(event),
            }),
        }
    }

    /// Takes an entry that this state has already folded in.
    pub fn view(&self, mut entry: Entry, digest: Digest) -> EventView {
        match &mut entry.event {
            Event::Started { artifacts, .. } | Event::JobSucceeded { artifacts, .. } => {
                artifacts.retain(|it| it.is_public());
            }
            _ => {}
        }
        let mut text = self.sentence(&entry.event);
        if let Event::Started { contract, .. } = &mut entry.event
            && contract.reasoner.steps.len() > MOST_STEPS_SHOWN
        {
            let steps = std::mem::take(&mut contract.reasoner.steps).len();
            text += &format!(" Its plan of {steps} steps is too long to repeat here.");
        }
        EventView {
            text,
            entry,
            digest,
        }
    }

    fn sentence(&self, event: &Event) -> String {
        let name = |id: &JobId| match self.job(*id) {
            Some(job) => format!("{} ({id})", job.capability),
            None => id.to_string(),
        };
        match event {
            Event::Started { .. } => "Froze the contract.".to_owned(),
            Event::ModelCalled { .. } => "Asked the model.".to_owned(),
            Event::ModelAnswered { answer, usage, .. } => match answer {
                Answer::Valid { .. } => {
                    format!("The model answered, for {}.", count(usage.tokens, "token"))
                }
                Answer::Invalid { flaw } => format!("The model's answer was not usable: {flaw}"),
                Answer::Failed { problem } => format!("The model gave no answer: {problem}"),
            },
            Event::Decided { reason, .. } => format!("Decided: {reason}"),
            Event::Prepared { environments } => {
                format!("Prepared {}.", count(environments.len(), "plugin"))
            }
            Event::Gathered { table } => format!("Gathered the sweep as {}.", table.name),
            Event::CallRefused { problem, .. } => format!("Refused a call: {problem}"),
            Event::JobStarted {
                job,
                handle: JobHandle::Slurm { name: array, task },
                ..
            } => {
                format!("Sent {} to Slurm, as task {task} of {array}.", name(job))
            }
            Event::JobStarted { job, .. } => format!("Started {}.", name(job)),
            Event::JobSucceeded { job, .. } => format!("Finished {}.", name(job)),
            Event::JobFailed { job, problem } => format!("{} failed: {problem}", name(job)),
            Event::JobInterrupted { job } => format!("{} was interrupted.", name(job)),
            Event::Asked { question } if question == Move::AWAITED => {
                "Waited for the outside agent.".to_owned()
            }
            Event::Asked { question } => format!("Asked: {question}"),
            Event::Intervened { intervention, .. } => match intervention {
                Intervention::Pause => "A pause was requested.".to_owned(),
                Intervention::Cancel => "Cancelling was requested.".to_owned(),
                Intervention::Note { text } => format!("Note: {text}"),
                Intervention::Answer { text } => format!("Answer: {text}"),
                Intervention::Decide { .. } => "The outside agent made its move.".to_owned(),
                Intervention::Extend { by } => format!("The budget grew by {}.", amounts(by)),
            },
            Event::Paused { cause: None } => "Paused.".to_owned(),
            Event::Paused { cause: Some(cause) } => format!("Paused: {cause}"),
            Event::Resumed { app_version } => format!("Resumed with version {app_version}."),
            Event::Repaired { size, .. } => {
                format!("Set aside {size} bytes of an unfinished write to the log.")
            }
            Event::Judged { verdict } => format!("Verdict: {}.", verdict.headline()),
            Event::Packaged { .. } => "Packed the predictor as a plugin.".to_owned(),
            Event::Published { publication } => publication.sentence(),
            Event::Ended { artifacts } if artifacts.is_empty() => "Ended.".to_owned(),
            Event::Ended { .. } => "Wrote the report.".to_owned(),
        }
    }
}

/// `1 row`, `2 rows`.
pub fn count(n: impl ToString, noun: &str) -> String {
    let n = n.to_string();
    let plural = if n == "1" { "" } else { "s" };
    format!("{n} {noun}{plural}")
}

pub(crate) fn amounts(limits: &Limits) -> String {
    let parts = [
        limits.steps.map(|n| count(n, "step")),
        limits.seconds.map(|n| match n {
            _ if n % 3600.0 == 0.0 => count(n / 3600.0, "hour"),
            _ if n % 60.0 == 0.0 => count(n / 60.0, "minute"),
            _ => count(n, "second"),
        }),
        limits.evaluations.map(|n| count(n, "sealed evaluation")),
        limits.tokens.map(|n| count(n, "token")),
        limits.cost_usd.map(|n| format!("${n}")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// A metric to four digits, and just under 1 to as many as show how far under it is.
pub fn format_metric(value: f64) -> String {
    let digits = match 1.0 - value {
        gap if 0.0 < gap && gap < 1e-3 => (2.0 - gap.log10()).min(12.0) as usize,
        _ => 4,
    };
    let rounded = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    format!("{rounded:?}").trim_end_matches(".0").to_owned()
}
