//! Notices an exponential that cannot be fitted because its column starts far from zero.
//!
//! With years for `t`, `A*exp(-t/2)` needs an `A` of e¹⁰⁰⁰. The best values that floating point can
//! hold would look like a result, and be wrong.

use super::Stop;
use super::problem::{Point, Problem};
use super::survey::best_point;
use crate::data::extent;
use crate::formula::Function;
use crate::program::Step;

/// The exponential of more than this is at the edge of floating point.
const MAX_EXPONENT: f64 = 650.0;

/// A column and its lowest value, if measuring from there gives a better fit than `best`, and one
/// that overflows when measured from zero.
pub(super) fn needed_origin(problem: &Problem, best: &Point, stop: Stop) -> Option<(usize, f64)> {
    let program = problem.program;
    // An exponent with a second parameter can shift itself.
    let exponents = program.steps.iter().filter_map(|step| match *step {
        Step::Call(Function::Exp, inner) if program.parameters[inner].len() == 1 => Some(inner),
        _ => None,
    });
    let exponents: Vec<usize> = exponents.collect();
    if exponents.is_empty() {
        return None;
    }
    problem
        .columns
        .iter()
        .enumerate()
        .find_map(|(index, column)| {
            let (low, high) = extent(column);
            if low <= 4.0 * (high - low) {
                return None;
            }
            let moved: Vec<f64> = column.iter().map(|value| value - low).collect();
            let mut columns = problem.columns.clone();
            columns[index] = &moved;
            let shifted = Problem::new(program, columns, problem.target, problem.weights);
            let found = best_point(&shifted, &vec![f64::NAN; best.values.len()], stop).ok()?;
            let overflows = |exponent: &usize| {
                let is_extreme =
                    |row| problem.at(*exponent, &found.values, row).abs() > MAX_EXPONENT;
                (0..problem.rows()).all(is_extreme)
            };
            (problem.improves(found.cost, best.cost) && exponents.iter().any(overflows))
                .then_some((index, low))
        })
}
