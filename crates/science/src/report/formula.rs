//! The formula, its parameters, and the formulas that it was chosen among.

use sa_laws::{format_number, name_in_latex};
use sa_record::{Alternative, Law, Outcome, TableStudy, Variable, count};
use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::document::{Block, Line, Span, led_by, math, message, plain};
use super::numbers::{metric, printed, range};
use super::{Subject, figures};

/// The greatest complexity of a formula that is spelt out in the table of the front.
const LONGEST_LISTED: usize = 30;

pub fn heading(subject: &Subject) -> &'static str {
    match &subject.run.verdict {
        Some(verdict) if verdict.outcome == Outcome::Succeeded => "Formula",
        Some(_) => "Best formula, not accepted",
        None => "Formula so far",
    }
}

pub fn formula(subject: &Subject) -> Vec<Block> {
    let (Some(law), Some(study)) = (subject.law, subject.study()) else {
        return Vec::new();
    };
    let mut blocks = vec![Block::Equation(law.best.typeset.latex.clone())];
    if law.is_constant {
        let text = format!(
            "This is a constant: it says nothing of how {} varies.",
            study.target.label
        );
        blocks.push(Block::Paragraph(plain(text)));
    }
    blocks.extend(symbols(law, study));
    blocks.extend(parameters(law, study));
    blocks.extend(law.chi2_per_dof.map(|it| chi2(it, law, study)));
    blocks.push(Block::Aside(plain("In Python syntax, at full precision:")));
    blocks.push(Block::Code {
        language: "python",
        code: format!("{} = {}", study.target.name, law.best.formula),
    });
    blocks
}

pub fn alternatives(subject: &Subject) -> Vec<Block> {
    let Some(law) = subject.law else {
        return Vec::new();
    };
    let mut blocks = Vec::new();
    if !law.rivals.is_empty() {
        let text = "The working rows cannot tell these from the formula above.";
        blocks.push(Block::Paragraph(led_by("Rivals.", text)));
        blocks.push(table(law, &Vec::from_iter(&law.rivals)));
    }
    if law.front.len() > 1 {
        let text = "The best formula found at each complexity, which counts numbers, symbols and \
            operations. More terms always fit the working rows better, if only by fitting noise.";
        blocks.push(Block::Paragraph(led_by(
            "Accuracy against complexity.",
            text,
        )));
        blocks.extend(figures::front(subject, law));
        let is_listed = |it: &&Alternative| is_short(it) || it.formula == law.best.formula;
        let listed: Vec<_> = law.front.iter().filter(is_listed).collect();
        blocks.push(table(law, &listed));
        if listed.len() < law.front.len() {
            blocks.push(Block::Aside(message(
                "The longer formulas are in `formula.json`.",
            )));
        }
    }
    blocks
}

/// Left out where it would only repeat one or two column names.
fn symbols(law: &Law, study: &TableStudy) -> Option<Block> {
    let is_bare = |it: &Variable| it.label == it.name && it.unit.is_none();
    let all_bare = is_bare(&study.target) && law.domain.iter().all(|it| is_bare(&it.variable));
    if law.is_constant || (all_bare && law.domain.len() == 1) {
        return None;
    }
    let row = |variable: &Variable, fitted: Line| {
        let unit = variable.unit.as_ref().map(plain).unwrap_or_default();
        [
            math(name_in_latex(&variable.name)),
            plain(&variable.label),
            unit,
            fitted,
        ]
    };
    let features = law.domain.iter();
    let features = features.map(|it| row(&it.variable, plain(range(it.min, it.max))));
    let rows = [row(&study.target, Line::new())]
        .into_iter()
        .chain(features);
    Some(Block::table(
        ["Symbol", "Column", "Unit", "Range fitted"],
        rows.collect(),
    ))
}

fn parameters(law: &Law, study: &TableStudy) -> Vec<Block> {
    if law.parameters.is_empty() {
        return Vec::new();
    }
    let template = law
        .template
        .iter()
        .map(|it| Block::Paragraph([plain("Fitted as "), math(&it.latex)].concat()));
    let source = match study.uncertainty {
        Some(_) => "the error bars",
        None => "the scatter about the fit",
    };
    let method =
        format!("Each ± is one standard error, from {source}, if the formula's form is right.");
    let method = Block::Aside(plain(method));
    let values = law.parameters.iter();
    let values = values.map(|it| {
        [
            math(name_in_latex(&it.name)),
            plain(format!(" = {}", printed(&it.text))),
        ]
        .concat()
    });
    template
        .chain([Block::Values(values.collect()), method])
        .collect()
}

fn chi2(per_dof: f64, law: &Law, study: &TableStudy) -> Block {
    let dof = study.rows.working.saturating_sub(law.parameters.len());
    let below = ChiSquared::new(dof as f64).map_or(0.5, |it| it.cdf(per_dof * dof as f64));
    let reading = match per_dof {
        _ if (0.005..=0.995).contains(&below) => "The scatter agrees with the error bars.",
        1.5.. => {
            "That is far above 1: the formula misses something, or the error bars are too small. \
             Either way the parameters are less certain than stated."
        }
        ..0.67 => "That is far below 1: the error bars are probably too large, or not independent.",
        _ => "That is near 1, but farther from it than chance explains with so many rows.",
    };
    let text = format!("with {} of freedom. {reading}", count(dof, "degree"));
    let value = match per_dof {
        0.1..10.0 => format!("{per_dof:.2}"),
        _ => format_number(per_dof, 3),
    };
    Block::Paragraph(led_by(&format!("χ²/dof = {}", printed(&value)), text))
}

fn is_short(formula: &Alternative) -> bool {
    formula.complexity <= LONGEST_LISTED
}

fn table(law: &Law, formulas: &[&Alternative]) -> Block {
    let row = |it: &&Alternative| -> [Line; 4] {
        let is_chosen = it.formula == law.best.formula;
        [
            match is_chosen && !is_short(it) {
                true => plain("The formula above"),
                false => math(&it.typeset.latex),
            },
            plain(it.complexity),
            plain(it.working_r2.map_or("undefined".to_owned(), metric)),
            Vec::from_iter(is_chosen.then(|| Span::Strong("chosen".to_owned()))),
        ]
    };
    let header = ["Formula", "Complexity", "Working R²", ""];
    Block::table(header, formulas.iter().map(row).collect())
}
