//! Tells a table's header, units and data from the titles, comments and totals around them.

use std::collections::HashSet;

use sa_record::{Code, LeftOutRows, Problem, count};

use crate::cell::{self, Missing};
use crate::delimited::Delimited;
use crate::grid::{Row, commonest};
use crate::left_out_rows;
use crate::survey::Survey;

pub struct Layout<'a> {
    /// Empty where the file has no header.
    pub names: Vec<String>,
    pub units: Vec<String>,
    pub body: Vec<Row<'a>>,
    pub left_out: Vec<LeftOutRows>,
    pub notes: Vec<String>,
}

impl<'a> Layout<'a> {
    /// `text` is the file that `rows` came from, unless that is a workbook.
    pub fn find(
        file: &str,
        mut rows: Vec<Row<'a>>,
        text: Option<&Delimited>,
        missing: &Missing,
    ) -> Result<Self, Problem> {
        rows.retain(|&row| row.starts_with_number() || !is_rule(row));
        let survey = Survey::of(&rows, text, missing);
        let (headings, data) = survey.headings(&rows);
        let (header, units) = survey.choose(&rows, &headings);
        let header = header.or_else(|| survey.numeric_header(&rows, data));
        let start = match (&header, &units) {
            // Loggers write one more row of remarks below the units.
            (_, Some(_)) => headings.last().map_or(data, |it| it.index + 1),
            (Some(header), None) => header.index + 1,
            (None, None) => data,
        };
        let top = header.as_ref().map_or(start, |it| it.index);
        let mut notes = Vec::new();
        match (&header, rows.get(top)) {
            (None, _) => notes.push("There is no header, so the columns are x1, x2, ….".to_owned()),
            (_, Some(row)) if top > 0 => notes.push(format!(
                "The header is on line {}; what stands above it is not data.",
                row.line()
            )),
            _ => {}
        }
        if let Some(units) = &units {
            notes.push(format!(
                "Line {} gives the units.",
                rows[units.index].line()
            ));
        }
        let header_row = header.as_ref().map(|it| rows[it.index]);
        let repeatable: Vec<Row> = rows.drain(..start).skip(top).collect();
        let mut body = rows;
        let mut left_out = Vec::new();
        let mut leave = |reason: &str, lines: Vec<usize>| {
            left_out.extend(left_out_rows(reason.to_owned(), lines));
        };
        let comments = body.extract_if(.., |row| row.is_comment());
        let with_data = comments.filter(|&row| survey.is_solid(row));
        leave("commented out", with_data.map(Row::line).collect());
        let is_repeat = |row: Row, of: Row| !row.starts_with_number() && row.cells().eq(of.cells());
        let repeats = body.extract_if(.., |row| repeatable.iter().any(|&it| is_repeat(*row, it)));
        leave("the header again", repeats.map(Row::line).collect());
        let footer = body.split_off(survey.end_of_data(&body));
        let footer = footer.into_iter().map(Row::line).collect();
        leave("a summary or note below the table", footer);
        let mut layout = Self {
            names: header.map(|it| it.cells).unwrap_or_default(),
            units: units.map(|it| it.cells).unwrap_or_default(),
            body,
            left_out,
            notes,
        };
        if let Some(text) = text {
            layout.check_widths(file, text, header_row, survey.width)?;
        }
        Ok(layout)
    }

    /// A row with a cell too many, or with a gap that cannot be placed, would shift its values.
    fn check_widths(
        &mut self,
        file: &str,
        text: &Delimited,
        header: Option<Row>,
        usual: usize,
    ) -> Result<(), Problem> {
        if header.is_some() && self.names.len() + 1 == usual && self.has_row_names(text) {
            self.names.insert(0, String::new());
            if self.units.len() + 1 == usual {
                self.units.insert(0, String::new());
            }
        }
        let aligned = text.dialect.aligned;
        let (width, padded) = match header {
            Some(row) => (self.names.len(), row.padded_width()),
            None => (
                usual,
                commonest(self.body.iter().map(|it| it.padded_width())),
            ),
        };
        let misfit = self.body.iter().find(|row| match aligned {
            true => row.width() != width,
            false => row.padded_width() > padded && row.width() > width,
        });
        let Some(row) = misfit else { return Ok(()) };
        let (line, cells) = (row.line(), count(row.width(), "cell"));
        let hint = if row.width() < width {
            "Write NA where a value is missing, so that it is clear which one."
        } else {
            "Put quotes around a cell that holds the separator, or name every column. \
             With decimal commas, separate the cells by semicolons."
        };
        let columns = count(width, "column");
        let message = format!("Line {line} of {file} has {cells}, but the table has {columns}.");
        Err(Problem::new(Code::InvalidTable, message, hint))
    }

    /// R writes no header cell above its row names.
    fn has_row_names(&self, text: &Delimited) -> bool {
        let first = || self.body.iter().map(|row| row.cell(0));
        let mut seen = HashSet::new();
        if self
            .body
            .iter()
            .any(|it| it.padded_width() <= self.names.len())
        {
            return false;
        }
        if first().all(|it| !cell::is_number(it)) {
            return true;
        }
        // With commas, any other whole numbers may be the first halves of decimals.
        if text.dialect.separator == b',' {
            return first().zip(1..).all(|(cell, row)| cell.parse() == Ok(row));
        }
        first().all(|it| it.parse::<usize>().is_ok_and(|row| seen.insert(row)))
    }
}

/// `-----`, or a code fence.
fn is_rule(row: Row) -> bool {
    let is_drawn = |cell: &str| cell.bytes().all(|it| b"-=+_*:~|` ".contains(&it));
    let first = row.cell(0);
    first.starts_with("```")
        || (is_drawn(first) && row.cells().all(is_drawn) && row.cells().any(|it| it.len() > 2))
}
