//! The changes that a trial can make to a formula. Those that add a part ask the residuals which.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::expression::{Base, Factor, Sum, Term, fixed, free};
use super::screen::Screen;
use super::sparse::rounded;
use super::trial::Trial;
use super::vectors::{add_multiple, dot, product};
use crate::formula::Function;

impl Trial<'_> {
    /// The changed formula, and the cost that it must reach to be worth simplifying.
    pub fn change(&mut self, parent: &Sum) -> Option<(Sum, f64)> {
        let cost = self.bench.tangent(parent)?.cost;
        let mut sum = parent.clone();
        if self.chance(0.2) {
            sum = sum.expanded();
        }
        let is_cut = self.chance(0.35);
        if is_cut {
            sum = self.cut(sum)?;
        }
        let changed = match self.below(100) {
            0..22 => self.add_term(sum),
            22..35 => self.resolve(sum),
            35..65 => self.bend(sum),
            // What a close imitation leaves looks like a wave, and is none.
            65..70 if cost > 1e-4 * self.bench.rows.on(self.bench.scale).spread => {
                self.add_wave(sum)
            }
            65..87 => self.graft(sum),
            87..92 => self.swap(sum),
            _ => return Some((self.shake(sum)?, 4.0 * cost)),
        };
        Some((changed?, if is_cut { 1.5 * cost } else { 0.95 * cost }))
    }

    /// Without one term or one factor, and fitted again.
    fn cut(&mut self, mut sum: Sum) -> Option<Sum> {
        let (site, index) = self.any_term(&sum)?;
        let terms = &mut sum.site(site).0;
        let factors = &terms[index].factors;
        let nested: Vec<usize> = (0..factors.len())
            .filter(|i| factors[*i].base.inner().is_some())
            .collect();
        if terms.len() > 1 && (nested.is_empty() || self.chance(0.5)) {
            terms.remove(index);
        } else {
            let place = nested
                .choose(&mut self.random)
                .copied()
                .or((!factors.is_empty()).then(|| self.below(factors.len())))?;
            let old = terms[index].clone();
            terms[index].factors.remove(place);
            self.match_size(&mut terms[index], &old);
        }
        Some(self.bench.descend(sum.tidied(self.space.prices), 6)?.sum)
    }

    fn add_term(&mut self, mut sum: Sum) -> Option<Sum> {
        let site = self.any_site(&sum);
        let (screen, weights) = self.screen(&sum, site)?;
        let own = self.own_atoms(&sum);
        let ladder = self.ladder(&own);
        let starts = self.starts(&sum.site(site).0);
        let term = match self.chance(0.15) {
            true => Term::new(free(0.0), []),
            false => ladder.best_term(&screen, &weights, starts)?.0,
        };
        sum.site(site).0.push(term);
        Some(self.bench.descend(sum, 4)?.sum.tidied(self.space.prices))
    }

    /// Chooses the terms of one sum anew, with all around it held still.
    fn resolve(&mut self, mut sum: Sum) -> Option<Sum> {
        let site = self.any_site(&sum);
        let (target, weights) = self.aim(&sum, site)?;
        let old = std::mem::take(sum.site(site));
        if self.chance(0.2) {
            *sum.site(site) = self.ratio(&target, &weights, &old)?;
            return Some(sum.tidied(self.space.prices));
        }
        let mut terms: Vec<Term> = old.expanded().0.iter().map(rounded).take(10).collect();
        let (before, keep) = (terms.len(), self.random.random_range(0.4..1.3));
        terms.retain(|_| self.random.random::<f64>() < keep);
        let count = before - terms.len() + self.below(3);
        *sum.site(site) = self.sparse(&target, &weights, terms, count)?;
        Some(sum.tidied(self.space.prices))
    }

    /// Multiplies a term by the function from the library that fits best, in place of some factors.
    fn swap(&mut self, mut sum: Sum) -> Option<Sum> {
        let (site, index) = self.any_part(&mut sum)?;
        let columns = &self.bench.rows.columns;
        let (mut target, weights) = self.effect(&sum, site)?;
        let old = sum.site(site).0[index].clone();
        let effect = product(&old.shape(columns), &weights);
        add_multiple(&mut target, old.coefficient.value, &effect);
        let atoms = self.space.atoms(self.bench.rows);
        let mut best = (0.0, old.clone());
        let plain = old.factors.iter().filter(|it| it.base.inner().is_none());
        for atom in atoms[self.space.ranked.len()..].sample(&mut self.random, 80) {
            let used = atom.base.inner()?.columns();
            let mut term = old.clone();
            let replaced: Vec<&Factor> = plain
                .clone()
                .filter(|it| used.iter().any(|x| it.base == Base::Column(*x)))
                .collect();
            term.factors.retain(|it| !replaced.contains(&it));
            let rest = product(&term.shape(columns), &weights);
            for power in [1.0, -1.0, 2.0, -2.0] {
                let mut values = rest.clone();
                super::evaluate::apply_power(&mut values, &atom.values, power);
                let (overlap, size) = (dot(&values, &target), dot(&values, &values));
                if overlap * overlap / size > best.0 {
                    let mut term = Term::new(free(overlap / size), term.factors.clone());
                    term.absorb(atom.base.clone().to(power));
                    best = (overlap * overlap / size, term);
                }
            }
        }
        sum.site(site).0[index] = best.1;
        Some(sum.tidied(self.space.prices))
    }

    /// Moves a formula out of its local optimum, or into another way of writing it.
    fn shake(&mut self, mut sum: Sum) -> Option<Sum> {
        let (site, index) = self.any_term(&sum)?;
        let term = &mut sum.site(site).0[index];
        let (old, place) = (term.clone(), self.below(term.factors.len()));
        let factor = term.factors.get_mut(place)?;
        match (self.below(3), &factor.base) {
            (0, Base::Group(inner)) => *term = old.pivoted(place, self.below(inner.0.len()))?,
            (_, Base::Call(Function::Exp, _)) | (1, _) => sum.free_coefficients(),
            _ => {
                factor.power = fixed(*[1.0, -1.0, 0.5, -0.5, 2.0, -2.0].choose(&mut self.random)?);
                self.match_size(term, &old);
            }
        }
        Some(sum)
    }

    /// The residuals, and how much adding 1 to the sum at `site` would change each row.
    pub fn effect(&self, sum: &Sum, site: usize) -> Option<(Vec<f64>, Vec<f64>)> {
        let mut probe = sum.clone();
        probe.freeze();
        probe.site(site).0.push(Term::new(free(0.0), []));
        let mut tangent = self.bench.tangent(&probe)?;
        Some((tangent.residuals, tangent.slopes.pop()?))
    }

    /// What the sum at `site` should be for the residuals to vanish, times its effect, and that effect.
    pub fn aim(&self, sum: &Sum, site: usize) -> Option<(Vec<f64>, Vec<f64>)> {
        let (mut target, weights) = self.effect(sum, site)?;
        let values = sum.sums()[site].values(&self.bench.rows.columns);
        add_multiple(&mut target, 1.0, &product(&values, &weights));
        Some((target, weights))
    }

    pub fn screen(&mut self, sum: &Sum, site: usize) -> Option<(Screen, Vec<f64>)> {
        let loose = if self.chance(0.7) {
            self.relaxed(sum)
        } else {
            sum.clone()
        };
        let tangent = self.bench.tangent(&loose)?;
        Some((
            Screen::new(tangent.residuals, tangent.slopes),
            self.effect(sum, site)?.1,
        ))
    }

    /// Gives `term` the coefficient with which it is most like `old`.
    pub fn match_size(&self, term: &mut Term, old: &Term) {
        let columns = &self.bench.rows.columns;
        let (new, was) = (term.shape(columns), old.shape(columns));
        term.coefficient = free(old.coefficient.value * dot(&new, &was) / dot(&new, &new));
    }

    pub fn any_site(&mut self, sum: &Sum) -> usize {
        self.below(sum.sums().len())
    }

    pub fn any_term(&mut self, sum: &Sum) -> Option<(usize, usize)> {
        let site = if self.chance(0.3) {
            0
        } else {
            self.any_site(sum)
        };
        let count = sum.sums()[site].0.len();
        (count > 0).then(|| (site, self.below(count)))
    }

    /// A term, which may first be made by putting a whole sum in brackets.
    pub fn any_part(&mut self, sum: &mut Sum) -> Option<(usize, usize)> {
        let (site, index) = self.any_term(sum)?;
        let whole = sum.site(site);
        if whole.0.len() == 1 || self.chance(0.6) {
            return Some((site, index));
        }
        let mut term = Term::new(fixed(1.0), [Base::Group(std::mem::take(whole)).to(1.0)]);
        term.normalise_groups();
        *whole = term.alone();
        Some((site, 0))
    }

    /// A product that the formula has, or one of a few columns.
    pub fn any_product(&mut self, sum: &Sum) -> Option<Term> {
        let parent = self.plan.parent.as_ref().map_or(sum, |it| &it.sum);
        let source = if self.chance(0.5) {
            parent
        } else {
            &self.plan.donor
        };
        let (site, index) = self.any_term(source)?;
        let inner = source.sums()[site];
        let mut term = rounded(&inner.0[index]);
        if self.chance(0.6) {
            term.factors.retain(|it| it.base.inner().is_none());
        } else if site > 0 && inner.0.len() > 1 && self.chance(0.4) {
            term.factors = vec![Base::Group(inner.clone()).to(1.0)];
        }
        if term.factors.is_empty() || self.chance(0.45) {
            term.factors.clear();
            let used = sum.columns();
            for _ in 0..1 + self.below(2) * self.below(3) {
                let among = if used.is_empty() || self.chance(0.3) {
                    &self.space.ranked
                } else {
                    &used
                };
                let column = *among.choose(&mut self.random)?;
                let power = if self.space.is_positive[column] && self.chance(0.3) {
                    -1.0
                } else {
                    1.0
                };
                term.absorb(Base::Column(column).to(power));
            }
        }
        if self.chance(0.15) {
            term.factors.iter_mut().for_each(|it| it.power.value *= 2.0);
        }
        Some(term)
    }
}
