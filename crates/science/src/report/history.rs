//! How the result came about, and how to check it: attempts, contract and digests.

use std::collections::BTreeSet;

use sa_record::{Job, JobState, RunState, count, names};

use super::document::{Block, Line, Span, code, led_by, message, plain};
use super::numbers::{duration, metric};
use super::prose::{self, LEGEND};
use crate::text::shortened;

/// The most of any one kind of thing that is listed. The record has the rest.
const LISTED: usize = 30;
const LONGEST_TEXT: usize = 400;
/// Where a job has one of these or a criterion's metric, its others are not listed.
const LEADING_METRICS: [&str; 3] = ["working_r2", names::R2, names::BALANCED_ACCURACY];

pub fn attempts(run: &RunState) -> Vec<Block> {
    let mut blocks = vec![Block::Paragraph(plain(tally(run)))];
    if !run.jobs.is_empty() {
        blocks.extend(jobs(run));
    }
    let refusals = refusals(run).into_iter().map(|it| ("Refused:", it));
    let notes = run.notes.iter().map(|it| ("Note:", &**it));
    let remark = |(opening, text)| [led_by(opening, ""), message(&shortened(text, LONGEST_TEXT))];
    let remarks = refusals.chain(notes).map(|it| remark(it).concat());
    let remarks = bounded(remarks.collect());
    if !remarks.is_empty() {
        blocks.push(Block::List(remarks));
    }
    blocks
}

pub fn contract(run: &RunState) -> Vec<Block> {
    let terms = run.contract.terms().into_iter();
    let terms = terms.map(|it| (it.title, it.lines.into_iter().map(plain).collect()));
    vec![
        Block::Paragraph(plain("These terms were frozen before any work began.")),
        Block::Terms(terms.collect()),
    ]
}

pub fn digests(run: &RunState) -> Vec<Block> {
    let inputs = run.contract.inputs.iter();
    let mut digests: Vec<_> = inputs
        .map(|it| (format!("Input {}", it.file_name), it.sha256))
        .collect();
    let artifacts = run.public_artifacts().take(LISTED);
    digests.extend(artifacts.map(|it| (format!("{} ({})", it.name, it.id), it.sha256)));
    let moment = run.verdict.as_ref().map_or("that one", |_| "the verdict");
    digests.push((format!("Log to event {}", run.seq), run.log_digest));

    let unlisted = run.public_artifacts().count().saturating_sub(LISTED);
    let unlisted =
        (unlisted > 0).then(|| format!(" The record holds {}.", count(unlisted, "more artifact")));
    let note = format!(
        "Digests are SHA-256. The log's covers every event up to {moment}, so whoever keeps this \
         report can tell if the record is changed later.{}",
        unlisted.unwrap_or_default()
    );
    let terms = digests.into_iter().map(|(name, it)| (name, vec![code(it)]));
    vec![
        Block::Paragraph(plain(
            "This command checks the log and every artifact, offline:",
        )),
        Block::Code {
            language: "sh",
            code: format!("scientific-agent verify {}", run.id),
        },
        Block::Terms(terms.collect()),
        Block::Aside(plain(note)),
    ]
}

fn tally(run: &RunState) -> String {
    let states = [JobState::Failed, JobState::Interrupted, JobState::Running];
    let mishaps = states.into_iter().filter_map(|state| {
        let jobs = run.jobs.iter().filter(|it| it.state == state).count();
        (jobs > 0).then(|| format!("{jobs} {}", outcome(state).to_lowercase()))
    });
    let mishaps = mishaps.collect::<Vec<_>>().join(", ");
    format!(
        "{} and {}{} in {} of running time.",
        count(run.decisions.len(), "decision"),
        count(run.jobs.len(), "job"),
        if mishaps.is_empty() {
            mishaps
        } else {
            format!(" ({mishaps})")
        },
        duration(run.spending.seconds.used)
    )
}

fn jobs(run: &RunState) -> Vec<Block> {
    let by_model = prose::reasons(run);
    let worded = |reason: &str| match shortened(reason, LONGEST_TEXT) {
        short if by_model.contains(reason) => {
            [plain("The model: "), prose::sourced(run, None, &short)].concat()
        }
        short => plain(short),
    };
    let mut rows = Vec::new();
    let (mut next, mut decision) = (0, None);
    for place in listed_jobs(run) {
        if place > next {
            let gap = plain(count(place - next, "more job"));
            rows.push([plain("…"), gap, Line::new(), Line::new(), Line::new()]);
        }
        next = place + 1;
        let job = &run.jobs[place];
        let is_first = decision.replace(job.decision) != Some(job.decision);
        let reason = run.decisions.get(job.decision).filter(|_| is_first);
        rows.push([
            plain(job.id),
            call(job),
            reason.map_or(Line::new(), |it| worded(&it.reason)),
            result(run, job),
            job.seconds
                .map_or(Line::new(), |it| plain(duration(it).replace(' ', "\u{a0}"))),
        ]);
    }
    let legend = prose::has_unsourced(rows.iter().flatten()).then(|| Block::Aside(plain(LEGEND)));
    let table = Block::table(["Job", "Call", "Decision", "Outcome", "Time"], rows);
    [table].into_iter().chain(legend).collect()
}

/// The places of all jobs, or of the first, the last, those that failed and those that were judged.
fn listed_jobs(run: &RunState) -> BTreeSet<usize> {
    let all = 0..run.jobs.len();
    if all.len() <= LISTED {
        return all.collect();
    }
    let failed = all
        .clone()
        .filter(|&it| run.jobs[it].state == JobState::Failed);
    let judged = run
        .score()
        .checks
        .into_iter()
        .filter_map(|it| it.job?.0.checked_sub(1));
    let ends = all.clone().take(8).chain(all.clone().rev().take(4));
    ends.chain(failed.take(8))
        .chain(judged.filter(|it| all.contains(it)))
        .collect()
}

fn call(job: &Job) -> Line {
    let inputs = job
        .inputs
        .iter()
        .map(|(name, value)| format!("{name} = {value}"));
    let inputs = shortened(&inputs.collect::<Vec<_>>().join(", "), 80);
    vec![
        Span::Code(job.capability.clone()),
        Span::Text(format!(" {inputs}")),
    ]
}

fn result(run: &RunState, job: &Job) -> Line {
    let state = outcome(job.state);
    if let Some(problem) = &job.problem {
        let cause = message(&shortened(&problem.message, LONGEST_TEXT));
        return [led_by(&format!("{state}:"), ""), cause].concat();
    }
    let criteria = &run.contract.acceptance;
    let matters =
        |name: &str| LEADING_METRICS.contains(&name) || criteria.iter().any(|it| it.metric == name);
    let any_matters = job.metrics.keys().any(|it| matters(it));
    let metrics = job
        .metrics
        .iter()
        .filter(|it| matters(it.0) || !any_matters);
    let is_result =
        |name: &str| job.metrics.is_empty() && run.contract.table.is_none() && name != "exit_code";
    let outputs = job.outputs.iter().filter(|it| is_result(it.0));
    let outputs = outputs.filter_map(|(name, it)| Some((name, it.as_f64()?)));
    let metrics = metrics.map(|(name, &it)| (name, it)).chain(outputs).take(3);
    let metrics = metrics.map(|(name, value)| format!(", {name}\u{a0}=\u{a0}{}", metric(value)));
    plain(state.to_owned() + &metrics.collect::<String>())
}

fn outcome(state: JobState) -> &'static str {
    match state {
        JobState::Running => "Running",
        JobState::Succeeded => "Done",
        JobState::Failed => "Failed",
        JobState::Interrupted => "Interrupted",
    }
}

/// Why calls never became jobs: the decisions' problems that are no job's.
fn refusals(run: &RunState) -> BTreeSet<&str> {
    let failures = run.jobs.iter().filter_map(|it| it.problem.as_ref());
    let failures: BTreeSet<&str> = failures.map(|it| &*it.message).collect();
    let problems = run.decisions.iter().flat_map(|it| &it.problems);
    let messages = problems.map(|it| &*it.message);
    messages.filter(|it| !failures.contains(it)).collect()
}

fn bounded(mut lines: Vec<Line>) -> Vec<Line> {
    if lines.len() > LISTED {
        let more = lines.split_off(LISTED).len();
        lines.push(plain(format!("And {more} more.")));
    }
    lines
}
