//! A clean table, and the one CSV form in which it is stored.
//!
//! The form is plain CSV that also keeps each column's type: a text column, and only such a one,
//! has its name in quotes.

use std::ops::Range;

use rayon::prelude::*;
use sa_record::{Code, Problem, Variable, suggest};

/// What jobs get. Every column has the same length.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub columns: Vec<Column>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// A safe identifier.
    pub name: String,
    pub values: Values,
}

/// Two missing values are equal.
#[derive(Clone, Debug)]
pub enum Values {
    /// NaN is a missing value.
    Numbers(Vec<f64>),
    /// The empty text is a missing value.
    Text(Vec<String>),
}

/// Text that starts with one of these is stored behind an apostrophe, so no spreadsheet runs it.
const ACTIVE: [char; 8] = ['=', '+', '-', '@', '\t', '\r', '\n', '\''];

impl Table {
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |it| it.values.len())
    }

    pub fn column(&self, name: &str) -> Result<&Column, Problem> {
        let found = self.columns.iter().find(|it| it.name == name);
        found.ok_or_else(|| {
            let hint = suggest(name, self.columns.iter().map(|it| &*it.name));
            let message = format!("The table has no column `{name}`.");
            Problem::new(Code::InvalidInput, message, hint)
        })
    }

    pub fn numbers(&self, name: &str) -> Result<&[f64], Problem> {
        match &self.column(name)?.values {
            Values::Numbers(numbers) => Ok(numbers),
            Values::Text(_) => Err(Problem::new(
                Code::InvalidInput,
                format!("Column `{name}` holds text."),
                "Choose a column of numbers.",
            )),
        }
    }

    /// These columns, and nothing else.
    pub fn select(&self, variables: &[Variable]) -> Result<Table, Problem> {
        let columns = variables.iter().map(|it| self.column(&it.name).cloned());
        Ok(Table {
            columns: columns.collect::<Result<_, _>>()?,
        })
    }

    /// These rows, in this order.
    pub fn take(&self, rows: &[usize]) -> Table {
        let columns = self.columns.iter().map(|it| Column {
            name: it.name.clone(),
            values: it.values.take(rows),
        });
        Table {
            columns: columns.collect(),
        }
    }

    pub fn to_csv(&self) -> Vec<u8> {
        const BLOCK: usize = 4096;
        let names = self.columns.iter().map(|it| match it.values {
            Values::Numbers(_) => it.name.clone(),
            Values::Text(_) => format!("\"{}\"", it.name),
        });
        let mut blocks = vec![names.collect::<Vec<_>>().join(",") + "\n"];
        let starts = (0..self.rows()).into_par_iter().step_by(BLOCK);
        blocks.par_extend(starts.map(|start| {
            let mut block = String::new();
            for row in start..self.rows().min(start + BLOCK) {
                self.write_row(row, &mut block);
            }
            block
        }));
        blocks.concat().into_bytes()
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
        for part in parts.collect::<Vec<_>>() {
            for (column, more) in table.columns.iter_mut().zip(part?.columns) {
                match (&mut column.values, more.values) {
                    (Values::Numbers(all), Values::Numbers(more)) => all.extend(more),
                    (Values::Text(all), Values::Text(more)) => all.extend(more),
                    _ => unreachable!("every part starts from the same columns"),
                }
            }
        }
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

impl Values {
    pub fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Text(texts) => texts.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn is_missing(&self, row: usize) -> bool {
        match self {
            Self::Numbers(numbers) => numbers[row].is_nan(),
            Self::Text(texts) => texts[row].is_empty(),
        }
    }

    pub fn take(&self, rows: &[usize]) -> Values {
        match self {
            Self::Numbers(numbers) => Self::Numbers(rows.iter().map(|&i| numbers[i]).collect()),
            Self::Text(texts) => Self::Text(rows.iter().map(|&i| texts[i].clone()).collect()),
        }
    }
}

impl PartialEq for Values {
    fn eq(&self, other: &Self) -> bool {
        let same = |(a, b): (&f64, &f64)| a == b || (a.is_nan() && b.is_nan());
        match (self, other) {
            (Self::Numbers(a), Self::Numbers(b)) => a.len() == b.len() && a.iter().zip(b).all(same),
            (Self::Text(a), Self::Text(b)) => a == b,
            _ => false,
        }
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
