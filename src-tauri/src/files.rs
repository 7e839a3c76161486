//! Handing files to the rest of the desktop. The page names what it wants, never a path.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use sa_record::{Code, Problem};
use sa_runtime::Runtime;
use serde::Deserialize;
use tauri::State;

use crate::backend::{Backend, blocking};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Directory {
    Data,
    Cache,
    Config,
}

/// Opens a run's report in the person's browser.
#[tauri::command]
pub async fn open_report(backend: State<'_, Backend>, run: String) -> Result<(), Problem> {
    let runtime = backend.runtime()?;
    blocking(move || show(&report_of(&runtime, &run)?)).await
}

/// Shows a run's report in the file manager.
#[tauri::command]
pub async fn reveal_report(backend: State<'_, Backend>, run: String) -> Result<(), Problem> {
    let runtime = backend.runtime()?;
    blocking(move || {
        let report = report_of(&runtime, &run)?;
        // Not every Linux file manager can select a file, but each opens a folder.
        tauri_plugin_opener::reveal_item_in_dir(&report)
            .or_else(|_| show(report.parent().unwrap_or(&report)))
    })
    .await
}

/// Opens one of the three directories in the file manager.
#[tauri::command]
pub async fn open_directory(
    backend: State<'_, Backend>,
    directory: Directory,
) -> Result<(), Problem> {
    let runtime = backend.runtime()?;
    blocking(move || {
        let directories = runtime.directories();
        show(match directory {
            Directory::Data => &directories.data,
            Directory::Cache => &directories.cache,
            Directory::Config => &directories.config,
        })
    })
    .await
}

fn report_of(runtime: &Runtime, run: &str) -> Result<PathBuf, Problem> {
    let report = runtime.summary(run)?.result.report;
    report.map(PathBuf::from).ok_or_else(|| {
        let message = "The report has no readable copy in the data directory.";
        Problem::new(Code::NotFound, message, "Use Save as instead.")
    })
}

pub fn show(path: &Path) -> Result<(), Problem> {
    let missing = |error| cannot("open", path, &error, "Nothing is stored there yet.");
    path.metadata().map_err(missing)?;
    let hint = "Open it from your file manager.";
    tauri_plugin_opener::open_path(path, None::<&str>)
        .map_err(|error| cannot("open", path, &error, hint))
}

pub fn cannot(verb: &str, path: &Path, error: &dyn Display, hint: &str) -> Problem {
    let message = format!("Cannot {verb} {}: {error}.", path.display());
    Problem::new(Code::Storage, message, hint)
}
