//! Splits typed or pasted text into tokens.

use super::names::{continues_name, starts_name};
use super::{FormulaError, Operator};

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉";
const MODULES: [&str; 6] = ["np.", "numpy.", "math.", "Math.", "sp.", "sympy."];

pub(super) struct Token {
    pub kind: Kind,
    pub text: String,
    pub position: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Number(f64),
    Word(String),
    Operator(Operator),
    /// A raised exponent, as in `x²` or `s⁻¹`.
    Superscript(f64),
    Root,
    /// Holds the bracket that closes it.
    Open(char),
    Close(char),
    End,
}

/// The last token is always `End`.
pub(super) fn tokens(text: &str) -> Result<Vec<Token>, FormulaError> {
    let mut tokens = Vec::new();
    let mut rest = text;
    let mut position = 1;
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        if !first.is_whitespace() && !matches!(first, '\u{200b}' | '\u{feff}') {
            let kind;
            (kind, length) = token(rest, first, position)?;
            tokens.push(Token {
                kind,
                text: rest[..length].into(),
                position,
            });
        }
        position += rest[..length].chars().count();
        rest = &rest[length..];
    }
    tokens.push(Token {
        kind: Kind::End,
        text: String::new(),
        position,
    });
    Ok(tokens)
}

/// The token that starts `text`, and its length in bytes.
fn token(text: &str, first: char, position: usize) -> Result<(Kind, usize), FormulaError> {
    let number = |length: usize, plain: String, kind: fn(f64) -> Kind| match plain.parse::<f64>() {
        Ok(value) if value.is_finite() => Ok((kind(value), length)),
        _ => Err(FormulaError::BadNumber {
            text: text[..length].into(),
            position,
        }),
    };
    let kind = match first {
        '*' if text.starts_with("**") => return Ok((Kind::Operator(Operator::Power), 2)),
        '+' => Kind::Operator(Operator::Add),
        '-' | '−' | '–' | '‐' | '‑' => Kind::Operator(Operator::Subtract),
        '*' | '×' | '·' | '⋅' | '∙' | '∗' => Kind::Operator(Operator::Multiply),
        '/' | '÷' | '∕' | '⁄' => Kind::Operator(Operator::Divide),
        '^' => Kind::Operator(Operator::Power),
        '(' => Kind::Open(')'),
        '[' => Kind::Open(']'),
        '{' => Kind::Open('}'),
        ')' | ']' | '}' => Kind::Close(first),
        '√' => Kind::Root,
        '½' => Kind::Number(0.5),
        // MATLAB's elementwise operators.
        '.' if text[1..].starts_with(['*', '/', '^']) => {
            let (kind, length) = token(&text[1..], char::from(text.as_bytes()[1]), position)?;
            return Ok((kind, length + 1));
        }
        '0'..='9' | '.' => {
            let length = number_length(text);
            return number(
                length,
                text[..length].replace(['−', '–'], "-"),
                Kind::Number,
            );
        }
        _ if first == '⁻' || SUPERSCRIPTS.contains(first) => {
            let length = run(text, |c| c == '⁻' || SUPERSCRIPTS.contains(c));
            let plain = plain_digits(&text[..length], SUPERSCRIPTS).replace('⁻', "-");
            return number(length, plain, Kind::Superscript);
        }
        // `2πf` is a product, but `π_` is a column that had to give up its name.
        'π' if !text.starts_with("π_") && run(&text[2..], |c| c.is_ascii_digit()) == 0 => {
            Kind::Word("π".into())
        }
        _ if starts_name(first) => return Ok(word(text)),
        found => return Err(FormulaError::UnexpectedCharacter { found, position }),
    };
    Ok((kind, first.len_utf8()))
}

fn number_length(text: &str) -> usize {
    let mantissa = run(text, |c| c.is_ascii_digit() || c == '.');
    let Some(exponent) = text[mantissa..].strip_prefix(['e', 'E']) else {
        return mantissa;
    };
    let unsigned = exponent
        .strip_prefix(['+', '-', '−', '–'])
        .unwrap_or(exponent);
    match run(unsigned, |c| c.is_ascii_digit()) {
        0 => mantissa,
        digits => text.len() - unsigned.len() + digits,
    }
}

fn word(text: &str) -> (Kind, usize) {
    let bare = MODULES
        .iter()
        .find_map(|module| {
            text.strip_prefix(module)
                .filter(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic()))
        })
        .unwrap_or(text);
    let length = run(bare, |c| continues_name(c) || SUBSCRIPTS.contains(c));
    let word = plain_digits(&bare[..length], SUBSCRIPTS);
    (Kind::Word(word), text.len() - bare.len() + length)
}

fn run(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.len() - text.trim_start_matches(belongs).len()
}

fn plain_digits(text: &str, digits: &str) -> String {
    let plain = |c| digits.chars().zip('0'..='9').find(|(digit, _)| *digit == c);
    text.chars()
        .map(|c| plain(c).map_or(c, |(_, plain)| plain))
        .collect()
}
