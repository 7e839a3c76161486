//! The data directory: its format, its runs and its readable reports.

use std::fmt::Display;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use sa_record::{Code, FORMAT, Problem, RunId};
use serde::{Deserialize, Serialize};

use crate::disk::{OrProblem, if_present, names_in};
use crate::lock::Lock;
use crate::{Directories, Disk, NewRun, RunFolder};

pub struct Store {
    directories: Directories,
    pub(crate) disk: Arc<dyn Disk>,
    /// Shared by every process that uses the directory.
    _lock: Lock,
}

#[derive(Serialize, Deserialize)]
struct FormatFile {
    format: u32,
}

impl Store {
    pub fn open(directories: Directories, disk: Arc<dyn Disk>) -> Result<Self, Problem> {
        let data = &directories.data;
        disk.ensure_dir(data)?;
        let path = data.join("format.json");
        let found = if_present(fs::read(&path)).or_cannot("read", &path)?;
        match found.map(|bytes| serde_json::from_slice(&bytes)) {
            Some(Ok(FormatFile { format })) if format > FORMAT => {
                return Err(newer_format(data.display(), format));
            }
            Some(Ok(_)) => {}
            Some(Err(error)) => {
                let message = format!("{} is not a format marker: {error}.", path.display());
                let hint = "Check that this is the right data directory.";
                return Err(Problem::new(Code::Damaged, message, hint));
            }
            None => {
                let marker = serde_json::to_vec(&FormatFile { format: FORMAT });
                disk.replace(&path, &marker.map_err(Problem::internal)?)?;
            }
        }
        Ok(Self {
            _lock: Lock::shared(&data.join(".lock"))?,
            directories,
            disk,
        })
    }

    pub fn directories(&self) -> &Directories {
        &self.directories
    }

    pub fn disk(&self) -> &(dyn Disk + 'static) {
        &*self.disk
    }

    /// Where installed plugin packages and their states are kept.
    pub fn plugins_dir(&self) -> PathBuf {
        self.directories.data.join("plugins")
    }

    /// Where plugins' environments are kept. All in it can be made again.
    pub fn environments_dir(&self) -> PathBuf {
        self.directories.cache.join("environments")
    }

    /// Held, in any process, while leasing, changing a plugin or clearing the cache.
    pub fn lock_changes(&self) -> Result<Lock, Problem> {
        Lock::exclusive(&self.directories.data.join(".changes.lock"))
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
                let data = self.directories.data.display();
                let message = format!("There is no run `{prefix}` in {data}.");
                Err(Problem::new(Code::NotFound, message, hint))
            }
        }
    }

    /// Writes a readable copy of one of a report's files.
    pub fn copy_report(&self, run: RunId, name: &str, content: &[u8]) -> Result<(), Problem> {
        self.disk.replace(&self.report_path(run, name), content)
    }

    pub fn report_path(&self, run: RunId, name: &str) -> PathBuf {
        let reports = self.directories.data.join("reports");
        reports.join(run.to_string()).join(name)
    }

    fn runs_dir(&self) -> PathBuf {
        self.directories.data.join("runs")
    }

    fn runs_starting_with(&self, prefix: &str) -> Result<Vec<RunFolder>, Problem> {
        let names = names_in(&self.runs_dir())?;
        let matching = names.iter().filter(|name| name.starts_with(prefix));
        let folders = matching.filter_map(|name| Some(self.folder(name.parse().ok()?)));
        Ok(folders.filter(RunFolder::exists).collect())
    }

    fn folder(&self, id: RunId) -> RunFolder {
        RunFolder {
            id,
            root: self.runs_dir().join(id.to_string()),
            disk: self.disk.clone(),
        }
    }
}

pub(crate) fn newer_format(what: impl Display, format: u32) -> Problem {
    Problem::new(
        Code::NewerFormat,
        format!("{what} has format {format}; this version reads formats up to {FORMAT}."),
        "Update Scientific Agent. Nothing was changed.",
    )
}
