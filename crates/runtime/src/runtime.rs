//! The handle.

use std::collections::HashMap;
use std::io::Read;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};

use sa_executor::Executor;
use sa_plugins::{Files, Plugins, Standing};
use sa_record::{Code, Problem, Provider, RunId};
use sa_store::{Attachment, Directories, Disk, OrProblem, OsDisk, Store};
use sa_tools::{ExternalBinarySecurityReviewer, PermissiveDeferred};

use crate::credentials::{Credentials, Keychain};
use crate::execution::Signals;
use crate::plugins::{bundled_uv, checkout_roots};
use crate::registry::Registry;
use crate::replays::Replays;
use crate::tasks::Tasks;

/// Cheap to clone. Its methods block, so async code calls them off the executor.
#[derive(Clone)]
pub struct Runtime {
    pub(crate) store: Arc<Store>,
    /// The providers that live in this process.
    pub(crate) resident: Arc<Registry>,
    pub(crate) plugins: Plugins,
    pub(crate) plugin_dirs: Arc<[PathBuf]>,
    pub(crate) credentials: Arc<Credentials>,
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
    pub keychain: Option<Arc<dyn Keychain>>,
    pub binary_reviewer: Arc<dyn ExternalBinarySecurityReviewer>,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            disk: Arc::new(OsDisk),
            providers: Vec::new(),
            plugin_dirs: Vec::new(),
            keychain: None,
            binary_reviewer: Arc::new(PermissiveDeferred),
        }
    }
}

impl Runtime {
    pub fn open(directories: Directories) -> Result<Self, Problem> {
        Self::open_with(directories, Setup::default())
    }

    pub fn open_with(directories: Directories, setup: Setup) -> Result<Self, Problem> {
        let store = Arc::new(Store::open(directories, setup.disk)?);
        let built_ins = sa_science::built_ins();
        let plugins = Plugins::new(
            store.clone(),
            sa_plugins::Setup {
                built_ins: built_ins.iter().map(|it| it.info.clone()).collect(),
                bundled_uv: bundled_uv(),
                roots: checkout_roots(),
            },
        );
        let mut resident = Registry::default();
        let executor = Executor(plugins.clone());
        let tools = sa_tools::providers(store.clone(), executor.clone(), setup.binary_reviewer);
        let own = built_ins
            .into_iter()
            .chain([executor.provider()])
            .chain(tools);
        for provider in own.chain(setup.providers) {
            resident.add(provider, Standing::Enabled, None);
        }
        let checked = |folder: &PathBuf| {
            plugins.load_directory(folder)?;
            folder.canonicalize().or_cannot("read", folder)
        };
        Ok(Self {
            plugin_dirs: setup
                .plugin_dirs
                .iter()
                .map(checked)
                .collect::<Result<_, _>>()?,
            credentials: Arc::new(Credentials {
                keychain: setup.keychain,
                held: Mutex::default(),
            }),
            resident: Arc::new(resident),
            store,
            plugins,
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

    /// Keeps an upload for a study to name as an input.
    pub fn attach(&self, name: &str, content: &mut dyn Read) -> Result<Attachment, Problem> {
        let _in_place = self.stay_in_place()?;
        self.store.attach(name, content)
    }

    /// Packs the files of a solver's folder as one attachment.
    pub fn attach_folder(&self, name: &str, files: Files) -> Result<Attachment, Problem> {
        let zip = sa_tools::solver::pack(files)?;
        self.attach(&format!("{name}.zip"), &mut &zip[..])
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
