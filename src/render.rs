//! Read models as text for a terminal.

use comfy_table::{Table, presets};
use console::style;
use indicatif::HumanBytes;
use jiff::tz::TimeZone;
use sa_record::{
    Artifact, Check, EventView, Interface, Law, Overview, Publication, RunSummary, State, count,
    format_metric, names,
};
use sa_runtime::{Diagnosis, Example, Health, Preview, Verification};

/// A titled group of lines.
pub type Section<'a> = (&'a str, Vec<String>);

/// Text from outside, with nothing left in it that a terminal would act on.
pub fn inert(text: &str) -> String {
    text.replace(char::is_control, " ")
}

pub fn run(overview: &Overview) -> String {
    let summary = &overview.summary;
    let headline = style(&summary.headline).bold();
    let headline = match summary.state {
        State::Succeeded => headline.green(),
        State::Failed | State::Damaged => headline.red(),
        _ => headline.yellow(),
    };
    let finding = overview.finding.as_ref().map(|it| format!(" · {it}"));
    let mut text = format!("{headline}{}\n", finding.unwrap_or_default());
    let mut parts = vec![(
        "Question",
        Vec::from_iter((!summary.goal.is_empty()).then(|| summary.goal.clone())),
    )];
    if let Some(law) = &overview.law {
        text += &format!("\n  {}\n", style(inert(&law.best.typeset.text)).bold());
        parts.extend(law_sections(law));
    }
    parts.push(("Predictor", Vec::from_iter(predictor(overview))));
    let problem = summary.problem.iter();
    let id = summary.run_id;
    let next = match summary.state {
        State::Paused | State::Interrupted => Some(format!("scientific-agent resume {id}")),
        State::Waiting if !summary.awaits_decision => {
            Some(format!("scientific-agent answer {id} \"…\""))
        }
        _ => None,
    };
    parts.extend([
        (
            "Criteria",
            overview.score.checks.iter().map(check).collect(),
        ),
        (
            if summary.scored { "Score" } else { "Metrics" },
            score(summary),
        ),
        ("Outputs", outputs(overview)),
        (
            "Cause",
            problem
                .flat_map(|it| [it.message.clone(), it.hint.clone()])
                .collect(),
        ),
        ("Asks", Vec::from_iter(summary.question.clone())),
        ("Left out", left_out(overview)),
        (
            "Tool",
            summary
                .result
                .publication
                .iter()
                .flat_map(publication)
                .collect(),
        ),
        ("Predictions", predictions(overview)),
        (
            "Run",
            vec![format!("{id} · {} · {}", summary.state, spending(summary))],
        ),
        ("Report", Vec::from_iter(summary.result.report.clone())),
        ("Next", Vec::from_iter(next)),
    ]);
    text + "\n" + &sections(parts)
}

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

fn law_sections(law: &Law) -> [Section<'static>; 4] {
    let template = law.template.iter().filter(|_| !law.parameters.is_empty());
    let parameters = law
        .parameters
        .iter()
        .map(|it| format!("{} = {}", it.name, it.text));
    let rivals = law.rivals.iter().map(|it| it.typeset.text.clone());
    [
        (
            "Parameters",
            template
                .map(|it| it.text.clone())
                .chain(parameters)
                .collect(),
        ),
        (
            "χ²/dof",
            Vec::from_iter(law.chi2_per_dof.map(format_metric)),
        ),
        ("Residuals", Vec::from_iter(law.structure.clone())),
        ("Rivals", rivals.collect()),
    ]
}

fn check(check: &Check) -> String {
    match (check.value.map(|it| check.criterion.reading(it)), check.met) {
        (Some(value), true) => format!("✓ {}: met, at {value}", check.criterion),
        (Some(value), false) => format!("✗ {}: not met, at {value}", check.criterion),
        (None, _) => format!("· {}: not measured", check.criterion),
    }
}

fn score(summary: &RunSummary) -> Vec<String> {
    let metric = |name: &str| summary.metrics.get(name).copied().map(format_metric);
    let sealed = || {
        let (name, guess) = match metric(names::R2) {
            Some(_) => (names::R2, "predicting the mean"),
            None => (names::BALANCED_ACCURACY, "chance"),
        };
        let [value, low, high] = ["", "_low", "_high"].map(|it| metric(&format!("{name}{it}")));
        let (rows, looks) = (summary.metrics.get("sealed_rows")?, summary.result.looks);
        Some(vec![
            format!(
                "{name} {} (95% interval {} to {}); {guess} gives {}",
                value?,
                low?,
                high?,
                metric(&format!("baseline_{name}"))?
            ),
            format!(
                "{}; {} at this table so far",
                count(rows, "sealed row"),
                count(looks.max(1), "look")
            ),
        ])
    };
    let each = summary
        .metrics
        .iter()
        .map(|(name, &value)| format!("{name} {}", format_metric(value)));
    sealed().unwrap_or_else(|| each.collect())
}

/// Where a sweep's results are, or else the latest job's numbers and what it printed.
fn outputs(overview: &Overview) -> Vec<String> {
    const SHOWN: usize = 12;
    if overview
        .decisions
        .last()
        .is_some_and(|it| it.gathered.is_some())
    {
        return vec![format!(
            "scientific-agent artifacts {} sweep.csv",
            overview.summary.run_id
        )];
    }
    let outputs = &overview.outputs;
    let numbers = outputs
        .iter()
        .filter(|(name, it)| it.is_number() && *name != "exit_code");
    let printed = outputs
        .get("stdout")
        .and_then(|it| it.as_str())
        .unwrap_or_default();
    let last = printed
        .lines()
        .skip(printed.lines().count().saturating_sub(SHOWN));
    numbers
        .take(SHOWN)
        .map(|(name, it)| format!("{name} {it}"))
        .chain(last.map(String::from))
        .collect()
}

/// What the trainer said of it. A model's own words are left to the report, which labels them.
fn predictor(overview: &Overview) -> Option<String> {
    let mut calls = overview.decisions.iter().flat_map(|it| &it.calls);
    let freezing = calls.rfind(|it| it.capability == names::FREEZE)?;
    let description = freezing.inputs.get("description")?.as_str()?;
    overview
        .summary
        .budget
        .tokens
        .is_none()
        .then(|| description.to_owned())
}

fn publication(publication: &Publication) -> [String; 2] {
    let next = match publication {
        Publication::Published {
            plugin,
            interface: Interface::Predictor,
            ..
        } => {
            format!("scientific-agent ask \"Predict these rows\" --attach FILE --tool {plugin}")
        }
        Publication::Published { capability, .. } => {
            format!("Later studies can call {capability}.")
        }
        Publication::Blocked { problem } => problem.hint.clone(),
    };
    [publication.sentence(), next]
}

fn predictions(overview: &Overview) -> Vec<String> {
    let result = &overview.summary.result;
    let tally = result.applied.iter().map(|it| {
        format!(
            "{} by {}; {} outside its validity domain",
            count(it.rows, "row"),
            it.plugin,
            it.outside_domain
        )
    });
    tally.chain(result.predictions.clone()).collect()
}

fn left_out(overview: &Overview) -> Vec<String> {
    let terms = overview
        .terms
        .iter()
        .filter(|term| term.title == "Left out");
    terms.flat_map(|term| term.lines.clone()).collect()
}

fn spending(summary: &RunSummary) -> String {
    let spent = &summary.budget;
    let parts = [
        Some(count(spent.steps.used, "step")),
        Some(format!("{:.2} s", spent.seconds.used)),
        spent.tokens.map(|it| count(it.used, "token")),
        spent
            .cost_usd
            .filter(|it| it.used > 0.0)
            .map(|it| format!("${:.4}", it.used)),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

pub fn sections(sections: Vec<Section>) -> String {
    let shown = || sections.iter().filter(|(_, lines)| !lines.is_empty());
    let width = shown()
        .map(|(title, _)| title.chars().count())
        .max()
        .unwrap_or(0);
    let mut text = String::new();
    for (title, lines) in shown() {
        for (n, line) in lines.iter().flat_map(|it| it.lines()).enumerate() {
            let title = format!("{:width$}", if n == 0 { title } else { "" });
            text += &format!("  {}  {}\n", style(title).dim(), inert(line));
        }
    }
    text
}

pub fn table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_header(header);
    table.add_rows(rows.map(|row| row.map(|cell| inert(&cell))));
    table
        .column_iter_mut()
        .for_each(|column| _ = column.set_padding((0, 2)));
    table.trim_fmt()
}
