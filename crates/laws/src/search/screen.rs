//! Finds the products of powers that would explain the most of a residual, without fitting any.

use super::atoms::Atom;
use super::evaluate::apply_power;
use super::expression::{Base, Term, free};
use super::rows::Columns;
use super::vectors::{add_multiple, dot, mapped, multiply, product};

/// A residual, and the directions that the parameters already present can move in.
#[derive(Clone)]
pub(super) struct Screen {
    basis: Vec<Vec<f64>>,
    residuals: Vec<f64>,
}

impl Screen {
    pub fn new(residuals: Vec<f64>, directions: impl IntoIterator<Item = Vec<f64>>) -> Screen {
        let basis = Vec::new();
        let mut screen = Screen { basis, residuals };
        directions.into_iter().for_each(|it| screen.include(it));
        screen
    }

    pub fn residuals(&self) -> &[f64] {
        &self.residuals
    }

    pub fn cost(&self) -> f64 {
        dot(&self.residuals, &self.residuals)
    }

    pub fn include(&mut self, mut direction: Vec<f64>) {
        let before = dot(&direction, &direction);
        for known in &self.basis {
            let overlap = dot(known, &direction);
            add_multiple(&mut direction, -overlap, known);
        }
        let after = dot(&direction, &direction);
        if after > 1e-16 * before {
            let inverse = 1.0 / after.sqrt();
            let unit = mapped(&direction, |value| value * inverse);
            let overlap = dot(&unit, &self.residuals);
            add_multiple(&mut self.residuals, -overlap, &unit);
            self.basis.push(unit);
        }
    }

    /// By how much the cost would fall with `direction` included.
    pub fn gain(&self, direction: &[f64]) -> f64 {
        let whole = dot(direction, direction);
        if !whole.is_normal() {
            return 0.0;
        }
        let known: f64 = self.basis.iter().map(|it| dot(it, direction).powi(2)).sum();
        match whole - known > 1e-11 * whole {
            true => dot(&self.residuals, direction).powi(2) / (whole - known),
            false => 0.0,
        }
    }
}

/// The steps by which a product may change.
pub(super) struct Ladder<'a> {
    columns: &'a Columns,
    rungs: Vec<Rung<'a>>,
}

struct Rung<'a> {
    base: &'a Base,
    power: f64,
    values: Vec<f64>,
}

impl<'a> Ladder<'a> {
    pub fn new(columns: &'a Columns) -> Ladder<'a> {
        let rungs = Vec::new();
        Ladder { columns, rungs }
    }

    pub fn offer(&mut self, atom: &'a Atom, powers: &[f64]) {
        for &power in powers {
            let mut values = vec![1.0; atom.values.len()];
            apply_power(&mut values, &atom.values, power);
            if dot(&values, &values).is_finite() {
                let base = &atom.base;
                self.rungs.push(Rung {
                    base,
                    power,
                    values,
                });
            }
        }
    }

    /// Changes `term` one factor at a time, or two when stuck, while its `merit` rises.
    pub fn climb(&self, mut term: Term, merit: &mut dyn FnMut(&mut [f64]) -> f64) -> (Term, f64) {
        let mut values = term.shape(self.columns);
        let mut trial = values.clone();
        let mut best = merit(&mut trial);
        let is_plain =
            |rung: &&Rung| matches!(rung.base, Base::Column(_)) && rung.power.abs() == 1.0;
        let plain: Vec<&Rung> = self.rungs.iter().filter(is_plain).take(18).collect();
        for _ in 0..12 {
            let mut chosen: Vec<&Rung> = Vec::new();
            let mut bar = best * 1.002;
            let mut attempt = |rungs: &[&Rung]| {
                trial.copy_from_slice(&values);
                rungs
                    .iter()
                    .for_each(|rung| multiply(&mut trial, &rung.values));
                // A function must do clearly better than a column.
                let is_column = matches!(rungs[0].base, Base::Column(_));
                let merit = merit(&mut trial);
                let handicapped = if is_column { merit } else { 0.97 * merit };
                let is_better = handicapped > bar;
                if is_better {
                    (bar, best) = (handicapped, merit);
                }
                is_better
            };
            for rung in &self.rungs {
                if attempt(&[rung]) {
                    chosen = vec![rung];
                }
            }
            if chosen.is_empty() {
                for (index, &a) in plain.iter().enumerate() {
                    for &b in plain[..index].iter().filter(|b| b.base != a.base) {
                        if attempt(&[a, b]) {
                            chosen = vec![a, b];
                        }
                    }
                }
            }
            if chosen.is_empty() {
                break;
            }
            for rung in chosen {
                term.absorb(rung.base.clone().to(rung.power));
                multiply(&mut values, &rung.values);
            }
        }
        (term, best)
    }

    /// The best further term for a sum whose effect on each row is `weights`.
    pub fn best_term(
        &self,
        screen: &Screen,
        weights: &[f64],
        starts: Vec<Term>,
    ) -> Option<(Term, f64)> {
        let mut merit = |values: &mut [f64]| {
            multiply(values, weights);
            screen.gain(values)
        };
        let climbed = starts
            .into_iter()
            .map(|start| self.climb(start, &mut merit));
        let (term, gain) = climbed.max_by(|a, b| a.1.total_cmp(&b.1))?;
        (gain > 0.0).then(|| (Term::new(free(0.0), term.factors), gain))
    }

    /// Lets each of `terms` in turn climb in the presence of the others.
    pub fn revise(&self, screen: &Screen, weights: &[f64], terms: &mut [Term]) {
        for _ in 0..3 {
            let mut has_changed = false;
            for index in 0..terms.len() {
                let others = terms.iter().enumerate().filter(|it| it.0 != index);
                let screen = self.with(screen, weights, others.map(|it| it.1));
                if let Some((term, _)) =
                    self.best_term(&screen, weights, vec![terms[index].clone()])
                {
                    has_changed |= term.factors != terms[index].factors;
                    terms[index] = term;
                }
            }
            if !has_changed {
                break;
            }
        }
    }

    pub fn with<'t>(
        &self,
        screen: &Screen,
        weights: &[f64],
        terms: impl IntoIterator<Item = &'t Term>,
    ) -> Screen {
        let mut screen = screen.clone();
        for term in terms {
            screen.include(product(&term.shape(self.columns), weights));
        }
        screen
    }
}
