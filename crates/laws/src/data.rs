//! The measurements that a formula is fitted to, and how well it matches them.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::FitError;

/// Columns of equal length. All values are finite, and error bars are above zero.
#[derive(Clone, Copy)]
pub struct Data<'a> {
    pub features: &'a [(&'a str, &'a [f64])],
    pub target: &'a [f64],
    /// The target's error bars: one standard deviation.
    pub sigma: Option<&'a [f64]>,
}

/// The share of the target's variance that `predicted` explains, weighted by 1/sigma² when given.
/// A constant target scores 1 if it is matched exactly, else 0.
pub fn r2(target: &[f64], predicted: &[f64], sigma: Option<&[f64]>) -> f64 {
    // Units such as 1e-170 must not vanish when squared.
    let unit = largest(target).max(f64::MIN_POSITIVE);
    let finest = sigma.map_or(1.0, |sigma| {
        sigma.iter().copied().fold(f64::INFINITY, f64::min)
    });
    let weight = |row: usize| sigma.map_or(1.0, |sigma| (finest / sigma[row]).powi(2));
    let sum = |term: &dyn Fn(usize) -> f64| {
        (0..target.len())
            .map(|row| weight(row) * term(row))
            .sum::<f64>()
    };
    let deviation = |row: usize| (target[row] - target[0]) / unit;
    let mean = sum(&deviation) / sum(&|_| 1.0);
    let total = sum(&|row| (deviation(row) - mean).powi(2));
    let unexplained = sum(&|row| {
        predicted
            .get(row)
            .map_or(f64::NAN, |p| ((target[row] - p) / unit).powi(2))
    });
    if total > 0.0 || !unexplained.is_finite() {
        1.0 - unexplained / total
    } else {
        f64::from(unexplained == 0.0)
    }
}

impl Data<'_> {
    pub(crate) fn rows(&self) -> usize {
        self.target.len()
    }

    pub(crate) fn sigma_at(&self, row: usize) -> f64 {
        self.sigma.map_or(1.0, |sigma| sigma[row])
    }

    /// Row weights that bring the target to order 1, so that no sum of squares overflows.
    pub(crate) fn weights(&self) -> Vec<f64> {
        let unit = self.unit();
        (0..self.rows())
            .map(|row| 1.0 / (self.sigma_at(row) * unit))
            .collect()
    }

    /// What a weighted residual of 1 stands for, in error bars or else in the target's units.
    pub(crate) fn unit(&self) -> f64 {
        let sizes = (0..self.rows()).map(|row| self.target[row].abs() / self.sigma_at(row));
        Some(sizes.fold(0.0, f64::max))
            .filter(|unit| unit.is_normal())
            .unwrap_or(1.0)
    }

    /// A little more than the typical error that writing each target down has added.
    pub(crate) fn rounding(&self) -> Vec<f64> {
        let (low, high) = extent(self.target);
        // Coarse steps are more likely whole numbers than a rounding.
        let error = |step: f64| {
            if step < 1e-4 * (high - low) {
                0.35 * step
            } else {
                0.0
            }
        };
        rounding_steps(self.target).into_iter().map(error).collect()
    }

    pub(crate) fn check(&self) -> Result<(), FitError> {
        let features = self
            .features
            .iter()
            .map(|(name, values)| (format!("the column `{name}`"), *values));
        let sigma = self
            .sigma
            .map(|sigma| ("the error bars".to_string(), sigma));
        for (what, values) in features
            .chain([("the target".into(), self.target)])
            .chain(sigma)
        {
            if values.len() != self.rows() || !values.iter().all(|value| value.is_finite()) {
                return Err(FitError::BadData(format!(
                    "{what} must hold one finite number for each row"
                )));
            }
        }
        if self
            .sigma
            .is_some_and(|sigma| sigma.iter().any(|sigma| *sigma <= 0.0))
        {
            return Err(FitError::BadData(
                "the error bars must be above zero".into(),
            ));
        }
        Ok(())
    }
}

pub(crate) fn largest(values: &[f64]) -> f64 {
    values
        .iter()
        .fold(0.0, |largest, value| value.abs().max(largest))
}

/// The lowest and the highest value.
pub(crate) fn extent(values: &[f64]) -> (f64, f64) {
    let widen = |(low, high): (f64, f64), value: &f64| (low.min(*value), high.max(*value));
    values
        .iter()
        .fold((f64::INFINITY, f64::NEG_INFINITY), widen)
}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    nalgebra::DVectorView::from(a).dot(&nalgebra::DVectorView::from(b))
}

/// At most `limit` rows, always the same: one from each stretch of the table, picked at random so
/// that no periodic signal hides between them.
pub(crate) fn sample_rows(rows: usize, limit: usize) -> Vec<usize> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let count = rows.min(limit);
    (0..count)
        .map(|i| random.random_range(i * rows / count..(i + 1) * rows / count))
        .collect()
}

pub(crate) fn pick(values: &[f64], rows: &[usize]) -> Vec<f64> {
    rows.iter().map(|row| values[*row]).collect()
}

/// For each value, the step of the last digit that it was written with, whether the column was
/// rounded to so many decimals or to so many significant digits.
pub(crate) fn rounding_steps(values: &[f64]) -> Vec<f64> {
    let (mut digits, mut finest) = (1, i32::MAX);
    for row in sample_rows(values.len(), 200)
        .into_iter()
        .filter(|row| values[*row] != 0.0)
    {
        let text = format!("{:e}", values[row]);
        let Some((mantissa, exponent)) = text.split_once('e') else {
            continue;
        };
        let count = mantissa.bytes().filter(u8::is_ascii_digit).count() as i32;
        digits = digits.max(count);
        finest = finest.min(exponent.parse().unwrap_or(0) + 1 - count);
    }
    let place = |value: &f64| {
        (value.abs().log10().floor() + f64::from(1 - digits)).max(f64::from(finest.min(0)))
    };
    values
        .iter()
        .map(|value| 10f64.powf(place(value)))
        .collect()
}
