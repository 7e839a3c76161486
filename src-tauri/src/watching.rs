//! Telling the page when the runs change, and the person when one of them stops.

use std::collections::HashSet;
use std::thread;
use std::time::Duration;

use sa_record::{RunId, RunSummary, State};
use sa_runtime::Runtime;
use tauri::{AppHandle, Manager};
use tauri_plugin_notification::NotificationExt;

use crate::page::{self, Signal};
use crate::window::MAIN;

/// A look costs one `stat`, where the page's own would list every run.
const LOOKS: Duration = Duration::from_secs(1);
/// A new run's folder appears a little before its log does.
const SETTLING: Duration = Duration::from_secs(3);

pub fn start(app: AppHandle, runtime: Runtime) {
    thread::spawn(move || {
        let mut before = HashSet::new();
        loop {
            thread::sleep(LOOKS);
            let active: HashSet<RunId> = runtime.active_runs().into_iter().collect();
            let changed = runtime.directories().runs_changed();
            let age = changed.and_then(|at| at.elapsed().ok());
            if active != before || age.is_some_and(|age| age < SETTLING) {
                page::tell(&app, Signal::RunsChanged);
            }
            let stopped = before.difference(&active);
            for run in stopped.filter_map(|id| runtime.summary(&id.to_string()).ok()) {
                notify(&app, &run);
            }
            before = active;
        }
    });
}

fn notify(app: &AppHandle, run: &RunSummary) {
    let is_no_news = match run.state {
        State::Running | State::Cancelled => true,
        State::Paused => run.problem.is_none(),
        _ => false,
    };
    let window = app.get_webview_window(MAIN);
    if is_no_news || window.is_none_or(|it| it.is_focused().unwrap_or(false)) {
        return;
    }
    // Linux reads a notification's body as markup, so the person's own words go in the title.
    let title = match run.goal.trim() {
        "" => format!("Run {}", run.run_id),
        goal => format!("{goal:.120}"),
    };
    let body = match run.state {
        State::Waiting => "Waiting for your answer",
        _ => &run.headline,
    };
    let notification = app.notification().builder().title(title);
    if let Err(error) = notification.body(body).show() {
        tracing::warn!(%error, "a notification could not be shown");
    }
}
