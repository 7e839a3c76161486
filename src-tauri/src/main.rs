//! The desktop shell: a window on the embedded Runtime, its token, native habits and the keychain.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod attaching;
mod backend;
mod choosing;
mod files;
mod keychain;
mod menu;
mod page;
mod saving;
mod watching;
mod window;

use tauri::{Manager, RunEvent};

use crate::backend::Backend;

fn main() -> tauri::Result<()> {
    let app = tauri::Builder::default()
        .plugin(window::one_instance())
        .plugin(window::remembered())
        .plugin(tauri_plugin_notification::init())
        .manage(Backend::default())
        .manage(attaching::Drops::default())
        .manage(menu::Zoom::default())
        .manage(page::Page::default())
        .invoke_handler(tauri::generate_handler![
            backend::connect,
            page::listen,
            attaching::attach_folder,
            attaching::attach_dropped,
            choosing::install_plugin_zip,
            choosing::choose_backup,
            choosing::choose_folder,
            saving::save_artifact,
            saving::save_export,
            saving::save_backup,
            files::open_report,
            files::reveal_report,
            files::open_directory,
        ])
        .menu(menu::build)
        .on_menu_event(menu::act)
        .setup(|app| {
            let handle = app.handle().clone();
            ctrlc::set_handler(move || handle.exit(0))?;
            Ok(window::open(app)?)
        })
        .on_window_event(window::on_event)
        .build(tauri::generate_context!())?;
    app.run(|app, event| {
        // Every orderly way out passes here: the system's Quit, Ctrl-C and a logout too.
        if let RunEvent::Exit = event
            && let Ok(runtime) = app.state::<Backend>().runtime()
        {
            runtime.pause_all();
        }
    });
    Ok(())
}
