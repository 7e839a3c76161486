//! The chosen columns of a sheet, and the rows that have a value in each.

use rayon::prelude::*;
use sa_record::{Code, ColumnKind, LeftOutRows, Problem, Study, count};

use crate::choice::{CONSTANT, Choice};
use crate::dates::DAY;
use crate::faults::{self, Quote};
use crate::field::{FaultKind, Field};
use crate::{Column, Sheet, Table, Values, error_bars, left_out_rows};

/// A study's columns in one sheet, and its usable rows.
pub struct Selection<'a> {
    pub study: &'a Study,
    pub sheet: &'a Sheet,
    pub choice: Choice,
    /// The column to group or order by.
    pub key: Option<usize>,
    pub rows: Vec<usize>,
    pub left_out: Vec<LeftOutRows>,
}

impl<'a> Selection<'a> {
    pub fn of(
        study: &'a Study,
        sheet: &'a Sheet,
        choice: Choice,
        order: &[usize],
    ) -> Result<Self, Problem> {
        let request = &study.holdout;
        let key = request.group_by.as_ref().or(request.order_by.as_ref());
        let mut it = Self {
            study,
            sheet,
            choice,
            key: key.map(|name| sheet.find(name)).transpose()?,
            rows: Vec::new(),
            left_out: Vec::new(),
        };
        let mut checked = it.fields(&it.needed());
        // Dates make the same groups whichever of day and month comes first.
        checked.retain(|field| {
            let is_open = field
                .fault
                .as_ref()
                .is_some_and(|it| it.kind == FaultKind::DayOrMonth);
            let is_feature = it
                .fields(&it.choice.features)
                .iter()
                .any(|it| it.name() == field.name());
            !is_open || is_feature || request.group_by.is_none()
        });
        faults::check(sheet, &checked, study, Quote::Cells).map_err(|mut problem| {
            let target = sheet.fields[it.choice.target].name();
            problem
                .fixes
                .retain(|fix| fix.key != "ignore" || fix.values != [target]);
            problem
        })?;
        it.keep_complete(order);
        let before = it.choice.features.len();
        let changes = |column: usize| sheet.fields[column].varies_in(it.rows.iter().copied());
        if it.choice.formula.is_none() {
            let varying: Vec<usize> = it
                .choice
                .features
                .iter()
                .copied()
                .filter(|&it| changes(it))
                .collect();
            it.choice
                .prefer(CONSTANT, |column| varying.contains(&column));
        }
        if it.choice.features.len() < before {
            it.keep_complete(order);
        }
        it.choice
            .left_out
            .retain(|&column, _| Some(column) != it.key);
        if let Some(column) = it.choice.uncertainty {
            error_bars::check_positive(sheet, &sheet.fields[column], &it.rows)?;
        }
        Ok(it)
    }

    /// The columns in use.
    pub fn needed(&self) -> Vec<usize> {
        let choice = &self.choice;
        let mut columns = [&choice.features[..], &[choice.target]].concat();
        columns.extend(choice.uncertainty);
        columns.extend(self.key.filter(|it| !columns.contains(it)));
        columns
    }

    /// Whether a row is of no use without a value in this column.
    pub fn must_be_filled(&self, column: usize) -> bool {
        let choice = &self.choice;
        !choice.predictor || !choice.features.contains(&column) || self.key == Some(column)
    }

    pub fn columns(&self) -> Vec<usize> {
        let labels = self
            .choice
            .labels
            .iter()
            .filter(|&&it| Some(it) != self.key);
        self.needed().into_iter().chain(labels.copied()).collect()
    }

    pub fn fields(&self, columns: &[usize]) -> Vec<&'a Field> {
        columns.iter().map(|&it| &self.sheet.fields[it]).collect()
    }

    fn keep_complete(&mut self, order: &[usize]) {
        let mut needed = self.needed();
        needed.retain(|&it| self.must_be_filled(it));
        needed.sort_by_key(|&it| it != self.choice.target);
        let (rows, left_out) = complete(self.sheet, &self.fields(&needed), order, "");
        (self.rows, self.left_out) = (rows, [self.sheet.left_out.clone(), left_out].concat());
    }

    pub fn table(&self) -> Table {
        let fields = self.fields(&self.columns());
        let columns = fields.par_iter().map(|it| column(it, Some(it), &self.rows));
        Table {
            columns: columns.collect(),
        }
    }

    pub fn check_rows(&self, least: usize) -> Result<(), Problem> {
        if self.rows.len() >= least {
            return Ok(());
        }
        let (file, rows) = (&self.sheet.file, count(self.rows.len(), "usable row"));
        let reasons = self.left_out.iter();
        let reasons =
            reasons.map(|it| format!(" Left out, {}: {}.", count(it.count, "row"), it.reason));
        Err(Problem::new(
            Code::InvalidTable,
            format!(
                "{file} has {rows}, and a study needs {least}.{}",
                reasons.collect::<String>()
            ),
            "Add rows, or leave out a column with gaps: `--ignore` (in a study file, `ignore`).",
        ))
    }
}

/// The rows of `order` that have all of `fields`, and the others by the first that they lack.
pub fn complete(
    sheet: &Sheet,
    fields: &[&Field],
    order: &[usize],
    place: &str,
) -> (Vec<usize>, Vec<LeftOutRows>) {
    let mut is_out = vec![false; sheet.lines.len()];
    let left_out = fields
        .iter()
        .filter(|it| it.missing > 0)
        .filter_map(|field| {
            let gaps = (0..is_out.len()).filter(|&row| field.is_missing(row));
            let fresh = gaps.filter(|&row| !std::mem::replace(&mut is_out[row], true));
            let lines = fresh.map(|row| sheet.lines[row]).collect();
            left_out_rows(format!("no value for {}{place}", field.label()), lines)
        });
    let left_out = left_out.collect();
    (
        order.iter().copied().filter(|&row| !is_out[row]).collect(),
        left_out,
    )
}

/// These rows of `source`, named as `field` is, and with dates counted from its first.
pub fn column(field: &Field, source: Option<&Field>, rows: &[usize]) -> Column {
    let values = match source {
        None => Values::Text(vec![String::new(); rows.len()]),
        Some(it) if it.kind == ColumnKind::Text => {
            Values::Text(rows.iter().map(|&row| it.texts[row].clone()).collect())
        }
        Some(it) if it.kind == ColumnKind::Date => {
            let midnight =
                (field.numbers.iter().copied().fold(f64::NAN, f64::min) / DAY).floor() * DAY;
            Values::Numbers(
                rows.iter()
                    .map(|&row| (it.numbers[row] - midnight) / DAY)
                    .collect(),
            )
        }
        Some(it) => Values::Numbers(rows.iter().map(|&row| it.numbers[row]).collect()),
    };
    let name = field.name().to_owned();
    Column { name, values }
}
