//! Generated measurements.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use sa_laws::{Data, Formula};

pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Random(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0.random_range(low..high)
    }

    pub fn uniform(&mut self, low: f64, high: f64, rows: usize) -> Vec<f64> {
        (0..rows).map(|_| self.between(low, high)).collect()
    }

    pub fn normal(&mut self) -> f64 {
        (-2.0 * self.between(1e-300, 1.0).ln()).sqrt()
            * self.between(0.0, std::f64::consts::TAU).cos()
    }

    /// Adds noise of this share of the values' range.
    pub fn blur(&mut self, values: &[f64], share: f64) -> Vec<f64> {
        let extreme = |pick: fn(f64, f64) -> f64| values.iter().copied().fold(values[0], pick);
        let sigma = share * (extreme(f64::max) - extreme(f64::min));
        values
            .iter()
            .map(|value| value + sigma * self.normal())
            .collect()
    }
}

pub fn evenly(low: f64, high: f64, rows: usize) -> Vec<f64> {
    (0..rows)
        .map(|row| low + (high - low) * row as f64 / (rows - 1) as f64)
        .collect()
}

pub fn formula(text: &str) -> Formula {
    Formula::parse(text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

pub fn values(formula: &Formula, features: &[(&str, &[f64])]) -> Vec<f64> {
    formula
        .evaluate(features, features[0].1.len())
        .unwrap_or_else(|error| panic!("{formula}: {error}"))
}

pub fn data<'a>(features: &'a [(&'a str, &'a [f64])], target: &'a [f64]) -> Data<'a> {
    Data {
        features,
        target,
        sigma: None,
    }
}

pub fn assert_close(actual: f64, expected: f64, share: f64) {
    assert!(
        (actual - expected).abs() <= share * expected.abs(),
        "{actual} is not within {share} of {expected}"
    );
}

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.expect("a thread pool").install(work)
}
