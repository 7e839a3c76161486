//! Decides which rows are sealed.
//!
//! Rows that may not be parted form a bundle: those with identical features, joined with those
//! that share a group or a place in the order. Only whole bundles are sealed.

use std::cmp::Reverse;

use rand::rngs::ChaCha20Rng;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;
use sa_record::{Code, Digest, HoldoutRequest, Problem};

use crate::Values;
use crate::fingerprint::mix;

pub const LEAST_SEALED: usize = 2;
pub const LEAST_WORKING: usize = 3;
const DEFAULT_SHARE: f64 = 0.2;
const MOST_FOLDS: usize = 10;

/// For each row, the first row of its bundle.
#[derive(Clone)]
pub struct Bundles(Vec<usize>);

pub fn check(request: &HoldoutRequest, has_file: bool) -> Result<(), Problem> {
    let has_file = has_file || request.input.is_some();
    let ways = [
        request.group_by.is_some(),
        request.order_by.is_some(),
        has_file,
    ];
    let (message, hint) = match request.share {
        _ if ways.iter().filter(|&&it| it).count() > 1 => (
            "The study asks for more than one kind of holdout.",
            "Keep one of `--group-by`, `--order-by` and `--holdout-file` (in a study file, \
             `group_by`, `order_by` and `input` under `holdout`).",
        ),
        Some(_) if has_file => (
            "A holdout file is sealed whole, so it takes no share.",
            "Leave out `--holdout-share` (in a study file, `share` under `holdout`).",
        ),
        Some(share) if !(share > 0.0 && share < 1.0) => (
            "The holdout's share must be above 0 and below 1.",
            "To seal a fifth of the rows, write `--holdout-share 0.2` (in a study file, `share` \
             under `holdout`).",
        ),
        _ => return Ok(()),
    };
    Err(Problem::new(Code::InvalidStudy, message, hint))
}

/// A lot for each of a table's rows, in the order of its fingerprint.
pub fn lots(digest: Digest, seed: u64) -> impl Iterator<Item = u64> {
    let key = Digest::of([&digest.0[..], &seed.to_le_bytes()].concat());
    let mut stream = ChaCha20Rng::from_seed(key.0);
    std::iter::repeat_with(move || stream.next_u64())
}

/// A hash of each row's values in these columns.
pub fn row_hashes(columns: &[&Values], rows: usize) -> Vec<u64> {
    let hash = |row: usize| {
        columns.iter().fold(0, |hash, column| match column {
            Values::Numbers(numbers) => mix(hash ^ numbers[row].to_bits()),
            Values::Text(texts) => texts[row]
                .bytes()
                .fold(hash, |it, byte| mix(it ^ u64::from(byte))),
        })
    };
    (0..rows).into_par_iter().map(hash).collect()
}

impl Bundles {
    /// Bundles the rows that agree in all of `columns`.
    pub fn of(columns: &[&Values], rows: usize) -> Self {
        Self((0..rows).collect()).joined(columns)
    }

    pub fn joined(mut self, columns: &[&Values]) -> Self {
        let hashes = row_hashes(columns, self.0.len());
        let mut rows: Vec<(u64, usize)> = hashes.into_iter().zip(0..).collect();
        rows.sort_unstable_by_key(|it| it.0);
        for [a, b] in rows.array_windows().filter(|[a, b]| a.0 == b.0) {
            let (a, b) = (self.first(a.1), self.first(b.1));
            self.0[a.max(b)] = a.min(b);
        }
        for row in 0..self.0.len() {
            self.0[row] = self.0[self.0[row]];
        }
        self
    }

    fn first(&mut self, mut row: usize) -> usize {
        while self.0[row] != row {
            self.0[row] = self.0[self.0[row]];
            row = self.0[row];
        }
        row
    }

    pub fn count(&self) -> usize {
        self.firsts().count()
    }

    fn firsts(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.0.len()).filter(|&row| self.0[row] == row)
    }

    /// Each bundle's size, at its first row.
    fn sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.0.len()];
        for &first in &self.0 {
            sizes[first] += 1;
        }
        sizes
    }

    fn by_lot(&self, lots: &[u64]) -> Vec<usize> {
        let mut firsts: Vec<(u64, usize)> = self.firsts().map(|row| (lots[row], row)).collect();
        firsts.sort_unstable_by_key(|it| it.0);
        firsts.into_iter().map(|it| it.1).collect()
    }

    /// Each row's fold, unless some fold would leave too few rows to fit.
    pub fn folds(&self, lots: &[u64]) -> Option<Vec<usize>> {
        let (sizes, mut firsts) = (self.sizes(), self.by_lot(lots));
        firsts.sort_by_key(|&it| Reverse(sizes[it]));
        let mut loads = vec![0; firsts.len().min(MOST_FOLDS)];
        let mut folds = vec![0; self.0.len()];
        for first in firsts {
            let lightest = (0..loads.len()).min_by_key(|&fold| loads[fold])?;
            loads[lightest] += sizes[first];
            folds[first] = lightest;
        }
        let is_enough = loads
            .iter()
            .all(|load| self.0.len() - load >= LEAST_WORKING);
        is_enough.then(|| self.0.iter().map(|&first| folds[first]).collect())
    }

    /// Whether each row is sealed. With no `lots`, the bundles that start last are.
    ///
    /// Each side gets at least two of the `distinct` feature rows: one alone can neither be
    /// fitted nor scored.
    pub fn seal(
        &self,
        distinct: &Self,
        lots: Option<&[u64]>,
        share: Option<f64>,
    ) -> Option<Vec<bool>> {
        let rows = self.0.len();
        let wanted = (share.unwrap_or(DEFAULT_SHARE) * rows as f64).round() as usize;
        let wanted = wanted.max(LEAST_SEALED);
        let (sizes, mut kinds) = (self.sizes(), vec![0; rows]);
        for first in distinct.firsts() {
            kinds[self.0[first]] += 1;
        }
        let order = lots.map_or_else(|| self.firsts().rev().collect(), |it| self.by_lot(it));
        let (mut sealed, mut size, mut kind, all) = (vec![false; rows], 0, 0, distinct.count());
        // First the bundles that bring the size nearer to the share, then any that are needed.
        for must_help in [true, false] {
            for &first in &order {
                if kind >= 2 && size >= wanted {
                    break;
                }
                let fits =
                    rows - size >= sizes[first] + LEAST_WORKING && all - kind >= kinds[first] + 2;
                let helps = 2 * size + sizes[first] <= 2 * wanted;
                if sealed[first] {
                    continue;
                } else if fits && if must_help { helps } else { kind < 2 } {
                    sealed[first] = true;
                    (size, kind) = (size + sizes[first], kind + kinds[first]);
                } else if lots.is_none() {
                    break;
                }
            }
        }
        (kind >= 2).then(|| self.0.iter().map(|&first| sealed[first]).collect())
    }
}
