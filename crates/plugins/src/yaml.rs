//! YAML as people write it, with errors that give the line and the nearest known key.

use sa_record::{Code, Problem, suggest};
use serde::de::DeserializeOwned;
use serde_saphyr::{Error, RenderOptions, SnippetMode, UserMessageFormatter};

/// `name` is the file's, for messages; a problem gets `code`.
pub fn parse_yaml<T: DeserializeOwned>(name: &str, bytes: &[u8], code: Code) -> Result<T, Problem> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let message = format!("{name} is not UTF-8 text.");
        return Err(Problem::new(code, message, "Save it as UTF-8."));
    }
    let options = serde_saphyr::options! {
        // `y` and `n` are columns, not booleans.
        strict_booleans: true,
        coerce_quoted_scalars: true,
        with_snippet: false,
        budget: serde_saphyr::budget! { max_events: 4_000_000, max_nodes: 4_000_000 },
    };
    serde_saphyr::from_str_with_options(&text, options).map_err(|error| explain(name, &error, code))
}

fn explain(name: &str, error: &Error, code: Code) -> Problem {
    let place = error.location().map_or_else(String::new, |at| {
        format!(", line {}, column {}", at.line(), at.column())
    });
    let (message, hint) = match error.original_error() {
        Error::SerdeUnknownField {
            field, expected, ..
        } => (
            format!("{name}{place}: unknown key `{field}`."),
            suggest(field, expected.iter().copied()),
        ),
        Error::SerdeUnknownVariant {
            variant, expected, ..
        } => (
            format!("{name}{place}: unknown value `{variant}`."),
            suggest(variant, expected.iter().copied()),
        ),
        Error::SerdeMissingField { field, .. } => (
            format!("{name}{place}: the key `{field}` is missing."),
            format!("Add `{field}`."),
        ),
        _ => {
            let mut options = RenderOptions::new(&UserMessageFormatter);
            options.snippets = SnippetMode::Off;
            (
                format!("{name}: {}.", error.render_with_options(options)),
                "Indent with spaces, write lists as [a, b], and quote text that holds `: ` or ` #` \
                 or begins with `>`."
                    .to_owned(),
            )
        }
    };
    Problem::new(code, message, hint)
}
