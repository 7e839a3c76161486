//! The menu and its shortcuts.

use std::sync::Mutex;

use sa_runtime::DirectoryChoice;
use tauri::menu::{AboutMetadata, Menu, MenuEvent, MenuItem, SubmenuBuilder};
use tauri::{AppHandle, Manager, Wry};

use crate::files::show;
use crate::page::{self, Signal, lock};
use crate::window::MAIN;

const IS_MAC: bool = cfg!(target_os = "macos");
const ZOOM_STEP: f64 = 1.1;

/// Steps from the actual size.
#[derive(Default)]
pub struct Zoom(Mutex<i32>);

pub fn build(app: &AppHandle) -> tauri::Result<Menu<Wry>> {
    let menu = |title| SubmenuBuilder::new(app, title);
    let item = |id, text, keys| MenuItem::with_id(app, id, text, true, Some(keys));
    let about = Some(AboutMetadata {
        name: Some(app.package_info().name.clone()),
        version: Some(app.package_info().version.to_string()),
        license: Some(env!("CARGO_PKG_LICENSE").to_owned()),
        ..AboutMetadata::default()
    });
    let settings = item("settings", "&Settings", "CmdOrCtrl+,")?;
    // The system's own Quit would not ask about runs in progress.
    let quit = item("quit", "&Quit", "CmdOrCtrl+Q")?;
    let (back, forward) = match IS_MAC {
        true => ("Cmd+[", "Cmd+]"),
        false => ("Alt+Left", "Alt+Right"),
    };

    let file = menu("&File")
        .item(&item("new", "&New Study", "CmdOrCtrl+N")?)
        .item(&item("search", "&Find a Run", "CmdOrCtrl+F")?)
        .separator();
    let view = menu("&View")
        .item(&item("back", "&Back", back)?)
        .item(&item("forward", "&Forward", forward)?)
        .separator()
        .item(&item("larger", "Zoom &In", "CmdOrCtrl+=")?)
        .item(&item("smaller", "Zoom &Out", "CmdOrCtrl+-")?)
        .item(&item("actual", "&Actual Size", "CmdOrCtrl+0")?);
    let help = menu("&Help").text("logs", "Show &Logs");
    let menus = if IS_MAC {
        let own = menu("Scientific Agent").about(about).separator();
        let own = own.item(&settings).separator().services().separator();
        // A Mac's webview gets the editing keys only through these.
        let edit = menu("Edit").undo().redo().separator();
        vec![
            own.hide().hide_others().show_all().separator().item(&quit),
            file.close_window(),
            edit.cut().copy().paste().select_all(),
            view.separator().fullscreen(),
            menu("Window").minimize().maximize(),
            help,
        ]
    } else {
        let file = file.item(&settings).separator().item(&quit);
        vec![file, view, help.about(about)]
    };
    let bar = Menu::new(app)?;
    for menu in menus {
        bar.append(&menu.build()?)?;
    }
    Ok(bar)
}

pub fn act(app: &AppHandle, event: MenuEvent) {
    let Some(window) = app.get_webview_window(MAIN) else {
        return;
    };
    let zoom = |change: fn(i32) -> i32| {
        let zoom = app.state::<Zoom>();
        let mut steps = lock(&zoom.0);
        *steps = change(*steps).clamp(-5, 7);
        let _ = window.set_zoom(ZOOM_STEP.powi(*steps));
    };
    match event.id().as_ref() {
        "new" => page::tell(app, Signal::Go { to: "/" }),
        "settings" => page::tell(app, Signal::Go { to: "/settings" }),
        "search" => page::tell(app, Signal::Search),
        "back" => page::tell(app, Signal::Step { by: -1 }),
        "forward" => page::tell(app, Signal::Step { by: 1 }),
        "larger" => zoom(|steps| steps + 1),
        "smaller" => zoom(|steps| steps - 1),
        "actual" => zoom(|_| 0),
        "logs" => {
            let directories = DirectoryChoice::default().resolve();
            if let Err(problem) = directories.and_then(|it| show(&it.logs())) {
                tracing::warn!(%problem, "the logs could not be shown");
            }
        }
        "quit" => drop(window.close()),
        _ => {}
    }
}
