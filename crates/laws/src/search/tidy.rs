//! Algebra that shortens a formula and leaves its values as they are.

use std::f64::consts::FRAC_PI_2;

use super::expression::{Base, Factor, Number, Prices, Sum, Term, fixed};
use crate::formula::Function;

impl Sum {
    /// The shortest form that is found by folding, collecting and factoring out.
    pub fn tidied(self, prices: Prices) -> Sum {
        let mut sum = Sum::default();
        for term in self.0 {
            let term = term.tidied(prices);
            let whole = prices.term(&term);
            match term
                .multiplied_out()
                .filter(|parts| prices.sum(parts) <= whole)
            {
                Some(parts) => parts.0.into_iter().for_each(|part| sum.collect(part)),
                None => sum.collect(term),
            }
        }
        while let Some(shorter) = sum.factored(prices) {
            sum = shorter;
        }
        sum
    }

    /// Without brackets that are only multiplied by.
    pub fn expanded(self) -> Sum {
        let mut sum = Sum::default();
        for term in self.0 {
            let parts = term.multiplied_out().map_or(term.alone(), Sum::expanded);
            parts.0.into_iter().for_each(|part| sum.collect(part));
        }
        sum
    }

    /// Writes `a/(1/x + b)` as `a*x/(x + b)` and `-a*(b - x)` as `a*(x - b)`, as people do.
    pub fn follow_custom(&mut self) {
        for term in &mut self.0 {
            for Factor { base, power } in &mut term.factors {
                if let Base::Group(inner) = base
                    && *power == fixed(power.value.round())
                {
                    let negatives = inner
                        .0
                        .iter()
                        .filter(|it| it.coefficient.value < 0.0)
                        .count();
                    let sign = (-1f64).powf(power.value);
                    let helps = negatives > 0 && sign < 0.0 && term.coefficient.value < 0.0;
                    if helps || negatives == inner.0.len() {
                        inner.scale(fixed(-1.0));
                        term.coefficient.value *= sign;
                    }
                }
            }
            for place in (0..term.factors.len()).rev() {
                if let Some(cleared) = term.cleared(place) {
                    *term = cleared;
                }
            }
            let inner = term.factors.iter_mut().filter_map(|it| it.base.inner_mut());
            inner.for_each(Sum::follow_custom);
        }
    }

    pub fn scale(&mut self, by: Number) {
        for term in &mut self.0 {
            term.coefficient = term.coefficient.times(by);
        }
    }

    fn collect(&mut self, term: Term) {
        match self.0.iter_mut().find(|known| known.has_factors_of(&term)) {
            Some(known) => {
                known.coefficient = known.coefficient.with(term.coefficient, |a, b| a + b)
            }
            None => self.0.push(term),
        }
        self.0.retain(|term| term.coefficient.value != 0.0);
    }

    fn factored(&self, prices: Prices) -> Option<Sum> {
        let factors = self.0.iter().flat_map(|term| &term.factors);
        let options = factors.filter_map(|factor| {
            let shares = |term: &&Term| term.shared(factor).is_some();
            self.0.iter().filter(shares).nth(1)?;
            let mut common = self.0.iter().find(shares)?.factors.clone();
            for term in self.0.iter().filter(shares) {
                common = common.iter().filter_map(|it| term.shared(it)).collect();
            }
            let mut inner: Vec<Term> = self.0.iter().filter(shares).cloned().collect();
            for term in &mut inner {
                common
                    .iter()
                    .for_each(|it| term.absorb(it.raised(fixed(-1.0))));
            }
            common.push(Base::Group(Sum(inner)).to(1.0));
            let mut product = Term::new(fixed(1.0), common);
            product.normalise_groups();
            let rest = self.0.iter().filter(|term| !shares(term)).cloned();
            Some(Sum(rest.chain([product]).collect()))
        });
        let best = options.min_by(|a, b| prices.sum(a).total_cmp(&prices.sum(b)))?;
        (prices.sum(&best) < prices.sum(self) - 0.01).then_some(best)
    }

    fn take_constant(&mut self, wanted: impl Fn(Number) -> bool) -> Option<Number> {
        let is_it = |term: &Term| term.factors.is_empty() && wanted(term.coefficient);
        let place = self.0.iter().position(is_it)?;
        Some(self.0.remove(place).coefficient)
    }
}

impl Term {
    /// Divides the bracket at `place` by the factors of its term `pivot`, and multiplies them outside.
    fn pivoted(&self, place: usize, pivot: usize) -> Option<Term> {
        let mut term = self.clone();
        let Factor {
            base: Base::Group(inner),
            power,
        } = &mut term.factors[place]
        else {
            return None;
        };
        let (common, power) = (inner.0.get(pivot)?.factors.clone(), *power);
        for part in &mut inner.0 {
            common
                .iter()
                .for_each(|it| part.absorb(it.raised(fixed(-1.0))));
        }
        common.iter().for_each(|it| term.absorb(it.raised(power)));
        Some(term)
    }

    fn cleared(&self, place: usize) -> Option<Term> {
        let Factor {
            base: Base::Group(inner),
            power,
        } = self.factors.get(place)?
        else {
            return None;
        };
        let at = inner.0.iter().position(|it| !it.factors.is_empty())?;
        let [
            Factor {
                base: Base::Column(_),
                power: own,
            },
        ] = &inner.0[at].factors[..]
        else {
            return None;
        };
        let is_plain = inner.0.len() == 2
            && inner.0[1 - at].factors.is_empty()
            && !own.is_free
            && *power == fixed(-1.0);
        let mut term = match own.value < 0.0 {
            _ if !is_plain || !self.coefficient.is_free => return None,
            true => self.pivoted(place, at)?,
            false => self.clone(),
        };
        // Pivoting may have cancelled a factor before it.
        let brackets = |factors: &[Factor]| {
            factors
                .iter()
                .filter(|it| it.base.inner().is_some())
                .count()
        };
        let bracket = term
            .factors
            .iter_mut()
            .filter(|it| it.base.inner().is_some())
            .nth(brackets(&self.factors[..place]))?;
        let parts = bracket.base.inner_mut()?;
        let lead = parts.0.iter().position(|it| !it.factors.is_empty())?;
        let inverse = fixed(1.0).with(parts.0[lead].coefficient, |a, b| a / b.abs());
        parts.scale(inverse);
        parts.0[lead].coefficient = fixed(parts.0[lead].coefficient.value.signum());
        term.coefficient = term.coefficient.times(inverse);
        Some(term)
    }

    fn tidied(self, prices: Prices) -> Term {
        let mut term = Term::new(self.coefficient, []);
        let mut exponent = Sum::default();
        let mut waiting = self.factors;
        while let Some(Factor { mut base, power }) = waiting.pop() {
            if let Base::Call(Function::Exp, mut inner) = base {
                inner.scale(power);
                exponent.0.extend(inner.0);
                continue;
            }
            if let Some(inner) = base.inner_mut() {
                *inner = std::mem::take(inner).tidied(prices);
            }
            let (outside, rest) = base.unwrapped();
            term.coefficient = term.coefficient.times(match outside {
                _ if outside == fixed(1.0) => outside,
                _ => outside.with(power, f64::powf),
            });
            match rest {
                Ok(base) => term.absorb(Factor { base, power }),
                Err(factors) => waiting.extend(factors.iter().map(|it| it.raised(power))),
            }
        }
        let mut exponent = exponent.tidied(prices);
        if let Some(constant) = exponent.take_constant(|it| it.value.abs() < 200.0) {
            term.coefficient = term.coefficient.with(constant, |a, b| a * b.exp());
        }
        if !exponent.0.is_empty() {
            term.factors
                .push(Base::Call(Function::Exp, exponent).to(1.0));
        }
        for place in 0..term.factors.len() {
            let parts = term.factors.get(place).and_then(|it| it.base.inner());
            let options =
                (0..parts.map_or(0, |it| it.0.len())).filter_map(|it| term.pivoted(place, it));
            let best = options.min_by(|a, b| prices.term(a).total_cmp(&prices.term(b)));
            if let Some(best) = best.filter(|best| prices.term(best) < prices.term(&term) - 0.01) {
                term = best;
            }
        }
        term.normalise_groups();
        term.factors.sort_by_key(|factor| match factor.base {
            Base::Column(column) => column,
            Base::Group(_) => usize::MAX - 1,
            Base::Call(..) => usize::MAX,
        });
        term
    }

    /// A bracket's size belongs to the coefficient before it, so one of its own is ±1.
    pub fn normalise_groups(&mut self) {
        for factor in &mut self.factors {
            if let Base::Group(inner) = &mut factor.base
                && !inner.0.iter().any(|term| term.coefficient.is_unit())
                && let Some(first) = inner.0.first().map(|term| term.coefficient)
            {
                let size = Number {
                    value: first.value.abs(),
                    ..first
                };
                inner.scale(fixed(1.0).with(size, |a, b| a / b));
                inner.0[0].coefficient = fixed(first.value.signum());
                self.coefficient = self.coefficient.times(size.with(factor.power, f64::powf));
            }
        }
    }

    fn multiplied_out(&self) -> Option<Sum> {
        let is_bracket = |it: &Factor| matches!(it.base, Base::Group(_)) && it.power == fixed(1.0);
        let place = self.factors.iter().position(is_bracket)?;
        let mut others = self.factors.clone();
        let mut parts = others.remove(place).base.inner()?.clone();
        parts.scale(self.coefficient);
        for part in &mut parts.0 {
            others.iter().for_each(|factor| part.absorb(factor.clone()));
        }
        Some(parts)
    }

    /// As much of `factor` as this term has too.
    fn shared(&self, factor: &Factor) -> Option<Factor> {
        let own = self
            .factors
            .iter()
            .find(|it| it.base.is_like(&factor.base))?;
        let (a, b) = (own.power, factor.power);
        let is_shared = is_close(a, b) || (!a.is_free && !b.is_free && a.value * b.value > 0.0);
        is_shared.then(|| {
            if a.value.abs() < b.value.abs() {
                own
            } else {
                factor
            }
            .clone()
        })
    }

    fn has_factors_of(&self, other: &Term) -> bool {
        let is_in_other = |a: &Factor| {
            let is_same = |b: &Factor| is_close(a.power, b.power) && a.base.is_like(&b.base);
            other.factors.iter().any(is_same)
        };
        self.factors.len() == other.factors.len() && self.factors.iter().all(is_in_other)
    }
}

impl Factor {
    pub fn raised(&self, power: Number) -> Factor {
        Factor {
            base: self.base.clone(),
            power: self.power.times(power),
        }
    }
}

impl Base {
    /// Equal but for the order of its parts and for rounding.
    pub fn is_like(&self, other: &Base) -> bool {
        let alike = |a: &Sum, b: &Sum| {
            let is_in_b = |a: &Term| {
                (b.0.iter()).any(|b| is_close(a.coefficient, b.coefficient) && a.has_factors_of(b))
            };
            a.0.len() == b.0.len() && a.0.iter().all(is_in_b)
        };
        match (self, other) {
            (Base::Column(a), Base::Column(b)) => a == b,
            (Base::Group(a), Base::Group(b)) => alike(a, b),
            (Base::Call(f, a), Base::Call(g, b)) => f == g && alike(a, b),
            _ => false,
        }
    }

    /// A number, times either a base or the plain factors that the base has turned out to be.
    fn unwrapped(self) -> (Number, Result<Base, Vec<Factor>>) {
        use Function::{Cos, Sin};
        match self {
            Base::Group(mut inner) if inner.0.len() <= 1 => match inner.0.pop() {
                Some(only) => (only.coefficient, Err(only.factors)),
                None => (fixed(0.0), Err(Vec::new())),
            },
            Base::Call(function, mut inner) if inner.0.iter().all(|it| it.factors.is_empty()) => {
                let argument = inner.take_constant(|_| true).unwrap_or(fixed(0.0));
                let value = function.apply(argument.value);
                (Number { value, ..argument }, Err(Vec::new()))
            }
            Base::Call(function @ (Sin | Cos), mut inner) => {
                let quarters = |phase: Number| phase.value / FRAC_PI_2;
                let is_right =
                    |it: Number| !it.is_free && (quarters(it) - quarters(it).round()).abs() < 1e-9;
                let turns = inner.take_constant(is_right).map_or(0.0, quarters);
                let turns = (turns.round() % 4.0) as i64;
                let mut turns = turns + i64::from(function == Cos);
                if inner
                    .0
                    .iter()
                    .all(|it| it.factors.is_empty() || it.coefficient.value < 0.0)
                {
                    inner.scale(fixed(-1.0));
                    turns = 2 - turns;
                }
                let (sign, function) = [(1.0, Sin), (1.0, Cos), (-1.0, Sin), (-1.0, Cos)]
                    [turns.rem_euclid(4) as usize];
                (fixed(sign), Ok(Base::Call(function, inner)))
            }
            base => (fixed(1.0), Ok(base)),
        }
    }
}

fn is_close(a: Number, b: Number) -> bool {
    (a.value - b.value).abs() <= 1e-9 * a.value.abs()
}
