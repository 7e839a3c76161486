//! The desktop shell: a window on the embedded Runtime, its token, native dialogs and the keychain.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod backend;
mod choosing;
mod files;
mod keychain;
mod saving;
mod window;

use tauri::{Manager, RunEvent};

use crate::backend::Backend;

fn main() -> tauri::Result<()> {
    let app = tauri::Builder::default()
        .manage(Backend::default())
        .invoke_handler(tauri::generate_handler![
            backend::connect,
            choosing::install_plugin_zip,
            choosing::choose_backup,
            choosing::choose_folder,
            saving::save_artifact,
            saving::save_export,
            saving::save_backup,
            files::open_report,
            files::open_directory,
        ])
        .setup(|app| Ok(window::open(app)?))
        .on_window_event(window::ask_before_closing)
        .build(tauri::generate_context!())?;
    app.run(|app, event| {
        // Every orderly way out passes here, the system's Quit too.
        if let RunEvent::Exit = event
            && let Ok(runtime) = app.state::<Backend>().runtime()
        {
            runtime.pause_all();
        }
    });
    Ok(())
}
