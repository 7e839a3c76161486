//! The one window: opening it, keeping it on the app's own pages, and closing it.

use rfd::{AsyncMessageDialog, MessageButtons, MessageDialogResult};
use sa_record::{Digest, count};
use sa_runtime::DirectoryChoice;
use tauri::plugin::TauriPlugin;
use tauri::webview::NewWindowResponse;
use tauri::{
    App, AppHandle, CloseRequestApi, Manager, Url, WebviewUrl, WebviewWindowBuilder, Window,
    WindowEvent, Wry,
};
use tauri_plugin_window_state::StateFlags;

use crate::attaching;
use crate::backend::Backend;
use crate::page::{self, Signal};

/// Where the webview says that the app's pages come from.
pub const ORIGIN: &str = if cfg!(windows) {
    "http://tauri.localhost"
} else {
    "tauri://localhost"
};

pub const MAIN: &str = "main";
const CONFIRM: &str = "Pause and quit";

pub fn open(app: &App) -> tauri::Result<()> {
    WebviewWindowBuilder::new(app, MAIN, WebviewUrl::default())
        .title("Scientific Agent")
        .inner_size(1280.0, 820.0)
        .min_inner_size(900.0, 600.0)
        .prevent_overflow()
        .on_navigation(|url| {
            is_own_page(url) || {
                open_in_browser(url);
                false
            }
        })
        .on_new_window(|url, _| {
            open_in_browser(&url);
            NewWindowResponse::Deny
        })
        .build()
        .map(drop)
}

/// A second launch brings the first one's window forward, and ends.
pub fn one_instance() -> TauriPlugin<Wry> {
    // On Linux, a launch with directories of its own is another app. A move changes neither.
    let directories = DirectoryChoice::default().resolve().ok();
    let own = directories.map(|it| (it.data_is_given.then_some(it.data), it.config));
    let digest = Digest::of(format!("{own:?}"));
    tauri_plugin_single_instance::Builder::new()
        .dbus_id(format!("org.scientific_agent.desktop.at_{digest:.16}"))
        .callback(|app, _, _| bring_forward(app))
        .build()
}

pub fn remembered() -> TauriPlugin<Wry> {
    tauri_plugin_window_state::Builder::new()
        .with_state_flags(StateFlags::SIZE | StateFlags::POSITION | StateFlags::MAXIMIZED)
        .build()
}

fn bring_forward(app: &AppHandle) {
    if let Some(window) = app.get_webview_window(MAIN) {
        let _ = window.unminimize();
        let _ = window.set_focus();
    }
}

pub fn on_event(window: &Window, event: &WindowEvent) {
    match event {
        WindowEvent::CloseRequested { api, .. } => ask_before_closing(window, api),
        WindowEvent::DragDrop(drag) => attaching::on_drag(window.app_handle(), drag),
        // Another process may have resumed or steered a run meanwhile.
        WindowEvent::Focused(true) => page::tell(window.app_handle(), Signal::RunsChanged),
        _ => {}
    }
}

fn ask_before_closing(window: &Window, api: &CloseRequestApi) {
    let runtime = window.state::<Backend>().runtime();
    let active = runtime.map_or(0, |it| it.active_runs().len());
    if active == 0 {
        return;
    }
    api.prevent_close();
    let window = window.clone();
    tauri::async_runtime::spawn(async move {
        let buttons = MessageButtons::OkCancelCustom(CONFIRM.into(), "Keep running".into());
        let dialog = AsyncMessageDialog::new()
            .set_parent(&window)
            .set_title("Quit Scientific Agent?")
            .set_description(format!(
                "Quitting pauses {} in progress. Nothing recorded is lost, and you can resume later.",
                count(active, "run")
            ))
            .set_buttons(buttons);
        let confirmed = match dialog.show().await {
            MessageDialogResult::Custom(label) => label == CONFIRM,
            answer => answer == MessageDialogResult::Ok,
        };
        if confirmed {
            window.app_handle().exit(0);
        }
    });
}

/// Other schemes would hand a file or an argument to some program.
fn open_in_browser(url: &Url) {
    if matches!(url.scheme(), "http" | "https" | "mailto")
        && !is_own_page(url)
        && let Err(error) = tauri_plugin_opener::open_url(url, None::<&str>)
    {
        tracing::warn!(%error, "a link could not be opened");
    }
}

/// The report's frame is `about:srcdoc`.
fn is_own_page(url: &Url) -> bool {
    let path = url.as_str().strip_prefix(ORIGIN);
    url.scheme() == "about" || path.is_some_and(|it| it.is_empty() || it.starts_with('/'))
}
