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
    #[cfg(target_os = "linux")]
    draw_plainly_without_a_gpu();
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

/// In a virtual machine or on a cluster's login node, WebKit would emulate one. That takes half as
/// much memory again, and more than twice as long for each frame.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn draw_plainly_without_a_gpu() {
    const SWITCH: &str = "WEBKIT_DISABLE_COMPOSITING_MODE";
    let mut devices = std::fs::read_dir("/dev/dri")
        .into_iter()
        .flatten()
        .flatten();
    let has_gpu = devices.any(|it| it.file_name().to_string_lossy().starts_with("renderD"));
    if !has_gpu && std::env::var_os(SWITCH).is_none() {
        // SAFETY: this is the first thing that `main` does, so there is no other thread.
        unsafe { std::env::set_var(SWITCH, "1") };
    }
}
