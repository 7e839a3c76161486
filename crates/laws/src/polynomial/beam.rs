//! Forward selection of terms on a sample of rows, following several choices at once.

use rayon::prelude::*;

use super::models::Table;
use super::terms::{Term, Variables};
use crate::data::{dot, largest, pick};
use crate::fit::Stop;

/// A term is passed over when less than this share of its squared length is new, because the
/// formula would be a difference of nearly equal numbers.
const NEW_SHARE: f64 = 1e-12;

/// Promising sets of 1 to `max_terms` terms from `pool`, smallest first. An exact fit ends the search.
pub(super) fn select(
    variables: &Variables,
    pool: &[Term],
    table: &Table,
    rows: &[usize],
    max_terms: usize,
    stop: Stop,
) -> Vec<Vec<Term>> {
    let weights = pick(&table.weights, rows);
    let column = |term: &Term| {
        let mut column = weights.clone();
        variables.multiply(term, rows.iter().copied(), &mut column);
        normalised(column)
    };
    let columns: Vec<Vec<f64>> = pool.par_iter().with_min_len(64).map(column).collect();
    let target: Vec<f64> = rows
        .iter()
        .zip(&weights)
        .map(|(row, weight)| table.data.target[*row] * weight)
        .collect();
    let exact = table.rounding * rows.len() as f64;
    let work = rows.len() * pool.len();
    let width = (10_000_000 / work.max(1)).clamp(4, 16);

    let empty = Path {
        chosen: Vec::new(),
        basis: Vec::new(),
        residuals: target,
        new_shares: vec![1.0; pool.len()],
        gains: Vec::new(),
    };
    let mut paths = vec![empty.extended(None, &column(&Term::new()), &columns)];
    let mut found = Vec::new();
    for size in 1..=max_terms {
        // The first term is always tried, so that a stopped search has something to show.
        if paths.iter().any(|path| path.cost() <= exact) || (size > 1 && stop()) {
            break;
        }
        let mut moves = Vec::new();
        for path in &paths {
            let mut terms: Vec<Term> = path
                .chosen
                .iter()
                .map(|index| pool[*index].clone())
                .collect();
            terms.sort_by_key(Vec::len);
            let surprise = variables.surprise(&terms, rows.len());
            let cost = path.cost();
            for (index, gain) in path
                .gains
                .iter()
                .enumerate()
                .filter(|(_, gain)| **gain > 0.0)
            {
                let misfit =
                    (cost - gain).max(1e-12 * cost).ln() * (rows.len() - size - 1) as f64 / 2.0;
                moves.push((
                    misfit + surprise + variables.added_surprise(&pool[index], &terms, rows.len()),
                    path,
                    index,
                ));
            }
        }
        moves.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut sets: Vec<Vec<usize>> = Vec::new();
        let is_new = |(_, path, index): &(f64, &Path, usize)| {
            let mut set = [&path.chosen[..], &[*index]].concat();
            set.sort_unstable();
            !sets.contains(&set) && {
                sets.push(set);
                true
            }
        };
        let moves: Vec<_> = moves.into_iter().filter(is_new).take(width).collect();
        let extend = |(_, path, index): &(f64, &Path, usize)| {
            path.extended(Some(*index), &columns[*index], &columns)
        };
        paths = if work > 100_000 {
            moves.par_iter().map(extend).collect()
        } else {
            moves.iter().map(extend).collect()
        };
        found.extend(
            sets.iter()
                .map(|set| set.iter().map(|index| pool[*index].clone()).collect()),
        );
    }
    found
}

/// Some chosen terms, and what each other term would add to them.
struct Path {
    chosen: Vec<usize>,
    /// Orthonormal, and spans the constant and the chosen terms.
    basis: Vec<Vec<f64>>,
    residuals: Vec<f64>,
    new_shares: Vec<f64>,
    gains: Vec<f64>,
}

impl Path {
    fn cost(&self) -> f64 {
        dot(&self.residuals, &self.residuals)
    }

    fn extended(&self, index: Option<usize>, column: &[f64], columns: &[Vec<f64>]) -> Path {
        let mut direction = column.to_vec();
        // The second pass removes what rounding left of the first.
        for earlier in self.basis.iter().chain(&self.basis) {
            remove(earlier, &mut direction);
        }
        let direction = normalised(direction);
        let mut residuals = self.residuals.clone();
        for earlier in [&direction].into_iter().chain(&self.basis) {
            remove(earlier, &mut residuals);
        }
        let assess = |(column, share): (&Vec<f64>, &f64)| {
            let share = share - dot(column, &direction).powi(2);
            (
                share,
                if share > NEW_SHARE {
                    dot(column, &residuals).powi(2) / share
                } else {
                    0.0
                },
            )
        };
        let (new_shares, gains) = columns.iter().zip(&self.new_shares).map(assess).unzip();
        Path {
            chosen: self.chosen.iter().copied().chain(index).collect(),
            basis: self.basis.iter().cloned().chain([direction]).collect(),
            residuals,
            new_shares,
            gains,
        }
    }
}

fn remove(direction: &[f64], from: &mut [f64]) {
    let overlap = dot(direction, from);
    from.iter_mut()
        .zip(direction)
        .for_each(|(value, direction)| *value -= overlap * direction);
}

fn normalised(mut vector: Vec<f64>) -> Vec<f64> {
    let unit = largest(&vector).max(f64::MIN_POSITIVE);
    vector.iter_mut().for_each(|value| *value /= unit);
    let length = dot(&vector, &vector).sqrt().max(1.0);
    vector.iter_mut().for_each(|value| *value /= length);
    vector
}
