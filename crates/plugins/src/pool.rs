//! Warm workers between jobs.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::{Duration, Instant};

use sa_record::{AccessRole, Digest, Problem};

use crate::lock;
use crate::worker::Worker;

const IDLE_LIMIT: Duration = Duration::from_mins(5);

/// The code that a worker runs.
#[derive(Clone, PartialEq)]
pub(crate) struct Key {
    pub package: Digest,
    /// Set for a developer's folder.
    pub folder: Option<PathBuf>,
}

pub(crate) struct Pool {
    state: Arc<Mutex<State>>,
    idle_limit: Duration,
}

#[derive(Default)]
struct State {
    idle: Vec<Idle>,
    /// Counts the times that all were stopped. One that was busy then is not taken back.
    generation: u64,
    reaping: bool,
}

struct Idle {
    key: Key,
    /// A worker that has seen private data serves only evaluators. `None` until its first job.
    role: Option<AccessRole>,
    worker: Worker,
    since: Instant,
}

impl Pool {
    pub fn new(idle_limit: Option<Duration>) -> Self {
        Self {
            state: Arc::default(),
            idle_limit: idle_limit.unwrap_or(IDLE_LIMIT),
        }
    }

    /// Does `work` with a warm worker, or else with one from `start`. With no `role`, any serves.
    pub fn with<T>(
        &self,
        key: &Key,
        role: Option<AccessRole>,
        start: impl FnOnce() -> Result<Worker, Problem>,
        work: impl FnOnce(&mut Worker) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let generation = lock(&self.state).generation;
        let (mut worker, served) = match self.take(key, role) {
            Some(idle) => (idle.worker, idle.role),
            None => (start()?, None),
        };
        let result = work(&mut worker);
        if lock(&self.state).generation == generation && (result.is_ok() || worker.is_usable()) {
            self.put(key.clone(), role.or(served), worker);
        }
        result
    }

    pub fn put(&self, key: Key, role: Option<AccessRole>, worker: Worker) {
        let since = Instant::now();
        let mut state = lock(&self.state);
        state.idle.push(Idle {
            key,
            role,
            worker,
            since,
        });
        if !state.reaping {
            let (pool, limit) = (Arc::downgrade(&self.state), self.idle_limit);
            let reaper = thread::Builder::new().spawn(move || reap(&pool, limit));
            state.reaping = reaper.is_ok();
        }
    }

    pub fn stop(&self, package: Digest) {
        end_idle(&self.state, |it| it.key.package == package);
    }

    pub fn stop_all(&self) {
        lock(&self.state).generation += 1;
        end_idle(&self.state, |_| true);
    }

    /// The one used last, so that those left over from a burst grow old.
    fn take(&self, key: &Key, role: Option<AccessRole>) -> Option<Idle> {
        let fits = |it: &Idle| it.key == *key && it.role.zip(role).is_none_or(|(a, b)| a == b);
        loop {
            let mut state = lock(&self.state);
            let place = state.idle.iter().rposition(fits)?;
            let mut idle = state.idle.remove(place);
            drop(state);
            if idle.worker.is_usable() {
                return Some(idle);
            }
        }
    }
}

fn reap(pool: &Weak<Mutex<State>>, limit: Duration) {
    while let Some(state) = pool.upgrade() {
        end_idle(&state, |it| it.since.elapsed() >= limit);
        drop(state);
        thread::sleep(limit / 10);
    }
}

fn end_idle(state: &Mutex<State>, chosen: impl Fn(&Idle) -> bool) {
    // Collected first, so that they are ended outside the lock.
    let ended: Vec<Idle> = lock(state).idle.extract_if(.., |it| chosen(it)).collect();
    drop(ended);
}
