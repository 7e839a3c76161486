//! Lists, previews, events and checks, as text for a terminal.

use console::style;
use indicatif::HumanBytes;
use jiff::tz::TimeZone;
use sa_record::{Artifact, EventView, Overview, RunSummary, count};
use sa_runtime::{Diagnosis, Example, Health, Preview, Verification};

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
    let time = style(format!("{:>7.2} s", event.entry.elapsed)).dim();
    format!("{time}  {}", inert(&event.text))
}

pub fn activity(overview: &Overview) -> String {
    let activity = overview.activity.clone().unwrap_or_default();
    let steps = overview.summary.budget.steps;
    let parts = [
        overview
            .unfinished
            .first()
            .map(|job| job.capability.clone()),
        activity.fraction.map(|it| format!("{:.0}%", it * 100.0)),
        Some(activity.message).filter(|it| !it.is_empty()),
        Some(format!("step {} of at most {}", steps.used, steps.limit)),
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
