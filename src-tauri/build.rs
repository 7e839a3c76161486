//! Declares the shell's commands, so that a window may call only those that it is granted.

use tauri_build::{AppManifest, Attributes};

const COMMANDS: &[&str] = &[
    "connect",
    "listen",
    "attach_folder",
    "attach_dropped",
    "install_plugin_zip",
    "choose_backup",
    "choose_folder",
    "save_artifact",
    "save_export",
    "save_backup",
    "open_report",
    "reveal_report",
    "open_directory",
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let manifest = AppManifest::new().commands(COMMANDS);
    Ok(tauri_build::try_build(
        Attributes::new().app_manifest(manifest),
    )?)
}
