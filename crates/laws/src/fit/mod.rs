//! Fits the parameters of a given formula, finding its own starting values.

mod convention;
mod error;
mod guess;
mod origin;
mod problem;
mod survey;
mod waves;

pub use error::FitError;

use crate::data::{dot, largest};
use crate::program::Program;
use crate::{Data, Formula, r2};
use problem::Problem;

const MAX_PARAMETERS: usize = 64;

/// Asked now and then during long work; `true` ends it.
pub(crate) type Stop<'a> = &'a (dyn Fn() -> bool + Sync);

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub value: f64,
    /// One standard error, or `None` if the data do not determine the parameter.
    pub error: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    /// With the parameters' names.
    pub template: Formula,
    /// With their values.
    pub formula: Formula,
    pub parameters: Vec<Parameter>,
    /// Weighted by the error bars, if any.
    pub r2: f64,
    /// Unweighted, in the target's units.
    pub rmse: f64,
    /// Only with error bars.
    pub chi2_per_dof: Option<f64>,
    /// Rows less parameters.
    pub dof: usize,
}

/// Finds the least-squares values of every name in `template` that is not a feature.
///
/// `start` is tried first and wins among equally good fits; a better fit elsewhere replaces it.
/// When `stop` returns true the result is the best so far.
pub fn fit(
    template: &Formula,
    data: Data,
    start: &[(&str, f64)],
    stop: &(dyn Fn() -> bool + Sync),
) -> Result<Fit, FitError> {
    data.check()?;
    let features: Vec<&str> = data.features.iter().map(|(name, _)| *name).collect();
    let template = template.resolve_e(&features);
    let (used, names): (Vec<&str>, Vec<&str>) = template
        .0
        .names()
        .into_iter()
        .partition(|name| features.contains(name));
    if names.len() > MAX_PARAMETERS {
        return Err(FitError::TooManyParameters {
            parameters: names.len(),
        });
    }
    if data.rows() <= names.len() {
        return Err(FitError::TooFewRows {
            rows: data.rows(),
            parameters: names.len(),
        });
    }
    let mut given = vec![f64::NAN; names.len()];
    for (name, value) in start {
        match names.iter().position(|known| known == name) {
            Some(index) if value.is_finite() => given[index] = *value,
            _ => {
                let parameters = names.iter().map(|name| name.to_string()).collect();
                return Err(FitError::BadStart {
                    name: name.to_string(),
                    parameters,
                });
            }
        }
    }

    let program = Program::compile(&template.0, &used, &names);
    let weights = data.weights();
    let problem = Problem::new(&program, columns(data, &used), data.target, &weights);
    let best = survey::best_point(&problem, &given, stop)?;
    if let Some((column, origin)) = origin::needed_origin(&problem, &best, stop) {
        return Err(FitError::FarFromZero {
            column: used[column].into(),
            origin,
        });
    }
    let errors = problem.errors(&best.values);
    let estimates = (0..names.len()).map(|i| (names[i].to_string(), best.values[i], errors[i]));
    Ok(Fit::new(&template, estimates.collect(), data)?.0)
}

/// Takes `values`, which are near an optimum already, to that optimum. With a `knee`, errors count
/// as relative for predictions above it.
pub(crate) fn refine(
    template: &Formula,
    values: &[(String, f64)],
    data: Data,
    knee: Option<f64>,
    stop: Stop,
) -> Result<Fit, FitError> {
    let (names, start): (Vec<&str>, Vec<f64>) =
        values.iter().map(|it| (it.0.as_str(), it.1)).unzip();
    let mut used = template.0.names();
    used.retain(|name| !names.contains(name));
    let program = Program::compile(&template.0, &used, &names);
    let columns = columns(data, &used);
    let sizes = knee.map(|knee| {
        let predicted = program.evaluate(program.root(), &columns, &start, data.rows());
        predicted
            .iter()
            .map(|value| value.hypot(knee))
            .collect::<Vec<_>>()
    });
    let weighted = Data {
        sigma: sizes.as_deref().or(data.sigma),
        ..data
    };
    let weights = weighted.weights();
    let problem = Problem::new(&program, columns, data.target, &weights);
    let undefined = || FitError::undefined(&problem.residuals(&start));
    let point = problem.project(start.clone()).ok_or_else(undefined)?;
    let iterations = if data.rows() > 100_000 { 2 } else { 6 };
    let best = problem.descend(point, iterations, 1e-3 / data.rows() as f64, stop);
    let errors = problem.errors(&best.values);
    let estimates = (0..names.len()).map(|i| (names[i].to_string(), best.values[i], errors[i]));
    let mut fit = Fit::new(template, estimates.collect(), data)?.0;
    if knee.is_some() {
        let scatter = (best.cost / fit.dof as f64).sqrt();
        for (parameter, error) in fit.parameters.iter_mut().zip(errors) {
            parameter.error = error.map(|error| error * scatter);
        }
    }
    Ok(fit)
}

fn columns<'a>(data: Data<'a>, used: &[&str]) -> Vec<&'a [f64]> {
    let named = |used: &&str| data.features.iter().find(|(name, _)| name == used);
    used.iter()
        .filter_map(named)
        .map(|column| column.1)
        .collect()
}

impl Fit {
    /// Scores the formula as it will be printed, and also returns its predictions. Each estimate is
    /// a name, a value, and the standard error for weighted residuals of variance 1.
    pub(crate) fn new(
        template: &Formula,
        estimates: Vec<(String, f64, Option<f64>)>,
        data: Data,
    ) -> Result<(Fit, Vec<f64>), FitError> {
        let values: Vec<(&str, f64)> = estimates
            .iter()
            .map(|(name, value, _)| (name.as_str(), *value))
            .collect();
        let formula = template.substitute(&values);
        let predicted = formula.evaluate(data.features, data.rows())?;
        if !predicted.iter().all(|value| value.is_finite()) {
            return Err(FitError::undefined(&predicted));
        }
        let length = |scale: &dyn Fn(usize) -> f64| {
            let mut residuals: Vec<f64> = (0..data.rows())
                .map(|row| (data.target[row] - predicted[row]) / scale(row))
                .collect();
            let unit = largest(&residuals).max(f64::MIN_POSITIVE);
            residuals.iter_mut().for_each(|residual| *residual /= unit);
            dot(&residuals, &residuals).sqrt() * unit
        };
        let dof = data.rows() - estimates.len();
        let scatter = length(&|row| data.sigma_at(row)) / (dof as f64).sqrt();
        let noise = if data.sigma.is_some() { 1.0 } else { scatter } / data.unit();
        let parameter = |(name, value, error): (String, f64, Option<f64>)| Parameter {
            name,
            value,
            error: error
                .map(|error| error * noise)
                .filter(|error| error.is_finite()),
        };
        let fit = Fit {
            template: template.clone(),
            formula,
            parameters: estimates.into_iter().map(parameter).collect(),
            r2: r2(data.target, &predicted, data.sigma),
            rmse: length(&|_| 1.0) / (data.rows() as f64).sqrt(),
            chi2_per_dof: data.sigma.map(|_| scatter * scatter),
            dof,
        };
        Ok((fit, predicted))
    }
}
