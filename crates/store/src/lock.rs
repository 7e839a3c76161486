//! OS file locks: they vanish with the process that holds them.

use std::fs::{File, OpenOptions, TryLockError};
use std::io;
use std::path::Path;
use std::thread;
use std::time::Duration;

use sa_record::Problem;

use crate::disk::{OrProblem, if_present};

pub struct Lock(File);

impl Lock {
    /// Waits for any exclusive holder.
    pub fn shared(path: &Path) -> Result<Self, Problem> {
        let file = open(path)?;
        file.lock_shared().or_cannot("lock", path)?;
        Ok(Self(file))
    }

    /// Waits for every other holder.
    pub fn exclusive(path: &Path) -> Result<Self, Problem> {
        let file = open(path)?;
        file.lock().or_cannot("lock", path)?;
        Ok(Self(file))
    }

    /// `None` if another writer has it. A reader's look, which is shared and brief, is waited out.
    pub fn writer(path: &Path) -> Result<Option<Self>, Problem> {
        let file = open(path)?;
        let attempt = || {
            while !acquired(file.try_lock())? {
                if !acquired(file.try_lock_shared())? {
                    return Ok(false);
                }
                unlock(&file)?;
                thread::sleep(Duration::from_micros(rand::random_range(50..500)));
            }
            Ok(true)
        };
        Ok(attempt().or_cannot("lock", path)?.then(|| Self(file)))
    }

    /// Trades a shared hold for the only one. If others hold it too, keeps the shared one.
    pub fn try_alone(&self) -> io::Result<bool> {
        unlock(&self.0)?;
        let alone = acquired(self.0.try_lock())?;
        if !alone {
            self.share()?;
        }
        Ok(alone)
    }

    pub fn share(&self) -> io::Result<()> {
        unlock(&self.0)?;
        self.0.lock_shared()
    }

    pub fn has_writer(path: &Path) -> Result<bool, Problem> {
        let Some(file) = if_present(File::open(path)).or_cannot("read", path)? else {
            return Ok(false);
        };
        let look = Self(file);
        Ok(!acquired(look.0.try_lock_shared()).or_cannot("lock", path)?)
    }
}

impl Drop for Lock {
    /// Closing alone would leave it held by a child that has forked but not yet started.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

fn open(path: &Path) -> Result<File, Problem> {
    let mut options = OpenOptions::new();
    let options = options.read(true).write(true).create(true);
    options.truncate(false).open(path).or_cannot("lock", path)
}

/// On Windows `File::unlock` unlocks twice, and Wine calls the second time a violation.
fn unlock(file: &File) -> io::Result<()> {
    const LOCK_VIOLATION: i32 = 33;
    match file.unlock() {
        Err(error) if cfg!(windows) && error.raw_os_error() == Some(LOCK_VIOLATION) => Ok(()),
        other => other,
    }
}

fn acquired(attempt: Result<(), TryLockError>) -> io::Result<bool> {
    match attempt {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error),
    }
}
