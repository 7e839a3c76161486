//! The changes that bring a curve into a formula: a saturation, an exponential, a wave.

use std::f64::consts::TAU;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::expression::{Base, Factor, Sum, Term, fixed, free};
use super::screen::{Ladder, Screen};
use super::shapes::{Curve, SHAPES};
use super::sparse::rounded;
use super::trial::Trial;
use super::vectors::{dot, mapped, multiply, product, update};
use crate::data::extent;
use crate::formula::Function;

impl<'a> Trial<'a> {
    /// Multiplies a term, or a whole sum, by the curve that the residuals ask for most.
    pub fn bend(&mut self, mut sum: Sum) -> Option<Sum> {
        let columns = &self.bench.rows.columns;
        let (site, index) = self.any_part(&mut sum)?;
        let (screen, mut weights) = self.screen(&sum, site)?;
        multiply(&mut weights, &sum.site(site).0[index].shape(columns));
        let atoms = self.space.atoms(self.bench.rows);
        let own = self.own_atoms(&sum);
        let mut ladder = self.plain_ladder();
        let library = &atoms[self.space.ranked.len()..];
        if self.chance(0.3) {
            let extra = library.sample(&mut self.random, 20).chain(&own);
            extra.for_each(|atom| ladder.offer(atom, &[1.0]));
        }
        let mut best: Option<(Curve, Term, f64)> = None;
        for _ in 0..1 + self.below(4) {
            let shape = *SHAPES.choose(&mut self.random)?;
            let merit = |values: &mut [f64], dice: [f64; 2]| {
                let curve = shape.over(values, dice);
                update(values, &weights, |value, weight| curve.log(value) * weight);
                screen.gain(values)
            };
            let dice = self.random.random();
            let start = self.any_product(&sum)?;
            let term = match self.chance(0.75) {
                true => ladder.climb(start, &mut |values| merit(values, dice)).0,
                false => start,
            };
            let values = term.shape(columns);
            for dice in std::iter::once(dice).chain((0..6).map(|_| self.random.random())) {
                let gain = merit(&mut values.clone(), dice);
                if gain > best.as_ref().map_or(0.0, |it| it.2) {
                    best = Some((shape.over(&values, dice), term.clone(), gain));
                }
            }
        }
        let (curve, argument, _) = best?;
        let term = &mut sum.site(site).0[index];
        term.coefficient.is_free = true;
        let curve = curve.factor(&argument.factors, free(1e-6));
        term.factors.push(curve.clone());
        let place = term.factors.len() - 1;
        if self.chance(0.7) {
            sum = self.relaxed(&sum);
        }
        // The curve keeps its place until its power has found a value.
        sum.site(site).0[index].factors[place] = curve;
        let mut sum = self.bench.descend(sum, 4)?.sum;
        let term = &mut sum.site(site).0[index];
        let old = term.clone();
        let Factor { base, power } = &mut term.factors[place];
        base.free_coefficients();
        if power.is_free && self.chance(0.4) {
            power.value = if self.chance(0.8) { 1f64 } else { 0.5 }.copysign(power.value);
            power.is_free = false;
            self.match_size(term, &old);
        }
        Some(sum)
    }

    /// Adds a term with a curve in it, often in the place of another.
    pub fn graft(&mut self, mut sum: Sum) -> Option<Sum> {
        let columns = &self.bench.rows.columns;
        let (site, index) = self.any_term(&sum)?;
        let (target, weights) = self.aim(&sum, site)?;
        let mut carrier = rounded(&sum.site(site).0[index]);
        carrier
            .factors
            .retain(|it| it.base.inner().is_none() || self.chance(0.3));
        let effect = |term: &Term| product(&term.shape(columns), &weights);
        let screen = if self.chance(0.55) {
            sum.site(site).0.remove(index);
            Screen::new(target.clone(), sum.site(site).0.iter().map(effect))
        } else {
            self.screen(&sum, site)?.0
        };
        let ladder = self.plain_ladder();
        let mut best = (0.0, None);
        for _ in 0..1 + self.below(5) {
            let shape = *SHAPES.choose(&mut self.random)?;
            let argument = self.any_product(&sum)?;
            let values = argument.shape(columns);
            let mut term = if self.chance(0.6) {
                carrier.clone()
            } else {
                Term::new(free(0.0), [])
            };
            for attempt in 0..6 {
                let power = *shape.powers().choose(&mut self.random)?;
                let mut curve = shape
                    .over(&values, self.random.random())
                    .factor(&argument.factors, fixed(power));
                let bent = effect(&Term::new(free(0.0), [curve.clone()]));
                let mut gain = screen.gain(&product(&bent, &term.shape(columns)));
                if attempt % 3 == 0
                    && let Some(climbed) = ladder.best_term(&screen, &bent, vec![term.clone()])
                {
                    (term, gain) = climbed;
                }
                if gain > best.0 {
                    curve.base.free_coefficients();
                    best = (gain, Some([&term.factors[..], &[curve]].concat()));
                }
            }
        }
        let terms = &mut sum.site(site).0;
        terms.push(Term::new(free(0.0), best.1?));
        self.solve(terms, &target, &weights)?;
        Some(sum)
    }

    /// Steps by the most promising columns alone.
    fn plain_ladder(&self) -> Ladder<'a> {
        let mut ladder = Ladder::new(&self.bench.rows.columns);
        let plain = &self.space.atoms(self.bench.rows)[..self.space.ranked.len().min(12)];
        plain
            .iter()
            .for_each(|atom| ladder.offer(atom, &[1.0, -1.0]));
        ladder
    }

    /// Adds a term times the sinusoid of some product, with the frequency that fits best.
    pub fn add_wave(&mut self, mut sum: Sum) -> Option<Sum> {
        const STEPS: usize = 64;
        let columns = &self.bench.rows.columns;
        let (site, index) = self.any_term(&sum)?;
        let (screen, mut weights) = self.screen(&sum, site)?;
        let mut carrier = rounded(&sum.site(site).0[index]);
        if self.chance(0.4) {
            carrier
                .factors
                .retain(|it| it.base.inner().is_none() && self.chance(0.5));
        }
        multiply(&mut weights, &carrier.shape(columns));
        let signal = product(screen.residuals(), &weights);
        let mut best = (0.0, Vec::new(), 0.0, 0.0);
        for _ in 0..(4 * self.space.ranked.len() - 3).min(24) {
            let along = self.any_product(&sum)?;
            let values = along.shape(columns);
            let (low, high) = extent(&values);
            let step = TAU / (high - low) * self.random.random_range(0.1..0.4);
            let turn = [f64::cos, f64::sin].map(|part| mapped(&values, |x| part(step * x)));
            let (mut real, mut imaginary) = (signal.clone(), vec![0.0; signal.len()]);
            for multiple in 1..=STEPS {
                let (a, b) = (
                    dot(&real, &turn[0]) - dot(&imaginary, &turn[1]),
                    dot(&real, &turn[1]) + dot(&imaginary, &turn[0]),
                );
                for row in 0..real.len() {
                    let (x, y, cos, sin) = (real[row], imaginary[row], turn[0][row], turn[1][row]);
                    (real[row], imaginary[row]) = (x * cos - y * sin, x * sin + y * cos);
                }
                if a * a + b * b > best.0 {
                    best = (
                        a * a + b * b,
                        along.factors.clone(),
                        step * multiple as f64,
                        -b.atan2(a),
                    );
                }
            }
        }
        let (_, along, frequency, phase) = best;
        let angle = Sum(vec![
            Term::new(free(frequency), along),
            Term::new(free(phase), []),
        ]);
        carrier
            .factors
            .push(Base::Call(Function::Cos, angle).to(1.0));
        sum.site(site).0.push(Term::new(free(0.0), carrier.factors));
        Some(sum)
    }
}
