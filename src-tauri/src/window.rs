//! The one window: opening it, keeping it on the app's own pages, and closing it.

use rfd::{AsyncMessageDialog, MessageButtons, MessageDialogResult};
use sa_record::count;
use tauri::{App, Manager, Url, WebviewUrl, WebviewWindowBuilder, Window, WindowEvent};

use crate::backend::Backend;

/// Where the webview says that the app's pages come from.
pub const ORIGIN: &str = if cfg!(windows) {
    "http://tauri.localhost"
} else {
    "tauri://localhost"
};

const CONFIRM: &str = "Pause and quit";

pub fn open(app: &App) -> tauri::Result<()> {
    WebviewWindowBuilder::new(app, "main", WebviewUrl::default())
        .title("Scientific Agent")
        .inner_size(1280.0, 820.0)
        .min_inner_size(900.0, 600.0)
        .prevent_overflow()
        // Otherwise Tauri takes dropped files for itself, and the page never sees them.
        .disable_drag_drop_handler()
        .on_navigation(is_own_page)
        .build()
        .map(drop)
}

pub fn ask_before_closing(window: &Window, event: &WindowEvent) {
    let WindowEvent::CloseRequested { api, .. } = event else {
        return;
    };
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

/// The report's frame is `about:srcdoc`.
fn is_own_page(url: &Url) -> bool {
    let path = url.as_str().strip_prefix(ORIGIN);
    url.scheme() == "about" || path.is_some_and(|it| it.is_empty() || it.starts_with('/'))
}
