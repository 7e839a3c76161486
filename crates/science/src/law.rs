//! Applies and measures a candidate. Nothing that its maker claims is taken on trust.

use sa_laws::{
    Formula, FormulaError, Residuals, examine_residuals, format_measurement, format_number,
    name_in_latex, r2,
};
use sa_record::{
    Alternative, Candidate, Code, Law, Parameter, Problem, Range, TableStudy, Typeset,
};
use sa_tables::Table;

use crate::columns::{Observations, Roles, label, numeric};
use crate::sample::{extent, scattered_rows, variance, without_rounding_error};
use crate::text::sentence;

pub const FEWEST_DIGITS: usize = 4;
const MOST_ALTERNATIVES: usize = 40;

/// Applies a candidate to `features`, a table that holds nothing else. Errors never quote a value
/// or a row; a non-finite prediction is an error.
pub fn predict(candidate: &Candidate, features: &Table, rows: usize) -> Result<Vec<f64>, Problem> {
    let predicted = parse(&candidate.formula)?.evaluate(&numeric(features), rows);
    let predicted = predicted.map_err(invalid_formula)?;
    if !predicted.iter().all(|value| value.is_finite()) {
        return Err(Problem::job_failed(
            "The formula has no finite value on some of the rows to be scored.",
            "Use one that is defined wherever the features may lie: look at its divisions, roots \
             and logarithms.",
        ));
    }
    Ok(predicted)
}

/// Measures a candidate on the working rows. Every number in the result is finite.
pub fn describe(
    candidate: &Candidate,
    study: &TableStudy,
    working: &Table,
) -> Result<Law, Problem> {
    let rows = Roles::of(study).observations(working)?;
    let bench = Bench { study, rows: &rows };
    let formula = parse(&candidate.formula)?;
    let predicted = bench.apply(&formula)?;
    let template = bench.template(candidate, &predicted);
    let parameters: Vec<Parameter> = match template {
        None if candidate.template.is_some() => Vec::new(),
        _ => candidate.parameters.iter().filter_map(restated).collect(),
    };
    let alternatives = |formulas: &[String]| {
        let measured = formulas.iter().take(MOST_ALTERNATIVES).filter_map(|text| {
            let formula = parse(text).ok()?;
            Some(bench.measure(&formula, &bench.apply(&formula).ok()?))
        });
        measured.collect()
    };
    let domain = bench.domain(&formula);
    Ok(Law {
        best: bench.measure(&formula, &predicted),
        template: template.map(|it| bench.typeset(&it, 12)),
        chi2_per_dof: bench.chi2_per_dof(&predicted, parameters.len()),
        is_constant: domain.is_empty(),
        structure: bench.structure(&predicted, parameters.len()),
        parameters,
        domain,
        front: alternatives(&candidate.front),
        rivals: alternatives(&candidate.rivals),
    })
}

pub fn parse(formula: &str) -> Result<Formula, Problem> {
    Formula::parse(formula).map_err(invalid_formula)
}

pub fn invalid_formula(error: FormulaError) -> Problem {
    Problem::new(Code::InvalidFormula, sentence(&error), error.hint())
}

pub fn parameter(name: &str, value: f64, error: Option<f64>) -> Parameter {
    let error = error.filter(|error| error.is_finite() && *error >= 0.0);
    Parameter {
        name: name.to_owned(),
        value,
        error,
        text: match error {
            Some(error) => format_measurement(value, error),
            None => format!("{} (not determined)", format_number(value, 6)),
        },
    }
}

pub fn typeset(target: &str, formula: &Formula, digits: usize) -> Typeset {
    Typeset {
        text: format!("{target} = {}", formula.rounded(digits)),
        latex: format!("{} = {}", name_in_latex(target), formula.latex(digits)),
    }
}

pub fn pattern_along(what: &str) -> String {
    format!("a pattern along {what}")
}

fn restated(claimed: &Parameter) -> Option<Parameter> {
    let usable = claimed.value.is_finite();
    usable.then(|| parameter(&claimed.name, claimed.value, claimed.error))
}

/// The working rows, for trying formulas on.
struct Bench<'a> {
    study: &'a TableStudy,
    rows: &'a Observations,
}

impl Bench<'_> {
    fn apply(&self, formula: &Formula) -> Result<Vec<f64>, Problem> {
        let predicted = formula.evaluate(&self.rows.features(), self.rows.rows());
        predicted.map_err(invalid_formula)
    }

    fn measure(&self, formula: &Formula, predicted: &[f64]) -> Alternative {
        let (target, sigma) = (&self.rows.target, self.rows.sigma.as_deref());
        let r2 = (!target.is_empty()).then(|| r2(target, predicted, sigma));
        Alternative {
            formula: formula.to_string(),
            typeset: self.typeset(formula, self.digits(formula, predicted)),
            complexity: formula.complexity(),
            working_r2: r2.filter(|it| it.is_finite()).map(without_rounding_error),
        }
    }

    fn typeset(&self, formula: &Formula, digits: usize) -> Typeset {
        typeset(&self.study.target.name, formula, digits)
    }

    /// How many digits to show, so that the formula as printed predicts what the exact one does.
    /// Terms that nearly cancel need many.
    fn digits(&self, formula: &Formula, predicted: &[f64]) -> usize {
        let rows = scattered_rows(predicted.len(), 200);
        let pick = |values: &[f64]| -> Vec<f64> { rows.iter().map(|&row| values[row]).collect() };
        let features = self.rows.features();
        let picked: Vec<Vec<f64>> = features.iter().map(|it| pick(it.1)).collect();
        let names = features.iter().map(|it| it.0);
        let features: Vec<_> = names.zip(picked.iter().map(Vec::as_slice)).collect();
        let (exact, target) = (pick(predicted), pick(&self.rows.target));
        let distance = |other: &[f64]| {
            let squares = exact.iter().zip(other).map(|(a, b)| (a - b).powi(2));
            squares.sum::<f64>() / rows.len() as f64
        };
        let allowed = (0.01 * distance(&target)).max(1e-6 * variance(&target));
        let misleads = |digits: &usize| {
            let shown = Formula::parse(&formula.rounded(*digits));
            let shown = shown.and_then(|it| it.evaluate(&features, rows.len()));
            shown.is_ok_and(|shown| distance(&shown) > allowed)
        };
        FEWEST_DIGITS + (FEWEST_DIGITS..17).take_while(misleads).count()
    }

    /// The candidate's template, if with its parameters it really is the formula.
    fn template(&self, candidate: &Candidate, predicted: &[f64]) -> Option<Formula> {
        let template = Formula::parse(candidate.template.as_ref()?).ok()?;
        let parameters = candidate.parameters.iter();
        let values: Vec<_> = parameters.map(|it| (&*it.name, it.value)).collect();
        let filled = self.apply(&template.substitute(&values)).ok()?;
        let (least, most) = extent(predicted);
        let tolerance = 1e-6 * least.abs().max(most.abs());
        let mut pairs = filled.iter().zip(predicted);
        let differs = pairs.any(|(a, b)| (a - b).abs() > tolerance || a.is_nan() != b.is_nan());
        (!differs).then_some(template)
    }

    fn chi2_per_dof(&self, predicted: &[f64], parameters: usize) -> Option<f64> {
        let residuals = self.rows.target.iter().zip(predicted).map(|(y, p)| y - p);
        let scaled = residuals.zip(self.rows.sigma.as_ref()?);
        let chi2: f64 = scaled.map(|(it, sigma)| (it / sigma).powi(2)).sum();
        Some(chi2 / predicted.len().checked_sub(parameters)? as f64).filter(|it| it.is_finite())
    }

    fn structure(&self, predicted: &[f64], parameters: usize) -> Option<String> {
        if !predicted.iter().all(|value| value.is_finite()) {
            return Some("rows on which the formula has no value".to_owned());
        }
        let examine = |data: sa_laws::Data| examine_residuals(data, predicted, parameters);
        let too_wide = self.chi2_per_dof(predicted, parameters) > Some(1.5);
        match self.rows.with_data(examine) {
            Residuals::Noise => None,
            Residuals::Structured { along } => Some(match along {
                Some(name) => pattern_along(label(Some(self.study), &name)),
                None if too_wide => "more scatter than the error bars allow".to_owned(),
                None => pattern_along("the predicted values"),
            }),
        }
    }

    fn domain(&self, formula: &Formula) -> Vec<Range> {
        let names = formula.names();
        let features = self.study.features.iter();
        let used = features.filter(|it| names.contains(&it.name));
        let ranges = used.filter_map(|variable| {
            let (min, max) = extent(self.rows.feature(&variable.name)?);
            let variable = variable.clone();
            min.is_finite().then_some(Range { variable, min, max })
        });
        ranges.collect()
    }
}
