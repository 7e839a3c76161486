//! What a writer has lately synced, for a terminal to show without replaying the log beside it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sa_record::{Meter, News, RunState};

#[derive(Clone, Default)]
pub struct Bulletin(Arc<Mutex<Progress>>);

#[derive(Clone, Default)]
pub struct Progress {
    /// Since the last look, oldest first.
    pub news: Vec<News>,
    /// The capability of a job that is running.
    pub running: Option<String>,
    pub steps: Option<Meter<u32>>,
}

impl Bulletin {
    /// News beyond this is dropped, since there may be nobody to take it.
    pub const MOST_NEWS: usize = 25;

    pub fn take(&self) -> Progress {
        let mut progress = self.lock();
        Progress {
            news: std::mem::take(&mut progress.news),
            ..progress.clone()
        }
    }

    pub(crate) fn post(&self, run: &RunState, news: impl Iterator<Item = News>) {
        let mut progress = self.lock();
        let room = Self::MOST_NEWS - progress.news.len();
        progress.news.extend(news.take(room));
        progress.running = run.running_jobs().next().map(|it| it.capability.clone());
        progress.steps = Some(run.spending.steps);
    }

    fn lock(&self) -> MutexGuard<'_, Progress> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
