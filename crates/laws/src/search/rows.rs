//! A sample of the table, laid out for trying many formulas on.

use std::sync::OnceLock;

use super::atoms::Atom;
use crate::Data;
use crate::data::{extent, pick};

/// Errors below this share of a value come from computing it.
const PRECISION: f64 = 3e-12;

/// What a residual is measured in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Scale {
    /// The target's units, or its error bars.
    Plain,
    /// A share of the target: the difference of `asinh(y/knee)`, which is `log y` for large values
    /// and still defined at zero.
    Relative,
}

#[derive(Default)]
pub(super) struct Columns {
    pub rows: usize,
    pub values: Vec<Vec<f64>>,
    pub logs: Vec<Vec<f64>>,
}

impl Columns {
    pub fn new(values: Vec<Vec<f64>>, rows: usize) -> Columns {
        let logs = |column: &Vec<f64>| column.iter().map(|value| value.ln()).collect();
        let logs = values.iter().map(logs).collect();
        Columns { rows, values, logs }
    }
}

pub(super) struct Rows {
    pub columns: Columns,
    pub target: Vec<f64>,
    pub knee: f64,
    pub atoms: OnceLock<Vec<Atom>>,
    weights: Vec<f64>,
    measures: [Measure; 2],
}

/// The target on one scale.
#[derive(Default)]
pub(super) struct Measure {
    pub target: Vec<f64>,
    /// The scale's derivative at each target.
    pub slopes: Vec<f64>,
    /// The cost of the mean.
    pub spread: f64,
    /// The cost that rounding alone leaves.
    pub floor: f64,
    /// The mean's negative log-likelihood, which makes the scales comparable.
    pub offset: f64,
}

impl Rows {
    pub fn new(data: Data, chosen: &[usize], knee: f64) -> Rows {
        let values = data.features.iter().map(|it| pick(it.1, chosen)).collect();
        let target = pick(data.target, chosen);
        let mut rows = Rows {
            columns: Columns::new(values, chosen.len()),
            target,
            knee,
            atoms: OnceLock::new(),
            weights: pick(&data.weights(), chosen),
            measures: Default::default(),
        };
        let rounding = pick(&data.rounding(), chosen);
        rows.measures = [Scale::Plain, Scale::Relative].map(|it| rows.measured(it, &rounding));
        rows
    }

    /// Where the relative scale turns linear: among the smallest values, unless they cross zero.
    pub fn knee(target: &[f64]) -> f64 {
        let (low, high) = extent(target);
        let mut sizes: Vec<f64> = target
            .iter()
            .map(|y| y.abs())
            .filter(|y| *y > 0.0)
            .collect();
        sizes.sort_by(f64::total_cmp);
        let place = sizes.len() / if low < 0.0 && high > 0.0 { 2 } else { 20 };
        sizes.get(place).map_or(1.0, |size| 0.5 * size)
    }

    pub fn len(&self) -> usize {
        self.target.len()
    }

    pub fn on(&self, scale: Scale) -> &Measure {
        &self.measures[scale as usize]
    }

    /// Puts `values` on the scale, and gives its derivative at each.
    pub fn transform(&self, scale: Scale, values: &mut [f64]) -> Vec<f64> {
        if scale == Scale::Plain {
            super::vectors::multiply(values, &self.weights);
            return self.weights.clone();
        }
        let inverse = 1.0 / self.knee;
        let each = |value: &mut f64| {
            let ratio = *value * inverse;
            let root = (ratio * ratio + 1.0).sqrt();
            *value = (ratio.abs() + root).ln().copysign(ratio);
            inverse / root
        };
        values.iter_mut().map(each).collect()
    }

    /// The target less `predicted`, on the scale.
    pub fn residuals(&self, scale: Scale, mut predicted: Vec<f64>) -> (Vec<f64>, Vec<f64>) {
        let slopes = self.transform(scale, &mut predicted);
        let pairs = predicted.iter_mut().zip(&self.on(scale).target);
        pairs.for_each(|(value, target)| *value = target - *value);
        (predicted, slopes)
    }

    fn measured(&self, scale: Scale, rounding: &[f64]) -> Measure {
        let mut target = self.target.clone();
        let slopes = self.transform(scale, &mut target);
        let total = |term: &dyn Fn(usize) -> f64| (0..self.len()).map(term).sum::<f64>();
        let unit = |row: usize| match scale {
            Scale::Plain => self.weights[row] / self.weights[0],
            Scale::Relative => 1.0,
        };
        let mean = total(&|row| target[row] * unit(row)) / total(&|row| unit(row).powi(2));
        let slack =
            |row: usize| rounding[row].max(PRECISION * (self.target[row].abs() + self.knee));
        let floor = total(&|row| (slack(row) * slopes[row]).powi(2)).max(1e-200);
        let spread = total(&|row| (target[row] - mean * unit(row)).powi(2)).max(floor);
        let offset = 0.5 * self.len() as f64 * spread.ln() - total(&|row| slopes[row].ln());
        Measure {
            target,
            slopes,
            spread,
            floor,
            offset,
        }
    }
}
