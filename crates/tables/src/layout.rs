//! Tells a table's header, units and data from the titles, comments and totals around them.

use std::collections::HashSet;

use sa_record::{Code, LeftOutRows, Problem, count};

use crate::cell::{self, Missing, Shape};
use crate::delimited::Delimited;
use crate::grid::{Row, commonest};
use crate::{left_out_rows, units};

pub struct Layout<'a> {
    /// Empty where the file has no header.
    pub names: Vec<String>,
    pub units: Vec<String>,
    pub body: Vec<Row<'a>>,
    pub left_out: Vec<LeftOutRows>,
    pub notes: Vec<String>,
}

/// What the data looks like, from rows all over the file.
struct Survey<'a> {
    missing: &'a Missing,
    text: Option<&'a Delimited<'a>>,
    width: usize,
    /// The columns of numbers or dates, and whether their cells carry units.
    valued: Vec<(usize, bool)>,
}

/// A row that could be the header, or its units.
struct Heading {
    index: usize,
    cells: Vec<String>,
}

/// How far down the header is looked for.
const SEARCHED: usize = 2_000;
const SUMMARIES: &str = "total totals subtotal sum mean average avg median std stdev stddev sd \
                         summe gesamt mittelwert moyenne somme promedio 合计 合計";
/// Also people's and samples' names, so they count only beside one of the above.
const DOUBTFUL_SUMMARIES: &str = "min max minimum maximum count n se sem variance standard";

impl<'a> Layout<'a> {
    /// `text` is the file that `rows` came from, unless that is a workbook.
    pub fn find(
        file: &str,
        mut rows: Vec<Row<'a>>,
        text: Option<&Delimited>,
        missing: &Missing,
    ) -> Result<Self, Problem> {
        rows.retain(|&row| !is_rule(row));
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
        let repeatable = rows[top..start].to_vec();
        let mut body = rows.split_off(start);
        let mut left_out = Vec::new();
        let mut leave = |reason: &str, lines: Vec<usize>| {
            left_out.extend(left_out_rows(reason.to_owned(), lines));
        };
        let comments = body.extract_if(.., |row| row.is_comment());
        let with_data = comments.filter(|&row| survey.is_solid(row));
        leave("commented out", with_data.map(Row::line).collect());
        let is_repeat = |row: Row, of: Row| row.cell(0) == of.cell(0) && row.cells().eq(of.cells());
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

impl<'a> Survey<'a> {
    fn of(rows: &[Row], text: Option<&'a Delimited>, missing: &'a Missing) -> Self {
        let spread = rows.iter().step_by(rows.len() / 100 + 1);
        let sample: Vec<Row> = spread.filter(|it| !it.is_comment()).copied().collect();
        let widest = sample.iter().map(|it| it.width()).max().unwrap_or(0);
        let tallies = (0..widest).map(|column| {
            let shapes: Vec<_> = sample
                .iter()
                .map(|it| missing.shape(it.cell(column)))
                .collect();
            let tally = |shape| shapes.iter().filter(|&&it| it == shape).count();
            let with_unit = Some(tally(Shape::WithUnit)).filter(|&it| it > 1);
            (
                tally(Shape::Value) + with_unit.unwrap_or(0),
                with_unit.is_some(),
            )
        });
        let tallies: Vec<_> = tallies.collect();
        let most = tallies.iter().map(|it| it.0).max().unwrap_or(0).max(1);
        let valued = tallies
            .iter()
            .enumerate()
            .filter(|(_, it)| it.0 * 8 >= most);
        let mut survey = Self {
            missing,
            text,
            width: 0,
            valued: valued.map(|(column, it)| (column, it.1)).collect(),
        };
        let solid = sample.iter().filter(|&&it| survey.is_solid(it));
        survey.width = match commonest(solid.map(|it| it.width())) {
            0 => commonest(sample.iter().map(|it| it.width())),
            width => width,
        };
        survey
    }

    /// How many values and how many words stand where the data has values.
    fn tally<'c>(&self, cell: impl Fn(usize) -> &'c str) -> (usize, usize) {
        let (mut values, mut words) = (0, 0);
        for &(column, has_units) in &self.valued {
            match self.missing.shape(cell(column)) {
                Shape::Empty => {}
                Shape::Value => values += 1,
                Shape::WithUnit if has_units => values += 1,
                Shape::WithUnit | Shape::Text => words += 1,
            }
        }
        (values, words)
    }

    fn is_solid(&self, row: Row) -> bool {
        let (values, words) = self.tally(|column| row.cell(column));
        words == 0 && values * 2 > self.valued.len()
    }

    /// The rows of words above the data, and where the data starts if none of them is its header.
    fn headings(&self, rows: &[Row]) -> (Vec<Heading>, usize) {
        let (mut found, mut run) = (Vec::<Heading>::new(), 0);
        let is_data = |row: Row| !row.is_comment() && self.is_solid(row);
        let mut start = None;
        for (index, &row) in rows.iter().enumerate().take(SEARCHED) {
            run = if is_data(row) { run + 1 } else { 0 };
            let is_headed = found
                .last()
                .is_some_and(|it| !rows[it.index].is_comment() && it.cells.len() + 1 >= self.width);
            if run == 3 || (run > 0 && (is_headed || index + 1 == rows.len())) {
                start = Some(index + 1 - run);
                break;
            }
            found.extend(self.heading(row).map(|cells| Heading { index, cells }));
        }
        let first = rows
            .iter()
            .position(|it| !it.is_comment() && it.width() >= self.width);
        let mut start = start.unwrap_or_else(|| {
            found.truncate(
                found
                    .iter()
                    .position(|it| Some(it.index) >= first)
                    .map_or(0, |it| it + 1),
            );
            first.unwrap_or(0)
        });
        let is_partial = |row: Row| {
            !row.is_comment() && row.width() == self.width && self.tally(|it| row.cell(it)).0 > 0
        };
        while start > 0 && is_partial(rows[start - 1]) {
            start -= 1;
        }
        found.retain(|it| !rows[it.index].is_comment() || it.index + 3 >= start);
        (found, start)
    }

    fn heading(&self, row: Row) -> Option<Vec<String>> {
        let mut cells: Vec<String> = row.cells().map(str::to_owned).collect();
        let aligned = self.text.is_some_and(|it| it.dialect.aligned);
        if cells.len() != self.width
            && let Some(recut) = self.text.and_then(|it| it.recut(row, self.width))
        {
            cells = recut;
        }
        let (values, words) = self.tally(|column| cells.get(column).map_or("", |it| it));
        let filled = cells.iter().filter(|it| !it.is_empty()).count();
        let fits = match (row.is_comment(), aligned) {
            (true, _) => cells.len() == self.width,
            (false, true) => cells.len() == self.width || cells.len() + 1 == self.width,
            // One word alone is a title, unless it heads the only column besides an index.
            (false, false) => filled > 1 || (cells.len() == self.width && self.width <= 2),
        };
        let is_setting = cells[0].ends_with([':', '=']) || cells.iter().any(|it| it == "=");
        let has_names = fits && (words > values || self.valued.is_empty()) && !is_setting;
        let has_units = words > 0 && is_units(&cells) && !(aligned && cells.len() != self.width);
        (has_names || has_units).then_some(cells)
    }

    /// The header and its units row.
    fn choose(&self, rows: &[Row], headings: &[Heading]) -> (Option<Heading>, Option<Heading>) {
        let own = |it: &Heading| Heading {
            index: it.index,
            cells: it.cells.clone(),
        };
        let cell = |it: &Heading, column| it.cells.get(column).cloned().unwrap_or_default();
        let adjacent = |a: &Heading, b: &Heading| rows[a.index].line() + 1 == rows[b.index].line();
        let named = |it: &Heading| {
            let names = self.valued.iter().map(|&(column, _)| cell(it, column));
            names.filter(|it| !it.is_empty()).collect::<Vec<_>>()
        };
        for pair in headings.windows(2).rev().take(2) {
            let (names, units) = (&pair[0], &pair[1]);
            let mut described = (0..units.cells.len()).filter(|&it| !units.cells[it].is_empty());
            let is_named = described.all(|column| !cell(names, column).is_empty());
            // A comment above a header such as `m,V` is no header.
            let is_remark = rows[names.index].is_comment()
                && !rows[units.index].is_comment()
                && units.cells.iter().all(|it| it.chars().count() <= 1);
            if adjacent(names, units) && is_units(&units.cells) && is_named && !is_remark {
                return (Some(own(names)), Some(own(units)));
            }
            if !adjacent(names, units) {
                break;
            }
        }
        let header = headings.iter().max_by_key(|it| {
            let names = named(it);
            let only_words = !names.iter().any(|it| cell::is_number(it));
            let varied = names.iter().any(|it| *it != names[0]);
            (!rows[it.index].is_comment(), only_words, varied)
        });
        // Among aligned columns, a row that is one name short is as likely a title.
        let aligned = self.text.is_some_and(|it| it.dialect.aligned);
        let is_title = |it: &&Heading| {
            let first = rows.get(it.index + 1).map_or("", |row| row.cell(0));
            aligned && it.cells.len() < self.width && cell::is_number(first) && first.contains('.')
        };
        (header.filter(|it| !is_title(it)).map(own), None)
    }

    /// A first row such as `wavelength,400,500`, or the `0,1,2` of pandas' unnamed columns.
    fn numeric_header(&self, rows: &[Row], index: usize) -> Option<Heading> {
        let (row, below) = (*rows.get(index)?, rows.get(index + 1..)?);
        let has_words = self.tally(|column| row.cell(column)).1 > 0;
        let is_word = has_words && row.cell(0).starts_with(char::is_alphabetic);
        let names = row.cells().skip_while(|it| it.is_empty());
        let counts = names.zip(0..).all(|(cell, it)| cell == it.to_string());
        let has_decimals = |row: &Row| {
            let mut cells = row
                .cells()
                .skip(usize::from(rows[index].cell(0).is_empty()));
            cells.all(|it| it.len() > 6 && it.contains('.'))
        };
        let is_default =
            counts && (row.cell(0).is_empty() || below.iter().take(3).all(has_decimals));
        let cells = row.cells().map(str::to_owned).collect();
        (is_word || is_default).then_some(Heading { index, cells })
    }

    fn end_of_data(&self, body: &[Row]) -> usize {
        let label = |row: Row| {
            row.cells()
                .find(|it| !it.is_empty())
                .unwrap_or("")
                .to_owned()
        };
        let is_among = |words: &str, row: Row| {
            let text = label(row).to_lowercase().replace("grand ", "");
            let first = text.split([' ', '.', ':', '(']).next().unwrap_or("");
            // A label that recurs is a category, such as `average` between `good` and `poor`.
            let column = (0..row.width())
                .find(|&it| !row.cell(it).is_empty())
                .unwrap_or(0);
            let uses = body.iter().filter(|it| it.cell(column) == row.cell(column));
            words.split(' ').any(|it| it == first) && uses.count() == 1
        };
        let starts_valued = self.valued.first().is_some_and(|it| it.0 == 0);
        let is_note = |row: Row| {
            let (values, words) = self.tally(|column| row.cell(column));
            let is_odd = row.cell(0).ends_with(':') || (starts_valued && row.width() != self.width);
            self.missing.shape(&label(row)) == Shape::Text
                && !label(row).starts_with(|c: char| c.is_ascii_digit())
                && (is_odd || (values == 0 && (words > 0 || row.width() == 1)))
        };
        let (mut end, mut is_sure) = (body.len(), starts_valued);
        let mut doubtful_from = None;
        for (index, &row) in body.iter().enumerate().rev().take(200) {
            if is_among(SUMMARIES, row) {
                (end, is_sure) = (index, true);
            } else if is_note(row) && !self.valued.is_empty() {
                end = doubtful_from.map_or(index, |_| end);
            } else if is_among(DOUBTFUL_SUMMARIES, row) {
                doubtful_from = Some(index);
            } else {
                break;
            }
        }
        doubtful_from
            .filter(|_| is_sure)
            .map_or(end, |it| it.min(end))
    }
}

/// `-----`, or a code fence.
fn is_rule(row: Row) -> bool {
    let is_drawn = |cell: &str| cell.bytes().all(|it| b"-=+_*:~|` ".contains(&it));
    let first = row.cell(0);
    first.starts_with("```")
        || (is_drawn(first) && row.cells().all(is_drawn) && row.cells().any(|it| it.len() > 2))
}

fn is_units(cells: &[String]) -> bool {
    let filled = cells
        .iter()
        .filter(|it| !["", "-", "–", "1", "#"].contains(&it.as_str()));
    let filled: Vec<&String> = filled.collect();
    let is_unit = |it: &&&String| units::unbracketed(it).is_some() || units::is_unit(it);
    let known: Vec<_> = filled.iter().filter(is_unit).collect();
    // A lone letter is as often a name.
    let is_clear = known.iter().any(|it| it.len() > 1) && known.len() * 2 >= filled.len();
    let has_numbers = filled.iter().any(|it| cell::is_number(it));
    !known.is_empty() && !has_numbers && (known.len() == filled.len() || is_clear)
}
