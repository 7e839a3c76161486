//! Statistics of a list of finite numbers. One that is undefined comes out as NaN.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The standard deviations to either side of a normal mean that hold 95%.
pub const Z_95: f64 = 1.959_963_984_540_054;

/// The same for a spread that is itself estimated, with these degrees of freedom.
pub fn t_95(dof: f64) -> f64 {
    StudentsT::new(0.0, 1.0, dof).map_or(f64::NAN, |t| t.inverse_cdf(0.975))
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// With Bessel's correction.
pub fn variance(values: &[f64]) -> f64 {
    let mean = mean(values);
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    squares / values.len().saturating_sub(1) as f64
}

/// The least and the greatest.
pub fn extent(values: &[f64]) -> (f64, f64) {
    let widen = |(least, most): (f64, f64), &value| (least.min(value), most.max(value));
    values.iter().fold((f64::NAN, f64::NAN), widen)
}

/// Interpolates between neighbours, as R and NumPy do by default. Reorders `values`.
pub fn quantile(values: &mut [f64], share: f64) -> f64 {
    if values.is_empty() {
        return f64::NAN;
    }
    let place = share * (values.len() - 1) as f64;
    let (_, &mut below, above) = values.select_nth_unstable_by(place as usize, f64::total_cmp);
    let above = above.iter().copied().reduce(f64::min).unwrap_or(below);
    below + place.fract() * (above - below)
}

pub fn pearson(x: &[f64], y: &[f64]) -> f64 {
    // The mean of equal values can be off in its last bit, which would pass for variation.
    if is_constant(x) || is_constant(y) {
        return f64::NAN;
    }
    let (mean_x, mean_y) = (mean(x), mean(y));
    let (mut xx, mut yy, mut xy) = (0.0, 0.0, 0.0);
    for (x, y) in x.iter().zip(y) {
        let (dx, dy) = (x - mean_x, y - mean_y);
        xx += dx * dx;
        yy += dy * dy;
        xy += dx * dy;
    }
    (xy / (xx.sqrt() * yy.sqrt())).clamp(-1.0, 1.0)
}

/// The R² of the mean itself is zero, but comes out as ±1e-16.
pub fn without_rounding_error(r2: f64) -> f64 {
    if r2.abs() < 1e-12 { 0.0 } else { r2 }
}

pub fn is_constant(values: &[f64]) -> bool {
    values.iter().all(|value| *value == values[0])
}

/// Counted from 1. Ties share the mean of their ranks.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted: Vec<(f64, usize)> = values.iter().copied().zip(0..).collect();
    sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut ranks = vec![0.0; values.len()];
    let mut before = 0;
    for ties in sorted.chunk_by(|a, b| a.0 == b.0) {
        for &(_, row) in ties {
            ranks[row] = before as f64 + (ties.len() + 1) as f64 / 2.0;
        }
        before += ties.len();
    }
    ranks
}

/// The values that are not missing.
pub fn present(values: &[f64]) -> Vec<f64> {
    values.iter().copied().filter(|it| it.is_finite()).collect()
}

/// The rows in which neither value is missing.
pub fn paired(x: &[f64], y: &[f64]) -> (Vec<f64>, Vec<f64>) {
    let pairs = x.iter().copied().zip(y.iter().copied());
    pairs
        .filter(|(x, y)| x.is_finite() && y.is_finite())
        .unzip()
}

/// At most `most` of `0..rows`, in order: scattered, since a stride would alias with a grid, and
/// the same every time.
pub fn scattered_rows(rows: usize, most: usize) -> Vec<usize> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut chosen = rand::seq::index::sample(&mut random, rows, most.min(rows)).into_vec();
    chosen.sort_unstable();
    chosen
}
