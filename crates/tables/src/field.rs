//! One column as read: its type, its values, and the cell that stops it from being used.

use rayon::prelude::*;
use sa_record::{ColumnKind, DecimalMark, Variable};

use crate::cell::{self, Missing};
use crate::dates::{self, Order};
use crate::grid::Row;
use crate::names::{Header, fold};
use crate::stored::unguarded;

pub struct Field {
    pub header: Header,
    pub variable: Variable,
    pub kind: ColumnKind,
    /// For numbers, and for dates as seconds. NaN where a cell is missing or stray.
    pub numbers: Vec<f64>,
    /// For text, and for dates as written.
    pub texts: Vec<String>,
    /// Every cell as it stands, kept only for a table that predictions are to be added to.
    pub written: Vec<String>,
    pub missing: usize,
    /// Raised only if the column is used.
    pub fault: Option<Fault>,
    /// Holds the `±` parts of the field before it.
    pub is_plus_minus: bool,
    /// Text, though most of its cells read as numbers.
    pub holds_codes: bool,
}

pub struct Fault {
    pub kind: FaultKind,
    pub line: usize,
    /// The cell at `line`, then a few others like it.
    pub cells: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FaultKind {
    NotNumber,
    NotDate,
    OtherUnit,
    DecimalMark,
    DayOrMonth,
}

/// The cells of one column.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub rows: &'a [Row<'a>],
    pub column: usize,
    pub missing: &'a Missing,
}

/// What a column's cells show of its decimal mark.
#[derive(Default)]
pub struct Marks {
    pub points: usize,
    pub commas: usize,
    /// The first row that reads differently with each mark, such as `1,234`.
    pub open: Option<usize>,
}

const SERIAL_OF_1970: f64 = 25_569.0;

impl<'a> Source<'a> {
    pub fn cell(self, row: usize) -> &'a str {
        self.rows[row].cell(self.column)
    }

    /// Numbers if at least half of the filled cells are, else dates likewise, else text.
    pub fn kind(self) -> ColumnKind {
        let is_filled = |cell: &&str| !self.missing.is_cell(cell);
        let spread = |step| {
            let cells = (0..self.rows.len()).step_by(step).map(|row| self.cell(row));
            cells.filter(is_filled).collect::<Vec<_>>()
        };
        let mut sample = spread((self.rows.len() / 500) | 1);
        if sample.len() < 50 {
            sample = spread(1);
        }
        let is_mostly = |test: &dyn Fn(&str) -> bool| {
            sample.iter().filter(|it| test(it)).count() * 2 >= sample.len()
        };
        if is_mostly(&|it| cell::read_either(it).is_some() || cell::is_near_number(it)) {
            ColumnKind::Number
        } else if is_mostly(&dates::is_date) {
            ColumnKind::Date
        } else {
            ColumnKind::Text
        }
    }

    pub fn marks(self) -> Marks {
        let mut marks = Marks::default();
        for (index, row) in self.rows.iter().enumerate() {
            let text = row.cell(self.column);
            let has_mark = text.bytes().any(|it| it == b'.' || it == b',');
            if !has_mark || row.stored_number(self.column).is_some() {
                continue;
            }
            let point = cell::read(text, DecimalMark::Point);
            match (point, cell::read(text, DecimalMark::Comma)) {
                (Some(_), None) => marks.points += 1,
                (None, Some(_)) => marks.commas += 1,
                (point, comma) if point != comma => marks.open = marks.open.or(Some(index)),
                _ => {}
            }
            if marks.points + marks.commas == 100 {
                break;
            }
        }
        marks
    }

    pub fn text(self, header: Header) -> Field {
        let texts = (0..self.rows.len()).into_par_iter().map(|row| {
            let cell = Some(self.cell(row)).filter(|it| !self.missing.is_text(it));
            unguarded(cell.unwrap_or_default()).to_owned()
        });
        let texts: Vec<String> = texts.collect();
        Field {
            kind: ColumnKind::Text,
            missing: texts.iter().filter(|it| it.is_empty()).count(),
            texts,
            ..Field::of_numbers(header, Vec::new())
        }
    }

    pub fn dates(self, header: Header) -> Field {
        let read = |order| {
            let rows = (0..self.rows.len()).into_par_iter();
            let seconds = rows.map(|row| match self.cell(row) {
                cell if self.missing.is_text(cell) => f64::NAN,
                cell => dates::read(cell, order).unwrap_or(f64::NAN),
            });
            let seconds: Vec<f64> = seconds.collect();
            let is_stray =
                |&row: &usize| seconds[row].is_nan() && !self.missing.is_cell(self.cell(row));
            let strays: Vec<usize> = (0..seconds.len()).filter(is_stray).collect();
            (seconds, strays)
        };
        let (mut numbers, mut strays) = read(Order::DayFirst);
        let mut open = None;
        let may_be_either = |row| self.cell(row).bytes().take(3).any(|it| b"/-".contains(&it));
        if (0..self.rows.len()).into_par_iter().any(may_be_either) {
            let (others, other_strays) = read(Order::MonthFirst);
            if other_strays.len() < strays.len() {
                (numbers, strays) = (others, other_strays);
            } else if other_strays.len() == strays.len() {
                open = (0..others.len()).find(|&it| others[it].total_cmp(&numbers[it]).is_ne());
            }
        }
        let fault = self.fault(FaultKind::NotDate, &strays);
        Field {
            kind: ColumnKind::Date,
            missing: numbers.iter().filter(|it| it.is_nan()).count() - strays.len(),
            fault: fault.or(self.fault(FaultKind::DayOrMonth, open.as_slice())),
            numbers,
            ..self.text(header)
        }
    }

    /// The column, and after it the error bars of any `±` cells.
    pub fn numbers(self, mut header: Header, mark: DecimalMark) -> Vec<Field> {
        let plain = self.rows.par_iter().with_min_len(4096).map(|row| {
            let stored = row.stored_number(self.column);
            let value = stored.or_else(|| cell::plain(row.cell(self.column), mark));
            value.unwrap_or(f64::NAN)
        });
        let mut values: Vec<f64> = plain.collect();
        let is_left = |&row: &usize| values[row].is_nan() && !self.missing.is_cell(self.cell(row));
        let left: Vec<usize> = (0..values.len()).filter(is_left).collect();
        let readings = left.par_iter().map(|&row| cell::read(self.cell(row), mark));
        let readings: Vec<_> = readings.collect();
        let (mut strays, mut errors, mut with_unit) = (Vec::new(), Vec::new(), Vec::new());
        for (row, reading) in left.into_iter().zip(readings) {
            let Some(reading) = reading else {
                strays.push(row);
                continue;
            };
            values[row] = reading.value;
            with_unit.extend(reading.unit.map(|unit| (row, unit)));
            if let Some(error) = reading.error {
                errors.resize(values.len(), f64::NAN);
                errors[row] = error;
            }
        }
        for value in &mut values {
            let is_named = self.missing.is_number(*value);
            // Adding zero turns -0 into 0, so that equal numbers have equal bits.
            *value = if is_named { f64::NAN } else { *value + 0.0 };
        }
        let other_units = other_units(&mut header, &values, &with_unit);
        let fault = self.fault(FaultKind::NotNumber, &strays);
        let mut field = Field::of_numbers(header.clone(), values);
        if field.holds_serial_dates() {
            field.kind = ColumnKind::Date;
            field.texts = self.text(header.clone()).texts;
            field
                .numbers
                .iter_mut()
                .for_each(|it| *it = (*it - SERIAL_OF_1970) * dates::DAY);
        }
        field.missing -= strays.len();
        field.fault = fault.or(self.fault(FaultKind::OtherUnit, &other_units));
        if errors.is_empty() {
            return vec![field];
        }
        header.stem = format!("{} error", header.stem).trim().to_owned();
        header.text = header.stem.clone();
        let mut errors = Field::of_numbers(header, errors);
        errors.is_plus_minus = true;
        vec![field, errors]
    }

    pub fn fault(self, kind: FaultKind, rows: &[usize]) -> Option<Fault> {
        let line = self.rows[*rows.first()?].line();
        let mut cells: Vec<String> = Vec::new();
        for cell in rows.iter().map(|&row| self.cell(row)) {
            if cells.len() < 8 && !cells.iter().any(|it| it == cell) {
                cells.push(cell.to_owned());
            }
        }
        Some(Fault { kind, line, cells })
    }
}

/// The rows whose unit is not the column's. With none in the header, every cell must give it,
/// since a lone `5 mg` among plain numbers is there because it differs.
fn other_units(header: &mut Header, values: &[f64], with_unit: &[(usize, String)]) -> Vec<usize> {
    let Some((_, first)) = with_unit.first() else {
        return Vec::new();
    };
    let needs_unit = |value: f64| value != 0.0 && !value.is_nan();
    let given = with_unit.iter().filter(|it| needs_unit(values[it.0]));
    if header.unit.is_none() && given.count() == values.iter().filter(|&&it| needs_unit(it)).count()
    {
        header.unit = Some(first.clone());
    }
    let expected = header.unit.as_deref().unwrap_or_default();
    let differs = |unit: &str| unit != expected && fold(unit) != fold(expected);
    let others = with_unit.iter().filter(|it| differs(&it.1));
    others.map(|it| it.0).collect()
}

impl Field {
    fn of_numbers(header: Header, numbers: Vec<f64>) -> Self {
        Self {
            header,
            // Names are given once every header is known.
            variable: Variable {
                name: String::new(),
                label: String::new(),
                unit: None,
            },
            kind: ColumnKind::Number,
            missing: numbers.iter().filter(|it| it.is_nan()).count(),
            numbers,
            texts: Vec::new(),
            written: Vec::new(),
            fault: None,
            is_plus_minus: false,
            holds_codes: false,
        }
    }

    /// Dates that a spreadsheet saved as its day numbers, from 1970 to 2036.
    fn holds_serial_dates(&self) -> bool {
        let is_day = |it: &f64| it.is_nan() || (SERIAL_OF_1970..50_000.0).contains(it);
        self.header.text.eq_ignore_ascii_case("date") && self.numbers.iter().all(is_day)
    }

    pub fn name(&self) -> &str {
        &self.variable.name
    }

    pub fn label(&self) -> &str {
        &self.variable.label
    }

    pub fn is_number(&self) -> bool {
        self.kind == ColumnKind::Number
    }

    pub fn is_empty(&self) -> bool {
        self.missing == self.numbers.len().max(self.texts.len())
    }

    pub fn is_missing(&self, row: usize) -> bool {
        match self.kind {
            ColumnKind::Text => self.texts[row].is_empty(),
            _ => self.numbers[row].is_nan(),
        }
    }

    pub fn is_constant(&self) -> bool {
        self.fault.is_none() && !self.varies_in(0..self.numbers.len().max(self.texts.len()))
    }

    /// Whether these rows hold two different values, missing ones aside.
    pub fn varies_in(&self, rows: impl Iterator<Item = usize>) -> bool {
        let present = rows.filter(|&row| !self.is_missing(row));
        match self.kind {
            ColumnKind::Text => varies(present.map(|row| &self.texts[row])),
            _ => varies(present.map(|row| self.numbers[row])),
        }
    }

    /// Whether the column only numbers the rows.
    pub fn is_index(&self) -> bool {
        const NAMES: [&str; 7] = ["index", "level_0", "id", "row", "no", "no.", "#"];
        let is_count = |it: &f64| *it >= 0.0 && it.fract() == 0.0;
        let is_whole = || self.is_number() && self.numbers.iter().all(is_count);
        if self.header.text.is_empty() {
            return self.header.is_headed && is_whole();
        }
        NAMES.contains(&&*self.header.text.to_lowercase()) && is_whole() && {
            let mut sorted = self.numbers.clone();
            sorted.sort_unstable_by(f64::total_cmp);
            sorted.array_windows().all(|&[a, b]| b == a + 1.0)
        }
    }

    /// Whole numbers under a header such as `Sample Number` or `patient_id`.
    pub fn is_identifier(&self) -> bool {
        const THINGS: [&str; 6] = ["sample", "subject", "specimen", "patient", "record", "row"];
        let header = self.header.text.to_lowercase();
        let words: Vec<&str> = header
            .split([' ', '_', '.'])
            .filter(|it| !it.is_empty())
            .collect();
        let is_named = match words[..] {
            [_, .., "id"] => true,
            [thing, "number" | "no" | "nr" | "#"] => THINGS.contains(&thing),
            _ => false,
        };
        is_named
            && self
                .numbers
                .iter()
                .all(|it| it.is_nan() || it.fract() == 0.0)
    }

    /// Whether the last value is the sum of those above; `None` if there is none to tell by.
    pub fn ends_in_total(&self) -> Option<bool> {
        let (&last, above) = self
            .numbers
            .split_last()
            .filter(|it| self.is_number() && !it.0.is_nan())?;
        let sum: f64 = above.iter().filter(|it| !it.is_nan()).sum();
        Some(above.len() >= 4 && (last - sum).abs() < 1e-5 * sum.abs())
    }

    pub fn drop_last_row(&mut self) {
        let (number, text) = (self.numbers.pop(), self.texts.pop());
        let was_missing = number.map_or(text.is_some_and(|it| it.is_empty()), f64::is_nan);
        self.missing -= usize::from(was_missing && self.missing > 0);
    }
}

pub fn varies<T: PartialEq>(mut values: impl Iterator<Item = T>) -> bool {
    let first = values.next();
    first.is_some_and(|first| values.any(|it| it != first))
}
