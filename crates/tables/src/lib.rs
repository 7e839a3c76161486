//! Tables as people save them, turned into clean columns. Nothing here touches a disk.
//!
//! [`read`] takes a file's bytes to a [`Sheet`]: `delimited` or `workbook` gives a `grid` of
//! cells, `layout` finds the table in it, and each column becomes a typed `field`. [`prepare`]
//! takes a sheet to the [`Table`]s of a study: `choice` picks columns, `faults` checks them,
//! `fingerprint` puts the rows in an order of their own, and `split` seals some.

mod applying;
mod categories;
mod cell;
mod choice;
mod dates;
mod delimited;
mod dialect;
mod error_bars;
mod faults;
mod field;
mod fingerprint;
mod formula;
mod grid;
mod holdout_file;
mod layout;
mod limits;
mod names;
mod prepare;
mod request;
mod selection;
mod sheet;
mod split;
mod stored;
mod survey;
mod table;
mod target;
mod units;
mod workbook;

pub use limits::MAX_BYTES;
pub use names::identifier;
pub use prepare::{Prepared, Sealed, prepare};
pub use sheet::{Sheet, is_table, read};
pub use table::{Column, Table, Values};

use sa_record::LeftOutRows;

fn pattern(text: &str) -> regex::Regex {
    regex::Regex::new(text).expect("patterns are written in the source")
}

/// Names for a message, each in backticks.
fn listed(names: &[&str]) -> String {
    const SHOWN: usize = 30;
    let more = if names.len() > SHOWN { ", …" } else { "" };
    format!("`{}`{more}", names[..names.len().min(SHOWN)].join("`, `"))
}

fn left_out_rows(reason: String, mut lines: Vec<usize>) -> Option<LeftOutRows> {
    let count = lines.len();
    lines.sort_unstable();
    lines.truncate(10);
    (count > 0).then_some(LeftOutRows {
        reason,
        count,
        lines,
    })
}
