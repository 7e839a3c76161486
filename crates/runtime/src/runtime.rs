//! The handle.

use std::collections::HashMap;
use std::io::Read;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sa_record::{Problem, Provider, ProviderInfo, RunId};
use sa_store::{Attachment, Directories, Disk, OsDisk, Store};

use crate::execution::Signals;
use crate::reading::Replays;
use crate::registry::Registry;

/// Cheap to clone. Its methods block, so async code calls them off the executor.
#[derive(Clone)]
pub struct Runtime {
    pub(crate) store: Arc<Store>,
    pub(crate) registry: Arc<Registry>,
    pub(crate) replays: Arc<Replays>,
    /// The runs that this process is driving.
    pub(crate) driving: Arc<Mutex<HashMap<RunId, Arc<Signals>>>>,
    /// Why a run that this process drove stopped without being able to record it.
    pub(crate) unrecorded: Arc<Mutex<HashMap<RunId, Problem>>>,
}

impl Runtime {
    pub fn open(directories: Directories) -> Result<Self, Problem> {
        Self::open_with(directories, Arc::new(OsDisk), Vec::new())
    }

    /// Opens on a disk of the caller's choice, with more providers beside the built-in ones.
    pub fn open_with(
        directories: Directories,
        disk: Arc<dyn Disk>,
        providers: Vec<Provider>,
    ) -> Result<Self, Problem> {
        let providers = sa_science::built_ins().into_iter().chain(providers);
        Ok(Self {
            store: Arc::new(Store::open(directories, disk)?),
            registry: Arc::new(Registry::new(providers)),
            replays: Arc::default(),
            driving: Arc::default(),
            unrecorded: Arc::default(),
        })
    }

    pub fn directories(&self) -> &Directories {
        self.store.directories()
    }

    /// Everything that a new run may lease.
    pub fn capabilities(&self) -> Vec<ProviderInfo> {
        self.registry.all().map(|it| it.info().clone()).collect()
    }

    /// Keeps an upload for a study to name as an input.
    pub fn attach(&self, name: &str, content: &mut dyn Read) -> Result<Attachment, Problem> {
        self.store.attach(name, content)
    }
}

/// What these mutexes guard stays whole through a panic, so poisoning says nothing.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
