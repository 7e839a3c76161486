//! Values and derivatives of a nested sum, a column at a time.
//!
//! All the real powers and exponentials of a term share one `exp`, and nothing is compiled, which
//! makes a formula that is tried once several times cheaper than through [`crate::program`].

use super::expression::{Base, Factor, Sum, Term};
use super::rows::Columns;
use super::vectors::{add_multiple, mapped, multiply, product, update};
use crate::formula::Function;

/// The derivative by each parameter.
type Slopes = Vec<Vec<f64>>;

impl Sum {
    pub fn values(&self, columns: &Columns) -> Vec<f64> {
        self.run(columns, &mut None)
    }

    pub fn values_and_slopes(&self, columns: &Columns) -> (Vec<f64>, Slopes) {
        let mut slopes = Some(Vec::new());
        let values = self.run(columns, &mut slopes);
        (values, slopes.unwrap_or_default())
    }

    fn run(&self, columns: &Columns, slopes: &mut Option<Slopes>) -> Vec<f64> {
        let mut total = vec![0.0; columns.rows];
        for term in &self.0 {
            add_multiple(
                &mut total,
                term.coefficient.value,
                &term.run(columns, slopes),
            );
        }
        total
    }
}

impl Base {
    pub fn values(&self, columns: &Columns) -> Vec<f64> {
        match self {
            Base::Column(column) => columns.values[*column].clone(),
            Base::Group(inner) => inner.values(columns),
            Base::Call(function, inner) => mapped(&inner.values(columns), |x| function.apply(x)),
        }
    }
}

impl Term {
    /// Without the coefficient.
    pub fn shape(&self, columns: &Columns) -> Vec<f64> {
        self.run(columns, &mut None)
    }

    fn run(&self, columns: &Columns, slopes: &mut Option<Slopes>) -> Vec<f64> {
        let count = |slopes: &Option<Slopes>| slopes.as_ref().map_or(0, Vec::len);
        let first = count(slopes);
        if let (Some(slopes), true) = (&mut *slopes, self.coefficient.is_free) {
            slopes.push(Vec::new());
        }
        let mut shape = vec![1.0; columns.rows];
        let mut exponent: Option<Vec<f64>> = None;
        let mut raise = |power: f64, logs: &[f64]| {
            add_multiple(
                exponent.get_or_insert_with(|| vec![0.0; logs.len()]),
                power,
                logs,
            );
        };
        // Factors with parameters inside: where their derivatives lie, and their values.
        let mut nested = Vec::new();
        for Factor { base, power } in &self.factors {
            let own = count(slopes);
            if let (Some(slopes), true) = (&mut *slopes, power.is_free) {
                slopes.push(Vec::new());
            }
            let start = count(slopes);
            let (function, argument) = match base {
                Base::Column(column) => {
                    if power.is_free
                        || !apply_power(&mut shape, &columns.values[*column], power.value)
                    {
                        raise(power.value, &columns.logs[*column]);
                    }
                    if let (Some(slopes), true) = (&mut *slopes, power.is_free) {
                        slopes[own] = columns.logs[*column].clone();
                    }
                    continue;
                }
                Base::Group(inner) => (None, inner.run(columns, slopes)),
                Base::Call(function, inner) => (Some(*function), inner.run(columns, slopes)),
            };
            if function == Some(Function::Exp) && !power.is_free && power.value == 1.0 {
                raise(1.0, &argument);
                continue;
            }
            let called = function.map(|function| mapped(&argument, |x| function.apply(x)));
            let inside = called.as_ref().unwrap_or(&argument);
            let mut values = vec![1.0; columns.rows];
            if power.is_free || !apply_power(&mut values, inside, power.value) {
                let logs = mapped(inside, f64::ln);
                values = mapped(&logs, |log| (power.value * log).exp());
                if let (Some(slopes), true) = (&mut *slopes, power.is_free) {
                    slopes[own] = logs;
                }
            }
            match slopes.as_mut().filter(|slopes| slopes.len() > start) {
                None => multiply(&mut shape, &values),
                Some(slopes) => {
                    let mut chain = vec![power.value; columns.rows];
                    if power.value != 1.0 {
                        multiply(&mut chain, &values);
                        update(&mut chain, inside, |a, b| a / b);
                    }
                    if let Some(function) = function {
                        for (row, link) in chain.iter_mut().enumerate() {
                            *link *= function.slope(argument[row], inside[row]);
                        }
                    }
                    slopes[start..]
                        .iter_mut()
                        .for_each(|slope| multiply(slope, &chain));
                    nested.push((start..slopes.len(), values));
                }
            }
        }
        if let Some(exponent) = exponent {
            update(&mut shape, &exponent, |a, b| a * b.exp());
        }
        let Some(slopes) = slopes.as_mut().filter(|slopes| slopes.len() > first) else {
            return shape;
        };
        // The product rule: each derivative is multiplied by all the factors but its own.
        let whole = nested
            .iter()
            .fold(shape.clone(), |all, it| product(&all, &it.1));
        let coefficient = self.coefficient.value;
        for (index, slope) in slopes.iter_mut().enumerate().skip(first) {
            if slope.is_empty() {
                slope.clone_from(&whole);
            } else if nested.iter().any(|it| it.0.contains(&index)) {
                update(slope, &shape, move |a, b| a * (b * coefficient));
                let others = nested.iter().filter(|it| !it.0.contains(&index));
                others.for_each(|it| multiply(slope, &it.1));
            } else {
                update(slope, &whole, move |a, b| a * (b * coefficient));
            }
        }
        whole
    }
}

/// Multiplies by `base` to a small whole or half power. Returns false for any other.
pub(super) fn apply_power(values: &mut [f64], base: &[f64], power: f64) -> bool {
    let size = power.abs();
    if size > 16.0 || (2.0 * size).fract() != 0.0 {
        return false;
    }
    for _ in 0..size as usize {
        match power > 0.0 {
            true => multiply(values, base),
            false => update(values, base, |a, b| a / b),
        }
    }
    match (size.fract() != 0.0, power > 0.0) {
        (true, true) => update(values, base, |a, b| a * b.sqrt()),
        (true, false) => update(values, base, |a, b| a / b.sqrt()),
        _ => {}
    }
    true
}
