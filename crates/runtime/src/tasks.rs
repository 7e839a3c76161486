//! The progress of long work that is no run: installations, backups, restores and moves.

use std::collections::BTreeMap;
use std::sync::Mutex;

use sa_record::{Problem, Watcher};
use serde::Serialize;
use utoipa::ToSchema;

use crate::Runtime;
use crate::runtime::lock;

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Task {
    /// What it works on: `storage`, `zip` for a plugin's upload, or a plugin's id.
    pub subject: String,
    /// What it is doing now.
    pub message: String,
}

#[derive(Default)]
pub(crate) struct Tasks(Mutex<BTreeMap<u64, Task>>);

/// A task's entry, for as long as it runs.
pub(crate) struct Entry<'a>(&'a Tasks, u64);

impl Runtime {
    /// Those of this process, oldest first.
    pub fn tasks(&self) -> Vec<Task> {
        lock(&self.tasks.0).values().cloned().collect()
    }

    /// Does `work` as a task, during which the data directory stays where it is.
    pub(crate) fn task<T>(
        &self,
        subject: &str,
        work: impl FnOnce(&dyn Watcher) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let _in_place = self.stay_in_place()?;
        work(&self.tasks.begin(subject))
    }
}

impl Tasks {
    pub fn begin(&self, subject: &str) -> Entry<'_> {
        let mut tasks = lock(&self.0);
        let number = tasks.last_key_value().map_or(0, |(last, _)| last + 1);
        let (subject, message) = (subject.to_owned(), "Starting".to_owned());
        tasks.insert(number, Task { subject, message });
        Entry(self, number)
    }
}

impl Watcher for Entry<'_> {
    fn say(&self, message: &str) {
        if let Some(task) = lock(&self.0.0).get_mut(&self.1) {
            message.clone_into(&mut task.message);
        }
    }
}

impl Drop for Entry<'_> {
    fn drop(&mut self) {
        lock(&self.0.0).remove(&self.1);
    }
}
