//! What one cell says: nothing, or a number with perhaps an error bar and a unit.

use sa_record::{CellText, DecimalMark, Study};

use crate::{dates, units};

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub value: f64,
    pub error: Option<f64>,
    pub unit: Option<String>,
}

/// A cell at a glance, enough to tell names from data.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Empty,
    Value,
    WithUnit,
    Text,
}

/// Which cells mean "no value" in this study.
#[derive(Default)]
pub struct Missing {
    added: Cells,
    real: Cells,
}

/// Cells that a person named. `-9.990` is the same as `-9.99`.
#[derive(Default)]
pub struct Cells {
    texts: Vec<String>,
    numbers: Vec<f64>,
}

pub const SHEET_ERRORS: [&str; 7] = [
    "#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!",
];
/// In any column. `Na` and `None` can be real text.
const NO_TEXT: [&str; 9] = ["", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "<NA>", "NaT"];
/// Among numbers, in any letter case.
const NO_NUMBER: [&str; 20] = [
    "na", "n/a", "n.a.", "nan", "-nan", "null", "none", "missing", "-", "--", "---", "–", "—", "−",
    "?", ".", "..", "...", "\\n", "#na",
];

impl Missing {
    pub fn of(study: &Study) -> Self {
        Self {
            added: Cells::of(&study.missing),
            real: Cells::of(&study.not_missing),
        }
    }

    pub fn is_text(&self, cell: &str) -> bool {
        let usual = NO_TEXT.contains(&cell) || SHEET_ERRORS.contains(&cell);
        self.added.has_text(cell) || (usual && !self.real.has_text(cell))
    }

    pub fn is_cell(&self, cell: &str) -> bool {
        let usual = NO_NUMBER.iter().any(|it| it.eq_ignore_ascii_case(cell));
        self.is_text(cell) || (usual && !self.real.has_text(cell))
    }

    pub fn is_number(&self, value: f64) -> bool {
        self.added.numbers.contains(&value)
    }

    pub fn is_real(&self, value: f64) -> bool {
        self.real.numbers.contains(&value)
    }

    pub fn shape(&self, cell: &str) -> Shape {
        match read_either(cell) {
            Some(Reading { unit: None, .. }) => Shape::Value,
            Some(_) => Shape::WithUnit,
            None if self.is_cell(cell) => Shape::Empty,
            None if is_near_number(cell) || dates::is_date(cell) => Shape::Value,
            None => Shape::Text,
        }
    }
}

impl Cells {
    fn of(cells: &[CellText]) -> Self {
        let texts: Vec<String> = cells.iter().map(|it| it.0.trim().to_owned()).collect();
        let readings = texts.iter().filter_map(|it| read_either(it));
        let plain = readings.filter(|it| it.unit.is_none() && it.error.is_none());
        let numbers = plain.map(|it| it.value).collect();
        Self { texts, numbers }
    }

    fn has_text(&self, cell: &str) -> bool {
        self.texts.iter().any(|it| it.eq_ignore_ascii_case(cell))
    }
}

pub fn is_number(cell: &str) -> bool {
    read_either(cell).is_some_and(|it| it.unit.is_none())
}

/// Meant as a measurement, but not one that can be fitted: `<0.01`, `inf`.
pub fn is_near_number(cell: &str) -> bool {
    let bound = cell.strip_prefix(['<', '>', '≤', '≥', '~', '≈']);
    bound.is_some_and(|rest| read_either(rest.trim_start_matches(['=', ' '])).is_some())
        || cell.parse::<f64>().is_ok_and(f64::is_infinite)
}

pub fn read_either(cell: &str) -> Option<Reading> {
    read(cell, DecimalMark::Point).or_else(|| read(cell, DecimalMark::Comma))
}

/// The quick way, for a cell that holds only a number.
pub fn plain(cell: &str, mark: DecimalMark) -> Option<f64> {
    let value: f64 = match mark {
        DecimalMark::Point => fast_float2::parse(cell).ok()?,
        DecimalMark::Comma => {
            let mut buffer = [0; 32];
            let swapped = buffer.get_mut(..cell.len())?;
            for (to, from) in swapped.iter_mut().zip(cell.bytes()) {
                *to = match from {
                    b',' => b'.',
                    b'.' => return None,
                    other => other,
                };
            }
            fast_float2::parse(swapped).ok()?
        }
    };
    value.is_finite().then_some(value)
}

pub fn read(cell: &str, mark: DecimalMark) -> Option<Reading> {
    if let Some(value) = plain(cell, mark) {
        let (error, unit) = (None, None);
        return Some(Reading { value, error, unit });
    }
    if cell.len() > 80 || cell.starts_with(char::is_alphabetic) {
        return None;
    }
    let text: String = cell.chars().map(as_typed).collect();
    let text = text.replace("+/-", "±").replace("+-", "±");
    // A column of error bars may repeat the sign in each cell.
    let text = text.trim_start_matches('±');
    let currency = text.chars().next().filter(|it| "$€£¥".contains(*it));
    let text = text[currency.map_or(0, char::len_utf8)..].trim_start();
    let bracketed = text.strip_prefix('(');
    let (digits, rest) = mantissa(bracketed.unwrap_or(text), mark)?;
    let (power, mut rest) = exponent(rest);
    let mut error = None;
    if let Some(after) = rest.trim_start().strip_prefix('±') {
        let (digits, after) = mantissa(after.trim_start(), mark)?;
        let (power, after) = exponent(after);
        (error, rest) = (Some((digits, power)), after);
    } else if let Some(after) = rest.strip_prefix('(') {
        // In `1.23(4)` the error is in units of the last digit; in `12.3(1.4)` it is in full.
        let (last, after) = mantissa(after, mark)?;
        let decimals = digits.split_once('.').map_or(0, |it| it.1.len() as i32);
        let shift = if last.contains('.') { 0 } else { decimals };
        (error, rest) = (Some((last, power - shift)), after.strip_prefix(')')?);
    }
    if bracketed.is_some() {
        // `(1.25)` alone is negative to an accountant and doubtful to a scientist.
        rest = error.as_ref().and(rest.strip_prefix(')'))?;
    }
    let (shared, rest) = if error.is_some() {
        exponent(rest)
    } else {
        (0, rest)
    };
    let unit = rest.trim_start();
    let is_word = rest.starts_with(' ') && unit.chars().all(char::is_alphabetic);
    // `5 ± 2%` may be a relative error.
    let is_unclear = unit == "%" && error.is_some() && bracketed.is_none();
    if !(unit.is_empty() || is_word || units::is_suffix(unit)) || is_unclear {
        return None;
    }
    let number = |(digits, power): (String, i32)| {
        plain(&format!("{digits}e{}", power + shared), DecimalMark::Point)
    };
    let unit = (!unit.is_empty()).then(|| unit.to_owned());
    Some(Reading {
        value: number((digits, power))?,
        error: error.map(number).map_or(Some(None), |it| it.map(Some))?,
        unit: unit.or(currency.map(String::from)),
    })
}

/// Not NFKC, which would turn `10³` into `103`.
fn as_typed(c: char) -> char {
    match c {
        '−' | '–' | '‐' | '‑' => '-',
        '’' => '\'',
        '！'..='～' => char::from_u32(c as u32 - 0xfee0).unwrap_or(c),
        _ if c.is_whitespace() => ' ',
        _ => c,
    }
}

/// The leading digits with a point and without thousands separators, and what follows them.
fn mantissa(text: &str, mark: DecimalMark) -> Option<(String, &str)> {
    let (point, thousands) = match mark {
        DecimalMark::Point => ('.', ','),
        DecimalMark::Comma => (',', '.'),
    };
    let run = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (whole, mut rest) = unsigned.split_at(run(unsigned));
    let mut digits = text[..text.len() - rest.len()].to_owned();
    if (1..=3).contains(&whole.len()) && !whole.starts_with('0') {
        let separator = rest
            .chars()
            .next()
            .filter(|it| [thousands, ' ', '\''].contains(it));
        while let Some(group) = separator.and_then(|it| rest.strip_prefix(it))
            && run(group) == 3
        {
            digits.push_str(&group[..3]);
            rest = &group[3..];
        }
    }
    if let Some(fraction) = rest.strip_prefix(point) {
        digits.push('.');
        digits.push_str(&fraction[..run(fraction)]);
        rest = &fraction[run(fraction)..];
    }
    digits
        .contains(|c: char| c.is_ascii_digit())
        .then_some((digits, rest))
}

/// A leading `e-3`, `D+03`, `×10^-3` or `×10⁻³`, and what follows it.
fn exponent(text: &str) -> (i32, &str) {
    const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺";
    let times = text.trim_start().strip_prefix(['×', 'x', '*', '·']);
    let ten = times.and_then(|it| it.trim_start().strip_prefix("10"));
    let typed = text.strip_prefix(['e', 'E', 'd', 'D']);
    let (power, rest) = if let Some(after) = typed.or(ten.and_then(|it| it.strip_prefix('^'))) {
        let unsigned = after.strip_prefix(['+', '-']).unwrap_or(after);
        let rest = unsigned.trim_start_matches(|c: char| c.is_ascii_digit());
        (after[..after.len() - rest.len()].to_owned(), rest)
    } else if let Some(after) = ten {
        let places = after
            .chars()
            .map_while(|c| RAISED.chars().position(|it| it == c));
        let power = places.map(|place| char::from(b"0123456789-+"[place]));
        (
            power.collect(),
            after.trim_start_matches(|c| RAISED.contains(c)),
        )
    } else {
        return (0, text);
    };
    power
        .parse::<i16>()
        .map_or((0, text), |it| (it.into(), rest))
}
