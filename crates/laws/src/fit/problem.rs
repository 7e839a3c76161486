//! Local least squares by variable projection: parameters that enter linearly are solved exactly,
//! and Levenberg–Marquardt moves the others.

use super::Stop;
use crate::least_squares::System;
use crate::program::{Program, Trace};

pub(super) struct Problem<'a> {
    pub program: &'a Program,
    pub columns: Vec<&'a [f64]>,
    pub target: &'a [f64],
    pub weights: &'a [f64],
    pub linear: Vec<usize>,
    pub nonlinear: Vec<usize>,
    /// Costs below this are floating-point error, and so all equal.
    pub exact: f64,
}

#[derive(Clone)]
pub(super) struct Point {
    pub values: Vec<f64>,
    /// The weighted sum of squared residuals.
    pub cost: f64,
}

impl<'a> Problem<'a> {
    pub fn new(
        program: &'a Program,
        columns: Vec<&'a [f64]>,
        target: &'a [f64],
        weights: &'a [f64],
    ) -> Self {
        let (mut linear, mut nonlinear) = (Vec::new(), Vec::new());
        for parameter in 0..program.parameters[program.root()].len() {
            linear.push(parameter);
            if !program.is_linear(program.root(), &linear) {
                nonlinear.extend(linear.pop());
            }
        }
        let exact = target
            .iter()
            .zip(weights)
            .map(|(y, weight)| (1e-15 * y * weight).powi(2))
            .sum();
        Problem {
            program,
            columns,
            target,
            weights,
            linear,
            nonlinear,
            exact,
        }
    }

    pub fn rows(&self) -> usize {
        self.target.len()
    }

    pub fn at(&self, step: usize, values: &[f64], row: usize) -> f64 {
        self.program.at(step, &self.columns, values, row)
    }

    pub fn evaluate(&self, step: usize, values: &[f64]) -> Vec<f64> {
        self.program
            .evaluate(step, &self.columns, values, self.rows())
    }

    /// Weighted.
    pub fn residuals(&self, values: &[f64]) -> Vec<f64> {
        let predicted = self.evaluate(self.program.root(), values);
        (0..self.rows())
            .map(|row| (self.target[row] - predicted[row]) * self.weights[row])
            .collect()
    }

    /// Whether `cost` is lower than `other` by more than the error of computing them.
    pub fn improves(&self, cost: f64, other: f64) -> bool {
        cost.sqrt() < other.sqrt() * (1.0 - 1e-7) - 1e3 * self.exact.sqrt()
    }

    /// The best point with these nonlinear values, or `None` if the formula is undefined there.
    pub fn project(&self, mut values: Vec<f64>) -> Option<Point> {
        self.linear
            .iter()
            .for_each(|parameter| values[*parameter] = 0.0);
        let solution = self.linearise(&values, &self.linear)?.solve();
        for (parameter, value) in self.linear.iter().zip(solution.coefficients) {
            values[*parameter] = value;
        }
        let is_finite = solution.cost.is_finite() && values.iter().all(|value| value.is_finite());
        is_finite.then_some(Point {
            values,
            cost: solution.cost,
        })
    }

    /// Goes downhill until the cost falls by less than the share `tolerance`.
    pub fn descend(
        &self,
        mut point: Point,
        iterations: usize,
        tolerance: f64,
        stop: Stop,
    ) -> Point {
        let order = [&self.linear[..], &self.nonlinear].concat();
        let linear: Vec<usize> = (0..self.linear.len()).collect();
        let mut damping: f64 = 1e-3;
        for _ in 0..iterations {
            let Some(system) = self.linearise(&point.values, &order) else {
                break;
            };
            let attainable = system.solve().cost;
            if point.cost - attainable <= tolerance * point.cost + self.exact * 1e-2 || stop() {
                break;
            }
            // Damp each parameter by the effect that the linear ones cannot make up for.
            let scales: Vec<f64> = (0..order.len())
                .map(|column| {
                    if column < linear.len() {
                        0.0
                    } else {
                        system.length_beyond(column, linear.len())
                    }
                })
                .collect();
            let mut growth = 4.0;
            let next = loop {
                let penalties: Vec<f64> =
                    scales.iter().map(|scale| scale * damping.sqrt()).collect();
                let mut values = point.values.clone();
                for (parameter, step) in order
                    .iter()
                    .zip(system.damped(&penalties).solve().coefficients)
                {
                    values[*parameter] += step;
                }
                match self.project(values) {
                    Some(next) if next.cost < point.cost => break next,
                    _ if damping > 1e10 || stop() => return point,
                    _ => damping *= growth,
                }
                growth *= 2.0;
            };
            damping = (damping / 10.0).max(1e-24);
            point = next;
        }
        point
    }

    /// Standard errors for weighted residuals of variance 1.
    pub fn errors(&self, values: &[f64]) -> Vec<Option<f64>> {
        let all: Vec<usize> = (0..values.len()).collect();
        self.linearise(values, &all)
            .map_or(vec![None; values.len()], |system| system.errors())
    }

    /// The derivatives by the `wanted` parameters, against the residuals.
    fn linearise(&self, values: &[f64], wanted: &[usize]) -> Option<System> {
        System::from_rows(self.rows(), wanted.len(), &|rows, out| {
            let mut trace = Trace::default();
            self.program
                .run(&self.columns, values, rows.clone(), &mut trace);
            let (derivatives, residuals) = out.split_at_mut(wanted.len() * rows.len());
            self.program.derivatives(&trace, wanted, derivatives);
            let pairs = self.target[rows.clone()]
                .iter()
                .zip(trace.of(self.program.root()));
            residuals
                .iter_mut()
                .zip(pairs)
                .for_each(|(residual, (y, p))| *residual = y - p);
            for column in out.chunks_mut(rows.len()) {
                column
                    .iter_mut()
                    .zip(&self.weights[rows.clone()])
                    .for_each(|(value, weight)| *value *= weight);
            }
        })
    }
}
