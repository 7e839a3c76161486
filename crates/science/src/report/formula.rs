//! The formula, its parameters, and the formulas that it was chosen among.

use sa_laws::name_in_latex;
use sa_record::{Alternative, Law, Outcome, TableStudy, Variable, count};
use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::document::{Block, Line, Span, led_by, math, plain};
use super::numbers::{number, printed, share};
use super::{Subject, figures};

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
        blocks.push(table(law, &law.rivals));
    }
    if law.front.len() > 1 {
        let text = "The best formula found at each complexity, which counts numbers, symbols and \
            operations. More terms always fit the working rows better, if only by fitting noise.";
        blocks.push(Block::Paragraph(led_by(
            "Accuracy against complexity.",
            text,
        )));
        blocks.extend(figures::front(subject, law));
        blocks.push(table(law, &law.front));
    }
    blocks
}

/// Says what each symbol stands for, unless each is just its column's name.
fn symbols(law: &Law, study: &TableStudy) -> Option<Block> {
    let features = law.domain.iter().map(|it| &it.variable);
    let variables: Vec<&Variable> = [&study.target].into_iter().chain(features).collect();
    let is_bare = |it: &&Variable| it.label == it.name && it.unit.is_none();
    let row = |it: &&Variable| {
        let unit = it.unit.as_ref().map(plain).unwrap_or_default();
        [math(name_in_latex(&it.name)), plain(&it.label), unit]
    };
    let rows = variables.iter().map(row).collect();
    (!variables.iter().all(is_bare)).then(|| Block::table(["Symbol", "Column", "Unit"], rows))
}

fn parameters(law: &Law, study: &TableStudy) -> Vec<Block> {
    if law.parameters.is_empty() {
        return Vec::new();
    }
    let rows = law.parameters.iter();
    let rows = rows.map(|it| [math(name_in_latex(&it.name)), plain(printed(&it.text))]);
    let template = law.template.iter().map(|it| {
        let parts = [plain("The parameters of "), math(&it.latex), plain(" are:")];
        Block::Paragraph(parts.concat())
    });
    let source = match study.uncertainty {
        Some(_) => "follow from the error bars",
        None => "are estimated from the scatter about the fit",
    };
    let method = format!("The errors {source}, and take the formula's form as given.");
    let table = Block::table(["Parameter", "Value ± standard error"], rows.collect());
    template
        .chain([table, Block::Aside(plain(method))])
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
    let value = sa_laws::format_number(per_dof, 3);
    Block::Paragraph(led_by(&format!("χ²/dof = {}", printed(&value)), text))
}

fn table(law: &Law, formulas: &[Alternative]) -> Block {
    let row = |it: &Alternative| -> [Line; 4] {
        let chosen = (it.formula == law.best.formula).then(|| Span::Strong("chosen".to_owned()));
        [
            math(&it.typeset.latex),
            plain(number(it.complexity as f64)),
            plain(it.working_r2.map_or("undefined".to_owned(), share)),
            chosen.into_iter().collect(),
        ]
    };
    let header = ["Formula", "Complexity", "Working R²", ""];
    Block::table(header, formulas.iter().map(row).collect())
}
