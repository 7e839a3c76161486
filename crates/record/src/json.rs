//! JSON as jobs and reasoners give it.

use serde_json::Value;

use crate::Fields;

/// The log wraps what it is given in a few levels more, and is read to a depth of 128.
const DEEPEST: usize = 64;
/// A value of a few bytes can take hundreds in memory.
const MOST_VALUES: usize = 250_000;

/// An object's members. Any other value has none.
pub fn fields(value: Value) -> Fields {
    match value {
        Value::Object(fields) => fields,
        _ => Fields::new(),
    }
}

/// The limit that this JSON is over, as a phrase. To be asked before it is parsed.
pub fn json_excess(json: &[u8]) -> Option<&'static str> {
    excess(json, MOST_VALUES, "250,000 values")
}

/// The same for a study, whose plan may be long.
pub fn study_json_excess(json: &[u8]) -> Option<&'static str> {
    excess(json, 4_000_000, "4 million values")
}

fn excess(json: &[u8], most_values: usize, in_words: &'static str) -> Option<&'static str> {
    let (mut depth, mut values, mut in_text) = (0usize, 0, false);
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_text = !in_text,
            b'\\' => _ = bytes.next(),
            _ if in_text => {}
            b'[' | b'{' => (depth, values) = (depth + 1, values + 1),
            b']' | b'}' => depth = depth.saturating_sub(1),
            b',' => values += 1,
            _ => {}
        }
        if depth > DEEPEST {
            return Some("64 levels of nesting");
        } else if values > most_values {
            return Some(in_words);
        }
    }
    None
}
