//! Tells noise from a pattern that the formula has missed.
//!
//! The main tests take their variance from the residuals that they sum, so noise whose size changes
//! along the table raises no alarm.

use statrs::distribution::{ChiSquared, ContinuousCDF, FisherSnedecor, StudentsT};

use crate::Data;
use crate::data::{dot, extent, largest, pick, rounding_steps, sample_rows};

/// Shared among all the tests. They are conservative, so about 1% of right formulas are flagged.
const LEVEL: f64 = 0.02;
const MAX_ROWS: usize = 50_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Residuals {
    Noise,
    /// `along` names the feature that the pattern follows. It is `None` when the pattern follows
    /// only the prediction, or when the residuals are just too large for the error bars.
    Structured {
        along: Option<String>,
    },
}

/// Examines what is left after a fit of so many `parameters`.
pub fn examine_residuals(data: Data, predicted: &[f64], parameters: usize) -> Residuals {
    if predicted.len() != data.rows() || !predicted.iter().all(|value| value.is_finite()) {
        return Residuals::Structured { along: None };
    }
    let raw: Vec<f64> = data
        .target
        .iter()
        .zip(predicted)
        .map(|(y, p)| y - p)
        .collect();
    if data.rows() <= parameters || is_rounding(data.target, &raw) {
        return Residuals::Noise;
    }
    let scaled: Vec<f64> = (0..data.rows())
        .map(|row| raw[row] / data.sigma_at(row))
        .collect();
    let rows = sample_rows(data.rows(), MAX_ROWS);
    let unit = largest(&scaled);
    let residuals: Vec<f64> = rows.iter().map(|row| scaled[*row] / unit).collect();
    let chance = |axis: &[f64]| chance_of_pattern(&pick(axis, &rows), &residuals, parameters);
    let level = LEVEL / (data.features.len() + 1) as f64;
    let clearest = (data.features.iter())
        .map(|(name, values)| (name, chance(values)))
        .min_by(|a, b| a.1.total_cmp(&b.1));
    if let Some((name, _)) = clearest.filter(|(_, chance)| *chance < level) {
        return Residuals::Structured {
            along: Some(name.to_string()),
        };
    }
    let (chi2, dof) = (dot(&scaled, &scaled), (data.rows() - parameters) as f64);
    let exceeds_error_bars =
        data.sigma.is_some() && chi2 > 1.5 * dof && chi2_tail(chi2, dof) < 0.002;
    if exceeds_error_bars || chance(predicted) < level {
        Residuals::Structured { along: None }
    } else {
        Residuals::Noise
    }
}

fn is_rounding(target: &[f64], residuals: &[f64]) -> bool {
    if largest(residuals) <= 1e-12 * largest(target) {
        return true;
    }
    let (low, high) = extent(target);
    let steps = rounding_steps(target);
    let in_steps: Vec<f64> = residuals
        .iter()
        .zip(&steps)
        .map(|(r, step)| r / step)
        .collect();
    // Rounding leaves a mean square of 1/12. A target with few levels is a count, not a rounding.
    high - low >= 10.0 * extent(&steps).0
        && largest(&in_steps) <= 1.0
        && dot(&in_steps, &in_steps) <= 0.12 * target.len() as f64
}

/// How likely noise is to show so clear a pattern along `axis`.
fn chance_of_pattern(axis: &[f64], residuals: &[f64], parameters: usize) -> f64 {
    let mut pairs: Vec<(f64, f64)> = axis
        .iter()
        .copied()
        .zip(residuals.iter().copied())
        .collect();
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    // Rows at the same place have no order among them.
    let places: Vec<&[(f64, f64)]> = pairs.chunk_by(|a, b| a.0 == b.0).collect();
    let trend = trend(axis, residuals, places.len(), parameters);
    3.0 * trend
        .min(neighbours_agree(&places))
        .min(stretches_stray(&places, residuals))
}

/// Smooth patterns: t-tests of orthogonal polynomials, with leave-one-out variances.
fn trend(axis: &[f64], residuals: &[f64], places: usize, parameters: usize) -> f64 {
    let rows = axis.len();
    let degrees = (places - 1).min(rows.saturating_sub(3)).min(4);
    let (low, high) = extent(axis);
    let mut basis: Vec<Vec<f64>> = Vec::new();
    let mut rest = residuals.to_vec();
    let mut leverage = vec![0.0; rows];
    let mut next = vec![1.0; rows];
    let mut chance: f64 = 1.0;
    for degree in 0..=degrees {
        for earlier in basis.iter().chain(&basis) {
            let overlap = dot(earlier, &next);
            next.iter_mut()
                .zip(earlier)
                .for_each(|(next, earlier)| *next -= overlap * earlier);
        }
        let length = dot(&next, &next).sqrt();
        let shape: Vec<f64> = next.iter().map(|value| value / length).collect();
        let strength = dot(&shape, &rest);
        let (mut variance, mut squares) = (0.0, 0.0);
        for row in 0..rows {
            rest[row] -= strength * shape[row];
            leverage[row] += shape[row].powi(2);
            let share = (shape[row] * rest[row] / (1.0 - leverage[row]).max(1e-9)).powi(2);
            variance += share;
            squares += shape[row].powi(4);
            next[row] = shape[row] * (axis[row] - low) / (high - low);
        }
        // A shape that rests on a few rows has few degrees of freedom, however long the table.
        let dof = (rows.saturating_sub(parameters.max(degree) + 1) as f64).min(2.0 / squares);
        let t = strength.abs() / variance.sqrt();
        if let Ok(distribution) = StudentsT::new(0.0, 1.0, dof)
            && !t.is_nan()
        {
            chance = chance.min(2.0 * distribution.sf(t) * degrees.max(1) as f64);
        }
        basis.push(shape);
    }
    chance.min(overall_bend(residuals, &rest, degrees, parameters))
}

/// On a few dozen rows the tests above miss even a plain arch. The F-test of all the polynomials
/// together sees it, but uneven noise misleads that test, so it must be far clearer.
fn overall_bend(residuals: &[f64], rest: &[f64], degrees: usize, parameters: usize) -> f64 {
    const FEW_ROWS: usize = 100;
    const CAUTION: f64 = 60.0;
    let left = dot(rest, rest);
    let explained = dot(residuals, residuals) - left;
    // The fit has already taken up about one of these shapes for each of its parameters.
    let shapes = (degrees + 1).saturating_sub(parameters).max(1) as f64;
    let dof = residuals.len() as f64 - parameters.max(degrees) as f64 - 1.0;
    let f = (explained / shapes) / (left / dof);
    let test = FisherSnedecor::new(shapes, dof).ok();
    let test = test.filter(|_| residuals.len() < FEW_ROWS && f.is_finite());
    test.map_or(1.0, |test| CAUTION * test.sf(f))
}

/// Wiggles: neighbouring residuals share their sign too often.
fn neighbours_agree(places: &[&[(f64, f64)]]) -> f64 {
    let sums: Vec<f64> = places
        .iter()
        .map(|rows| rows.iter().map(|row| row.1).sum())
        .collect();
    let products: Vec<f64> = sums.array_windows().map(|[a, b]| a * b).collect();
    let z = products.iter().sum::<f64>() / dot(&products, &products).sqrt();
    if z > 0.0 {
        0.5 * chi2_tail(z * z, 1.0)
    } else {
        1.0
    }
}

/// Bumps and steps: whole stretches of the axis lie to one side.
fn stretches_stray(places: &[&[(f64, f64)]], residuals: &[f64]) -> f64 {
    let least = (residuals.len() / 32).max(8);
    let mean_square = dot(residuals, residuals) / residuals.len() as f64;
    let (mut chi2, mut stretches) = (0.0, 0.0);
    let (mut sum, mut squares, mut count) = (0.0, 0.0, 0);
    for (index, place) in places.iter().enumerate() {
        for (_, residual) in *place {
            sum += residual;
            squares += residual * residual;
            count += 1;
        }
        if (count >= least || index + 1 == places.len()) && squares > 0.0 {
            // A quiet stretch still carries the error that the noisy ones put into the parameters.
            chi2 += sum * sum / (count as f64 * mean_square).max(squares);
            stretches += 1.0;
            (sum, squares, count) = (0.0, 0.0, 0);
        }
    }
    chi2_tail(chi2, stretches)
}

fn chi2_tail(chi2: f64, dof: f64) -> f64 {
    ChiSquared::new(dof).map_or(1.0, |distribution| distribution.sf(chi2))
}
