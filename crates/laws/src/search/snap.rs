//! Turns fitted numbers into plain ones, and drops parts, where that shortens the description by
//! more than it costs in fit. Its opposite sets them free again.

use std::f64::consts::FRAC_PI_2;

use nalgebra::DVector;

use super::descent::{Bench, Bowl, Fitted};
use super::expression::{Base, Factor, Parameter, Prices, Role, Sum, fixed, free};
use super::rows::Columns;
use crate::formula::Function;

const MOST_REFITS: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Snapper<'a> {
    pub bench: Bench<'a>,
    pub prices: Prices,
    /// How many rows the fit counts as. Fewer than there are make for bolder rounding.
    pub evidence: f64,
}

/// Exponents and needless terms go first: a coefficient means little until they have.
#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Structure,
    Coefficients,
}

impl Snapper<'_> {
    pub fn simplify(self, mut fitted: Fitted) -> Fitted {
        let mut refits = 0;
        for pass in [Pass::Structure, Pass::Coefficients] {
            let (mut most, mut refused) = (usize::MAX, Vec::new());
            while refits < MOST_REFITS {
                let Some((sum, snapped)) = self.propose(&fitted, pass, most, &refused) else {
                    break;
                };
                refits += 1;
                let next = self.bench.descend(sum.tidied(self.prices), 10);
                match next.filter(|next| self.score(next) < self.score(&fitted)) {
                    Some(next) => (fitted, most, refused) = (next, usize::MAX, Vec::new()),
                    None if snapped.len() > 1 => most = snapped.len() / 2,
                    None if refused.len() < 2 => refused.extend(snapped),
                    None => break,
                }
            }
        }
        fitted
    }

    fn score(self, fitted: &Fitted) -> f64 {
        0.5 * self.evidence * fitted.cost.ln() + self.prices.sum(&fitted.sum)
    }

    /// Fixes up to `most` parameters, the best determined first. The others follow each as the
    /// covariance says, so that one refit serves them all.
    fn propose(
        self,
        fitted: &Fitted,
        pass: Pass,
        most: usize,
        refused: &[usize],
    ) -> Option<(Sum, Vec<usize>)> {
        let parameters = fitted.sum.parameters();
        let bowl = Bowl::new(
            &fitted.sum,
            self.bench.tangent(&fitted.sum)?,
            pass == Pass::Structure,
        );
        let mut covariance = bowl.damped(1e-12)?.inverse();
        let mut step = DVector::<f64>::zeros(parameters.len());
        let mut cost = fitted.cost;
        let mut snapped: Vec<(usize, f64)> = Vec::new();
        while snapped.len() < most {
            let is_open = |i: &usize| !refused.contains(i) && snapped.iter().all(|it| it.0 != *i);
            let options = (0..parameters.len()).filter(is_open).filter_map(|i| {
                let value = parameters[i].value + step[i] * bowl.units[i];
                let variance = covariance[(i, i)].max(1e-300) * bowl.units[i].powi(2);
                let rise = |to: f64| {
                    if variance > 0.0 {
                        (to - value).powi(2) / variance
                    } else {
                        0.0
                    }
                };
                let loss = |to: f64| 0.5 * self.evidence * (rise(to) / cost).ln_1p();
                let plain = self.plain_values(&parameters[i], value, pass).into_iter();
                let gains = plain.map(|(to, saving)| (to, saving - loss(to)));
                let (to, gain) = gains
                    .max_by(|a, b| a.1.total_cmp(&b.1))
                    .filter(|it| it.1 > 0.0)?;
                let drops = to == 0.0 && matches!(parameters[i].role, Role::Coefficient { .. });
                let order = match (drops, pass) {
                    (true, _) if loss(to) < 1.0 => -gain,
                    (true, _) => 1e300 / gain.max(1.0),
                    (_, Pass::Structure) => variance,
                    (_, Pass::Coefficients) => variance / (value * value),
                };
                Some((order, i, to, to - value, rise(to), drops))
            });
            let Some((_, i, to, change, rise, drops)) = options.min_by(|a, b| a.0.total_cmp(&b.0))
            else {
                break;
            };
            // A dropped term's own parameters could no longer follow, so it goes alone.
            if drops && !snapped.is_empty() {
                break;
            }
            let column = covariance.column(i).into_owned();
            if bowl.units[i] > 0.0 && column[i] > 0.0 {
                step.axpy(change / bowl.units[i] / column[i], &column, 1.0);
                covariance.ger(-1.0 / column[i], &column, &column, 1.0);
            }
            cost += rise;
            snapped.push((i, to));
            if drops {
                break;
            }
        }
        let (mut sum, mut index) = (bowl.moved(&fitted.sum, &step), 0);
        sum.each_parameter(&mut |number| {
            if let Some((_, to)) = snapped.iter().find(|it| it.0 == index) {
                *number = fixed(*to);
            }
            index += 1;
        });
        (!snapped.is_empty()).then(|| (sum, snapped.iter().map(|it| it.0).collect()))
    }

    /// What a parameter near `value` could be instead, and the nats that each would save.
    fn plain_values(self, parameter: &Parameter, value: f64, pass: Pass) -> Vec<(f64, f64)> {
        let prices = self.prices;
        match (&parameter.role, pass) {
            (Role::Power(factor), Pass::Structure) => {
                let fractions = [2.0, 3.0, 4.0].map(|parts| (value * parts).round() / parts);
                let saving = |to: f64| match to == 0.0 {
                    true => prices.factor(factor),
                    false => prices.power(factor.power) - prices.power(fixed(to)),
                };
                let near = [value.floor(), value.ceil()].into_iter().chain(fractions);
                near.map(|to| (to, saving(to))).collect()
            }
            (Role::Coefficient { term, within }, Pass::Structure) => match within {
                Some(Base::Call(Function::Sin | Function::Cos, _)) if term.factors.is_empty() => {
                    vec![((value / FRAC_PI_2).round() * FRAC_PI_2, prices.term(term))]
                }
                Some(Base::Call(function, inner))
                    if inner.0.len() == 1 && *function != Function::Exp =>
                {
                    Vec::new()
                }
                _ => vec![(0.0, prices.term(term))],
            },
            (
                Role::Coefficient {
                    within: Some(_), ..
                },
                Pass::Coefficients,
            ) => {
                let saving = |to: f64| prices.parameter - prices.coefficient(fixed(to));
                [1.0, 2.0, 0.5]
                    .map(|size: f64| (size.copysign(value), saving(size)))
                    .into()
            }
            _ => Vec::new(),
        }
    }
}

impl Base {
    pub fn free_coefficients(&mut self) {
        let is_bracket = matches!(self, Base::Group(_));
        self.inner_mut()
            .into_iter()
            .for_each(|inner| inner.loosen(is_bracket, None));
    }
}

impl Sum {
    /// Frees every coefficient but one in each bracket.
    pub fn free_coefficients(&mut self) {
        self.loosen(false, None);
    }

    /// Frees the exponents that are neither whole nor halves.
    pub fn free_odd_powers(&mut self) {
        for factor in self.0.iter_mut().flat_map(|term| &mut term.factors) {
            factor.power.is_free |= (2.0 * factor.power.value).fract() != 0.0;
            factor
                .base
                .inner_mut()
                .into_iter()
                .for_each(Sum::free_odd_powers);
        }
    }

    /// Also frees the power of everything positive, and gives each term each of `offered` to the
    /// power zero.
    pub fn relax(&mut self, columns: &Columns, offered: &[usize]) {
        self.loosen(false, Some((columns, offered)));
    }

    fn loosen(&mut self, is_bracket: bool, powers: Option<(&Columns, &[usize])>) {
        let units = (0..self.0.len()).filter(|i| is_bracket && self.0[*i].coefficient.is_unit());
        let pivot = units.min_by_key(|i| self.0[*i].factors.len());
        for (index, term) in self.0.iter_mut().enumerate() {
            let is_pivot = pivot == Some(index);
            term.coefficient.is_free |= !is_pivot;
            for Factor { base, power } in &mut term.factors {
                let mut inner_powers = powers;
                if let Some((columns, _)) = powers {
                    let is_kept = matches!(base, Base::Call(Function::Exp, _))
                        || (is_pivot && matches!(base, Base::Column(_)));
                    power.is_free |= !is_kept && base.values(columns).iter().all(|it| *it >= 0.0);
                    // Angles and differences are rarely of anything but plain columns.
                    let is_plain = |inner: &Sum| inner.parameters().is_empty();
                    if !matches!(base, Base::Group(_)) && base.inner().is_some_and(is_plain) {
                        inner_powers = None;
                    }
                }
                let is_bracket = matches!(base, Base::Group(_));
                if let Some(inner) = base
                    .inner_mut()
                    .filter(|_| inner_powers.is_some() || powers.is_none())
                {
                    inner.loosen(is_bracket, inner_powers);
                }
            }
            for &column in powers.filter(|_| !is_pivot).map_or(&[][..], |it| it.1) {
                let base = Base::Column(column);
                if term.factors.iter().all(|factor| factor.base != base) {
                    term.factors.push(Factor {
                        base,
                        power: free(0.0),
                    });
                }
            }
        }
    }
}
