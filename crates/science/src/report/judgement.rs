//! What the run came to: the verdict, the score behind it, and how far it can be trusted.

use sa_record::{Check, Finding, Holdout, Outcome, TableStudy, Verdict, count, names};

use super::Subject;
use super::document::{Block, Line, Span, Tone, code, led_by, message, plain};
use super::numbers::{judged, metric, range};

const MOST_METRICS: usize = 40;
/// Below this many sealed rows, a score and its interval are rough.
const FEW_SEALED_ROWS: f64 = 20.0;

/// The evaluators' metrics: name and title.
const MEASURES: [(&str, &str); 6] = [
    (names::R2, "R²"),
    ("rmse", "Root mean square error"),
    ("mae", "Mean absolute error"),
    ("chi2_per_row", "χ² per row"),
    (names::BALANCED_ACCURACY, "Balanced accuracy"),
    ("accuracy", "Accuracy"),
];

pub fn verdict(subject: &Subject) -> Block {
    let Some(verdict) = &subject.run.verdict else {
        return Block::Verdict {
            tone: Tone::Neutral,
            headline: "Interim report, not a verdict".to_owned(),
            lines: vec![plain("The run had not ended when this was written.")],
        };
    };
    let mut lines = Vec::new();
    if let Some(problem) = &verdict.problem {
        lines.push([led_by("Cause:", ""), message(&problem.message)].concat());
        lines.push([led_by("What to do:", ""), message(&problem.hint)].concat());
    }
    if let Some(finding) = verdict.finding {
        let structure = subject.law.and_then(|law| law.structure.as_ref());
        let structure = structure.filter(|_| finding == Finding::Approximation);
        let detail = structure.map(|it| format!(" ({it})")).unwrap_or_default();
        lines.push(led_by("Finding:", format!("{}{detail}.", finding.phrase())));
    }
    lines.extend(verdict.score.checks.iter().map(|it| criterion(subject, it)));
    if verdict.provisional {
        let why = match subject
            .study()
            .map_or(0, |it| verdict.score.unscored_classes(it))
        {
            0 => "one holdout of so few rows is partly luck. More rows would settle it.".to_owned(),
            absent => format!(
                "the sealed rows lack {absent} of the classes, so the score says nothing of those."
            ),
        };
        lines.push(led_by("Provisional:", why));
    }
    match verdict.outcome {
        Outcome::Cancelled => lines.push(plain("The run was stopped before it had finished.")),
        Outcome::Succeeded if verdict.score.checks.is_empty() => {
            lines.push(plain(
                "The contract set no criterion, so nothing was accepted or rejected.",
            ));
        }
        _ => {}
    }
    Block::Verdict {
        tone: tone(verdict),
        headline: verdict.headline().to_owned(),
        lines,
    }
}

pub fn score_heading(subject: &Subject) -> &'static str {
    match subject.metric("sealed_rows") {
        Some(_) => "Score on sealed rows",
        None => "Metrics",
    }
}

pub fn score(subject: &Subject) -> Vec<Block> {
    match (subject.study(), subject.metric("sealed_rows")) {
        (Some(study), Some(rows)) => sealed_score(subject, study, rows),
        _ if subject.score.metrics.is_empty() => Vec::new(),
        _ => {
            let metrics = subject.score.metrics.iter().take(MOST_METRICS);
            let rows = metrics.map(|(name, value)| [code(name), plain(metric(*value))]);
            let source = match subject.score.is_scored() {
                true => "Of the result that came closest to the criteria.",
                false => "As reported by the last job that gave any.",
            };
            let table = Block::table(["Metric", "Value"], rows.collect());
            vec![table, Block::Aside(plain(source))]
        }
    }
}

pub fn limits(subject: &Subject) -> Vec<Block> {
    let mut limits = Vec::new();
    let verdict = subject.run.verdict.as_ref();
    let domain = subject.law.map_or(&[][..], |law| &law.domain);
    let fitted = match domain {
        [] => None,
        [only] => Some(format!(
            "for {} from {}",
            only.variable.label,
            range(only.min, only.max)
        )),
        _ => Some("within the ranges listed with its symbols".to_owned()),
    };
    if let Some(fitted) = fitted {
        let text = format!("The formula was fitted {fitted}. Beyond that it is extrapolation.");
        limits.push(led_by("Range of validity.", text));
    }
    if verdict.is_some_and(|it| it.outcome == Outcome::Succeeded && it.score.is_accepted()) {
        let text = match subject.law {
            Some(_) => {
                "The formula met the contract's criteria. That does not show a cause, nor rule out \
                 other formulas."
            }
            None => "The result meets the contract's criteria, and was put to no other test.",
        };
        limits.push(led_by("Accepted does not mean true.", text));
    }
    if verdict.is_some_and(|it| it.finding == Some(Finding::NoRelation)) {
        let text = "A relation may be too weak for these rows to show, or of a form that was not \
            tried.";
        limits.push(led_by("None found does not mean none exists.", text));
    }
    if let Some(rows) = subject
        .metric("sealed_rows")
        .filter(|it| *it < FEW_SEALED_ROWS)
    {
        let text = format!(
            "The score rests on {}. On new data it could fall even outside its interval.",
            count(rows, "row")
        );
        limits.push(led_by("Few rows.", text));
    }
    if was_cut_short(subject) == Some(true) {
        let text = "Time ran out during the fit. A larger budget may give a better formula.";
        limits.push(led_by("Cut short.", text));
    }
    if let Some(looks) = verdict.map(|it| it.looks).filter(|looks| *looks > 1) {
        let text = format!(
            "This table's sealed rows have been scored {looks} times, by this run and others. \
             Choosing among those results makes the best look better than it is."
        );
        limits.push(led_by("Repeated looks.", text));
    }
    if limits.is_empty() {
        Vec::new()
    } else {
        vec![Block::List(limits)]
    }
}

fn was_cut_short(subject: &Subject) -> Option<bool> {
    let maker = subject.run.artifact(subject.score.candidate?)?.job?;
    subject.run.job(maker)?.outputs.get("cut_short")?.as_bool()
}

fn tone(verdict: &Verdict) -> Tone {
    match verdict.outcome {
        Outcome::Succeeded if verdict.score.is_scored() => Tone::Good,
        Outcome::Failed => Tone::Bad,
        _ => Tone::Neutral,
    }
}

fn criterion(subject: &Subject, check: &Check) -> Line {
    let criterion = &check.criterion;
    let measure = MEASURES.iter().find(|it| it.0 == criterion.metric);
    let title = measure.map_or(&*criterion.metric, |it| it.1);
    let asked = Span::Code(criterion.to_string());
    let Some(value) = check.value else {
        return vec![
            Span::Strong("Not measured:".into()),
            Span::Text(" ".into()),
            asked,
        ];
    };
    let shown = judged(value, |it| criterion.shortfall(it) == 0.0);
    let rows = subject.metric("sealed_rows");
    let rows = rows.map(|rows| format!(" on {}", count(rows, "sealed row")));
    let rows = rows.unwrap_or_default();
    let opening = if check.met { "Met:" } else { "Not met:" };
    let text = format!("{title} = {shown}{rows}, against the criterion ");
    [led_by(opening, text), vec![asked], plain(".")].concat()
}

fn sealed_score(subject: &Subject, study: &TableStudy, rows: f64) -> Vec<Block> {
    let unit = study.target.unit.as_ref();
    let row = |&(name, title): &(&str, &str)| {
        let show = |name: String| {
            let unit = unit.filter(|_| name.ends_with("rmse") || name == "mae");
            let value = metric(subject.metric(&name)?);
            Some(unit.map_or(value.clone(), |unit| format!("{value} {unit}")))
        };
        let interval = show(format!("{name}_low")).zip(show(format!("{name}_high")));
        let interval = interval.map(|(low, high)| format!("{low} to {high}"));
        let baseline = show(format!("baseline_{name}"));
        let cells = [
            Some(title.to_owned()),
            Some(show(name.to_owned())?),
            interval,
            baseline,
        ];
        Some(cells.map(|cell| cell.map(plain).unwrap_or_default()))
    };
    let header = ["Measure", "Result", "95% interval", "Baseline"];
    let table = Block::table(header, MEASURES.iter().filter_map(row).collect());

    let rows = count(rows, "row");
    let how = match study.holdout {
        Holdout::CrossValidation { folds, .. } => format!(
            "Each of the {rows} was predicted by a fit that had not seen it: the whole procedure \
             was repeated with each of {folds} folds sealed in turn."
        ),
        _ => format!("Scored on {rows}, sealed before the work began and never used for fitting."),
    };
    let looks = subject.run.verdict.as_ref().map(|it| it.looks);
    let looks = looks.map(|looks| match looks {
        0 | 1 => " This was the first look at them.".to_owned(),
        _ => format!(" There have been {looks} looks at this table's sealed rows."),
    });
    let method = match subject.metric("accuracy") {
        Some(_) => "The baseline always guesses the same class.",
        None if subject.metric(names::R2).is_none() => {
            "R² is not defined here: the sealed targets do not vary, or the errors are too large."
        }
        None if study.uncertainty.is_some() => {
            "R² is 1 for perfect predictions, and is weighted by the error bars. The baseline \
             always predicts the mean of the fitted rows. The interval is a jackknife over rows."
        }
        None => {
            "R² is 1 for perfect predictions. The baseline always predicts the mean of the fitted \
             rows. The interval is a jackknife over rows."
        }
    };
    vec![
        Block::Paragraph(plain(how + &looks.unwrap_or_default())),
        table,
        Block::Aside(plain(method)),
    ]
}
