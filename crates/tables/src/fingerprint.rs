//! A table's identity and row order, taken from its numbers alone.
//!
//! Columns and rows are sorted by hashes of their content, and the digest is a SHA-256 of the
//! numbers in that order. Sealed rows follow from both, so neither may change between releases.

use rayon::prelude::*;
use sa_record::Digest;
use sha2::{Digest as _, Sha256};

use crate::Sheet;
use crate::field::Field;

pub struct Fingerprint {
    pub digest: Digest,
    /// The rows that hold a number, in an order that does not depend on the file's.
    pub rows: Vec<usize>,
}

impl Fingerprint {
    pub fn of(sheet: &Sheet) -> Self {
        let is_counted = |it: &&Field| it.is_number() && !it.is_empty() && !it.is_index();
        let mut columns: Vec<&Field> = sheet.fields.iter().filter(is_counted).collect();
        columns.sort_by_key(|it| it.name());
        let length = sheet.lines.len();
        // The second round tells apart columns with the same values in other rows, as in a grid.
        let keys = column_keys(&columns, &vec![0; length]);
        let keys = column_keys(&columns, &row_keys(&columns, &keys, length));
        let mut keyed: Vec<_> = keys.into_iter().zip(columns).collect();
        keyed.sort_by_key(|it| it.0);
        let columns: Vec<&Field> = keyed.into_iter().map(|it| it.1).collect();
        let places: Vec<u64> = (1..=columns.len() as u64).map(mix).collect();
        let rows = row_keys(&columns, &places, length).into_iter().zip(0..);
        let has_number = |&(_, row): &(u64, usize)| columns.iter().any(|it| !it.is_missing(row));
        let mut rows: Vec<(u64, usize)> = rows.filter(has_number).collect();
        rows.sort_unstable_by_key(|it| it.0);
        let mut others: Vec<&Field> = sheet.fields.iter().filter(|it| !it.is_number()).collect();
        others.sort_by_key(|it| (it.numbers.is_empty(), it.name()));
        for equals in rows
            .chunk_by_mut(|a, b| a.0 == b.0)
            .filter(|it| it.len() > 1)
        {
            equals.sort_by_cached_key(|&(_, row)| {
                let cells = others
                    .iter()
                    .map(|it| (it.numbers.get(row).map(bits), &it.texts[row]));
                (cells.collect::<Vec<_>>(), row)
            });
        }
        let rows: Vec<usize> = rows.into_iter().map(|it| it.1).collect();
        let digests = columns.par_iter().map(|column| {
            let numbers = rows
                .iter()
                .map(|&row| bits(&column.numbers[row]).to_le_bytes());
            Sha256::digest(numbers.collect::<Vec<_>>().as_flattened()).into()
        });
        let digest = Digest::of(digests.collect::<Vec<[u8; 32]>>().as_flattened());
        Self { digest, rows }
    }
}

fn column_keys(columns: &[&Field], row_keys: &[u64]) -> Vec<u64> {
    let key = |column: &&Field| {
        let cells = column
            .numbers
            .iter()
            .zip(row_keys)
            .filter(|it| !it.0.is_nan());
        cells.fold(0, |sum: u64, (value, &row)| {
            sum.wrapping_add(mix(mix(bits(value)) ^ row))
        })
    };
    columns.par_iter().map(key).collect()
}

fn row_keys(columns: &[&Field], column_keys: &[u64], length: usize) -> Vec<u64> {
    let key = |row: usize| {
        let cells = columns.iter().zip(column_keys);
        cells.fold(0, |sum: u64, (it, &key)| {
            sum.wrapping_add(mix(mix(bits(&it.numbers[row])) ^ key))
        })
    };
    (0..length).into_par_iter().map(key).collect()
}

/// Every missing value has the same bits.
fn bits(value: &f64) -> u64 {
    if value.is_nan() {
        u64::MAX
    } else {
        value.to_bits()
    }
}

/// SplitMix64's step.
pub fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}
