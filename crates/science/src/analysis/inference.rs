//! Tests and intervals. P-values are two-sided, intervals hold 95%, and what is undefined is NaN.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, FisherSnedecor};

use crate::sample::{Z_95, mean, pearson, ranks, t_95, variance};

/// Up to this many rows every order is tried; the usual approximation is poor there.
const EXACT_ROWS: usize = 8;

#[derive(Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    pub p_value: f64,
}

#[derive(Serialize)]
pub struct Group {
    pub value: String,
    pub count: usize,
    pub mean: f64,
    pub sd: f64,
}

/// Welch's analysis of variance, which does not assume equal spreads.
#[derive(Serialize)]
pub struct Anova {
    pub f: f64,
    pub dof: [f64; 2],
    pub p_value: f64,
}

pub fn linear_correlation(x: &[f64], y: &[f64]) -> Estimate {
    correlation(pearson(x, y), x.len(), 1.0)
}

/// The interval is Bonett and Wright's.
pub fn rank_correlation(x: &[f64], y: &[f64]) -> Estimate {
    let (x, mut y) = (ranks(x), ranks(y));
    let rho = pearson(&x, &y);
    let mut estimate = correlation(rho, x.len(), 1.0 + rho * rho / 2.0);
    if x.len() <= EXACT_ROWS && rho.is_finite() {
        let centred: Vec<f64> = x.iter().map(|it| it - mean(&x)).collect();
        // Ranks are halves, so these sums are exact.
        let strength = |y: &[f64]| centred.iter().zip(y).map(|(x, y)| x * y).sum::<f64>().abs();
        let seen = strength(&y);
        estimate.p_value = share_of_orders(&mut y, 0, &|order| strength(order) >= seen);
    }
    estimate
}

impl Group {
    pub fn new(value: String, numbers: &[f64]) -> Self {
        Self {
            value,
            count: numbers.len(),
            mean: mean(numbers),
            sd: variance(numbers).sqrt(),
        }
    }

    fn variance_of_mean(&self) -> f64 {
        self.sd * self.sd / self.count as f64
    }
}

/// The second mean less the first, by Welch's t-test.
pub fn difference(first: &Group, second: &Group) -> Estimate {
    let value = second.mean - first.mean;
    let variance = first.variance_of_mean() + second.variance_of_mean();
    let part = |it: &Group| (it.variance_of_mean() / variance).powi(2) / (it.count as f64 - 1.0);
    let dof = 1.0 / (part(first) + part(second));
    let t = t_95(dof);
    Estimate {
        value,
        low: value - t * variance.sqrt(),
        high: value + t * variance.sqrt(),
        p_value: f_tail(value * value / variance, [1.0, dof]),
    }
}

pub fn anova(groups: &[Group]) -> Anova {
    let k = groups.len() as f64;
    let sum = |term: &dyn Fn(&Group) -> f64| groups.iter().map(term).sum::<f64>();
    let weight = |group: &Group| 1.0 / group.variance_of_mean();
    let total = sum(&weight);
    let centre = sum(&|it| weight(it) * it.mean) / total;
    let between = sum(&|it| weight(it) * (it.mean - centre).powi(2)) / (k - 1.0);
    let unevenness = sum(&|it| (1.0 - weight(it) / total).powi(2) / (it.count as f64 - 1.0));
    let f = between / (1.0 + 2.0 * (k - 2.0) * unevenness / (k * k - 1.0));
    let dof = [k - 1.0, (k * k - 1.0) / (3.0 * unevenness)];
    Anova {
        f,
        dof,
        p_value: f_tail(f, dof),
    }
}

/// With Fisher's interval, whose variance is widened by `inflation`.
fn correlation(r: f64, rows: usize, inflation: f64) -> Estimate {
    let rows = rows as f64;
    let reach = Z_95 * (inflation / (rows - 3.0)).sqrt();
    Estimate {
        value: r,
        low: (r.atanh() - reach).tanh(),
        high: (r.atanh() + reach).tanh(),
        p_value: f_tail(r * r * (rows - 2.0) / (1.0 - r * r), [1.0, rows - 2.0]),
    }
}

fn f_tail(f: f64, [first, second]: [f64; 2]) -> f64 {
    match FisherSnedecor::new(first, second) {
        Ok(distribution) if !f.is_nan() => distribution.sf(f),
        _ => f64::NAN,
    }
}

/// The share of the orders of `values[fixed..]` that pass `test`.
fn share_of_orders(values: &mut [f64], fixed: usize, test: &dyn Fn(&[f64]) -> bool) -> f64 {
    let free = fixed..values.len();
    if free.is_empty() {
        return f64::from(test(values));
    }
    let shares = free.clone().map(|next| {
        values.swap(fixed, next);
        let share = share_of_orders(values, fixed + 1, test);
        values.swap(fixed, next);
        share
    });
    shares.sum::<f64>() / free.len() as f64
}
