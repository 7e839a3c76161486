//! Waiting in a way that can be given up.

use std::path::Path;
use std::thread;
use std::time::Duration;

use sa_record::{Code, Problem, Watcher};
use sa_store::Lock;

/// How often a wait looks up.
pub(crate) const POLL: Duration = Duration::from_millis(20);

/// A watcher that waits for nothing.
pub(crate) struct Impatient;

impl Watcher for Impatient {
    fn say(&self, _: &str) {}

    fn is_cancelled(&self) -> bool {
        true
    }
}

pub(crate) fn wait_for_lock(path: &Path, id: &str, watcher: &dyn Watcher) -> Result<Lock, Problem> {
    let mut said = false;
    loop {
        if let Some(lock) = Lock::writer(path)? {
            return Ok(lock);
        }
        if watcher.is_cancelled() {
            let message = format!("`{id}` is being prepared or changed by another task.");
            return Err(Problem::new(Code::Refused, message, "Try again after it."));
        }
        if !std::mem::replace(&mut said, true) {
            watcher.say(&format!("Waiting for another task that is preparing {id}"));
        }
        thread::sleep(POLL);
    }
}

pub(crate) fn cancelled() -> Problem {
    Problem::new(Code::Refused, "Cancelled.", "It can be started again.")
}
