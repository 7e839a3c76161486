//! Reading a study file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use sa_record::{Code, Problem, Study, suggest};
use serde::de::DeserializeOwned;
use serde_saphyr::{Error, RenderOptions, SnippetMode, UserMessageFormatter};

const MAX_STUDY_BYTES: u64 = 16 << 20;

/// Paths in the study come back relative to the working directory, not to the file.
pub fn read_study(path: &Path) -> Result<Study, Problem> {
    let name = path.display().to_string();
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_STUDY_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| {
            let message = format!("Cannot read the study file {name}: {error}.");
            Problem::new(Code::InvalidInput, message, "Check the path.")
        })?;
    if bytes.len() as u64 > MAX_STUDY_BYTES {
        let message = format!("{name} is over {} MiB.", MAX_STUDY_BYTES >> 20);
        let hint = "Attach data as files under `inputs`, and use `sweep` for grids.";
        return Err(Problem::new(Code::TooLarge, message, hint));
    }
    let mut study = parse_study(&name, &bytes)?;
    let folder = path.parent().unwrap_or(path);
    for input in study.inputs.values_mut() {
        input.path = input.path.take().map(|path| folder.join(path));
    }
    Ok(study)
}

pub(crate) fn parse_study(name: &str, bytes: &[u8]) -> Result<Study, Problem> {
    let study: Option<Study> = parse_yaml(name, bytes)?;
    Ok(study.unwrap_or_default())
}

fn parse_yaml<T: DeserializeOwned>(name: &str, bytes: &[u8]) -> Result<T, Problem> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let message = format!("{name} is not UTF-8 text.");
        return Err(Problem::new(
            Code::InvalidStudy,
            message,
            "Save it as UTF-8.",
        ));
    }
    let options = serde_saphyr::options! {
        // `y` and `n` are columns, not booleans.
        strict_booleans: true,
        coerce_quoted_scalars: true,
        with_snippet: false,
        budget: serde_saphyr::budget! { max_events: 4_000_000, max_nodes: 4_000_000 },
    };
    serde_saphyr::from_str_with_options(&text, options).map_err(|error| explain(name, &error))
}

fn explain(name: &str, error: &Error) -> Problem {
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
        _ => {
            let mut options = RenderOptions::new(&UserMessageFormatter);
            options.snippets = SnippetMode::Off;
            (
                format!("{name}: {}.", error.render_with_options(options)),
                "Indent with spaces, write lists as [a, b], and quote text that holds `: ` or ` #`."
                    .to_owned(),
            )
        }
    };
    Problem::new(Code::InvalidStudy, message, hint)
}
