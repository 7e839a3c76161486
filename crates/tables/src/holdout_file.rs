//! Takes the sealed rows from a second, private file.

use std::collections::HashSet;

use sa_record::{Code, Holdout, LeftOutRows, Problem, count};

use crate::faults::{self, Quote};
use crate::field::Field;
use crate::fingerprint::Fingerprint;
use crate::selection::{Selection, column, complete};
use crate::split::{self, LEAST_SEALED, LEAST_WORKING};
use crate::{Sealed, Sheet, Table, error_bars, left_out_rows};

impl Selection<'_> {
    pub fn against_file(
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
        let filled = self.needed().into_iter().zip(&required);
        let filled = filled.filter(|it| self.must_be_filled(it.0));
        let filled: Vec<&Field> = filled.map(|it| *it.1).collect();
        let (rows, left_out) = complete(file, &filled, &Fingerprint::of(file).rows, &place);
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
