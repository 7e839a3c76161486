//! Handing files to the rest of the desktop. The page names what it wants, never a path.

use std::io;
use std::path::Path;

use sa_record::{Code, Problem};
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
    blocking(move || {
        let report = runtime.summary(&run)?.result.report.ok_or_else(|| {
            let message = "The report has no readable copy in the data directory.";
            Problem::new(Code::NotFound, message, "Use Save as instead.")
        })?;
        show(Path::new(&report))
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

fn show(path: &Path) -> Result<(), Problem> {
    let missing = |error| cannot("open", path, &error, "Nothing is stored there yet.");
    path.metadata().map_err(missing)?;
    let hint = "Open it from your file manager.";
    open::that_detached(path).map_err(|error| cannot("open", path, &error, hint))
}

pub fn cannot(verb: &str, path: &Path, error: &io::Error, hint: &str) -> Problem {
    let message = format!("Cannot {verb} {}: {error}.", path.display());
    Problem::new(Code::Storage, message, hint)
}
