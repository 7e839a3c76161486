//! Gathers the best few polynomials of each size, and fits them to all rows.

use std::collections::BTreeSet;

use super::beam;
use super::terms::{Term, Variables};
use crate::Data;
use crate::data::sample_rows;
use crate::fit::Stop;
use crate::least_squares::System;

/// Terms on offer at once. Past this, higher degrees are reached only from terms already chosen.
const POOL: usize = 1400;
/// Terms times rows in the sample.
const CELLS: usize = 3_000_000;
/// The largest complete polynomial that is pruned term by term.
const COMPLETE: usize = 70;
/// Forward selection goes this far past the limit, since pruning may then undo an early mistake.
const OVERSHOOT: usize = 6;
const KEPT_PER_SIZE: usize = 4;

/// A polynomial, fitted.
#[derive(Clone)]
pub(super) struct Model<'a> {
    pub variables: &'a Variables<'a>,
    /// Without the constant, lowest degree first.
    pub terms: Vec<Term>,
    /// The constant and then `terms`, against the target.
    pub system: System,
    /// The weighted sum of squared residuals, never below what rounding would leave.
    pub cost: f64,
    pub is_exact: bool,
    /// The logarithm of the number of equally plain polynomials.
    pub surprise: f64,
    pub dof: f64,
}

impl Model<'_> {
    /// Orders models of one size; lower is better.
    pub fn score(&self) -> f64 {
        self.dof / 2.0 * self.cost.ln() + self.surprise
    }
}

/// The data, ready for polynomials.
pub(super) struct Table<'a> {
    pub data: Data<'a>,
    pub weights: Vec<f64>,
    /// The mean cost of a row that is off by rounding alone.
    pub rounding: f64,
}

impl<'a> Table<'a> {
    pub fn new(data: Data<'a>) -> Self {
        let weights = data.weights();
        let steps = data.rounding();
        let cost =
            |row: usize| (weights[row] * (2e-14 * data.target[row].abs()).max(steps[row])).powi(2);
        let rounding = (0..data.rows()).map(cost).sum::<f64>() / data.rows() as f64;
        Table {
            data,
            weights,
            rounding: rounding.max(1e-100),
        }
    }

    pub fn models(
        &self,
        variables: &'a Variables<'a>,
        max_degree: usize,
        max_terms: usize,
        stop: Stop,
    ) -> Vec<Model<'a>> {
        let mut pool = variables.terms(max_degree, POOL);
        let rows = sample_rows(self.data.rows(), (CELLS / pool.len().max(150)).max(500));
        let most = rows.len().saturating_sub(2);
        let select = |pool: &[Term]| {
            beam::select(
                variables,
                pool,
                self,
                &rows,
                (max_terms + OVERSHOOT).min(most),
                stop,
            )
        };
        let mut sets = select(&pool);
        for _ in pool.last().map_or(max_degree, Vec::len)..max_degree {
            if stop() {
                break;
            }
            let leader = sets
                .iter()
                .find(|set| set.len() == max_terms)
                .or(sets.last());
            pool = offspring(leader.map_or(&[], |set| set), variables.len(), max_degree);
            sets.extend(select(&pool));
        }
        for degree in 1..=max_degree {
            sets.extend(
                Some(variables.terms(degree, COMPLETE))
                    .filter(|set| set.len() <= most.min(COMPLETE)),
            );
        }
        sets.push(Vec::new());

        let mut models = best_of_each_size(self.fit(variables, &sets, &rows), KEPT_PER_SIZE);
        for model in best_of_each_size(models.clone(), 2) {
            models.extend(std::iter::successors(Some(model), |model| {
                self.pruned(model)
            }));
        }
        models.retain(|model| model.terms.len() <= max_terms);
        if rows.len() == self.data.rows() {
            return best_of_each_size(models, KEPT_PER_SIZE);
        }
        let finalists = best_of_each_size(models, if stop() { 1 } else { 2 });
        let sets: Vec<Vec<Term>> = finalists.into_iter().map(|model| model.terms).collect();
        self.fit(variables, &sets, &(0..self.data.rows()).collect::<Vec<_>>())
    }

    /// One pass over the rows serves all the sets.
    fn fit(
        &self,
        variables: &'a Variables<'a>,
        sets: &[Vec<Term>],
        rows: &[usize],
    ) -> Vec<Model<'a>> {
        let constant = Term::new();
        let union: BTreeSet<&Term> = sets.iter().flatten().chain([&constant]).collect();
        let union: Vec<&Term> = union.into_iter().collect();
        let system = System::from_rows(rows.len(), union.len(), &|block, out| {
            let rows = &rows[block];
            for (index, column) in out.chunks_mut(rows.len()).enumerate() {
                column
                    .iter_mut()
                    .zip(rows)
                    .for_each(|(value, row)| *value = self.weights[*row]);
                match union.get(index) {
                    Some(term) => variables.multiply(term, rows.iter().copied(), column),
                    None => column
                        .iter_mut()
                        .zip(rows)
                        .for_each(|(value, row)| *value *= self.data.target[*row]),
                }
            }
        });
        let Some(system) = system else {
            return Vec::new();
        };
        let model = |set: &Vec<Term>| {
            let mut terms = set.clone();
            terms.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
            let places = [&constant]
                .into_iter()
                .chain(&terms)
                .filter_map(|term| union.binary_search(&term).ok());
            let system = system.select(&places.collect::<Vec<_>>());
            self.model(variables, terms, system, rows.len() as f64)
        };
        sets.iter().map(model).collect()
    }

    fn model(
        &self,
        variables: &'a Variables<'a>,
        terms: Vec<Term>,
        system: System,
        rows: f64,
    ) -> Model<'a> {
        let (cost, floor) = (system.solve().cost, self.rounding * rows);
        Model {
            variables,
            cost: cost.max(floor),
            is_exact: cost <= floor,
            surprise: variables.surprise(&terms, rows as usize),
            dof: rows - terms.len() as f64 - 1.0,
            terms,
            system,
        }
    }

    /// The model without the term that it needs least.
    fn pruned(&self, model: &Model<'a>) -> Option<Model<'a>> {
        let (values, errors) = (model.system.solve().coefficients, model.system.errors());
        let need =
            |column: &usize| errors[*column].map_or(0.0, |error| values[*column].abs() / error);
        let weakest = (1..values.len())
            .rev()
            .min_by(|a, b| need(a).total_cmp(&need(b)))?;
        let mut terms = model.terms.clone();
        terms.remove(weakest - 1);
        let rows = model.dof + values.len() as f64;
        Some(self.model(model.variables, terms, model.system.without(weakest), rows))
    }
}

/// Smallest first, and within a size best first.
pub(super) fn best_of_each_size(mut models: Vec<Model>, count: usize) -> Vec<Model> {
    models.sort_by(|a, b| {
        a.terms
            .len()
            .cmp(&b.terms.len())
            .then(a.score().total_cmp(&b.score()))
    });
    let mut kept: Vec<Model> = Vec::new();
    for model in models {
        let peers = || {
            kept.iter()
                .filter(|other| other.terms.len() == model.terms.len())
        };
        if peers().count() < count && !peers().any(|other| other.terms == model.terms) {
            kept.push(model);
        }
    }
    kept
}

/// These terms and their factors, each also times every variable.
fn offspring(terms: &[Term], variables: usize, max_degree: usize) -> Vec<Term> {
    let mut parents = BTreeSet::from([Term::new()]);
    for term in terms {
        parents.insert(term.clone());
        parents.extend((0..term.len()).map(|i| [&term[..i], &term[i + 1..]].concat()));
    }
    let mut pool = BTreeSet::new();
    for parent in parents.iter().filter(|parent| parent.len() < max_degree) {
        for variable in 0..variables {
            let mut child = [parent, &[variable][..]].concat();
            child.sort_unstable();
            pool.insert(child);
        }
    }
    pool.into_iter().collect()
}
