//! The baseline search: the smallest polynomial whose terms the data call for.

mod beam;
mod models;
mod terms;

use statrs::distribution::{ContinuousCDF, FisherSnedecor};

use crate::formula::{Node, Operator};
use crate::numbers::roundest;
use crate::{Data, Fit, FitError, Formula};
use models::{Model, Table, best_of_each_size};
use terms::{Term, Variables};

pub const DEFAULT_MAX_DEGREE: usize = 4;
pub const DEFAULT_MAX_TERMS: usize = 12;
/// Larger requests are cut to these.
const DEGREE_LIMIT: usize = 10;
const TERM_LIMIT: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub struct Search {
    pub best: Fit,
    /// Accuracy against complexity, simplest first. It includes `best`.
    pub front: Vec<Fit>,
    /// Up to three other formulas that the data cannot tell from `best`.
    pub rivals: Vec<Fit>,
}

/// Searches sums of a constant and up to `max_terms` monomials of up to `max_degree`.
/// When `stop` returns true the result is the best so far.
pub fn search_polynomial(
    data: Data,
    max_degree: usize,
    max_terms: usize,
    stop: &(dyn Fn() -> bool + Sync),
) -> Result<Search, FitError> {
    data.check()?;
    if data.rows() < 2 {
        return Err(FitError::TooFewRows {
            rows: data.rows(),
            parameters: 1,
        });
    }
    let table = Table::new(data);
    let sets = Variables::sets(data);
    let mut models = Vec::new();
    for (index, variables) in sets
        .iter()
        .enumerate()
        .take_while(|(index, _)| *index == 0 || !stop())
    {
        for mut model in table.models(
            variables,
            max_degree.min(DEGREE_LIMIT),
            max_terms.min(TERM_LIMIT),
            stop,
        ) {
            // Between two ways to write one polynomial, a new origin wins only if it enters a product.
            if index > 0 {
                let needs_origin = model
                    .terms
                    .iter()
                    .any(|term| term.len() > 1 && variables.is_centred(term));
                model.surprise += if needs_origin { -0.01 } else { 0.01 };
            }
            models.push(model);
        }
    }
    let models = best_of_each_size(models, 4);
    let leaders = best_of_each_size(models.clone(), 1);
    let Some((constant, larger)) = leaders.split_first() else {
        return Err(FitError::BadData(
            "the numbers span too wide a range to compute with".into(),
        ));
    };

    let mut best = Candidate::new(constant, &table)?;
    let mut fits = vec![best.fit.clone()];
    for model in larger {
        if best.model.is_exact {
            break;
        }
        // Coefficients can overflow in extreme units; such a model is no candidate.
        let Ok(candidate) = Candidate::new(model, &table) else {
            continue;
        };
        fits.push(candidate.fit.clone());
        if candidate.beats(&best, &table) {
            best = candidate;
        }
    }
    let rivals = models
        .iter()
        .rev()
        .filter(|model| is_rival(model, best.model));
    let mut rivals: Vec<&Model> = rivals.collect();
    rivals.sort_by(|a, b| a.surprise.total_cmp(&b.surprise));
    let rivals = rivals
        .into_iter()
        .filter_map(|model| Candidate::new(model, &table).ok());
    Ok(Search {
        front: front(fits, &best.fit),
        rivals: rivals.take(3).map(|rival| rival.fit).collect(),
        best: best.fit,
    })
}

/// A model written out as a formula.
struct Candidate<'a> {
    model: &'a Model<'a>,
    fit: Fit,
    predicted: Vec<f64>,
}

impl<'a> Candidate<'a> {
    fn new(model: &'a Model<'a>, table: &Table) -> Result<Self, FitError> {
        let mut terms = [&[Term::new()], &model.terms[..]].concat();
        let mut system = model.system.clone();
        if !model.terms.is_empty() && !needs_constant(model) {
            terms.remove(0);
            system = system.without(0);
        }
        let is_free = |name: &String| {
            table
                .data
                .features
                .iter()
                .all(|(feature, _)| feature != name)
        };
        let names = (0..).map(|index| format!("c{index}")).filter(is_free);
        let scales: Vec<f64> = terms
            .iter()
            .map(|term| model.variables.scale(term))
            .collect();
        let (mut values, errors) = (system.solve().coefficients, system.errors());
        if model.is_exact {
            // 3 rather than 2.9999999999999996, provided that the fit stays exact.
            let rounded = |i: usize| {
                let slack = 3.0 * errors[i].unwrap_or(0.0) * table.rounding.sqrt();
                roundest(values[i] * scales[i], slack * scales[i]) / scales[i]
            };
            let rounded: Vec<f64> = (0..terms.len()).map(rounded).collect();
            if system.cost(&rounded) <= model.cost {
                values = rounded;
            }
        }
        let mut estimates = Vec::new();
        let mut summands = Vec::new();
        for ((i, term), name) in terms.iter().enumerate().zip(names) {
            summands.push(model.variables.write(&name, term));
            estimates.push((
                name,
                values[i] * scales[i],
                errors[i].map(|error| error * scales[i]),
            ));
        }
        let sum = summands
            .into_iter()
            .reduce(|sum, term| Node::binary(Operator::Add, sum, term));
        let (fit, predicted) = Fit::new(
            &Formula(sum.unwrap_or(Node::Number(0.0))),
            estimates,
            table.data,
        )?;
        Ok(Candidate {
            model,
            fit,
            predicted,
        })
    }

    /// Whether the gain over a smaller model is more than picking among so many terms gives by luck.
    fn beats(&self, smaller: &Candidate, table: &Table) -> bool {
        let (large, small) = (self.model, smaller.model);
        let added = small.dof - large.dof;
        let variance = large.cost / large.dof * self.local_noise(smaller, table);
        let luck = chance(
            (small.cost - large.cost) / added / variance,
            added,
            large.dof,
        );
        // A handful of rows can never reach a strict level, and many rows easily do.
        let level = (0.25 / table.data.rows() as f64).clamp(0.005, 0.06);
        // Once there is a relation, a leap of several degrees must meet the level for each of them.
        let level = match (small.terms.last(), large.terms.last()) {
            (Some(old), Some(new)) if new.len() > old.len() => {
                level.powi((new.len() - old.len()) as i32)
            }
            _ => level,
        };
        luck * (large.surprise - small.surprise).max(0.0).exp() < level
    }

    /// How much noisier than average the rows are in which the two models differ. Without this, noise
    /// that grows with the target would pass for high powers.
    fn local_noise(&self, other: &Candidate, table: &Table) -> f64 {
        let (mut local, mut differences, mut total) = (0.0, 0.0, 0.0);
        for (row, weight) in table.weights.iter().enumerate() {
            let difference = ((self.predicted[row] - other.predicted[row]) * weight).powi(2);
            let residual = ((self.predicted[row] - table.data.target[row]) * weight).powi(2);
            local += difference * residual;
            differences += difference;
            total += residual;
        }
        (local / differences / (total / table.weights.len() as f64)).max(1.0)
    }
}

/// The constant stays unless the data are exact without it, or they are ample, reach the origin and
/// agree with zero there. Dropping it otherwise would shrink the other errors without cause.
fn needs_constant(model: &Model) -> bool {
    let without = model.system.without(0).solve().cost;
    if model.is_exact {
        return without > model.cost;
    }
    let one_row = model.dof.sqrt() / model.system.length(0);
    model.dof < 8.0
        || model.system.errors()[0].is_none_or(|error| error > one_row)
        || chance(
            (without - model.cost) / (model.cost / model.dof),
            1.0,
            model.dof,
        ) < 0.1
}

/// No larger than the best, and with a likelihood within e² of it. The constant has no rivals.
fn is_rival(model: &Model, best: &Model) -> bool {
    (1..=best.terms.len()).contains(&model.terms.len())
        && model.terms != best.terms
        && best.dof * (model.cost / best.cost).ln() < 4.0
}

/// The upper tail of the F distribution.
fn chance(f: f64, added: f64, dof: f64) -> f64 {
    match FisherSnedecor::new(added, dof) {
        Ok(distribution) if f > 0.0 => distribution.sf(f),
        _ => 1.0,
    }
}

/// `best`, and the fits that are more accurate than all simpler ones.
pub(crate) fn front(mut fits: Vec<Fit>, best: &Fit) -> Vec<Fit> {
    let size = |fit: &Fit| fit.formula.complexity();
    fits.retain(|fit| {
        fit == best || size(fit) > size(best) || (size(fit) < size(best) && fit.r2 < best.r2)
    });
    fits.sort_by_key(size);
    fits.dedup_by(|fit, simpler| {
        fit != best && (fit.r2 <= simpler.r2 || size(fit) == size(simpler))
    });
    fits
}
