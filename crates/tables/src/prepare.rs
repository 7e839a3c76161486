//! From a sheet and a study to the contract's table terms, the working rows and the sealed ones.

use std::collections::HashSet;

use rayon::prelude::*;
use sa_record::{
    Code, ColumnKind, Holdout, LeftOutColumn, LeftOutRows, Problem, ReasonerKind, RowCounts, Study,
    TableStudy, Variable, count,
};

use crate::choice::{CONSTANT, Choice};
use crate::dates::DAY;
use crate::faults::{self, Quote};
use crate::field::{FaultKind, Field, varies};
use crate::fingerprint::Fingerprint;
use crate::split::{self, Bundles, LEAST_SEALED, LEAST_WORKING};
use crate::{Column, Sheet, Table, Values, error_bars, left_out_rows};

#[derive(Clone, Debug, PartialEq)]
pub struct Prepared {
    pub study: TableStudy,
    pub working: Table,
    pub sealed: Sealed,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Sealed {
    /// With the same columns as the working rows.
    Rows(Table),
    /// Each working row's fold, from 0.
    Folds(Vec<usize>),
}

/// A study's columns in one sheet, and its usable rows.
struct Selection<'a> {
    study: &'a Study,
    sheet: &'a Sheet,
    choice: Choice,
    /// The column to group or order by.
    key: Option<usize>,
    rows: Vec<usize>,
    left_out: Vec<LeftOutRows>,
}

const LEAST_DISTINCT: usize = 4;

pub fn prepare(
    study: &Study,
    input: &str,
    sheet: &Sheet,
    holdout_file: Option<(&str, &Sheet)>,
) -> Result<Prepared, Problem> {
    split::check(&study.holdout, holdout_file.is_some())?;
    let choice = Choice::make(sheet, study)?;
    let fingerprint = Fingerprint::of(sheet);
    let mut selection = Selection::of(study, sheet, choice, &fingerprint.rows)?;
    let (holdout, working, sealed) = match holdout_file {
        Some((input, file)) => selection.against_file(input, file)?,
        None => selection.split(&fingerprint)?,
    };
    let target = sheet.fields[selection.choice.target].name();
    let sealed_rows = match &sealed {
        Sealed::Rows(table) => table,
        Sealed::Folds(_) => &working,
    };
    for (table, side) in [(sealed_rows, "sealed"), (&working, "working")] {
        if !varies(table.numbers(target)?.iter().copied()) {
            return Err(Problem::new(
                Code::InvalidTable,
                format!("`{target}` is the same in all {side} rows, so no fit can be scored."),
                "Add rows in which it differs, or seal other rows with `--holdout-share` (in a \
                 study file, `share` under `holdout`).",
            ));
        }
    }
    let Selection {
        choice, left_out, ..
    } = selection;
    let variable = |column: usize| variable(&sheet.fields[column]);
    let left_out_columns = choice
        .left_out
        .into_iter()
        .map(|(column, reason)| LeftOutColumn {
            column: sheet.fields[column].label().to_owned(),
            reason,
        });
    let study = TableStudy {
        input: input.to_owned(),
        sha256: fingerprint.digest,
        target: variable(choice.target),
        features: choice.features.iter().copied().map(variable).collect(),
        uncertainty: choice.uncertainty.map(variable),
        formula: choice.formula,
        start: study.start.clone(),
        holdout,
        rows: RowCounts {
            working: working.rows(),
            sealed: sealed_rows.rows(),
        },
        left_out_columns: left_out_columns.collect(),
        left_out_rows: left_out,
        notes: [sheet.notes.clone(), choice.notes].concat(),
    };
    Ok(Prepared {
        study,
        working,
        sealed,
    })
}

impl<'a> Selection<'a> {
    fn of(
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
        faults::check(sheet, &checked, study, Quote::Cells)?;
        it.keep_complete(order);
        let before = it.choice.features.len();
        let changes =
            |column: usize| varies(it.rows.iter().map(|&row| sheet.fields[column].numbers[row]));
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
        if let Some(column) = it.choice.uncertainty {
            error_bars::check_positive(sheet, &sheet.fields[column], &it.rows)?;
        }
        Ok(it)
    }

    /// The columns in which a row needs a value.
    fn needed(&self) -> Vec<usize> {
        let choice = &self.choice;
        let mut columns = [&choice.features[..], &[choice.target]].concat();
        columns.extend(choice.uncertainty);
        columns.extend(self.key.filter(|it| !columns.contains(it)));
        columns
    }

    fn columns(&self) -> Vec<usize> {
        let labels = self
            .choice
            .labels
            .iter()
            .filter(|&&it| Some(it) != self.key);
        self.needed().into_iter().chain(labels.copied()).collect()
    }

    fn fields(&self, columns: &[usize]) -> Vec<&'a Field> {
        columns.iter().map(|&it| &self.sheet.fields[it]).collect()
    }

    fn keep_complete(&mut self, order: &[usize]) {
        let mut needed = self.needed();
        needed.sort_by_key(|&it| it != self.choice.target);
        let (rows, left_out) = complete(self.sheet, &self.fields(&needed), order, "");
        (self.rows, self.left_out) = (rows, [self.sheet.left_out.clone(), left_out].concat());
    }

    fn table(&self) -> Table {
        let fields = self.fields(&self.columns());
        let columns = fields.par_iter().map(|it| column(it, Some(it), &self.rows));
        Table {
            columns: columns.collect(),
        }
    }

    fn check_rows(&self, least: usize) -> Result<(), Problem> {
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

    fn split(&mut self, fingerprint: &Fingerprint) -> Result<(Holdout, Table, Sealed), Problem> {
        self.check_rows(LEAST_SEALED + LEAST_WORKING)?;
        let request = &self.study.holdout;
        let key = self.key.map(|it| &self.sheet.fields[it]);
        let ordered = key.filter(|_| request.order_by.is_some());
        if let Some(field) = ordered {
            if field.kind == ColumnKind::Text {
                return Err(Problem::new(
                    Code::InvalidStudy,
                    format!("`{}` holds text, which has no order.", field.label()),
                    "Give `--order-by` (in a study file, `order_by` under `holdout`) a column of \
                     numbers or dates.",
                ));
            }
            self.rows
                .par_sort_by(|&a, &b| field.numbers[a].total_cmp(&field.numbers[b]));
        }
        let (table, rows) = (self.table(), self.rows.len());
        let features = table.columns[..self.choice.features.len()].iter();
        let distinct = Bundles::of(&features.map(|it| &it.values).collect::<Vec<_>>(), rows);
        if distinct.count() < LEAST_DISTINCT {
            let (file, found) = (
                &self.sheet.file,
                count(distinct.count(), "distinct setting"),
            );
            return Err(Problem::new(
                Code::InvalidTable,
                format!("{file} has {found} of the features, and a study needs {LEAST_DISTINCT}."),
                "Rows with identical features are sealed together. Measure at more settings, or \
                 add a feature with `--features` (in a study file, `features`).",
            ));
        }
        let bundles = match key {
            Some(key) => distinct
                .clone()
                .joined(&[&table.column(key.name())?.values]),
            None => distinct.clone(),
        };
        let mut lot_of = vec![0; self.sheet.lines.len()];
        for (&row, lot) in fingerprint
            .rows
            .iter()
            .zip(split::lots(fingerprint.digest, self.study.seed))
        {
            lot_of[row] = lot;
        }
        let lots: Vec<u64> = self.rows.iter().map(|&row| lot_of[row]).collect();
        let name = key.map(|it| it.name().to_owned());
        let independent = if key.is_some() {
            rows
        } else {
            distinct.count()
        };
        let is_open = self.study.reasoner.provider == ReasonerKind::Auto && request.share.is_none();
        if is_open && ordered.is_none() && independent < TableStudy::FEW_ROWS {
            let folds = bundles.folds(&lots).ok_or_else(|| self.inseparable())?;
            let holdout = Holdout::CrossValidation {
                folds: folds.iter().max().map_or(0, |last| last + 1),
                group_by: name,
            };
            return Ok((holdout, table, Sealed::Folds(folds)));
        }
        let sealed = bundles.seal(&distinct, ordered.is_none().then_some(&lots), request.share);
        let sealed = sealed.ok_or_else(|| self.inseparable())?;
        let (sealed, working): (Vec<usize>, Vec<usize>) = (0..rows).partition(|&row| sealed[row]);
        let holdout = match (name, ordered) {
            (None, _) => Holdout::Random,
            (Some(column), None) => Holdout::Group { column },
            (Some(column), Some(_)) => {
                let late = working.iter().filter(|&&row| row > sealed[0]).count();
                if late > sealed.len() {
                    return Err(self.inseparable());
                }
                self.choice.notes.extend((late > 0).then(|| {
                    format!(
                        "Not sealed, for repeating earlier features: {}.",
                        count(late, "late row")
                    )
                }));
                Holdout::Order { column }
            }
        };
        let (working, sealed) = rayon::join(|| table.take(&working), || table.take(&sealed));
        Ok((holdout, working, Sealed::Rows(sealed)))
    }

    fn inseparable(&self) -> Problem {
        let by = self
            .key
            .map(|it| format!(" by `{}`", self.sheet.fields[it].label()));
        Problem::new(
            Code::InvalidTable,
            format!(
                "The rows of {} cannot be parted{} into enough to fit and enough to seal.",
                self.sheet.file,
                by.unwrap_or_default()
            ),
            "Rows that share their features, their group or their place in the order stay on one \
             side. Add a feature that tells them apart (`--features`), or leave out `--group-by` \
             and `--order-by` (in a study file, under `holdout`).",
        )
    }

    fn against_file(
        &mut self,
        input: &str,
        file: &Sheet,
    ) -> Result<(Holdout, Table, Sealed), Problem> {
        let (fields, needed) = (self.fields(&self.columns()), self.needed().len());
        let twins: Vec<_> = fields.iter().map(|it| twin(it, file)).collect();
        let required = twins[..needed].iter().cloned();
        let required = required.collect::<Result<Vec<_>, _>>()?;
        faults::check(file, &required, self.study, Quote::Nothing)?;
        let place = format!(" in {input}");
        let (rows, left_out) = complete(file, &required, &Fingerprint::of(file).rows, &place);
        if rows.len() < LEAST_SEALED {
            let rows = count(rows.len(), "usable row");
            let message = format!(
                "{} has {rows}, and a holdout needs {LEAST_SEALED}.",
                file.file
            );
            return Err(Problem::new(Code::InvalidTable, message, "Add rows to it."));
        }
        let compared = self.choice.features.len() + 1;
        if self.choice.uncertainty.is_some() {
            error_bars::check_positive(file, required[compared], &rows)?;
        }
        let columns = fields
            .iter()
            .zip(twins)
            .map(|(it, twin)| column(it, twin.ok(), &rows));
        let sealed = Table {
            columns: columns.collect(),
        };
        let hashes = |table: &Table| {
            let values: Vec<_> = table.columns[..compared]
                .iter()
                .map(|it| &it.values)
                .collect();
            split::row_hashes(&values, table.rows())
        };
        let known: HashSet<u64> = hashes(&sealed).into_iter().collect();
        let mut is_copy = hashes(&self.table())
            .into_iter()
            .map(|it| known.contains(&it));
        let copies = self.rows.extract_if(.., |_| is_copy.next() == Some(true));
        let copies = copies.map(|row| self.sheet.lines[row]).collect();
        self.left_out
            .extend(left_out_rows(format!("also in {input}"), copies));
        self.left_out
            .extend(file.left_out.iter().map(|it| LeftOutRows {
                reason: format!("{}{place}", it.reason),
                ..it.clone()
            }));
        self.left_out.extend(left_out);
        self.check_rows(LEAST_WORKING)?;
        let input = input.to_owned();
        Ok((Holdout::File { input }, self.table(), Sealed::Rows(sealed)))
    }
}

/// The rows of `order` that have all of `fields`, and the others by the first that they lack.
fn complete(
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

/// The holdout file's column for `field`. Errors show nothing of that file, not even its names,
/// which are cells if it has no header.
fn twin<'a>(field: &Field, file: &'a Sheet) -> Result<&'a Field, Problem> {
    let names = [field.label(), field.name()].into_iter();
    let found = names
        .filter_map(|it| file.find(it).ok())
        .map(|it| &file.fields[it])
        .next();
    let units = |it: &Field| it.variable.unit.clone().zip(field.variable.unit.clone());
    let fault = match found {
        None => "has no column",
        Some(it) if it.kind != field.kind => "has another kind of values in",
        Some(it) if units(it).is_some_and(|(a, b)| a != b) => "has another unit for",
        Some(it) => return Ok(it),
    };
    Err(Problem::new(
        Code::InvalidTable,
        format!(
            "The holdout file {} {fault} `{}`.",
            file.file,
            field.label()
        ),
        "Give both files the same columns, or leave this one out with `--ignore` (in a study \
         file, `ignore`).",
    ))
}

/// These rows of `source`, named as `field` is, and with dates counted from its first.
fn column(field: &Field, source: Option<&Field>, rows: &[usize]) -> Column {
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

fn variable(field: &Field) -> Variable {
    let mut variable = field.variable.clone();
    if field.kind == ColumnKind::Date {
        variable.label += " (days since the first date's midnight)";
        variable.unit = Some("days".to_owned());
    }
    variable
}
