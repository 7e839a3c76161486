//! The form in which the search holds a formula: a sum of products of powers, nested.
//!
//! Unlike a [`crate::Formula`] it has no order of operations to search through, every exponent is
//! a number that can be fitted, and its description length can be read off.

use crate::formula::Function;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Sum(pub Vec<Term>);

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Term {
    pub coefficient: Number,
    pub factors: Vec<Factor>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Factor {
    pub base: Base,
    pub power: Number,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Base {
    Column(usize),
    Group(Sum),
    Call(Function, Sum),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Number {
    pub value: f64,
    /// Whether it is a parameter, to be fitted.
    pub is_free: bool,
}

/// What the parts of a formula cost to describe, in nats.
#[derive(Clone, Copy)]
pub(super) struct Prices {
    pub column: f64,
    pub parameter: f64,
}

pub(super) fn fixed(value: f64) -> Number {
    let is_free = false;
    Number { value, is_free }
}

pub(super) fn free(value: f64) -> Number {
    let is_free = true;
    Number { value, is_free }
}

impl Number {
    pub fn with(self, other: Number, operation: fn(f64, f64) -> f64) -> Number {
        Number {
            value: operation(self.value, other.value),
            is_free: self.is_free || other.is_free,
        }
    }

    pub fn times(self, other: Number) -> Number {
        self.with(other, |a, b| a * b)
    }

    pub fn is_unit(self) -> bool {
        !self.is_free && self.value.abs() == 1.0
    }
}

impl Base {
    pub fn inner(&self) -> Option<&Sum> {
        match self {
            Base::Column(_) => None,
            Base::Group(sum) | Base::Call(_, sum) => Some(sum),
        }
    }

    pub fn inner_mut(&mut self) -> Option<&mut Sum> {
        match self {
            Base::Column(_) => None,
            Base::Group(sum) | Base::Call(_, sum) => Some(sum),
        }
    }

    pub fn to(self, power: f64) -> Factor {
        let power = fixed(power);
        Factor { base: self, power }
    }
}

impl Term {
    pub fn new(coefficient: Number, factors: impl Into<Vec<Factor>>) -> Term {
        Term {
            coefficient,
            factors: factors.into(),
        }
    }

    pub fn alone(self) -> Sum {
        Sum(vec![self])
    }

    /// Multiplies by `factor`, which joins a factor with the same base.
    pub fn absorb(&mut self, factor: Factor) {
        match self
            .factors
            .iter_mut()
            .find(|it| it.base.is_like(&factor.base))
        {
            Some(known) => known.power = known.power.with(factor.power, |a, b| a + b),
            None => self.factors.push(factor),
        }
        self.factors.retain(|it| it.power.value.abs() > 1e-9);
    }
}

impl Sum {
    /// This sum and all inside it. Their places in this list are called sites.
    pub fn sums(&self) -> Vec<&Sum> {
        let factors = self.0.iter().flat_map(|term| &term.factors);
        let inner = factors.filter_map(|factor| factor.base.inner());
        std::iter::once(self)
            .chain(inner.flat_map(Sum::sums))
            .collect()
    }

    pub fn site(&mut self, site: usize) -> &mut Sum {
        if site == 0 || site >= self.sums().len() {
            return self;
        }
        let mut rest = site - 1;
        let factors = self.0.iter_mut().flat_map(|term| &mut term.factors);
        for inner in factors.filter_map(|factor| factor.base.inner_mut()) {
            match rest.checked_sub(inner.sums().len()) {
                Some(beyond) => rest = beyond,
                None => return inner.site(rest),
            }
        }
        unreachable!("the site was counted")
    }

    pub fn factors(&self) -> impl Iterator<Item = &Factor> {
        let terms = self.sums().into_iter().flat_map(|sum| &sum.0);
        terms.flat_map(|term| &term.factors)
    }

    pub fn columns(&self) -> Vec<usize> {
        let column = |factor: &Factor| match factor.base {
            Base::Column(column) => Some(column),
            _ => None,
        };
        let mut columns: Vec<usize> = self.factors().filter_map(column).collect();
        columns.sort_unstable();
        columns.dedup();
        columns
    }

    /// Visits the parameters, in the order that all code here counts them in.
    pub fn each_parameter(&mut self, visit: &mut dyn FnMut(&mut Number)) {
        for term in &mut self.0 {
            if term.coefficient.is_free {
                visit(&mut term.coefficient);
            }
            for factor in &mut term.factors {
                if factor.power.is_free {
                    visit(&mut factor.power);
                }
                if let Some(inner) = factor.base.inner_mut() {
                    inner.each_parameter(visit);
                }
            }
        }
    }

    pub fn freeze(&mut self) {
        self.each_parameter(&mut |number| number.is_free = false);
    }

    pub fn parameters(&self) -> Vec<Parameter<'_>> {
        let mut list = Vec::new();
        self.list(None, None, &mut list);
        list
    }

    fn list<'a>(
        &'a self,
        within: Option<&'a Base>,
        outer: Option<usize>,
        list: &mut Vec<Parameter<'a>>,
    ) {
        for term in &self.0 {
            let own = term.coefficient.is_free.then_some(list.len());
            if own.is_some() {
                list.push(Parameter {
                    value: term.coefficient.value,
                    role: Role::Coefficient { term, within },
                    owner: outer,
                });
            }
            for factor in &term.factors {
                if factor.power.is_free {
                    list.push(Parameter {
                        value: factor.power.value,
                        role: Role::Power(factor),
                        owner: own,
                    });
                }
                if let Some(inner) = factor.base.inner() {
                    inner.list(Some(&factor.base), own, list);
                }
            }
        }
    }
}

pub(super) struct Parameter<'a> {
    pub value: f64,
    pub role: Role<'a>,
    /// The coefficient of the term whose size this parameter changes.
    pub owner: Option<usize>,
}

pub(super) enum Role<'a> {
    Coefficient {
        term: &'a Term,
        within: Option<&'a Base>,
    },
    Power(&'a Factor),
}

impl Prices {
    pub fn new(rows: usize, columns: usize) -> Prices {
        Prices {
            column: 1.2 + (columns.max(1) as f64).ln(),
            parameter: 1.0 + 0.5 * (rows as f64).ln(),
        }
    }

    pub fn sum(self, sum: &Sum) -> f64 {
        sum.0.iter().map(|term| self.term(term)).sum()
    }

    pub fn term(self, term: &Term) -> f64 {
        let factors = term.factors.iter().map(|factor| self.factor(factor));
        1.2 + self.coefficient(term.coefficient) + factors.sum::<f64>()
    }

    pub fn factor(self, factor: &Factor) -> f64 {
        self.power(factor.power)
            + match &factor.base {
                Base::Column(_) => self.column,
                Base::Group(sum) => 1.0 + self.sum(sum),
                Base::Call(Function::Exp | Function::Log, sum) => 2.0 + self.sum(sum),
                Base::Call(Function::Sin | Function::Cos, sum) => {
                    // Some frequency fits almost anything.
                    let tunable = sum
                        .0
                        .iter()
                        .filter(|it| it.coefficient.is_free && !it.factors.is_empty());
                    3.0 + 2.0 * tunable.count() as f64 + self.sum(sum)
                }
                Base::Call(_, sum) => 4.5 + self.sum(sum),
            }
    }

    pub fn coefficient(self, number: Number) -> f64 {
        match number {
            _ if number.is_free => self.parameter,
            _ if number.is_unit() => 0.3,
            _ => self.parameter.min(3.0),
        }
    }

    pub fn power(self, power: Number) -> f64 {
        let size = power.value.abs();
        let is_in = |parts: f64| ((size * parts).round() - size * parts).abs() < 1e-9;
        let sign = if power.value < 0.0 { 0.4 } else { 0.0 };
        match power {
            _ if power.is_free => self.parameter + 2.5,
            _ if is_in(1.0) => sign + 2.0 * size.max(1.0).ln(),
            _ if is_in(2.0) => sign + 1.3 + 1.2 * size,
            _ => sign + 4.2 + size,
        }
    }
}
