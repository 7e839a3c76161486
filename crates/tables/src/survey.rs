//! Learns what a file's data rows look like, to recognise the rows that are something else.

use crate::cell::{self, Missing, Shape};
use crate::delimited::Delimited;
use crate::grid::{Row, commonest};
use crate::units;

/// What the data looks like, from rows all over the file.
pub struct Survey<'a> {
    missing: &'a Missing,
    text: Option<&'a Delimited<'a>>,
    pub width: usize,
    /// The columns of numbers or dates, and whether their cells carry units.
    valued: Vec<(usize, bool)>,
}

/// A row that could be the header, or its units.
#[derive(Clone)]
pub struct Heading {
    pub index: usize,
    pub cells: Vec<String>,
}

/// How far down the header is looked for.
const SEARCHED: usize = 2_000;
const SUMMARIES: &str = "total|totals|grand total|subtotal|sum|mean|average|avg|median|std|stdev|\
                         stddev|std dev|standard deviation|summe|gesamt|mittelwert|moyenne|somme|\
                         promedio|合计|合計";
/// Also people's and samples' names, so among names they count only beside one of the above.
const DOUBTFUL_SUMMARIES: &str = "min|max|minimum|maximum|count|n|sd|se|sem|variance";

impl<'a> Survey<'a> {
    pub fn of(rows: &[Row], text: Option<&'a Delimited>, missing: &'a Missing) -> Self {
        let spread = rows.iter().step_by(rows.len() / 100 + 1);
        let sample: Vec<Row> = spread.filter(|it| !it.is_comment()).copied().collect();
        let widest = sample.iter().map(|it| it.width()).max().unwrap_or(0);
        let shapes = (0..widest).map(|column| {
            let shapes = sample.iter().map(|it| missing.shape(it.cell(column)));
            let shapes: Vec<Shape> = shapes.collect();
            let has_units = shapes.iter().filter(|&&it| it == Shape::WithUnit).count() > 1;
            let is_value = |it| it == Shape::Value || (has_units && it == Shape::WithUnit);
            (shapes.into_iter().map(is_value).collect(), has_units)
        });
        let columns: Vec<(Vec<bool>, bool)> = shapes.collect();
        let tally = |values: &[bool]| values.iter().filter(|&&it| it).count();
        let most = columns.iter().map(|it| tally(&it.0)).fold(1, usize::max);
        // The last rows count apart, since a list of settings can outnumber the data below it.
        let is_valued = |values: &[bool]| tally(values) * 8 >= most || values.ends_with(&[true; 3]);
        let valued = columns
            .iter()
            .enumerate()
            .filter(|(_, it)| is_valued(&it.0));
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

    pub fn is_solid(&self, row: Row) -> bool {
        let (values, words) = self.tally(|column| row.cell(column));
        words == 0 && values * 2 > self.valued.len()
    }

    /// The rows of words above the data, and where the data starts if none of them is its header.
    pub fn headings(&self, rows: &[Row]) -> (Vec<Heading>, usize) {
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
            let fits = (row.width()..=row.padded_width()).contains(&self.width);
            !row.is_comment() && fits && self.tally(|it| row.cell(it)).0 > 0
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
        let has_units =
            words > 0 && is_units(&cells, false) && !(aligned && cells.len() != self.width);
        (has_names || has_units).then_some(cells)
    }

    /// The header and its units row.
    pub fn choose(&self, rows: &[Row], headings: &[Heading]) -> (Option<Heading>, Option<Heading>) {
        let cell = |it: &Heading, column| it.cells.get(column).cloned().unwrap_or_default();
        let adjacent = |a: &Heading, b: &Heading| rows[a.index].line() + 1 == rows[b.index].line();
        let named = |it: &Heading| {
            let names = self.valued.iter().map(|&(column, _)| cell(it, column));
            names.filter(|it| !it.is_empty()).collect::<Vec<_>>()
        };
        for [names, units] in headings.array_windows().rev().take(2) {
            let mut described = (0..units.cells.len()).filter(|&it| !units.cells[it].is_empty());
            let is_named = described.all(|column| !cell(names, column).is_empty());
            // A comment above a header such as `m,V` is no header.
            let is_remark = rows[names.index].is_comment()
                && !rows[units.index].is_comment()
                && !units
                    .cells
                    .iter()
                    .any(|it| units::unbracketed(it).is_some());
            if adjacent(names, units)
                && is_units(&units.cells, units.index == 1)
                && is_named
                && !is_remark
            {
                return (Some(names.clone()), Some(units.clone()));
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
        (header.filter(|it| !is_title(it)).cloned(), None)
    }

    /// A first row such as `nm,400,500`, `site,2019,2020` or the `0,1,2` of pandas' unnamed columns.
    pub fn numeric_header(&self, rows: &[Row], index: usize) -> Option<Heading> {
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
        let has_years = |row: &Row| {
            let year = |it: &(usize, bool)| {
                row.cell(it.0)
                    .parse::<u16>()
                    .ok()
                    .filter(|it| (1800..2200).contains(it))
            };
            let years: Option<Vec<u16>> = self.valued.iter().map(year).collect();
            years.is_some_and(|it| it.len() > 1 && it.is_sorted_by(|a, b| a < b))
        };
        let is_years = has_years(&row)
            && row.cell(0).starts_with(char::is_alphabetic)
            && !below.iter().take(3).any(has_years);
        let cells = row.cells().map(str::to_owned).collect();
        (is_word || is_default || is_years).then_some(Heading { index, cells })
    }

    pub fn end_of_data(&self, body: &[Row]) -> usize {
        let label = |row: Row| {
            row.cells()
                .find(|it| !it.is_empty())
                .unwrap_or("")
                .to_owned()
        };
        let is_among = |words: &str, row: Row| {
            let text = label(row).to_lowercase().replace('.', "");
            let first = text.split([':', '(']).next().unwrap_or("").trim();
            // A label that recurs is a category, such as `average` between `good` and `poor`.
            let column = (0..row.width())
                .find(|&it| !row.cell(it).is_empty())
                .unwrap_or(0);
            let uses = body.iter().filter(|it| it.cell(column) == row.cell(column));
            words.split('|').any(|it| it == first) && uses.count() == 1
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

/// Directly below a file's first line, less is needed: that line is seldom anything but a header.
fn is_units(cells: &[String], is_second_row: bool) -> bool {
    let filled = cells
        .iter()
        .filter(|it| !["", "-", "–", "1", "#"].contains(&it.as_str()));
    let filled: Vec<&String> = filled.collect();
    let is_unit = |it: &&&String| units::unbracketed(it).is_some() || units::is_unit(it);
    let known: Vec<_> = filled.iter().filter(is_unit).collect();
    // A lone letter is as often a name.
    let is_clear = is_second_row || known.iter().any(|it| it.len() > 1);
    let is_clear = is_clear && known.len() * 2 >= filled.len();
    let has_numbers = filled.iter().any(|it| cell::is_number(it));
    !known.is_empty() && !has_numbers && (known.len() == filled.len() || is_clear)
}
