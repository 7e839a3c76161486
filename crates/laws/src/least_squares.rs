//! Linear least squares on any number of rows, by QR.

use std::ops::Range;

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;

use crate::data::largest;
use crate::program::BLOCK;

/// A column counts as a combination of others when less than this share of it is its own.
const DEPENDENT: f64 = 1e-12;

/// Some columns and, last, the target, reduced to a square triangle with the same inner products.
/// Any subset of the columns can then be fitted without looking at the rows again.
#[derive(Clone)]
pub(crate) struct System(DMatrix<f64>);

pub(crate) struct Solution {
    /// Zero for a column that earlier ones make redundant.
    pub coefficients: Vec<f64>,
    /// The sum of squared residuals.
    pub cost: f64,
}

impl System {
    /// `fill` writes a block of rows, column after column, the target last. The result is the same
    /// on any number of threads, and `None` if a value is not finite.
    pub fn from_rows(
        rows: usize,
        columns: usize,
        fill: &(dyn Fn(Range<usize>, &mut [f64]) + Sync),
    ) -> Option<System> {
        Self::reduce(0..rows, columns + 1, fill).map(System)
    }

    /// The target is the last of `columns`.
    pub fn from_columns(columns: &[Vec<f64>]) -> Option<System> {
        Self::from_rows(columns.first()?.len(), columns.len() - 1, &|block, out| {
            let parts = out.chunks_mut(block.len()).zip(columns);
            parts.for_each(|(out, column)| out.copy_from_slice(&column[block.clone()]));
        })
    }

    fn reduce(
        rows: Range<usize>,
        width: usize,
        fill: &(dyn Fn(Range<usize>, &mut [f64]) + Sync),
    ) -> Option<DMatrix<f64>> {
        if rows.len() <= BLOCK {
            let mut block = DMatrix::zeros(rows.len(), width);
            fill(rows, block.as_mut_slice());
            let is_finite = block.as_slice().iter().all(|value| value.is_finite());
            return is_finite.then(|| triangle(block));
        }
        let middle = rows.start + rows.len() / 2;
        let halves = [rows.start..middle, middle..rows.end];
        let reduce = |half| Self::reduce(half, width, fill);
        let parts: Vec<_> = if rows.len() > 16 * BLOCK {
            halves.into_par_iter().map(reduce).collect::<Option<_>>()?
        } else {
            halves.into_iter().map(reduce).collect::<Option<_>>()?
        };
        Some(triangle(DMatrix::from_fn(2 * width, width, |i, j| {
            parts[i / width][(i % width, j)]
        })))
    }

    pub fn columns(&self) -> usize {
        self.0.ncols() - 1
    }

    pub fn length(&self, column: usize) -> f64 {
        self.length_beyond(column, 0)
    }

    /// The length of the part of `column` that the `first` columns do not account for.
    pub fn length_beyond(&self, column: usize, first: usize) -> f64 {
        let entries = &self.0.as_slice()[column * self.0.nrows()..][first..=column];
        entries
            .iter()
            .fold(0.0, |length: f64, entry| length.hypot(*entry))
    }

    /// The system with only these columns, in this order.
    pub fn select(&self, columns: &[usize]) -> System {
        let kept = [columns, &[self.columns()]].concat();
        System(triangle(self.0.select_columns(&kept)))
    }

    pub fn without(&self, column: usize) -> System {
        System(triangle(self.0.clone().remove_column(column)))
    }

    /// The system with a penalty of `(damping * coefficient)²` on each column.
    pub fn damped(&self, damping: &[f64]) -> System {
        let size = self.0.nrows();
        let mut stacked = self.0.clone().resize_vertically(size + damping.len(), 0.0);
        for (column, damping) in damping.iter().enumerate() {
            stacked[(size + column, column)] = *damping;
        }
        System(triangle(stacked))
    }

    pub fn solve(&self) -> Solution {
        let last = self.columns();
        if let Some(redundant) = self.first_redundant() {
            let mut solution = self.without(redundant).solve();
            solution.coefficients.insert(redundant, 0.0);
            return solution;
        }
        let mut coefficients = DVector::from_fn(last, |row, _| self.0[(row, last)]);
        self.0
            .view((0, 0), (last, last))
            .solve_upper_triangular_mut(&mut coefficients);
        Solution {
            coefficients: coefficients.data.into(),
            cost: self.0[(last, last)].powi(2),
        }
    }

    /// The sum of squared residuals with these coefficients.
    pub fn cost(&self, coefficients: &[f64]) -> f64 {
        (&self.0 * DVector::from_vec([coefficients, &[-1.0]].concat())).norm_squared()
    }

    /// Each coefficient's standard error for residuals of variance 1, or `None` where other columns
    /// could take its place.
    pub fn errors(&self) -> Vec<Option<f64>> {
        let last = self.columns();
        if let Some(redundant) = self.first_redundant() {
            let mut errors = self.without(redundant).errors();
            let order: Vec<usize> = (0..=redundant).collect();
            let mixture = System(triangle(self.0.select_columns(&order))).solve();
            for (column, share) in mixture.coefficients.iter().enumerate() {
                if share.abs() * self.length(column) > 1e-6 * self.length(redundant) {
                    errors[column] = None;
                }
            }
            errors.insert(redundant, None);
            return errors;
        }
        let mut inverse = DMatrix::identity(last, last);
        self.0
            .view((0, 0), (last, last))
            .solve_upper_triangular_mut(&mut inverse);
        let length = |row| {
            inverse
                .row(row)
                .iter()
                .fold(0.0, |length: f64, entry| length.hypot(*entry))
        };
        (0..last)
            .map(|row| Some(length(row)).filter(|error| error.is_finite()))
            .collect()
    }

    fn first_redundant(&self) -> Option<usize> {
        (0..self.columns()).find(|&i| self.0[(i, i)].abs() <= DEPENDENT * self.length(i))
    }
}

/// The square R of a QR factorisation, safe from overflow whatever the columns' units.
fn triangle(mut matrix: DMatrix<f64>) -> DMatrix<f64> {
    let (rows, width) = matrix.shape();
    let normalise = |column: &mut [f64]| {
        let scale = largest(column).max(f64::MIN_POSITIVE);
        let inverse = 1.0 / scale;
        column.iter_mut().for_each(|value| *value *= inverse);
        scale
    };
    let scales: Vec<f64> = matrix
        .as_mut_slice()
        .chunks_mut(rows)
        .map(normalise)
        .collect();
    let r = matrix.qr().r();
    DMatrix::from_fn(width, width, |i, j| {
        if i < r.nrows() {
            r[(i, j)] * scales[j]
        } else {
            0.0
        }
    })
}
