//! YAML as people write it, with errors that give the line and the nearest known key.

use sa_record::{Code, Problem, suggest};
use serde::de::DeserializeOwned;
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::{Error, RenderOptions, SnippetMode, UserMessageFormatter};

/// Keys, values, lists and maps, counting each use of an alias in full.
const MAX_NODES: usize = 4_000_000;
const MAX_DEPTH: usize = 64;

/// `name` is the file's, for messages; a problem gets `code`.
pub fn parse_yaml<T: DeserializeOwned>(name: &str, bytes: &[u8], code: Code) -> Result<T, Problem> {
    parse_within(MAX_NODES, name, bytes, code)
}

pub(crate) fn parse_within<T: DeserializeOwned>(
    max_nodes: usize,
    name: &str,
    bytes: &[u8],
    code: Code,
) -> Result<T, Problem> {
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
        // A long plan may use one anchor in every step, so only the expanded size is limited.
        budget: serde_saphyr::budget! {
            max_nodes: max_nodes,
            max_depth: MAX_DEPTH,
            // Left to `max_depth`, whose error says what the limit is.
            flow_nesting_limit: usize::MAX,
            max_events: usize::MAX,
            max_aliases: MAX_NODES,
            max_anchors: MAX_NODES,
            max_merge_keys: MAX_NODES,
            enforce_alias_anchor_ratio: false,
        },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: usize::MAX },
    };
    serde_saphyr::from_str_with_options(&text, options).map_err(|error| explain(name, &error, code))
}

fn explain(name: &str, error: &Error, code: Code) -> Problem {
    let place = error.location().map_or_else(String::new, |at| {
        format!(", line {}, column {}", at.line(), at.column())
    });
    if let Some(breach) = error.budget_breach() {
        let limit = match breach {
            BudgetBreach::Depth { .. } => format!("is nested over {MAX_DEPTH} levels deep"),
            BudgetBreach::Nodes { nodes, .. } => format!("has over {} values", nodes - 1),
            _ => "has over 64 MiB of text, or a million values under anchors".to_owned(),
        };
        let hint =
            "Each use of an alias counts in full. Attach data as files, and use `sweep` for grids.";
        return Problem::new(
            Code::TooLarge,
            format!("{name}{place}: the file {limit}."),
            hint,
        );
    }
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
        Error::InvalidBooleanStrict { .. } => (
            format!("{name}{place}: the value is not true or false."),
            "Write `true` or `false`.".to_owned(),
        ),
        Error::InvalidScalar { ty: "floating point", .. } => (
            format!("{name}{place}: the value is not a number."),
            "Write it like `0.5` or `1e-6`, with no unit.".to_owned(),
        ),
        Error::InvalidScalar { ty: "u32" | "u64", .. } => (
            format!("{name}{place}: the value is not a whole number, or is out of range."),
            "Write it in digits alone, like `200000`.".to_owned(),
        ),
        Error::NullIntoString { .. } => (
            format!("{name}{place}: a key has no value."),
            "Give it one, or leave the key out.".to_owned(),
        ),
        Error::Unexpected { expected: "mapping start", .. } => (
            format!("{name}{place}: keys with values were expected."),
            "Write each as `key: value`, with a plain space after the colon. Comments begin with `#`.".to_owned(),
        ),
        Error::Unexpected { expected: "sequence start", .. } => (
            format!("{name}{place}: a list was expected."),
            "Write it as [a, b], also when it has one item.".to_owned(),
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
