//! Short sums of products of powers: for the target, for functions of it, and for any inner sum.

use rand::seq::IndexedRandom;

use super::atoms::Atom;
use super::expression::{Base, Sum, Term, fixed, free};
use super::screen::{Ladder, Screen};
use super::trial::Trial;
use super::vectors::{mapped, product};
use crate::data::{extent, largest};
use crate::formula::Function;
use crate::least_squares::System;

/// How the target may come from a sum.
#[derive(Clone, Copy)]
enum Link {
    Power(f64),
    /// A function, and its inverse.
    Call(Function, Function),
}

/// As often as each is to be tried.
const LINKS: [Link; 14] = {
    use {Function::*, Link::*};
    [
        Power(1.0),
        Power(1.0),
        Power(1.0),
        Power(1.0),
        Power(-1.0),
        Power(-1.0),
        Power(0.5),
        Power(0.5),
        Power(-0.5),
        Power(2.0),
        Call(Exp, Log),
        Call(Log, Exp),
        Call(Asin, Sin),
        Call(Acos, Cos),
    ]
};

impl<'a> Trial<'a> {
    /// A formula from nothing.
    pub fn start(&mut self) -> Option<Sum> {
        let rows = self.bench.rows;
        let (low, high) = extent(&rows.target);
        let sign = if high + low < 0.0 { -1.0 } else { 1.0 };
        let is_one_sided = low * high > 0.0;
        let links = LINKS.iter().filter(|link| match link {
            Link::Power(power) => *power == 1.0 || is_one_sided,
            Link::Call(Function::Exp, _) => is_one_sided,
            Link::Call(Function::Log, _) => largest(&rows.target) < 12.0,
            Link::Call(Function::Asin, _) => largest(&rows.target) < 1.65,
            Link::Call(..) => low >= 0.0 && high < 3.2,
        });
        let link = **links.collect::<Vec<_>>().choose(&mut self.random)?;
        let is_signed = matches!(link, Link::Power(_) | Link::Call(Function::Exp, _));
        let sign = if is_signed { sign } else { 1.0 };
        // The sum's values, and the target's derivative by them.
        let undo = |y: f64| match link {
            Link::Power(1.0) => (y, 1.0),
            Link::Power(power) => (y.powf(1.0 / power), power * y.powf(1.0 - 1.0 / power)),
            Link::Call(_, inverse) => {
                let value = inverse.apply(y);
                let slope = inverse.slope(y, value);
                let is_arc = matches!(inverse, Function::Sin | Function::Cos);
                (
                    value,
                    1.0 / if is_arc { slope.abs().max(0.2) } else { slope },
                )
            }
        };
        let slopes = &rows.on(self.bench.scale).slopes;
        let weights = product(&mapped(&rows.target, |y| undo(sign * y).1), slopes);
        let target = product(&mapped(&rows.target, |y| undo(sign * y).0), &weights);
        let count = 1 + self.below(3) + self.below(2) * self.below(6);
        let constant = self.chance(0.3).then(|| Term::new(free(1.0), []));
        let mut sum = match self.chance(0.2) {
            true => self.ratio(&target, &weights, &self.plan.donor)?,
            false => self.sparse(&target, &weights, Vec::from_iter(constant), count)?,
        };
        let factor = match link {
            Link::Power(1.0) => {
                sum.scale(fixed(sign));
                return Some(sum);
            }
            Link::Power(power) => Base::Group(sum).to(power),
            Link::Call(function, _) => Base::Call(function, sum).to(1.0),
        };
        Some(
            Term::new(free(sign), [factor])
                .alone()
                .tidied(self.space.prices),
        )
    }

    /// Revises `terms` and adds up to `count`, so that their sum times `weights` is near `target`.
    pub fn sparse(
        &mut self,
        target: &[f64],
        weights: &[f64],
        mut terms: Vec<Term>,
        count: usize,
    ) -> Option<Sum> {
        let rows = self.bench.rows;
        let own = self.own_atoms(&Sum(terms.clone()));
        let ladder = self.ladder(&own);
        let screen = Screen::new(target.to_vec(), []);
        ladder.revise(&screen, weights, &mut terms);
        for _ in 0..count.min((rows.len() / 3).saturating_sub(terms.len()).max(1)) {
            let rest = ladder.with(&screen, weights, &terms);
            if rest.cost() < 1e-22 * screen.cost() {
                break;
            }
            let starts = self.starts(&terms);
            terms.extend(ladder.best_term(&rest, weights, starts).map(|it| it.0));
            ladder.revise(&screen, weights, &mut terms);
        }
        self.solve(&mut terms, target, weights)?;
        Some(Sum(terms).tidied(self.space.prices))
    }

    /// Sets the coefficients of `terms` so that their sum times `weights` is nearest to `target`.
    pub fn solve(&self, terms: &mut [Term], target: &[f64], weights: &[f64]) -> Option<()> {
        let rows = self.bench.rows;
        let columns = terms
            .iter()
            .map(|term| product(&term.shape(&rows.columns), weights));
        let columns: Vec<Vec<f64>> = columns.chain([target.to_vec()]).collect();
        let system = System::from_columns(&columns)?;
        for (term, value) in terms.iter_mut().zip(system.solve().coefficients) {
            term.coefficient = free(value);
        }
        Some(())
    }

    /// Where the climb to a new term may begin: at 1, and at some of its siblings.
    pub fn starts(&mut self, siblings: &[Term]) -> Vec<Term> {
        let chosen = siblings.sample(&mut self.random, 2).map(rounded);
        chosen.chain([Term::new(free(1.0), [])]).collect()
    }

    /// The functions and brackets that a formula already has.
    pub fn own_atoms(&self, sum: &Sum) -> Vec<Atom> {
        let bases = sum
            .factors()
            .chain(self.plan.donor.factors())
            .map(|factor| &factor.base)
            .filter(|it| it.inner().is_some());
        bases
            .map(|base| Atom::new(base.clone(), &self.bench.rows.columns))
            .collect()
    }

    /// Steps by every column, by `own`, and half the time by a part of the library.
    pub fn ladder<'b>(&mut self, own: &'b [Atom]) -> Ladder<'b>
    where
        'a: 'b,
    {
        let atoms = self.space.atoms(self.bench.rows);
        let (columns, library) = atoms.split_at(self.space.ranked.len());
        let mut ladder = Ladder::new(&self.bench.rows.columns);
        let powers: &[f64] = match self.chance(0.25) {
            true => &[1.0, -1.0, 2.0, -2.0, 0.5, -0.5],
            false => &[1.0, -1.0, 2.0, -2.0],
        };
        columns.iter().for_each(|atom| ladder.offer(atom, powers));
        own.iter().for_each(|atom| ladder.offer(atom, &[1.0, -1.0]));
        if self.chance(0.55) {
            for atom in library.sample(&mut self.random, 50.min(library.len().div_ceil(2))) {
                let (low, high) = extent(&atom.values);
                let powers = [1.0, 2.0, -1.0];
                ladder.offer(atom, &powers[..if low * high > 0.0 { 3 } else { 2 }]);
            }
        }
        ladder
    }
}

/// With its columns to whole powers.
pub(super) fn rounded(term: &Term) -> Term {
    let mut term = term.clone();
    for factor in &mut term.factors {
        if factor.power.is_free && matches!(factor.base, Base::Column(_)) {
            factor.power = fixed(factor.power.value.round());
        }
    }
    term.factors.retain(|factor| factor.power.value != 0.0);
    term
}
