//! What a run's driver and its jobs tell one another without going through the record.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

use sa_record::{Activity, JobId, Watcher};

use crate::runtime::lock;

pub(crate) struct Signals {
    interrupted: AtomicBool,
    origin: Instant,
    /// When research must stop, in seconds from `origin`, as the bits of an `f64`.
    deadline: AtomicU64,
    activity: Mutex<Option<Activity>>,
}

impl Default for Signals {
    fn default() -> Self {
        Self {
            interrupted: AtomicBool::new(false),
            origin: Instant::now(),
            deadline: AtomicU64::new(f64::INFINITY.to_bits()),
            activity: Mutex::default(),
        }
    }
}

impl Signals {
    pub fn interrupt(&self) {
        self.interrupted.store(true, Relaxed);
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Relaxed)
    }

    pub fn set_seconds_left(&self, seconds: f64) {
        let deadline = self.origin.elapsed().as_secs_f64() + seconds;
        self.deadline.store(deadline.to_bits(), Relaxed);
    }

    /// Negative once the time is up.
    pub fn seconds_left(&self) -> f64 {
        f64::from_bits(self.deadline.load(Relaxed)) - self.origin.elapsed().as_secs_f64()
    }

    /// Changes what is shown of `job`, in place of what was shown of any other.
    pub fn report(&self, job: Option<JobId>, change: impl FnOnce(&mut Activity)) {
        let mut shown = lock(&self.activity);
        shown.take_if(|activity| activity.job != job);
        let activity = shown.get_or_insert_default();
        activity.job = job;
        change(activity);
    }

    pub fn forget(&self, job: Option<JobId>) {
        lock(&self.activity).take_if(|activity| activity.job == job);
    }

    pub fn activity(&self) -> Option<Activity> {
        lock(&self.activity).clone()
    }
}

impl Watcher for Signals {
    fn say(&self, message: &str) {
        self.report(None, |activity| activity.message = message.to_owned());
    }

    fn is_cancelled(&self) -> bool {
        self.is_interrupted()
    }
}
