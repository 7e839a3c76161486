//! The decisions so far and what came of them: the newest in full, older ones ever more briefly.

use std::fmt::Write;

use sa_record::{Briefing, Fields, Job, JobState, Problem, RunState, count, names};
use serde_json::{Value, json};

use super::length::{clip, tokens};
use super::quote;

/// The tokens that one text may take, at each level of detail.
const DETAILS: [usize; 6] = [8000, 3000, 1200, 400, 120, 40];
/// Decisions older than this many are brief even where there is room, since each call pays for them.
const FRESH: usize = 4;
const BRIEF: usize = 400;
const PROFILE_TOKENS: usize = 4000;

/// The first profile of the working rows, which stays in view however long the run.
pub(super) fn profile(run: &RunState) -> String {
    let Some(job) = first_profile(run) else {
        return String::new();
    };
    let outputs = fields("", &rounded(&job.outputs.to_fields()), PROFILE_TOKENS);
    format!("# Profile of the working rows ({})\n{outputs}", job.id)
}

/// At most `room` tokens.
pub(super) fn recent(run: &RunState, briefing: &Briefing, room: usize) -> String {
    const TITLE: &str = "# Work so far, oldest first\n";
    /// For the title, and the line on what is left out.
    const FRAME: usize = 30;
    let mut left = room.saturating_sub(FRAME);
    let mut told = Vec::new();
    // The briefing holds only the latest jobs.
    let dropped = run.jobs.len() > briefing.jobs.len();
    let oldest = briefing.jobs.first().filter(|_| dropped);
    let places = oldest.map_or(0, |job| job.decision)..run.decisions.len();
    for (age, place) in places.rev().enumerate() {
        let share = if age == 0 { left * 3 / 4 } else { left / 3 };
        let mut text = String::new();
        for most in DETAILS.into_iter().filter(|&it| age < FRESH || it <= BRIEF) {
            text = decision(run, briefing, place, most);
            if tokens(&text) <= share {
                break;
            }
        }
        if age == 0 {
            text = clip(&text, left);
        }
        let Some(rest) = left.checked_sub(tokens(&text)) else {
            break;
        };
        left = rest;
        told.push(text);
    }
    told.reverse();
    let gap = match run.decisions.len() - told.len() {
        0 if told.is_empty() => "Nothing yet.".to_owned(),
        0 => String::new(),
        older => format!("Not shown: {}.\n", count(older, "earlier decision")),
    };
    clip(&[TITLE, &gap, &told.concat()].concat(), room)
}

fn first_profile(run: &RunState) -> Option<&Job> {
    let is_profile = |it: &&Job| it.capability == names::PROFILE && it.state == JobState::Succeeded;
    run.jobs.iter().find(is_profile)
}

fn decision(run: &RunState, briefing: &Briefing, place: usize, most: usize) -> String {
    let decision = &run.decisions[place];
    let reason = json!(clip(&decision.reason, most));
    let mut text = format!("\n## Decision {}: {reason}\n", place + 1);
    let jobs = || briefing.jobs.iter().filter(|job| job.decision == place);
    for job in jobs() {
        if first_profile(run).is_some_and(|it| it.id == job.id) {
            let _ = writeln!(text, "{} {}: shown above", job.id, job.capability);
        } else {
            text += &self::job(job, most);
        }
    }
    for (call, refused) in decision.calls.iter().enumerate() {
        if jobs().all(|job| job.call != call) {
            let _ = writeln!(text, "Not run: {}", json!(refused.capability));
            text += &fields("inputs", &refused.inputs.to_fields(), most);
        }
    }
    for refusal in &decision.problems {
        if jobs().all(|job| job.problem.as_ref() != Some(refusal)) {
            text += &problem("refused", refusal, most);
        }
    }
    text
}

fn job(job: &Job, most: usize) -> String {
    let state = match job.state {
        JobState::Running => "is running",
        JobState::Succeeded => "succeeded",
        JobState::Failed => "failed",
        JobState::Interrupted => "was interrupted",
    };
    let mut text = format!("{} {} {state}", job.id, job.capability);
    if let Some(seconds) = job.seconds.filter(|&it| it >= 1.0) {
        let _ = write!(text, " after {seconds:.0} s");
    }
    for (input, id) in &job.artifact_inputs {
        let _ = write!(text, ", given {id} as {}", json!(input));
    }
    for id in &job.artifacts {
        let _ = write!(text, ", made {id}");
    }
    let metrics = job
        .metrics
        .iter()
        .map(|(name, &it)| (name.clone(), it.into()));
    text.push('\n');
    text += &fields("inputs", &job.inputs.to_fields(), most);
    text += &fields("metrics", &rounded(&metrics.collect()), most.max(120));
    text += &fields("outputs", &rounded(&job.outputs.to_fields()), most);
    text.extend(job.problem.iter().map(|it| problem("error", it, most)));
    text
}

fn problem(label: &str, problem: &Problem, most: usize) -> String {
    let [message, hint] = [&problem.message, &problem.hint].map(|it| quote(&clip(it, most)));
    format!("{label}:\n{message}{hint}")
}

/// One line of JSON, and after it each text of several lines as it is: code, or what code printed.
fn fields(label: &str, fields: &Fields, most: usize) -> String {
    let mut blocks = String::new();
    let rest = without_blocks(label, fields, most, &mut blocks);
    if rest.is_empty() {
        return blocks;
    }
    let line = clip(&Value::Object(rest).to_string(), most);
    format!("{label} {line}\n{blocks}").trim_start().to_owned()
}

fn without_blocks(path: &str, fields: &Fields, most: usize, blocks: &mut String) -> Fields {
    let mut rest = Fields::new();
    for (name, value) in fields {
        let path = format!("{path} {}", json!(name));
        let kept = match value {
            Value::String(text) if text.trim_end().contains('\n') => {
                let _ = write!(blocks, "{path}:\n{}", quote(&clip(text, most)));
                continue;
            }
            Value::Object(inner) => match without_blocks(&path, inner, most, blocks) {
                emptied if emptied.is_empty() => continue,
                inner => Value::Object(inner),
            },
            other => other.clone(),
        };
        rest.insert(name.clone(), kept);
    }
    rest
}

/// Digits cost a token each, so results are shown to eight of them.
fn rounded(fields: &Fields) -> Fields {
    fn round(value: &Value) -> Value {
        match value {
            Value::Number(number) if number.is_f64() => {
                let short = number
                    .as_f64()
                    .and_then(|it| format!("{it:.7e}").parse::<f64>().ok());
                json!(short)
            }
            Value::Array(items) => items.iter().map(round).collect(),
            Value::Object(fields) => rounded(fields).into(),
            other => other.clone(),
        }
    }
    fields
        .iter()
        .map(|(name, it)| (name.clone(), round(it)))
        .collect()
}
