//! Being told when a run's log is written to, so that a run at rest need not be polled.

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::RunFolder;

/// Watches for as long as it is kept.
pub struct Watch {
    _watcher: RecommendedWatcher,
}

impl RunFolder {
    /// None if the system has no watch left to give, and on Windows, where one would keep the
    /// run's folder from being moved. A write from another machine goes unnoticed.
    pub fn watch(&self, written: impl Fn() + Send + 'static) -> Option<Watch> {
        if cfg!(windows) {
            return None;
        }
        let tell = move |event: notify::Result<Event>| {
            if !event.is_ok_and(|it| it.kind.is_access()) {
                written();
            }
        };
        let mut watcher = notify::recommended_watcher(tell).ok()?;
        let watched = watcher.watch(&self.log_path(), RecursiveMode::NonRecursive);
        watched.ok().map(|()| Watch { _watcher: watcher })
    }
}
