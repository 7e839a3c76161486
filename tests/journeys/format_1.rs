//! What format 1 stored opens, whole. The files in `tests/format-1` are never regenerated.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::desk::{Desk, id};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/format-1")
        .join(name)
}

/// Each run has the state, digest, metrics and formula that it was stored with.
fn check_runs(desk: &Desk) -> Vec<Value> {
    let stored: Vec<Value> =
        serde_json::from_slice(&fs::read(fixture("runs.json")).unwrap()).unwrap();
    assert_eq!(
        desk.json(0, &["list"]).as_array().unwrap().len(),
        stored.len()
    );
    for then in &stored {
        let now = desk.json(0, &["status", id(then)]);
        for field in ["/state", "/log_digest", "/metrics", "/result/formula"] {
            assert_eq!(now.pointer(field), then.pointer(field), "{field}");
        }
        desk.json(0, &["verify", id(then)]);
    }
    stored
}

#[test]
fn a_data_directory_opens_and_its_unfinished_run_goes_on() {
    let desk = Desk::new();
    let files = walkdir::WalkDir::new(fixture("data")).into_iter().flatten();
    for file in files.filter(|it| it.file_type().is_file()) {
        let name = file.path().strip_prefix(fixture("")).unwrap();
        desk.write(name.to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    let runs = check_runs(&desk);
    let unfinished = runs.iter().find(|it| it["state"] == "INTERRUPTED").unwrap();
    assert_eq!(
        desk.json(0, &["resume", id(unfinished)])["state"],
        "SUCCEEDED"
    );
}

#[test]
fn a_backup_restores_and_an_export_verifies() {
    let desk = Desk::new();
    desk.json(0, &["restore", fixture("backup.zip").to_str().unwrap()]);
    check_runs(&desk);
    assert_eq!(
        desk.json(0, &["plugin", "enable", "tutorial.oscillator"])["state"],
        "Enabled"
    );
    desk.json(0, &["verify", fixture("export.zip").to_str().unwrap()]);
}
