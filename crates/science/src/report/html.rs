//! A document as one HTML file that runs nothing and loads nothing.

use math_core::{LatexToMathML, MathDisplay};
use maud::{DOCTYPE, Html, html};

use super::document::{Block, Document, Line, Span, Tone};

const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

pub fn html(document: &Document) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (document.title) }
                style { (Html::from_already_escaped_const(include_str!("report.css"))) }
            }
            body {
                main {
                    p.kicker { (document.kicker) }
                    h1 { (document.title) }
                    @for it in &document.blocks { (block(it)) "\n" }
                }
            }
        }
    };
    page.into_string()
}

fn block(block: &Block) -> Html {
    html! {
        @match block {
            Block::Heading(title) => h2 { (title) },
            Block::Verdict { tone, headline, lines } => {
                @let (class, mark) = match tone {
                    Tone::Good => ("good", "✓"),
                    Tone::Bad => ("bad", "✕"),
                    Tone::Neutral => ("neutral", "–"),
                };
                section.verdict.(class) {
                    p.headline { span aria-hidden="true" { (mark) } (headline) }
                    @for it in lines { p { (line(it)) } }
                }
            }
            Block::Paragraph(text) => p { (line(text)) },
            Block::Aside(text) => p.aside { (line(text)) },
            Block::Quote(lines) => blockquote { @for it in lines { p { (line(it)) } } },
            Block::List(items) => ul { @for item in items { li { (line(item)) } } },
            Block::Values(items) => ul.values { @for item in items { li { (line(item)) } } },
            Block::Equation(latex) => div.equation.long[terms(latex).len() > 4] {
                (mathml(latex, r"\displaystyle"))
            },
            Block::Code { code, .. } => pre { code { (code) } },
            Block::Table { header, rows } => div.table {
                table {
                    thead { tr { @for title in header { th { (title) } } } }
                    tbody { @for row in rows { tr { @for cell in row { td { (line(cell)) } } } } }
                }
            },
            Block::Terms(terms) => dl {
                @for (title, lines) in terms {
                    dt { (title) }
                    @for it in lines { dd { (line(it)) } }
                }
            },
            Block::Figure { svg, caption, .. } => figure {
                (Html::from_already_escaped(svg.clone()))
                figcaption { (caption) }
            },
        }
    }
}

fn line(spans: &Line) -> Html {
    html! {
        @for span in spans {
            @match span {
                Span::Text(text) => (text),
                Span::Strong(text) => strong { (text) },
                Span::Code(text) => code { (text) },
                Span::Math(latex) => (mathml(latex, "")),
                Span::Sourced { text, source } => strong title=(source) { (text) },
                Span::Unsourced(text) => mark title="No source" { (text) "†" },
            }
        }
    }
}

/// Browsers do not break MathML across lines, so each term of a sum is an element of its own.
fn mathml(latex: &str, style: &str) -> Html {
    let converter = LatexToMathML::default();
    let convert = |(index, term): (usize, &str)| {
        // An empty group keeps a leading sign binary.
        let before = if index > 0 { "{}" } else { "" };
        let term = format!("{style} {before}{term}");
        let converted = converter.convert_with_local_state(&term, MathDisplay::Inline);
        converted.ok().map(|it| with_plain_greek(&it.mathml))
    };
    let terms: Option<Vec<String>> = terms(latex).into_iter().enumerate().map(convert).collect();
    match terms {
        Some(terms) => Html::from_already_escaped(terms.join("<wbr>")),
        None => html! { code { (latex) } },
    }
}

/// Browsers swap a Greek variable for a mathematical italic letter that only math fonts have, and
/// draw a box without one. The class keeps the ordinary letter, and slants it.
fn with_plain_greek(mathml: &str) -> String {
    let mut parts = mathml.split("<mi>");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |marked, part| {
        let is_greek = part.starts_with(|letter| ('α'..='ϵ').contains(&letter));
        marked
            + if is_greek {
                r#"<mi class="greek">"#
            } else {
                "<mi>"
            }
            + part
    })
}

/// Cuts before each `+` or `-` that is outside every group and bracket.
fn terms(latex: &str) -> Vec<&str> {
    let (mut terms, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, character) in latex.char_indices() {
        let (before, rest) = (latex[start..at].trim_end(), &latex[at..]);
        match character {
            '{' => depth += 1,
            '}' => depth -= 1,
            '\\' if rest.starts_with(r"\left") => depth += 1,
            '\\' if rest.starts_with(r"\right") => depth -= 1,
            '+' | '-' if depth == 0 && !before.is_empty() && !before.ends_with('=') => {
                terms.push(before);
                start = at;
            }
            _ => {}
        }
    }
    terms.push(&latex[start..]);
    terms
}
