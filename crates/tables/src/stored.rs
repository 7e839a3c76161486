//! The one CSV form in which a clean table is stored.
//!
//! It is plain CSV that also keeps each column's type: a text column, and only such a one, has its
//! name in quotes.

use std::io::{self, Write};
use std::ops::Range;

use rayon::prelude::*;
use sa_record::{Code, Problem};

use crate::{Column, Table, Values};

/// Text that starts with one of these is stored behind an apostrophe, so no spreadsheet runs it.
const ACTIVE: [char; 8] = ['=', '+', '-', '@', '\t', '\r', '\n', '\''];

/// How many cells are formatted as one task, and how many tasks are held at a time.
const BLOCK_CELLS: usize = 1 << 13;
const BLOCKS_HELD: usize = 32;

impl Table {
    pub fn to_csv(&self) -> Vec<u8> {
        let mut csv = Vec::new();
        self.write_csv(&mut csv).expect("memory takes every write");
        csv
    }

    /// Writes some rows while the other cores format the next.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let names = self.columns.iter().map(|it| match it.values {
            Values::Numbers(_) => it.name.clone(),
            Values::Text(_) => format!("\"{}\"", it.name),
        });
        let mut ready = vec![names.collect::<Vec<_>>().join(",") + "\n"];
        let length = BLOCK_CELLS.div_ceil(self.columns.len().max(1));
        let starts: Vec<usize> = (0..self.rows()).step_by(length).collect();
        let block = |&start: &usize| {
            let mut block = String::with_capacity(BLOCK_CELLS * 12);
            (start..self.rows().min(start + length)).for_each(|it| self.write_row(it, &mut block));
            block
        };
        for starts in starts.chunks(BLOCKS_HELD) {
            let mut next = Vec::new();
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| next = starts.par_iter().map(block).collect());
                out.write_all(ready.concat().as_bytes())
            })?;
            ready = next;
        }
        out.write_all(ready.concat().as_bytes())
    }

    fn write_row(&self, row: usize, out: &mut String) {
        let start = out.len();
        for (index, column) in self.columns.iter().enumerate() {
            if index > 0 {
                out.push(',');
            }
            match &column.values {
                Values::Numbers(numbers) if numbers[row].is_nan() => {}
                Values::Numbers(numbers) => {
                    let mut buffer = zmij::Buffer::new();
                    let text = buffer.format(numbers[row]);
                    out.push_str(text.strip_suffix(".0").unwrap_or(text));
                }
                Values::Text(texts) => {
                    let text = &texts[row];
                    out.push_str(if text.starts_with(ACTIVE) {
                        "\"'"
                    } else {
                        "\""
                    });
                    out.push_str(&text.replace('"', "\"\""));
                    out.push('"');
                }
            }
        }
        // CSV readers skip an empty line.
        out.push_str(if out.len() == start { "\"\"\n" } else { "\n" });
    }

    /// The text that a stored cell stands for.
    pub fn text_of(cell: &str) -> &str {
        cell.strip_prefix('\'').unwrap_or(cell)
    }

    /// The inverse of [`Table::to_csv`]. Its errors never quote a cell, which may be sealed.
    pub fn from_csv(bytes: &[u8]) -> Result<Table, Problem> {
        let end = memchr::memchr(b'\n', bytes).unwrap_or(bytes.len());
        let header = str::from_utf8(&bytes[..end]).map_err(|_| unclean("it is not UTF-8"))?;
        let columns = header.trim_end().split_terminator(',').map(|name| Column {
            name: name.trim_matches('"').to_owned(),
            values: if name.starts_with('"') {
                Values::Text(Vec::new())
            } else {
                Values::Numbers(Vec::new())
            },
        });
        let mut table = Table {
            columns: columns.collect(),
        };
        let body = &bytes[end..];
        let blocks = blocks(body).into_par_iter();
        let parts = blocks.map(|block| table.clone().with_rows(&body[block]));
        let mut pieces = vec![Vec::new(); table.columns.len()];
        for part in parts.collect::<Vec<_>>() {
            for (pieces, column) in pieces.iter_mut().zip(part?.columns) {
                pieces.push(column.values);
            }
        }
        let columns = table.columns.par_iter_mut().zip(pieces);
        columns.for_each(|(column, pieces)| {
            pieces.into_iter().for_each(|it| column.values.append(it));
        });
        Ok(table)
    }

    fn with_rows(mut self, block: &[u8]) -> Result<Table, Problem> {
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .from_reader(block);
        let mut record = csv::ByteRecord::new();
        let ragged = || unclean("its rows differ in length");
        while reader.read_byte_record(&mut record).map_err(|_| ragged())? {
            if record.len() != self.columns.len() {
                return Err(ragged());
            }
            for (column, cell) in self.columns.iter_mut().zip(&record) {
                let wrong = |what| unclean(&format!("a cell of `{}` is not {what}", column.name));
                match &mut column.values {
                    Values::Numbers(numbers) if cell.is_empty() => numbers.push(f64::NAN),
                    Values::Numbers(numbers) => {
                        numbers.push(fast_float2::parse(cell).map_err(|_| wrong("a number"))?);
                    }
                    Values::Text(texts) => {
                        let text = str::from_utf8(cell).map_err(|_| wrong("UTF-8"))?;
                        texts.push(Self::text_of(text).to_owned());
                    }
                }
            }
        }
        Ok(self)
    }
}

/// A person's cell, without the apostrophe that has kept a spreadsheet from running it.
pub(crate) fn unguarded(cell: &str) -> &str {
    let text = cell.strip_prefix('\'');
    text.filter(|it| it.starts_with(ACTIVE)).unwrap_or(cell)
}

/// Cuts CSV into blocks of about a megabyte, at line ends outside quotes.
pub(crate) fn blocks(bytes: &[u8]) -> Vec<Range<usize>> {
    let (mut blocks, mut start, mut end, mut quotes) = (Vec::new(), 0, 0, 0);
    while end < bytes.len() {
        let from = end.max(start + (1 << 20)).min(bytes.len());
        let next = memchr::memchr(b'\n', &bytes[from..]).map_or(bytes.len(), |at| from + at + 1);
        quotes += memchr::memchr_iter(b'"', &bytes[end..next]).count();
        end = next;
        if quotes % 2 == 0 || end == bytes.len() {
            blocks.push(start..end);
            start = end;
        }
    }
    blocks
}

fn unclean(why: &str) -> Problem {
    Problem::new(
        Code::InvalidTable,
        format!("This is not a table as a run stores it: {why}."),
        "Attach the file to a study, which reads tables as people save them.",
    )
}
