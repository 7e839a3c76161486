//! A file's cells before anything is known about them, stored without an allocation for each.

/// Consecutive rows. A large file is read as several blocks at once.
#[derive(Default)]
pub struct Block {
    text: String,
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
    len: u32,
    is_comment: bool,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    block: &'a Block,
    span: &'a Span,
}

impl Block {
    pub fn push(&mut self, cell: &str) {
        let padding = |c: char| c.is_whitespace() || matches!(c, '\0' | '\u{200b}' | '\u{feff}');
        self.text.push_str(cell.trim_matches(padding));
        self.ends.push(self.text.len() as u32);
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

    pub fn end_row(&mut self, line: usize, is_comment: bool) {
        self.spans.push(Span {
            line: line as u32,
            first: self.open as u32,
            len: self.open_cells() as u32,
            is_comment,
        });
        self.open = self.ends.len();
    }

    /// The rows that hold anything.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let rows = self.spans.iter().map(|span| Row { block: self, span });
        rows.filter(|row| row.width() > 0)
    }
}

impl<'a> Row<'a> {
    pub fn line(self) -> usize {
        self.span.line as usize
    }

    pub fn is_comment(self) -> bool {
        self.span.is_comment
    }

    /// The number of cells, with any empty ones at the end.
    pub fn padded_width(self) -> usize {
        self.span.len as usize
    }

    pub fn width(self) -> usize {
        let last = (0..self.padded_width()).rfind(|&column| !self.cell(column).is_empty());
        last.map_or(0, |column| column + 1)
    }

    /// Empty beyond the row's end.
    pub fn cell(self, column: usize) -> &'a str {
        let Some(index) = self.index(column) else {
            return "";
        };
        let ends = &self.block.ends;
        let start = index.checked_sub(1).map_or(0, |before| ends[before]);
        &self.block.text[start as usize..ends[index] as usize]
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
        (column < self.padded_width()).then(|| self.span.first as usize + column)
    }
}

/// The commonest of `values`, and the largest among equals.
pub fn commonest(values: impl Iterator<Item = usize>) -> usize {
    let mut values: Vec<usize> = values.collect();
    values.sort_unstable();
    let longest = values.chunk_by(|a, b| a == b).max_by_key(|run| run.len());
    longest.map_or(0, |run| run[0])
}
