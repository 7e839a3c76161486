//! A file's cells before anything is known about them, stored without an allocation for each.

use std::borrow::Cow;

/// Consecutive rows. A large file is read as several blocks at once.
#[derive(Default)]
pub struct Block<'a> {
    /// The cells, with one byte between each and the next.
    text: Cow<'a, str>,
    /// Where each cell ends in `text`.
    ends: Vec<u32>,
    /// For a workbook, each cell's stored number or NaN.
    numbers: Vec<f64>,
    spans: Vec<Span>,
    /// The first cell of the row being added.
    open: usize,
}

struct Span {
    line: u32,
    first: u32,
    padded_width: u16,
    width: u16,
    is_comment: bool,
    starts_with_number: bool,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    block: &'a Block<'a>,
    span: &'a Span,
}

impl<'a> Block<'a> {
    /// A block whose cells are [`cut`](Self::cut) from `text` and not copied.
    pub fn over(text: &'a str) -> Self {
        Self {
            text: text.into(),
            ends: Vec::with_capacity(text.len() / 8),
            ..Self::default()
        }
    }

    pub fn cut(&mut self, end: usize) {
        self.ends.push(end as u32);
    }

    pub fn push(&mut self, cell: &str) {
        let text = self.text.to_mut();
        text.push_str(cell);
        self.ends.push(text.len() as u32);
        text.push(' ');
    }

    /// Adds a workbook's cell. A block takes either these or plain ones.
    pub fn push_stored(&mut self, cell: &str, number: f64) {
        self.push(cell);
        self.numbers.push(number);
    }

    pub fn open_cells(&self) -> usize {
        self.ends.len() - self.open
    }

    pub fn cells(&self) -> usize {
        self.ends.len()
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    /// A row that holds nothing is dropped.
    pub fn end_row(&mut self, line: usize, is_comment: bool) {
        let (first, narrow) = (self.open, |it: usize| it.try_into().unwrap_or(u16::MAX));
        self.open = self.ends.len();
        if let Some(last) = (first..self.open).rfind(|&it| !self.cell(it).is_empty()) {
            let start = self.cell(first).as_bytes();
            self.spans.push(Span {
                line: line as u32,
                first: first as u32,
                padded_width: narrow(self.open - first),
                width: narrow(last + 1 - first),
                is_comment,
                starts_with_number: matches!(start, [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..]),
            });
        }
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> {
        self.spans.iter().map(|span| Row { block: self, span })
    }

    #[inline]
    fn cell(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |it| self.ends[it] + 1);
        let cell = self.text[start as usize..self.ends[index] as usize].trim_ascii();
        match cell.as_bytes() {
            [b'!'..=b'~', .., b'!'..=b'~'] => cell,
            _ => cell.trim_matches(is_padding),
        }
    }
}

impl<'a> Row<'a> {
    pub fn line(self) -> usize {
        self.span.line as usize
    }

    pub fn is_comment(self) -> bool {
        self.span.is_comment
    }

    /// Known without looking at the text again, which spares a pass over a large file.
    pub fn starts_with_number(self) -> bool {
        self.span.starts_with_number
    }

    /// The number of cells, with any empty ones at the end.
    pub fn padded_width(self) -> usize {
        self.span.padded_width.into()
    }

    pub fn width(self) -> usize {
        self.span.width.into()
    }

    /// Empty beyond the row's end.
    #[inline]
    pub fn cell(self, column: usize) -> &'a str {
        self.index(column).map_or("", |it| self.block.cell(it))
    }

    pub fn cells(self) -> impl Iterator<Item = &'a str> {
        (0..self.width()).map(move |column| self.cell(column))
    }

    /// The number that a workbook stores, which no decimal mark applies to.
    pub fn stored_number(self, column: usize) -> Option<f64> {
        let number = *self.block.numbers.get(self.index(column)?)?;
        number.is_finite().then_some(number)
    }

    fn index(self, column: usize) -> Option<usize> {
        (column < self.width()).then(|| self.span.first as usize + column)
    }
}

fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\0' | '\u{200b}' | '\u{feff}')
}

/// The commonest of `values`, and the largest among equals.
pub fn commonest(values: impl Iterator<Item = usize>) -> usize {
    let mut values: Vec<usize> = values.collect();
    values.sort_unstable();
    let longest = values.chunk_by(|a, b| a == b).max_by_key(|run| run.len());
    longest.map_or(0, |run| run[0])
}
