//! The changes that a trial can make to a formula. Those that add a part ask the residuals which.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::expression::{Base, Sum, Term, fixed, free};
use super::screen::Screen;
use super::sparse::rounded;
use super::trial::Trial;
use super::vectors::{add_multiple, dot, product};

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
            0..24 => self.add_term(sum),
            24..39 => self.resolve(sum),
            39..72 => self.bend(sum),
            // What a close imitation leaves looks like a wave, and is none.
            72..78 if cost > 1e-4 * self.bench.rows.on(self.bench.scale).spread => {
                self.add_wave(sum)
            }
            72..96 => self.graft(sum),
            _ => return Some((self.cut(sum)?, 4.0 * cost)),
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

    /// The residuals, and how much adding 1 to the sum at `site` would change each row.
    fn effect(&self, sum: &Sum, site: usize) -> Option<(Vec<f64>, Vec<f64>)> {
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
