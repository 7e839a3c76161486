//! Ratios of polynomials. `y = P/(1 + Q)` is linear as `y = P - y*Q`, so one is found in one solve.

use rand::seq::{IndexedRandom, SliceRandom};

use super::expression::{Base, Factor, Sum, Term, fixed, free};
use super::trial::Trial;
use super::vectors::{product, update};
use crate::least_squares::System;

const MOST_TERMS: usize = 15;

impl Trial<'_> {
    /// A ratio in some of the columns and parts of `like`, which times `weights` is near `target`.
    pub fn ratio(&mut self, target: &[f64], weights: &[f64], like: &Sum) -> Option<Sum> {
        let rows = self.bench.rows;
        let mut used = like.columns();
        if used.is_empty() {
            let count = 1 + self.below(4);
            used.extend(self.space.ranked.iter().take(count));
        }
        used.shuffle(&mut self.random);
        let mut parts: Vec<_> = used
            .iter()
            .take(4)
            .map(|it| Base::Column(*it).to(1.0))
            .collect();
        let is_curve = |it: &&Factor| match it.base {
            Base::Column(_) => it.power.value.fract() != 0.0,
            Base::Group(_) => false,
            Base::Call(..) => true,
        };
        let curves: Vec<_> = like.factors().filter(is_curve).collect();
        if let Some(curve) = curves.choose(&mut self.random).filter(|_| self.chance(0.5)) {
            parts.push((*curve).clone());
        }
        // Every product of the parts, lowest degree first, up to some degree.
        let mut products = vec![(Term::new(fixed(1.0), []), 0)];
        let mut level = 0..1;
        for _ in 0..1 + self.below(4) {
            let mut next = Vec::new();
            for (term, first) in &products[level.clone()] {
                for (place, part) in parts.iter().enumerate().skip(*first) {
                    let mut term = term.clone();
                    term.absorb(part.clone());
                    next.push((term, place));
                }
            }
            if products.len() + next.len() > (MOST_TERMS + 6).min(rows.len() / 5) {
                break;
            }
            level = level.end..level.end + next.len();
            products.extend(next);
        }
        // Each product above the line, and each but 1 below it.
        let sides = products
            .iter()
            .flat_map(|it| [(&it.0, true), (&it.0, false)]);
        let mut terms: Vec<_> = sides
            .filter(|it| it.1 || !it.0.factors.is_empty())
            .collect();
        let column = |&(term, is_above): &(&Term, bool)| {
            product(
                &term.shape(&rows.columns),
                if is_above { weights } else { target },
            )
        };
        let mut columns: Vec<Vec<f64>> = terms.iter().map(column).collect();
        // Rows count alike whatever the size of the denominator, which is not known yet.
        let mut sizes = vec![0.0; rows.len()];
        for (term, _) in &products {
            let shape = term.shape(&rows.columns);
            let unit = 1.0 / crate::data::largest(&shape);
            update(&mut sizes, &shape, |size, value| {
                size + (value * unit).abs()
            });
        }
        columns.push(target.to_vec());
        columns
            .iter_mut()
            .for_each(|it| update(it, &sizes, |value, size| value / size));
        let mut system = System::from_columns(&columns)?;
        let bar = (2.0 * system.solve().cost).max(self.bench.floor());
        let most = 3 + self.below(8);
        while terms.len() > 1 {
            let (values, errors) = (system.solve().coefficients, system.errors());
            let need = |i: &usize| match errors[*i] {
                Some(error) => (values[*i] / error).abs(),
                None => f64::from(values[*i] != 0.0) * f64::MAX,
            };
            let weakest = (0..terms.len())
                .rev()
                .min_by(|a, b| need(a).total_cmp(&need(b)))?;
            let smaller = system.without(weakest);
            let is_exact = system.solve().cost <= self.bench.floor() && terms.len() <= MOST_TERMS;
            if smaller.solve().cost > bar && (terms.len() <= most || is_exact) {
                break;
            }
            system = smaller;
            terms.remove(weakest);
        }
        let (mut above, mut below) = (Sum::default(), Term::new(fixed(1.0), []).alone());
        for ((term, is_above), value) in terms.into_iter().zip(system.solve().coefficients) {
            let (side, value) = if is_above {
                (&mut above, value)
            } else {
                (&mut below, -value)
            };
            side.0.push(Term::new(free(value), term.factors.clone()));
        }
        let ratio = Term::new(
            fixed(1.0),
            [Base::Group(above).to(1.0), Base::Group(below).to(-1.0)],
        );
        Some(ratio.alone().tidied(self.space.prices))
    }
}
