//! A disk that stops at a chosen operation, and then loses what a power cut may lose.

use std::collections::HashMap;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use sa_store::{Disk, DiskFile, OsDisk};

#[derive(Clone)]
pub struct FaultyDisk(Arc<Mutex<Inner>>);

#[derive(Default)]
struct Inner {
    /// Operations still allowed.
    fuel: usize,
    failed: bool,
    /// Whether only what needs room fails, as on a full disk.
    only_full: bool,
    /// How much of each written file is durable.
    synced: HashMap<PathBuf, u64>,
    /// Changes to folders that no sync has made durable yet.
    unsynced: Vec<Change>,
}

enum Change {
    Created(PathBuf),
    Renamed {
        from: PathBuf,
        to: PathBuf,
        replaced: Option<Vec<u8>>,
    },
    Removed(PathBuf, Vec<u8>),
}

struct File {
    disk: FaultyDisk,
    path: PathBuf,
    real: Box<dyn DiskFile>,
}

impl FaultyDisk {
    pub fn failing_after(fuel: usize) -> Self {
        Self(Arc::new(Mutex::new(Inner {
            fuel,
            ..Inner::default()
        })))
    }

    pub fn full_after(fuel: usize) -> Self {
        let disk = Self::failing_after(fuel);
        disk.inner().only_full = true;
        disk
    }

    pub fn has_failed(&self) -> bool {
        self.inner().failed
    }

    /// The part of a file that was acknowledged as durable.
    pub fn durable_part(&self, path: &Path) -> Vec<u8> {
        let inner = self.inner();
        let named = inner
            .unsynced
            .iter()
            .all(|change| !path.starts_with(change.path()));
        let length = inner
            .synced
            .get(path)
            .copied()
            .filter(|_| named)
            .unwrap_or(0);
        fs::read(path).map_or(Vec::new(), |bytes| bytes[..length as usize].to_vec())
    }

    /// Drops, cuts or tears what was never synced.
    pub fn cut_power(&self, seed: u64) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut inner = self.inner();
        let mut files: Vec<_> = inner.synced.drain().collect();
        files.sort();
        for (path, durable) in files {
            let Ok(mut bytes) = fs::read(&path) else {
                continue;
            };
            let durable = durable as usize;
            if bytes.len() > durable {
                let mut somewhere = || random.random_range(durable..=bytes.len());
                let (a, b, end) = (somewhere(), somewhere(), somewhere());
                match seed % 3 {
                    0 => bytes.truncate(durable),
                    1 => bytes.truncate(end),
                    // Later sectors reached the disk, and an earlier one did not.
                    _ => bytes[a.min(b)..a.max(b)].fill(0),
                }
                fs::write(&path, bytes).unwrap();
            }
        }
        for change in inner
            .unsynced
            .drain(..)
            .rev()
            .filter(|_| random.random_bool(0.6))
        {
            change.undo();
        }
    }

    fn inner(&self) -> MutexGuard<'_, Inner> {
        self.0.lock().unwrap()
    }

    /// Holds the lock over the operation, so that none slips in after the failure.
    fn attempt<T>(
        &self,
        needs_room: bool,
        work: impl FnOnce(&mut Inner) -> io::Result<T>,
    ) -> io::Result<T> {
        let mut inner = self.inner();
        if needs_room || !inner.only_full {
            if inner.fuel == 0 {
                inner.failed = true;
                return Err(ErrorKind::StorageFull.into());
            }
            inner.fuel -= 1;
        }
        work(&mut inner)
    }

    fn track(&self, path: &Path, real: Box<dyn DiskFile>) -> Box<dyn DiskFile> {
        Box::new(File {
            disk: self.clone(),
            path: path.to_owned(),
            real,
        })
    }
}

impl Change {
    fn path(&self) -> &Path {
        match self {
            Self::Created(path) | Self::Removed(path, _) | Self::Renamed { to: path, .. } => path,
        }
    }

    fn undo(self) {
        let _ = match self {
            Self::Created(path) => OsDisk.remove(&path),
            Self::Removed(path, bytes) => fs::write(path, bytes),
            Self::Renamed { from, to, replaced } => fs::rename(&to, from)
                .and_then(|()| replaced.map_or(Ok(()), |old| fs::write(to, old))),
        };
    }
}

impl Disk for FaultyDisk {
    fn create(&self, path: &Path) -> io::Result<Box<dyn DiskFile>> {
        self.attempt(true, |inner| {
            let real = OsDisk.create(path)?;
            inner.synced.insert(path.to_owned(), 0);
            inner.unsynced.push(Change::Created(path.to_owned()));
            Ok(self.track(path, real))
        })
    }

    fn reopen(&self, path: &Path, keep: u64) -> io::Result<Box<dyn DiskFile>> {
        self.attempt(false, |inner| {
            inner.synced.insert(path.to_owned(), keep);
            Ok(self.track(path, OsDisk.reopen(path, keep)?))
        })
    }

    fn create_dir(&self, path: &Path) -> io::Result<()> {
        self.attempt(true, |inner| {
            OsDisk.create_dir(path)?;
            inner.unsynced.push(Change::Created(path.to_owned()));
            Ok(())
        })
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.attempt(false, |inner| {
            let replaced = fs::read(to).ok();
            OsDisk.rename(from, to)?;
            if let Some(durable) = inner.synced.remove(from) {
                inner.synced.insert(to.to_owned(), durable);
            }
            let (from, to) = (from.to_owned(), to.to_owned());
            inner.unsynced.push(Change::Renamed { from, to, replaced });
            Ok(())
        })
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.attempt(false, |inner| {
            let bytes = fs::read(path);
            OsDisk.remove(path)?;
            inner
                .unsynced
                .extend(bytes.map(|bytes| Change::Removed(path.to_owned(), bytes)));
            Ok(())
        })
    }

    fn sync_dir(&self, path: &Path) -> io::Result<()> {
        self.attempt(false, |inner| {
            inner
                .unsynced
                .retain(|change| change.path().parent() != Some(path));
            Ok(())
        })
    }
}

impl Write for File {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // Long writes take two goes, so that the disk can fill up in the middle of one.
        let part = if bytes.len() > 600 {
            &bytes[..bytes.len() - 300]
        } else {
            bytes
        };
        self.disk.attempt(true, |_| self.real.write(part))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl DiskFile for File {
    fn sync(&mut self) -> io::Result<()> {
        self.disk.attempt(false, |inner| {
            inner
                .synced
                .insert(self.path.clone(), self.path.metadata()?.len());
            Ok(())
        })
    }
}
