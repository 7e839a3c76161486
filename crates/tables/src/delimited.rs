//! Text files: finds what separates the cells, and splits the lines.

use std::borrow::Cow;
use std::sync::LazyLock;

use csv_core::{ReadFieldResult, Terminator};
use encoding_rs::{UTF_8, WINDOWS_1252};
use rayon::prelude::*;
use regex::Regex;
use sa_record::{Code, Problem};

use crate::cell::{self, Missing, Shape};
use crate::grid::{Block, Row, commonest};
use crate::{limits, pattern, table};

pub struct Delimited<'a> {
    text: Cow<'a, str>,
    pub dialect: Dialect,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Dialect {
    pub separator: u8,
    /// A run of separators counts as one, so an empty cell cannot be told from none.
    pub aligned: bool,
    comments: bool,
}

const LONGEST_CELL: usize = 1 << 17;

impl<'a> Delimited<'a> {
    pub fn read(file: &str, bytes: &'a [u8]) -> Result<Self, Problem> {
        let text = decode(file, bytes)?;
        limits::LINES.check(file, line_ends(text.as_bytes()))?;
        let dialect = Dialect::of(&text);
        let prepared = dialect.prepare(&text);
        if !dialect.aligned {
            let separators = memchr::memchr_iter(dialect.separator, text.as_bytes());
            limits::CELLS.check(file, separators.count())?;
        }
        let mut line = 1;
        let numbered = table::blocks(prepared.as_bytes()).into_iter().map(|part| {
            let first = line;
            line += line_ends(part);
            (part, first)
        });
        let parts = numbered.collect::<Vec<_>>().into_par_iter();
        let blocks: Vec<_> = parts.map(|(it, line)| dialect.split(it, line)).collect();
        let blocks = blocks.into_iter().collect::<Result<_, _>>();
        // An odd quotation mark can put a cut inside a cell, so only the whole file can fail.
        let whole = |_| {
            dialect
                .split(prepared.as_bytes(), 1)
                .map(|block| vec![block])
        };
        let blocks = blocks.or_else(whole).map_err(|line| {
            Problem::new(
                Code::InvalidTable,
                format!("The cell at line {line} of {file} runs on, past the end of its row."),
                "Close its quotation mark, or remove it.",
            )
        })?;
        Ok(Self {
            text,
            dialect,
            blocks,
        })
    }

    /// A row of names cut into `width` cells, where it is not separated as the data is.
    pub fn recut(&self, row: Row, width: usize) -> Option<Vec<String>> {
        static WAYS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
            let with_unit = r"[(\[][^)\]]*[)\]]|[^ \t(\[]+(?: *[(\[][^)\]]*[)\]])?";
            [r"[^\t]+", r"[^ \t]+(?: [^ \t]+)*", "[^,;]+", with_unit].map(pattern)
        });
        static INTRODUCTION: LazyLock<Regex> =
            LazyLock::new(|| pattern("^(?i-u:columns?|fields|variables) *[:=]"));
        let tabs = self.dialect.separator == b'\t' && (row.width() == 1 || row.width() > width);
        if !(row.is_comment() || self.dialect.aligned || tabs) {
            return None;
        }
        let line = self.text.lines().nth(row.line() - 1)?.trim();
        let line = self.dialect.comment(line).unwrap_or(line).trim();
        let line = INTRODUCTION.replace(line, "");
        let cuts = WAYS.iter().map(|way| {
            let cells = way.find_iter(line.trim()).take(width + 1);
            let cells = cells.map(|it| it.as_str().trim_matches([' ', '"', ',']).to_owned());
            cells.collect::<Vec<_>>()
        });
        cuts.into_iter().find(|cells| cells.len() == width)
    }
}

impl Dialect {
    /// Judges by the last lines, since what stands above a table can be longer than the table.
    fn of(text: &str) -> Self {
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
        let split = |it: Self| {
            let block = it.split(it.prepare(&sample).as_bytes(), 2);
            block.unwrap_or_default()
        };
        let marks = b",|;\t"
            .iter()
            .filter(|&&it| sample.contains(char::from(it)));
        let scored = marks.map(|&it| (merit(&split(with(it, false))), with(it, false)));
        let spaces = with(b' ', true);
        let Some(((clean, _), best)) = scored.max_by_key(|it| it.0) else {
            return if sample.contains(' ') { spaces } else { plain };
        };
        if clean * 4 < merit(&split(spaces)).0 {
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

    fn prepare(self, text: &str) -> Cow<'_, str> {
        static SPACED: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"([0-9]) +(?:±|\+/-) *([0-9.])"));
        if self.separator != b' ' {
            return text.into();
        }
        let text = if text.contains(['\t', '\u{a0}']) {
            Cow::from(text.replace(['\t', '\u{a0}'], " "))
        } else {
            text.into()
        };
        if text.contains('±') || text.contains("+/-") {
            return SPACED.replace_all(&text, "$1±$2").into_owned().into();
        }
        text
    }

    /// What follows the mark, if the line is a comment.
    fn comment(self, line: &str) -> Option<&str> {
        let line = line.trim_start_matches(' ');
        let marked = line.starts_with(['#', '%', '!']) || line.starts_with("//");
        let is_error = || cell::SHEET_ERRORS.iter().any(|it| line.starts_with(it));
        (self.comments && marked && !is_error())
            .then(|| line.trim_start_matches(['#', '%', '!', '/']))
    }

    /// Fails with the line of a quotation mark that swallows the rows below it.
    fn split(self, text: &[u8], mut line: usize) -> Result<Block, usize> {
        let mut rest = str::from_utf8(text).map_err(|_| line)?;
        let mut reader = csv_core::ReaderBuilder::new()
            .delimiter(self.separator)
            .terminator(Terminator::Any(b'\n'))
            .build();
        let (mut block, mut buffer) = (Block::default(), vec![0; LONGEST_CELL]);
        while !rest.is_empty() {
            let (first, below) = rest.split_once('\n').unwrap_or((rest, ""));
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
                if self.holds_rows(first, more) {
                    return Err(line);
                }
                block.end_row(line, false);
                (rest, line) = (below, line + 1 + more.lines().count());
            }
        }
        Ok(block)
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
        let (text, mut at, mut in_remark) = (text.as_bytes(), 0, false);
        loop {
            at += text[at..].iter().take_while(is_gap).count();
            let (mut result, read, length) = reader.read_field(&text[at..], buffer);
            at += read;
            if result == ReadFieldResult::InputEmpty {
                result = reader.read_field(b"\n", &mut [0]).0;
            }
            let ReadFieldResult::Field { record_end } = result else {
                return None;
            };
            let cell = str::from_utf8(&buffer[..length]).ok()?;
            in_remark |= self.aligned && cell == "#" && block.open_cells() > 0;
            // Past the limit, cells are kept only as far as needed to show that it was passed.
            let fits = block.open_cells() <= limits::COLUMNS.most;
            if !in_remark && (fits || !cell.trim().is_empty()) {
                block.push(cell);
            }
            if record_end {
                return Some(at);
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

fn decode<'a>(file: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, Problem> {
    // A byte-order mark overrides either encoding.
    let encoding = str::from_utf8(bytes).map_or(WINDOWS_1252, |_| UTF_8);
    let (text, _, _) = encoding.decode(bytes);
    let start = &text.as_bytes()[..text.len().min(4096)];
    if start.iter().filter(|&&byte| byte < b'\t').count() * 50 > start.len().max(200) {
        return Err(Problem::new(
            Code::InvalidTable,
            format!("{file} is neither text nor a workbook."),
            "Save the table as CSV in UTF-8, or as .xlsx.",
        ));
    }
    let raw = text.as_bytes();
    if memchr::memchr_iter(b'\r', raw).any(|at| raw.get(at + 1) != Some(&b'\n')) {
        let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
        return Ok(text.replace('\r', "\n").into());
    }
    Ok(text)
}

fn line_ends(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

/// Excel's `sep=;`.
fn declared_separator(line: &str) -> Option<u8> {
    let rest = line.trim_start_matches('"').strip_prefix("sep=")?;
    rest.bytes().next().filter(|it| b",;|\t:".contains(it))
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
