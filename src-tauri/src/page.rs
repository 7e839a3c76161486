//! What the shell tells the page. One channel carries it, so the page needs no right to events.

use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Serialize;
use tauri::ipc::Channel;
use tauri::{AppHandle, Manager, State};

/// `Signal` in ui/src/host.ts.
#[derive(Clone, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Signal {
    Go { to: &'static str },
    Step { by: i8 },
    Search,
    RunsChanged,
    Drag { is_over: bool },
    Drop { ids: Vec<usize> },
}

#[derive(Default)]
pub struct Page(Mutex<Option<Channel<Signal>>>);

#[tauri::command]
pub fn listen(page: State<'_, Page>, channel: Channel<Signal>) {
    *lock(&page.0) = Some(channel);
}

/// A page that is not listening yet misses it.
pub fn tell(app: &AppHandle, signal: Signal) {
    let channel = lock(&app.state::<Page>().0).clone();
    if let Some(channel) = channel {
        let _ = channel.send(signal);
    }
}

/// What these mutexes guard stays whole through a panic.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
