//! Small tables, typed as people save them, and the values that they must give.

mod choosing;
mod fuzzing;
mod reading;
mod robustness;
mod sealing;
#[path = "../../../../tests/fuzzing/seed.rs"]
mod seed;
mod workbooks;

use sa_record::{CellText, Problem, Study};
use sa_tables::{Prepared, prepare, read};

/// The file as a clean CSV.
fn cleaned(bytes: impl AsRef<[u8]>, study: &Study) -> Result<String, Problem> {
    let table = read("data.csv", bytes.as_ref(), study)?.into_table(study)?;
    Ok(String::from_utf8_lossy(&table.to_csv()).into_owned())
}

fn prepared(bytes: impl AsRef<[u8]>, study: &Study) -> Result<Prepared, Problem> {
    prepare(
        study,
        "data",
        &read("data.csv", bytes.as_ref(), study)?,
        None,
    )
}

fn target(name: &str) -> Study {
    Study {
        target: Some(name.to_owned()),
        ..Study::default()
    }
}

fn cells(texts: &[&str]) -> Vec<CellText> {
    texts.iter().map(|&it| CellText(it.to_owned())).collect()
}

fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&it| it.to_owned()).collect()
}

fn generated(header: &str, rows: usize, row: impl Fn(usize) -> String) -> String {
    (0..rows).fold(format!("{header}\n"), |text, it| text + &row(it) + "\n")
}

/// Eight rows of positive numbers that differ in every column.
fn filled(header: &str) -> String {
    generated(header, 8, |row| {
        let columns = 0..header.split(';').count();
        let cells = columns.map(|it| format!("{}.5", 100 * it + row * (row + it)));
        cells.collect::<Vec<_>>().join(";")
    })
}
