//! A report's content, apart from its format. Nothing in it is markup, so each format escapes all.

pub struct Document {
    /// The small line above the title.
    pub kicker: String,
    pub title: String,
    pub blocks: Vec<Block>,
}

pub enum Block {
    Heading(&'static str),
    Verdict {
        tone: Tone,
        headline: String,
        lines: Vec<Line>,
    },
    Paragraph(Line),
    /// A paragraph of lesser weight: a caption or a method.
    Aside(Line),
    /// Paragraphs that a model wrote.
    Quote(Vec<Line>),
    List(Vec<Line>),
    /// A list of items so short that several fit side by side.
    Values(Vec<Line>),
    /// LaTeX.
    Equation(String),
    Code {
        language: &'static str,
        code: String,
    },
    Table {
        header: Vec<&'static str>,
        rows: Vec<Vec<Line>>,
    },
    /// Titles, each with its lines.
    Terms(Vec<(String, Vec<Line>)>),
    Figure {
        file: String,
        svg: String,
        caption: String,
    },
}

#[derive(Clone, Copy)]
pub enum Tone {
    Good,
    Bad,
    Neutral,
}

pub type Line = Vec<Span>;

#[derive(Clone)]
pub enum Span {
    Text(String),
    Strong(String),
    Code(String),
    /// LaTeX.
    Math(String),
    /// A value from the record, among a model's words.
    Sourced {
        text: String,
        source: String,
    },
    /// A figure that a model wrote itself.
    Unsourced(String),
}

/// A line of plain text.
pub fn plain(text: impl ToString) -> Line {
    vec![Span::Text(text.to_string())]
}

pub fn code(text: impl ToString) -> Line {
    vec![Span::Code(text.to_string())]
}

pub fn math(latex: impl ToString) -> Line {
    vec![Span::Math(latex.to_string())]
}

/// A sentence after its bold opening.
pub fn led_by(opening: &str, rest: impl AsRef<str>) -> Line {
    let rest = format!(" {}", rest.as_ref());
    vec![Span::Strong(opening.to_owned()), Span::Text(rest)]
}

/// A message, whose `quoted names` are shown as code.
pub fn message(text: &str) -> Line {
    if text.matches('`').count() % 2 == 1 {
        return plain(text);
    }
    let span = |(index, part): (usize, &str)| match index % 2 {
        0 => Span::Text(part.to_owned()),
        _ => Span::Code(part.to_owned()),
    };
    text.split('`').enumerate().map(span).collect()
}

impl Block {
    /// A table without the columns that are empty in every row.
    pub fn table<const N: usize>(header: [&'static str; N], rows: Vec<[Line; N]>) -> Self {
        let used: [bool; N] = std::array::from_fn(|i| rows.iter().any(|row| !row[i].is_empty()));
        fn kept<T>(cells: impl IntoIterator<Item = T>, used: &[bool]) -> Vec<T> {
            let cells = cells.into_iter().zip(used);
            cells.filter(|it| *it.1).map(|it| it.0).collect()
        }
        Self::Table {
            header: kept(header, &used),
            rows: rows.into_iter().map(|row| kept(row, &used)).collect(),
        }
    }
}
