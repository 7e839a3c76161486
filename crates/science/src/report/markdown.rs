//! A document as GitHub-flavoured Markdown, with its figures in files beside it.

use super::document::{Block, Document, Line, Span};
use crate::text::one_line;

pub fn markdown(document: &Document) -> String {
    let opening = [
        format!("# {}", escaped(&document.title)),
        escaped(&document.kicker),
    ];
    let blocks = opening.into_iter().chain(document.blocks.iter().map(block));
    blocks.collect::<Vec<_>>().join("\n\n") + "\n"
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(title) => format!("## {title}"),
        Block::Verdict {
            headline, lines, ..
        } => {
            let lines = lines.iter().map(|it| format!("\n>\n> {}", paragraph(it)));
            format!("> **{}**{}", escaped(headline), lines.collect::<String>())
        }
        Block::Paragraph(text) | Block::Aside(text) => paragraph(text),
        Block::Quote(lines) => joined(lines, "\n>\n", |it| format!("> {}", paragraph(it))),
        Block::List(items) | Block::Values(items) => {
            joined(items, "\n", |item| format!("- {}", paragraph(item)))
        }
        Block::Equation(latex) => format!("$$\n{}\n$$", one_line(latex)),
        Block::Code { language, code } => {
            let fence = "`".repeat(longest_backticks(code).max(2) + 1);
            format!("{fence}{language}\n{code}\n{fence}")
        }
        Block::Table { header, rows } => {
            let row = |cells: &Vec<Line>| format!("| {} |", joined(cells, " | ", cell));
            let rule = "---|".repeat(header.len());
            let rows = joined(rows, "\n", row);
            format!("| {} |\n|{rule}\n{rows}", header.join(" | "))
        }
        Block::Terms(terms) => joined(terms, "\n", |(title, lines)| match &lines[..] {
            [only] => format!("- **{}:** {}", escaped(title), line(only, false)),
            _ => {
                let items = joined(lines, "", |it| format!("\n  - {}", paragraph(it)));
                format!("- **{}:**{items}", escaped(title))
            }
        }),
        Block::Figure { file, caption, .. } => {
            format!("![{}]({file})\n\n{}", escaped(file), escaped(caption))
        }
    }
}

/// A line that begins a block, and so must not read as a list item or a rule.
fn paragraph(spans: &Line) -> String {
    let mut text = line(spans, false).trim_start().to_owned();
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let rest = &text[digits..];
    let numbered = rest.starts_with(['.', ')']) && !rest[1..].starts_with(char::is_numeric);
    if (digits > 0 && numbered) || text.starts_with(['-', '+', '=']) {
        text.insert(digits, '\\');
    }
    text
}

fn cell(spans: &Line) -> String {
    line(spans, true)
}

fn line(spans: &Line, in_table: bool) -> String {
    joined(spans, "", |span| match span {
        Span::Text(text) | Span::Sourced { text, .. } => escaped(text),
        Span::Unsourced(text) => escaped(text) + "†",
        Span::Strong(text) => format!("**{}**", escaped(text)),
        Span::Math(latex) => format!("${}$", one_line(latex).replace('|', r"\vert ")),
        Span::Code(code) if in_table => code_span(&code.replace('|', r"\|")),
        Span::Code(code) => code_span(code),
    })
}

fn code_span(code: &str) -> String {
    let code = one_line(code);
    match longest_backticks(&code) {
        _ if code.is_empty() => code,
        0 => format!("`{code}`"),
        run => format!("{0} {code} {0}", "`".repeat(run + 1)),
    }
}

fn escaped(text: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    let mut escaped = String::new();
    for (index, &character) in characters.iter().enumerate() {
        let is_word = |at: usize| characters.get(at).is_some_and(|it| it.is_alphanumeric());
        let inside_word = is_word(index.wrapping_sub(1)) && is_word(index + 1);
        if r"\`*[]<>|$&#~".contains(character) || (character == '_' && !inside_word) {
            escaped.push('\\');
        }
        escaped.push(if character.is_control() {
            ' '
        } else {
            character
        });
    }
    escaped
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

fn joined<T>(items: &[T], separator: &str, write: impl Fn(&T) -> String) -> String {
    items.iter().map(write).collect::<Vec<_>>().join(separator)
}
