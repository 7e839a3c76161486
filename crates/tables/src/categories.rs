//! Text columns as categories, which only a predictor can use.

use std::collections::{HashMap, HashSet};

use crate::choice::CONSTANT;
use crate::field::{Field, Source};

pub const MOST: usize = 100;

/// Why a text column is no feature.
pub fn unfit(field: &Field, target: &Field) -> Option<&'static str> {
    if field.is_constant() {
        Some(CONSTANT)
    } else if is_free_text(field) {
        Some("its texts are names or remarks, not categories")
    } else if is_relabelling(field, target) {
        Some("it is the target under other names")
    } else {
        None
    }
}

/// A category comes twice on average.
pub fn is_free_text(field: &Field) -> bool {
    let filled = field.texts.iter().filter(|it| !it.is_empty());
    let distinct = filled.collect::<HashSet<_>>().len();
    distinct > MOST || 2 * distinct > field.texts.len() - field.missing
}

/// Whether cells that do not all read as numbers are codes, such as `01`, `02` and `1A`. A slip
/// among measurements comes once, and `ND` or `<1` is no code.
pub fn are_codes(source: Source) -> bool {
    let cells = (0..source.rows.len()).map(|row| source.cell(row));
    let mut times: HashMap<&str, usize> = HashMap::new();
    for cell in cells.filter(|it| !source.missing.is_cell(it)) {
        *times.entry(cell).or_default() += 1;
        if times.len() > MOST {
            return false;
        }
    }
    let is_whole = |cell: &str| cell.bytes().all(|it| it.is_ascii_digit());
    let is_code = |cell: &str| {
        let is_part = |it: &str| !it.is_empty() && it.chars().all(char::is_alphanumeric);
        cell.split(['-', '_']).all(is_part) && cell.contains(|it: char| it.is_ascii_digit())
    };
    let mut others = times.iter().filter(|it| !is_whole(it.0));
    2 * times.len() <= times.values().sum()
        && others.clone().all(|it| is_code(it.0))
        && others.any(|it| *it.1 > 1)
}

/// Whether its values and the target's pair off one to one.
fn is_relabelling(field: &Field, target: &Field) -> bool {
    let class = |row: usize| {
        (
            target.texts.get(row),
            target.numbers.get(row).map(|it| it.to_bits()),
        )
    };
    let rows = (0..field.texts.len()).filter(|&it| !field.is_missing(it) && !target.is_missing(it));
    let pairs: HashSet<_> = rows.map(|row| (&field.texts[row], class(row))).collect();
    let own: HashSet<_> = pairs.iter().map(|it| it.0).collect();
    let classes: HashSet<_> = pairs.iter().map(|it| it.1).collect();
    pairs.len() == own.len() && pairs.len() == classes.len()
}
