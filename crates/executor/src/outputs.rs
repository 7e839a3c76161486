//! Turns the files that a program was to write into artifacts.

use std::fs;
use std::path::Path;

use sa_laws::Formula;
use sa_record::{Candidate, Contract, Digest, JobContext, Problem, Study, kinds, suggest};
use serde::Serialize;
use serde::de::IgnoredAny;
use walkdir::WalkDir;

use crate::request::file_name;

const MOST_BYTES: u64 = 256 << 20;
const FORMULA_HINT: &str = r#"Write it as {"formula": "2.5*x**2 + 0.1"}."#;

/// An artifact as it was stored: a table's digest is that of its clean form.
#[derive(Serialize)]
pub(crate) struct Kept<'a> {
    name: &'a str,
    #[serde(rename = "type")]
    kind: &'static str,
    sha256: Digest,
    size: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    rows: Option<usize>,
    /// The artifact that has the file as it was written, if the table lacks some of its rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    as_written: Option<String>,
}

/// Nothing of the program runs any more, so a path stays what it is seen to be.
pub(crate) fn keep<'a>(
    work: &Path,
    output: &'a str,
    job: &dyn JobContext,
) -> Result<Kept<'a>, Problem> {
    let name = file_name(output);
    let (kind, mut content, mut rows) = (kind_of(name), read(work, output)?, None);
    let mut as_written = None;
    let flawed = |flaw: String, hint: &str| {
        Problem::job_failed(format!("The output `{output}` is not {flaw}"), hint)
    };
    match kind {
        kinds::TABLE => {
            let study = Study::default();
            let hint = "Write a header row, and in each column only finite numbers or only text. \
                To keep the file as it is, end its name in .txt.";
            let unusable = |it| flawed(format!("a usable table: {it}"), hint);
            let sheet = sa_tables::read(name, &content, &study).map_err(unusable)?;
            // A last row may only look like totals, and the workspace is about to go.
            if !sheet.left_out.is_empty() {
                let whole = as_written.insert(format!("{name}.txt"));
                job.create(whole, kinds::FILE, &mut &content[..])?;
            }
            let table = sheet.into_table(&study).map_err(unusable)?;
            (content, rows) = (table.to_csv(), Some(table.rows()));
        }
        kinds::FORMULA => {
            let candidate: Candidate = serde_json::from_slice(&content)
                .map_err(|it| flawed(format!("a formula: {it}."), FORMULA_HINT))?;
            check_formula(&candidate.formula, job.contract())
                .map_err(|(flaw, hint)| flawed(format!("a usable formula: {flaw}."), &hint))?;
        }
        kinds::JSON => {
            let hint = "JSON has no NaN or Infinity: write null.";
            serde_json::from_slice::<IgnoredAny>(&content)
                .map_err(|it| flawed(format!("JSON: {it}."), hint))?;
        }
        _ => {}
    }
    job.create(name, kind, &mut &content[..])?;
    Ok(Kept {
        name,
        kind,
        sha256: Digest::of(&content),
        size: content.len(),
        rows,
        as_written,
    })
}

fn kind_of(name: &str) -> &'static str {
    let ending = name.rsplit_once('.').map(|it| it.1.to_lowercase());
    match ending.as_deref() {
        _ if name == "formula.json" => kinds::FORMULA,
        Some("csv" | "tsv") => kinds::TABLE,
        Some("svg") => kinds::PLOT,
        Some("json") => kinds::JSON,
        Some("py") => kinds::SOURCE,
        Some("txt" | "md") => kinds::TEXT,
        _ => kinds::FILE,
    }
}

/// The app is not confined, so it must follow no link that the program left.
pub(crate) fn read(work: &Path, output: &str) -> Result<Vec<u8>, Problem> {
    let refused = |flaw: &str, hint: &str| {
        Problem::job_failed(format!("The output `{output}` {flaw}."), hint)
    };
    let path = work.join(output);
    let mut way = path.ancestors().take_while(|it| it.starts_with(work));
    if way.any(Path::is_symlink) {
        return Err(refused(
            "is a link, or behind one",
            "Write the file itself.",
        ));
    }
    let Ok(about) = path.metadata() else {
        let found = WalkDir::new(work).sort_by_file_name().into_iter().flatten();
        let found = found.filter(|it| it.file_type().is_file());
        let found = found.filter_map(|it| Some(it.path().strip_prefix(work).ok()?.to_owned()));
        let found: Vec<_> = found.take(20).collect();
        let hint = format!("Write it, or take it out of `outputs`. The folder holds {found:?}.");
        return Err(refused("was not written", &hint));
    };
    if !about.is_file() {
        return Err(refused("is not a file", "List each file by its own path."));
    } else if about.len() > MOST_BYTES {
        return Err(refused("is over the limit of 256 MiB", "Write less."));
    }
    fs::read(&path).map_err(|it| refused(&format!("cannot be read: {it}"), "Leave it readable."))
}

/// Finds now what would otherwise spend a sealed evaluation. Gives the flaw and a hint.
fn check_formula(text: &str, contract: &Contract) -> Result<(), (String, String)> {
    let formula = Formula::parse(text).map_err(|it| (it.to_string(), it.hint().to_string()))?;
    let Some(table) = &contract.table else {
        return Ok(());
    };
    let features: Vec<&str> = table.features.iter().map(|it| &*it.name).collect();
    let names = formula.resolve_e(&features).names();
    match names.iter().find(|it| !features.contains(&it.as_str())) {
        Some(name) => Err((
            format!("`{name}` is not a feature"),
            format!("Put fitted numbers in. {}", suggest(name, features)),
        )),
        None => Ok(()),
    }
}
