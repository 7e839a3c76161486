//! Where a run stands and what it found, as text for a terminal.

use console::style;
use sa_record::{
    Check, Interface, Law, Overview, Publication, RunSummary, State, count, format_metric, names,
};

use crate::layout::{Section, inert, sections};

pub fn describe(overview: &Overview) -> String {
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
