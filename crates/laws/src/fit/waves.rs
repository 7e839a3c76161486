//! The periodic parts of a formula, and the frequencies that the data suggest for them.

use std::f64::consts::{PI, TAU};

use rustfft::algorithm::Radix4;
use rustfft::num_complex::Complex;
use rustfft::{Fft, FftDirection};

use super::problem::Problem;
use crate::data::dot;
use crate::formula::Function;
use crate::program::{Program, Step};

const PEAKS: usize = 8;
const MAX_GRID: usize = 1 << 22;

/// A sine, cosine or tangent whose argument has both a column and a parameter.
pub(super) struct Wave {
    pub argument: usize,
    /// The part of the argument that the wave runs along: `t` in `sin(w*t + phi)`.
    pub carrier: usize,
    /// The carrier's range.
    pub span: f64,
    /// Radians per unit of the carrier, the strongest first.
    pub peaks: Vec<f64>,
    /// Above this frequency the rows are too far apart to tell a wave from its aliases.
    limit: f64,
    /// The rows with the lowest and the highest carrier.
    ends: [usize; 2],
}

impl Wave {
    pub fn all(problem: &Problem) -> Vec<Wave> {
        let program = problem.program;
        let wave = |argument: usize| {
            let carrier = carrier(program, argument)?;
            let along = carrier_values(problem, carrier);
            let mut order: Vec<usize> = (0..along.len()).collect();
            order.sort_by(|a, b| along[*a].total_cmp(&along[*b]));
            let ends = [order[0], order[order.len() - 1]];
            let span = along[ends[1]] - along[ends[0]];
            let gaps = order.array_windows().map(|&[a, b]| along[b] - along[a]);
            let mut gaps: Vec<f64> = gaps.filter(|gap| *gap > 1e-9 * span).collect();
            if gaps.is_empty() || !span.is_normal() {
                return None;
            }
            // Uneven sampling resolves frequencies far above those that its mean spacing would.
            let tenth = gaps.len() / 10;
            let limit = PI / *gaps.select_nth_unstable_by(tenth, f64::total_cmp).1;
            Some(Wave {
                argument,
                carrier,
                span,
                peaks: Vec::new(),
                limit,
                ends,
            })
        };
        angles(program).filter_map(wave).collect()
    }

    /// Sets `peaks` from the periodogram of `residuals`, less their straight-line trend.
    pub fn listen(&mut self, problem: &Problem, residuals: &[f64]) {
        let along = carrier_values(problem, self.carrier);
        let places: Vec<f64> = along
            .iter()
            .map(|x| (x - along[self.ends[0]]) / self.span)
            .collect();
        let centred = |values: &[f64]| {
            let mean = values.iter().sum::<f64>() / values.len() as f64;
            values
                .iter()
                .map(|value| value - mean)
                .collect::<Vec<f64>>()
        };
        let (x, y) = (centred(&places), centred(residuals));
        let slope = dot(&x, &y) / dot(&x, &x);

        // The data fill a quarter of the grid, which gives four bins to the width of a peak.
        let cycles = (self.limit * self.span / TAU).min(50.0 * along.len() as f64);
        let size = ((32.0 * cycles) as usize)
            .clamp(256, MAX_GRID)
            .next_power_of_two();
        let mut grid = vec![Complex::new(0.0, 0.0); size];
        for (row, place) in places.iter().enumerate() {
            grid[(place * (size / 4) as f64).round() as usize].re += y[row] - slope * x[row];
        }
        Radix4::new(size, FftDirection::Forward).process(&mut grid);
        let power = |bin: usize| grid[bin].norm_sqr();
        let mut bins: Vec<usize> = (1..=((4.0 * cycles) as usize).min(size / 2))
            .filter(|&bin| power(bin) > power(bin - 1) && power(bin) >= power(bin + 1))
            .collect();
        bins.sort_by(|a, b| power(*b).total_cmp(&power(*a)));
        self.peaks = bins
            .iter()
            .take(PEAKS)
            .map(|bin| TAU * *bin as f64 / (4.0 * self.span))
            .collect();
    }

    pub fn is_alias(&self, problem: &Problem, values: &[f64]) -> bool {
        let [low, high] = self.ends.map(|row| problem.at(self.argument, values, row));
        (high - low).abs() > 1.000_001 * self.limit * self.span
    }
}

/// The arguments of periodic functions that hold a parameter.
pub(super) fn angles(program: &Program) -> impl Iterator<Item = usize> {
    let arguments = program.steps.iter().filter_map(|step| match step {
        Step::Call(Function::Sin | Function::Cos | Function::Tan, argument) => Some(*argument),
        _ => None,
    });
    arguments.filter(|argument| !program.parameters[*argument].is_empty())
}

fn carrier(program: &Program, step: usize) -> Option<usize> {
    if program.parameters[step].is_empty() {
        return program.varies[step].then_some(step);
    }
    program.steps[step]
        .operands()
        .find_map(|operand| carrier(program, operand))
}

fn carrier_values(problem: &Problem, carrier: usize) -> Vec<f64> {
    problem.evaluate(
        carrier,
        &vec![1.0; problem.linear.len() + problem.nonlinear.len()],
    )
}
