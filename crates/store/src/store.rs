//! The data directory: its runs, its readable reports and its locks.

use std::path::PathBuf;
use std::sync::{Arc, PoisonError, RwLock};

use sa_record::{Code, Problem, RunId};

use crate::disk::{OrProblem, if_present, names_in};
use crate::lock::Lock;
use crate::place::Place;
use crate::{Directories, Disk, NewRun, RunFolder};

pub struct Store {
    /// Changes only when the data directory is moved.
    pub(crate) place: RwLock<Place>,
    pub(crate) disk: Arc<dyn Disk>,
}

impl Store {
    /// In an installed plugin's folder: whether it is enabled. Without it, it is Installed.
    pub const PLUGIN_STATE_FILE: &str = "state.json";

    pub fn open(directories: Directories, disk: Arc<dyn Disk>) -> Result<Self, Problem> {
        let place = RwLock::new(Place::open(directories, &*disk)?);
        Ok(Self { place, disk })
    }

    pub fn directories(&self) -> Directories {
        let place = self.place.read().unwrap_or_else(PoisonError::into_inner);
        place.directories.clone()
    }

    pub fn disk(&self) -> &(dyn Disk + 'static) {
        &*self.disk
    }

    /// Where installed plugin packages and their states are kept.
    pub fn plugins_dir(&self) -> PathBuf {
        self.data().join("plugins")
    }

    /// Where plugins' environments are kept. All in it can be made again.
    pub fn environments_dir(&self) -> PathBuf {
        self.directories().rebuildable().join("environments")
    }

    /// Held, in any process, while leasing, changing a plugin or clearing the cache.
    pub fn lock_changes(&self) -> Result<Lock, Problem> {
        Lock::exclusive(&self.data().join(".changes.lock"))
    }

    pub fn new_run(&self) -> Result<NewRun, Problem> {
        loop {
            let folder = self.folder(RunId(rand::random()));
            if !folder.root.exists() {
                return NewRun::create(folder);
            }
        }
    }

    pub fn runs(&self) -> Result<Vec<RunFolder>, Problem> {
        self.runs_starting_with("")
    }

    /// The one run whose id begins with `prefix`.
    pub fn find_run(&self, prefix: &str) -> Result<RunFolder, Problem> {
        let whole = prefix.parse().ok().map(|id| self.folder(id));
        if let Some(folder) = whole.filter(RunFolder::exists) {
            return Ok(folder);
        }
        let mut found = self.runs_starting_with(&prefix.to_lowercase())?;
        let hint = "`scientific-agent list` shows the runs.";
        match found.pop().filter(|_| !prefix.is_empty()) {
            Some(folder) if found.is_empty() => Ok(folder),
            Some(_) => {
                let message = format!("`{prefix}` begins the ids of {} runs.", found.len() + 1);
                Err(Problem::new(Code::InvalidInput, message, hint))
            }
            None => {
                let data = self.data();
                let message = format!("There is no run `{prefix}` in {}.", data.display());
                Err(Problem::new(Code::NotFound, message, hint))
            }
        }
    }

    /// Writes a readable copy of one of a report's files.
    pub fn copy_report(&self, run: RunId, name: &str, content: &[u8]) -> Result<(), Problem> {
        self.disk.replace(&self.report_path(run, name), content)
    }

    /// Writes a readable copy of a published model.
    pub fn copy_model(&self, plugin: &str, name: &str, content: &[u8]) -> Result<(), Problem> {
        let path = self.data().join("models").join(plugin).join(name);
        self.disk.replace(&path, content)
    }

    pub fn report_path(&self, run: RunId, name: &str) -> PathBuf {
        self.report_dir(run).join(name)
    }

    pub(crate) fn report_dir(&self, run: RunId) -> PathBuf {
        self.data().join("reports").join(run.to_string())
    }

    pub(crate) fn data(&self) -> PathBuf {
        self.directories().data
    }

    /// Held while backing up, restoring or removing runs. Whatever one of those left half done in
    /// a crash is cleared first.
    pub(crate) fn lock_storage(&self) -> Result<Lock, Problem> {
        let lock = Lock::exclusive(&self.data().join(".storage.lock"))?;
        let scratch = self.scratch_dir();
        if_present(self.disk.remove(&scratch)).or_cannot("remove", &scratch)?;
        Ok(lock)
    }

    /// On the data directory's own disk, so that what is in it can be renamed into place.
    pub(crate) fn scratch_dir(&self) -> PathBuf {
        self.data().join(".scratch")
    }

    pub(crate) fn runs_dir(&self) -> PathBuf {
        self.directories().runs()
    }

    fn runs_starting_with(&self, prefix: &str) -> Result<Vec<RunFolder>, Problem> {
        let names = names_in(&self.runs_dir())?;
        let matching = names.iter().filter(|name| name.starts_with(prefix));
        let folders = matching.filter_map(|name| Some(self.folder(name.parse().ok()?)));
        Ok(folders.filter(RunFolder::exists).collect())
    }

    pub(crate) fn folder(&self, id: RunId) -> RunFolder {
        RunFolder {
            id,
            root: self.runs_dir().join(id.to_string()),
            disk: self.disk.clone(),
        }
    }
}
