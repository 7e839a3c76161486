//! What separates the cells of a text file, and how a stretch of it is split.

use std::sync::LazyLock;

use csv_core::{ReadFieldResult, Terminator};
use regex::Regex;

use crate::cell::{self, Missing, Shape};
use crate::grid::{Block, Row, commonest};
use crate::pattern;

#[derive(Clone, Copy, PartialEq)]
pub struct Dialect {
    pub separator: u8,
    /// A run of separators counts as one, so an empty cell cannot be told from none.
    pub aligned: bool,
    comments: bool,
}

const LONGEST_CELL: usize = 1 << 17;

impl Dialect {
    /// Judges by the last lines, since what stands above a table can be longer than the table.
    pub fn of(text: &str) -> Self {
        let mut plain = Self {
            separator: b',',
            aligned: false,
            comments: true,
        };
        let is_data = |it: Self, line: &str| !line.trim().is_empty() && it.comment(line).is_none();
        // Where every row starts with `#`, that is part of a name.
        let mut data = text.lines().filter(|line| is_data(plain, line));
        plain.comments = data.nth(1).is_some();
        let with = |separator, aligned| Self {
            separator,
            aligned,
            ..plain
        };
        if let Some(separator) = text.lines().next().and_then(declared_separator) {
            return with(separator, false);
        }
        let has_text = |line: &&str| line.contains(char::is_alphanumeric);
        let lines = text.lines().rev().filter(|line| is_data(plain, line));
        let balanced = |line: &&str| line.matches('"').count().is_multiple_of(2);
        let lines = lines.filter(has_text).take(40).filter(balanced);
        let sample = lines.filter(|it| it.len() < 1 << 20).collect::<Vec<_>>();
        let sample = sample.join("\n");
        let spaces = with(b' ', true);
        let respaced = spaces.respace(&sample);
        let split = |it: Self| {
            let text = respaced.as_ref().filter(|_| it == spaces);
            it.split(text.unwrap_or(&sample), 2).unwrap_or_default()
        };
        let marks = b",|;\t"
            .iter()
            .filter(|&&it| sample.contains(char::from(it)));
        let scored = marks.map(|&it| (merit(&split(with(it, false))), with(it, false)));
        let Some(((clean, _), best)) = scored.max_by_key(|it| it.0) else {
            return if sample.contains(' ') { spaces } else { plain };
        };
        let spaced = merit(&split(spaces)).0;
        // `0,5 273,15` is two decimals, or three whole numbers of which one is `5 273`.
        let may_be_decimals = best.separator == b',' && spaced > 0 && !sample.contains(", ");
        let is_likelier = spaced > clean || (spaced == clean && has_spaced_header(text));
        if clean * 4 < spaced || (may_be_decimals && is_likelier) {
            return spaces;
        }
        let is_even = |it: Self| {
            let widths: Vec<_> = split(it).rows().map(Row::padded_width).collect();
            widths.iter().all(|&width| width == widths[0])
        };
        let tab_stops = with(b'\t', true);
        if best.separator == b'\t' && !is_even(best) && is_even(tab_stops) {
            return tab_stops;
        }
        best
    }

    /// Between aligned columns, makes every gap of spaces and closes those in `1.2 ± 0.1`.
    pub fn respace(self, text: &str) -> Option<String> {
        static SPACED: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"([0-9]) +(?:±|\+/-) *([0-9.])"));
        let has = |it: &&str| memchr::memmem::find(text.as_bytes(), it.as_bytes()).is_some();
        (self.separator == b' ' && ["\t", "\u{a0}", "±", "+/-"].iter().any(has)).then(|| {
            let text = text.replace(['\t', '\u{a0}'], " ");
            SPACED.replace_all(&text, "$1±$2").into_owned()
        })
    }

    /// What follows the mark, if the line is a comment.
    pub fn comment(self, line: &str) -> Option<&str> {
        let line = line.trim_start_matches(' ');
        let marked = line.starts_with(['#', '%', '!']) || line.starts_with("//");
        let is_error = || cell::SHEET_ERRORS.iter().any(|it| line.starts_with(it));
        (self.comments && marked && !is_error())
            .then(|| line.trim_start_matches(['#', '%', '!', '/']))
    }

    /// Fails with the line of a quotation mark that swallows the rows below it.
    pub fn split(self, mut rest: &str, mut line: usize) -> Result<Block<'_>, usize> {
        if let Some(block) = self.cut(rest, line) {
            return Ok(block);
        }
        let mut reader = csv_core::ReaderBuilder::new()
            .delimiter(self.separator)
            .terminator(Terminator::Any(b'\n'))
            .build();
        let (mut block, mut buffer) = (Block::default(), vec![0; LONGEST_CELL]);
        while !rest.is_empty() {
            let end = memchr::memchr(b'\n', rest.as_bytes());
            let (first, below) = end.map_or((rest, ""), |end| (&rest[..end], &rest[end + 1..]));
            let comment = self.comment(first);
            let is_blank = comment.unwrap_or(first).trim().is_empty();
            if is_blank || (line == 1 && declared_separator(first).is_some()) {
                (rest, line) = (below, line + 1);
            } else if let Some(comment) = comment {
                self.record(&mut reader, comment, &mut buffer, &mut block);
                reader.reset();
                block.end_row(line, true);
                (rest, line) = (below, line + 1);
            } else {
                let used = self.record(&mut reader, rest, &mut buffer, &mut block);
                let (record, below) = rest.split_at(used.ok_or(line)?);
                let more = record.get(first.len() + 1..).unwrap_or_default();
                if !more.is_empty() && self.holds_rows(first, more) {
                    return Err(line);
                }
                block.end_row(line, false);
                (rest, line) = (below, line + 1 + more.lines().count());
            }
        }
        Ok(block)
    }

    /// Splits in place, unless there are quotes or comments to take out.
    fn cut(self, text: &str, mut line: usize) -> Option<Block<'_>> {
        let (bytes, mut block, mut start) = (text.as_bytes(), Block::over(text), 0);
        if memchr::memchr2(b'"', b'#', bytes).is_some() || declared_separator(text).is_some() {
            return None;
        }
        let is_plain = |rest: &str| {
            rest.starts_with(|c: char| c.is_ascii_digit()) || self.comment(rest).is_none()
        };
        let mut row = 0;
        for end in memchr::memchr2_iter(self.separator, b'\n', bytes).chain([bytes.len()]) {
            if end > start || !self.aligned {
                block.cut(end);
            }
            start = end + 1;
            if bytes.get(end) != Some(&self.separator) {
                if !is_plain(&text[row..]) {
                    return None;
                }
                block.end_row(line, false);
                (row, line) = (start, line + 1);
            }
        }
        Some(block)
    }

    /// Adds one record's cells to `block`, and gives its length if it ends.
    fn record(
        self,
        reader: &mut csv_core::Reader,
        text: &str,
        buffer: &mut [u8],
        block: &mut Block,
    ) -> Option<usize> {
        let is_gap = |&&byte: &&u8| byte == b' ' || (self.aligned && byte == self.separator);
        let (mut rest, mut in_remark) = (text, false);
        loop {
            rest = &rest[rest.as_bytes().iter().take_while(is_gap).count()..];
            let (cell, read, record_end) = if rest.starts_with('"') {
                let (mut result, read, length) = reader.read_field(rest.as_bytes(), buffer);
                if result == ReadFieldResult::InputEmpty {
                    result = reader.read_field(b"\n", &mut [0]).0;
                }
                let ReadFieldResult::Field { record_end } = result else {
                    return None;
                };
                (str::from_utf8(&buffer[..length]).ok()?, read, record_end)
            } else {
                match memchr::memchr2(self.separator, b'\n', rest.as_bytes()) {
                    Some(end) => (&rest[..end], end + 1, rest.as_bytes()[end] == b'\n'),
                    None => (rest, rest.len(), true),
                }
            };
            rest = &rest[read..];
            in_remark |= self.aligned && cell == "#" && block.open_cells() > 0;
            if !in_remark {
                block.push(cell);
            }
            if record_end {
                return Some(text.len() - rest.len());
            }
        }
    }

    /// Whether the further lines of a record are rows of their own, as after a ditto mark.
    fn holds_rows(self, first: &str, more: &str) -> bool {
        let separator = char::from(self.separator);
        more.lines().any(|line| {
            line.split(separator).count() == first.split(separator).count()
                && line
                    .split(separator)
                    .next()
                    .map(|it| cell::is_number(it.trim()))
                    == first
                        .split(separator)
                        .next()
                        .map(|it| cell::is_number(it.trim()))
                && [first, line].map(|it| it.split(separator).any(cell::is_number)) == [true; 2]
        })
    }
}

/// Excel's `sep=;`.
fn declared_separator(line: &str) -> Option<u8> {
    let rest = line.trim_start_matches('"').strip_prefix("sep=")?;
    rest.bytes().next().filter(|it| b",;|\t:".contains(it))
}

/// Whether the line above the first number has several words and no comma.
fn has_spaced_header(text: &str) -> bool {
    let lines = text.lines().map(str::trim).filter(|it| !it.is_empty());
    let is_words = |line: &&str| !line.split(' ').next().is_some_and(cell::is_number);
    let header = lines.take(2_000).take_while(is_words).last();
    header.is_some_and(|it| it.contains(' ') && !it.contains(','))
}

/// How many rows of the usual width split into clean values, and how many split at all.
fn merit(block: &Block) -> (usize, usize) {
    let missing = Missing::default();
    let is_value = |cell: &str| matches!(missing.shape(cell), Shape::Value | Shape::WithUnit);
    // What a wrong separator leaves of `0,5;1,5`: `5;1`.
    let is_fragment = |cell: &str| {
        let mut pieces = cell
            .split([',', ';', '|', '\t', ' '])
            .filter(|it| !it.is_empty());
        let mut ends = [pieces.next(), pieces.next_back()].into_iter().flatten();
        !cell.is_empty() && !is_value(cell) && ends.all(cell::is_number)
    };
    let is_setting = |row: &Row| row.cells().any(|it| it.ends_with([':', '=']));
    let rows = block.rows().filter(|row| row.padded_width() > 1);
    let rows: Vec<Row> = rows.filter(|row| !is_setting(row)).collect();
    let usual = commonest(rows.iter().map(|row| row.width()));
    let clean = rows.iter().filter(|row| {
        row.width() == usual && row.cells().any(is_value) && !row.cells().any(is_fragment)
    });
    (clean.count(), rows.len())
}
