//! Waiting for a child's output, and for the end of whoever holds a file's lock.

use std::fs::File;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use sa_process::{Output, Process};

pub fn next(process: &mut Process) -> Output {
    loop {
        if let Some(output) = process.next(Duration::from_millis(20)).unwrap() {
            return output;
        }
    }
}

pub fn is_held(path: &Path) -> bool {
    File::open(path).unwrap().try_lock().is_err()
}

pub fn wait_until_free(path: &Path) {
    let started = Instant::now();
    while is_held(path) {
        assert!(started.elapsed() < Duration::from_secs(30), "one survived");
        thread::sleep(Duration::from_millis(10));
    }
}
