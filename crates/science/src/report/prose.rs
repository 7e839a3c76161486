//! A model's words. Its figures come from the record by placeholder, or are marked as having none.
//!
//! `{{metrics.r2}}` is a metric of the best result, `{{j3.loss}}` a metric or an output of job j3,
//! and `{{j3.parameters.0.value}}` a nested output. A job's inputs are no source: a model chose them.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use sa_laws::format_number;
use sa_record::{Answer, Decision, JobId, Move, ReasonerKind, RunState, Score};
use serde_json::Value;

use super::document::{Block, Line, Span, led_by, plain};
use super::numbers::{metric, printed};
use crate::text::{one_line, shortened};

pub const LEGEND: &str =
    "† No source: the model wrote this figure, and the record does not vouch for it.";
const LONGEST_VALUE: usize = 300;

/// Names are matched too, so that the digits in `r2`, `R^2` and `j3` are not taken for figures.
#[expect(clippy::unwrap_used, reason = "the pattern is fixed")]
static PIECES: LazyLock<Regex> = LazyLock::new(|| {
    let pieces = [
        r"\{\{(?<placeholder>[^{}]*)\}\}",
        r"\b[Rr]\^2\b|[A-Za-z_][A-Za-z_0-9]*",
        r"(?<figure>(?:\d+(?:[.,]\d+)*|\.\d+)(?:[eE][-+]?\d+)?%?)",
    ];
    Regex::new(&pieces.join("|")).unwrap()
});

/// The model's closing words, if it had any.
pub fn account(run: &RunState, score: &Score) -> Vec<Block> {
    let words = run.closing_words().unwrap_or_default();
    let lines = words.lines().map(|it| one_line(without_bullet(it)));
    let lines = lines.filter(|it| !it.is_empty());
    let lines: Vec<Line> = lines.map(|it| sourced(run, Some(score), &it)).collect();
    if lines.is_empty() {
        return Vec::new();
    }
    let label = "It is the model's own view, and has no part in the verdict.";
    let sources = lines.iter().flatten().filter_map(|span| match span {
        Span::Sourced { source, .. } => Some(source.as_str()),
        _ => None,
    });
    let sources = Vec::from_iter(BTreeSet::from_iter(sources)).join("; ");
    let sources = (!sources.is_empty()).then(|| format!("Filled in from the record: {sources}."));
    let legend = has_unsourced(lines.iter()).then(|| LEGEND.to_owned());
    let notes = sources.into_iter().chain(legend);
    let mut blocks = vec![Block::Aside(led_by("Model-written.", label))];
    blocks.push(Block::Quote(lines));
    blocks.extend(notes.map(|it| Block::Aside(plain(it))));
    blocks
}

/// The reasons that a model gave. The others in a run are the Runtime's.
pub fn reasons(run: &RunState) -> BTreeSet<&str> {
    let reasons = run.exchanges.iter().filter_map(|it| match &it.answer {
        Some(Answer::Valid {
            decision: Move::Call { reason, .. },
        }) => Some(reason.as_str()),
        _ => None,
    });
    let is_external = run.contract.reasoner.provider == ReasonerKind::External;
    let decided = run.decisions.iter().map(|it| it.reason.as_str());
    let outside = decided.filter(|it| is_external && *it != Decision::LAST_SCORING);
    reasons.chain(outside).collect()
}

/// `best` is `None` for words from before the end, when another result may have been the best.
pub fn sourced(run: &RunState, best: Option<&Score>, words: &str) -> Line {
    let (mut line, mut done) = (Line::new(), 0);
    for found in PIECES.captures_iter(words) {
        let whole = found.get_match();
        let unsourced = || Span::Unsourced(whole.as_str().to_owned());
        let span = match (found.name("placeholder"), found.name("figure")) {
            (Some(path), _) => fill(run, best, path.as_str().trim()).unwrap_or_else(unsourced),
            (_, Some(_)) => unsourced(),
            _ => continue,
        };
        line.extend([Span::Text(words[done..whole.start()].to_owned()), span]);
        done = whole.end();
    }
    line.push(Span::Text(words[done..].to_owned()));
    line
}

pub fn has_unsourced<'a>(lines: impl Iterator<Item = &'a Line>) -> bool {
    lines.flatten().any(|it| matches!(it, Span::Unsourced(_)))
}

fn fill(run: &RunState, best: Option<&Score>, path: &str) -> Option<Span> {
    let (owner, name) = path.split_once('.')?;
    if owner == "metrics" {
        return Some(Span::Sourced {
            text: reading(run, name, *best?.metrics.get(name)?),
            source: format!("{name} of the best result"),
        });
    }
    let job = run.job(owner.parse::<JobId>().ok()?)?;
    let measured = job.metrics.get(name.trim_start_matches("metrics."));
    let text = match measured {
        Some(&value) => reading(run, name.trim_start_matches("metrics."), value),
        None => {
            let mut steps = name.trim_start_matches("outputs.").split(['.', '[', ']']);
            let first = job.outputs.get(steps.next()?)?;
            let mut steps = steps.filter(|step| !step.is_empty());
            shown(steps.try_fold(first, |value, step| match value {
                Value::Array(items) => items.get(step.parse::<usize>().ok()?),
                other => other.get(step),
            })?)?
        }
    };
    let source = format!("{name} from {} ({})", job.capability, job.id);
    Some(Span::Sourced { text, source })
}

/// Rounded, but never across a threshold.
fn reading(run: &RunState, name: &str, value: f64) -> String {
    let criterion = run.contract.acceptance.iter().find(|it| it.metric == name);
    criterion.map_or_else(|| metric(value), |it| printed(&it.reading(value)))
}

fn shown(value: &Value) -> Option<String> {
    match value {
        Value::Number(number) if number.is_f64() => {
            Some(printed(&format_number(number.as_f64()?, 6)))
        }
        Value::Number(whole) => Some(printed(&whole.to_string())),
        Value::String(text) => Some(shortened(&one_line(text), LONGEST_VALUE)),
        Value::Bool(truth) => Some(truth.to_string()),
        _ => None,
    }
}

/// The number of a list's item is no figure.
fn without_bullet(line: &str) -> &str {
    let line = line.trim();
    match line.split_once(". ") {
        Some((number, item)) if number.len() == 1 && number.parse::<u8>().is_ok() => item,
        _ => line,
    }
}
