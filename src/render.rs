//! Lists, previews, events and checks, as text for a terminal.

use console::style;
use indicatif::HumanBytes;
use jiff::tz::TimeZone;
use sa_record::{Activity, Artifact, EventView, RunSummary, count};
use sa_runtime::{Diagnosis, Example, Health, Preview, Progress, Verification};

use crate::layout::{inert, sections, table};

pub fn preview(preview: &Preview) -> String {
    let goal = preview.contract.iter().map(|it| it.goal.clone()).collect();
    let terms = preview
        .terms
        .iter()
        .map(|term| (&*term.title, term.lines.clone()));
    let looks = (preview.earlier_looks > 0).then(|| count(preview.earlier_looks, "earlier look"));
    let looks = looks.map(|it| format!("{it} at this table's sealed rows"));
    let looks = ("Looks", Vec::from_iter(looks));
    sections(
        [("Question", goal)]
            .into_iter()
            .chain(terms)
            .chain([looks])
            .collect(),
    )
}

pub fn event(event: &EventView) -> String {
    timed(event.entry.elapsed, &event.text)
}

pub fn timed(elapsed: f64, text: &str) -> String {
    let time = style(format!("{elapsed:>7.2} s")).dim();
    format!("{time}  {}", inert(text))
}

pub fn activity(progress: Progress, activity: Option<Activity>) -> String {
    let activity = activity.unwrap_or_default();
    let parts = [
        progress.running,
        activity.fraction.map(|it| format!("{:.0}%", it * 100.0)),
        Some(activity.message).filter(|it| !it.is_empty()),
        progress
            .steps
            .map(|it| format!("step {} of at most {}", it.used, it.limit)),
    ];
    inert(&parts.into_iter().flatten().collect::<Vec<_>>().join(" · "))
}

pub fn runs(runs: &[RunSummary]) -> String {
    if runs.is_empty() {
        return "No runs yet. Try: scientific-agent run --example planets".to_owned();
    }
    let zone = TimeZone::system();
    let row = |run: &RunSummary| {
        let started = run
            .created_at
            .to_zoned_datetime(zone.clone())
            .strftime("%F %R");
        let goal = console::truncate_str(&run.goal, 60, "…").into_owned();
        let (id, state) = (run.run_id.to_string(), run.state.to_string());
        [id, state, run.headline.clone(), started.to_string(), goal]
    };
    table(
        ["RUN", "STATE", "RESULT", "STARTED", "QUESTION"],
        runs.iter().map(row),
    )
}

pub fn artifacts(artifacts: &[Artifact]) -> String {
    let row = |it: &Artifact| {
        let (size, digest) = (
            HumanBytes(it.size).to_string(),
            format!("{:.12}", it.sha256),
        );
        [
            it.id.to_string(),
            it.name.clone(),
            it.kind.clone(),
            size,
            digest,
        ]
    };
    table(
        ["ID", "NAME", "TYPE", "SIZE", "SHA-256"],
        artifacts.iter().map(row),
    )
}

pub fn examples(examples: &[Example]) -> String {
    let lines = |it: &Example| vec![it.title.clone(), it.description.clone(), it.credit.clone()];
    let listed = sections(examples.iter().map(|it| (&*it.id, lines(it))).collect());
    listed + "\nRun one with: scientific-agent run --example NAME"
}

pub fn verification(checked: &Verification) -> String {
    let (events, artifacts) = (
        count(checked.events, "event"),
        count(checked.artifacts, "artifact"),
    );
    let kept = checked
        .digest_at
        .map(|seq| format!("The chain has your digest at event {seq}."));
    let torn = (checked.torn_bytes > 0).then(|| {
        let bytes = count(checked.torn_bytes, "byte");
        format!("{bytes} of an unfinished write follow the last event; resuming sets them aside.")
    });
    let parts = vec![
        (
            "Run",
            vec![format!("{} · {}", checked.run_id, checked.state)],
        ),
        ("Checked", vec![format!("{events} and {artifacts}")]),
        (
            "Digest",
            [checked.log_digest.to_string()]
                .into_iter()
                .chain(kept)
                .collect(),
        ),
        ("Note", Vec::from_iter(torn)),
    ];
    format!(
        "{}\n\n{}",
        style("Verified").green().bold(),
        sections(parts)
    )
}

pub fn diagnoses(checks: &[Diagnosis]) -> String {
    let lines = |check: &Diagnosis| {
        let mark = match check.status {
            Health::Ok => "✓",
            Health::Warning => "!",
            Health::Error => "✗",
        };
        let hint = check.hint.iter().map(|hint| format!("  {hint}"));
        [format!("{mark} {}", check.message)]
            .into_iter()
            .chain(hint)
            .collect()
    };
    sections(checks.iter().map(|it| (it.name, lines(it))).collect())
}
