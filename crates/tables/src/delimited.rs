//! Text files: decodes them, and splits their lines into cells on every core.

use std::borrow::Cow;
use std::sync::LazyLock;

use encoding_rs::WINDOWS_1252;
use rayon::prelude::*;
use regex::Regex;
use sa_record::{Code, Problem};

use crate::dialect::Dialect;
use crate::grid::{Block, Row};
use crate::{limits, pattern, stored};

pub struct Delimited<'a> {
    text: Cow<'a, str>,
    /// The text as it is split, where that differs.
    respaced: Option<String>,
    pub dialect: Dialect,
}

impl<'a> Delimited<'a> {
    pub fn decode(file: &str, bytes: &'a [u8]) -> Result<Self, Problem> {
        let text = decode(file, bytes)?;
        let dialect = Dialect::of(&text);
        let respaced = dialect.respace(&text);
        Ok(Self {
            text,
            respaced,
            dialect,
        })
    }

    pub fn split(&self, file: &str) -> Result<Vec<Block<'_>>, Problem> {
        let (text, dialect) = (self.respaced.as_deref().unwrap_or(&self.text), self.dialect);
        let parts = stored::blocks(text.as_bytes());
        let counts = parts.par_iter().map(|part| {
            let count = |byte| memchr::memchr_iter(byte, &text.as_bytes()[part.clone()]).count();
            (
                count(b'\n'),
                if dialect.aligned {
                    0
                } else {
                    count(dialect.separator)
                },
            )
        });
        let (mut lines, mut cells, mut numbered) = (0, 0, Vec::new());
        for (counts, part) in counts.collect::<Vec<_>>().into_iter().zip(parts) {
            numbered.push((&text[part], lines + 1));
            (lines, cells) = (lines + counts.0, cells + counts.1);
        }
        limits::LINES.check(file, lines)?;
        limits::CELLS.check(file, cells)?;
        let blocks = numbered
            .into_par_iter()
            .map(|(part, line)| dialect.split(part, line));
        // An odd quotation mark can put a cut inside a cell, so only the whole file can fail.
        let whole = |_| dialect.split(text, 1).map(|block| vec![block]);
        blocks
            .collect::<Result<_, _>>()
            .or_else(whole)
            .map_err(|line| {
                Problem::new(
                    Code::InvalidTable,
                    format!("The cell at line {line} of {file} runs on, past the end of its row."),
                    "Close its quotation mark, or remove it.",
                )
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

fn decode<'a>(file: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, Problem> {
    let text = match str::from_utf8(bytes) {
        Ok(text) => text.trim_start_matches('\u{feff}').into(),
        // This follows a byte-order mark, and so reads UTF-16 too.
        Err(_) => WINDOWS_1252.decode(bytes).0,
    };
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
