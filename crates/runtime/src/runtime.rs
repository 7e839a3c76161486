//! The handle.

use std::collections::HashMap;
use std::io::Read;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};

use sa_record::{Code, Problem, Provider, ProviderInfo, RunId};
use sa_store::{Attachment, Directories, Disk, OsDisk, Store};

use crate::execution::Signals;
use crate::reading::Replays;
use crate::registry::Registry;
use crate::tasks::Tasks;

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
    pub(crate) tasks: Arc<Tasks>,
    /// Held shared by whatever writes to the data directory, and alone by a move.
    pub(crate) in_place: Arc<RwLock<()>>,
}

/// What a host adds to the Runtime's defaults.
pub struct Setup {
    pub disk: Arc<dyn Disk>,
    /// In-process providers beside the built-in ones.
    pub providers: Vec<Provider>,
    /// Plugin folders whose capabilities every study may lease, with nothing installed.
    pub plugin_dirs: Vec<PathBuf>,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            disk: Arc::new(OsDisk),
            providers: Vec::new(),
            plugin_dirs: Vec::new(),
        }
    }
}

impl Runtime {
    pub fn open(directories: Directories) -> Result<Self, Problem> {
        Self::open_with(directories, Setup::default())
    }

    pub fn open_with(directories: Directories, setup: Setup) -> Result<Self, Problem> {
        let Setup {
            disk, providers, ..
        } = setup;
        let providers = sa_science::built_ins().into_iter().chain(providers);
        Ok(Self {
            store: Arc::new(Store::open(directories, disk)?),
            registry: Arc::new(Registry::new(providers)),
            replays: Arc::default(),
            driving: Arc::default(),
            unrecorded: Arc::default(),
            tasks: Arc::default(),
            in_place: Arc::default(),
        })
    }

    pub fn directories(&self) -> Directories {
        self.store.directories()
    }

    /// Everything that a new run may lease.
    pub fn capabilities(&self) -> Vec<ProviderInfo> {
        self.registry.all().map(|it| it.info().clone()).collect()
    }

    /// Keeps an upload for a study to name as an input.
    pub fn attach(&self, name: &str, content: &mut dyn Read) -> Result<Attachment, Problem> {
        let _in_place = self.stay_in_place()?;
        self.store.attach(name, content)
    }

    /// Keeps the data directory from being moved while the guard lives.
    pub(crate) fn stay_in_place(&self) -> Result<RwLockReadGuard<'_, ()>, Problem> {
        self.in_place.try_read().map_err(|_| {
            let hint = "Try again when the move has finished.";
            Problem::new(Code::Refused, "The data directory is being moved.", hint)
        })
    }
}

/// What these mutexes guard stays whole through a panic, so poisoning says nothing.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
