//! Asking the person for a file or a folder. Each command gives none if they cancel.

use std::env;
use std::fs::File;
use std::path::PathBuf;

use rfd::AsyncFileDialog;
use sa_record::Problem;
use sa_runtime::PluginSummary;
use tauri::{State, Window};

use crate::backend::{Backend, blocking};
use crate::files::cannot;

/// Asks for a plugin's ZIP, and installs it or updates from it.
#[tauri::command]
pub async fn install_plugin_zip(
    window: Window,
    backend: State<'_, Backend>,
) -> Result<Option<PluginSummary>, Problem> {
    let runtime = backend.runtime()?;
    let Some(path) = choose_zip(&window, "Install or update from ZIP").await else {
        return Ok(None);
    };
    blocking(move || {
        let unreadable = |error| cannot("read", &path, &error, "Choose a file that you may read.");
        let mut zip = File::open(&path).map_err(unreadable)?;
        runtime.install_plugin_zip(&mut zip).map(Some)
    })
    .await
}

#[tauri::command]
pub async fn choose_backup(window: Window) -> Option<PathBuf> {
    choose_zip(&window, "Choose a backup").await
}

#[tauri::command]
pub async fn choose_folder(window: Window) -> Option<PathBuf> {
    // GTK would start among recent files, where it accepts no typed folder.
    let start = env::home_dir().unwrap_or_default();
    let dialog = dialog(&window, "Choose a folder").set_directory(start);
    dialog.pick_folder().await.map(PathBuf::from)
}

async fn choose_zip(window: &Window, title: &str) -> Option<PathBuf> {
    let dialog = dialog(window, title).add_filter("ZIP", &["zip", "ZIP"]);
    dialog.pick_file().await.map(PathBuf::from)
}

fn dialog(window: &Window, title: &str) -> AsyncFileDialog {
    AsyncFileDialog::new().set_parent(window).set_title(title)
}
