//! Where research, regenerable files and settings live.

use std::env;
use std::path::{self, PathBuf};
use std::time::SystemTime;

use directories::{ProjectDirs, UserDirs};
use sa_record::{Code, Problem};
use serde::{Deserialize, Serialize};

use crate::disk::OrProblem;

const LOCATION_FILE: &str = "storage.json";

/// All three are absolute.
#[derive(Clone, Debug, PartialEq)]
pub struct Directories {
    pub data: PathBuf,
    pub cache: PathBuf,
    pub config: PathBuf,
    /// Whether a flag or a variable named the data directory, overriding the settings.
    pub data_is_given: bool,
}

/// `<config>/storage.json`, which a move writes.
#[derive(Serialize, Deserialize)]
pub(crate) struct Location {
    pub data_dir: PathBuf,
}

/// What the person chose. For one left out, its variable counts, and then the platform's folder.
#[derive(Clone, Debug, Default)]
pub struct DirectoryChoice {
    pub data: Option<PathBuf>,
    pub cache: Option<PathBuf>,
    pub config: Option<PathBuf>,
}

impl DirectoryChoice {
    pub fn resolve(self) -> Result<Directories, Problem> {
        let project = ProjectDirs::from("", "", "scientific-agent");
        let project = project.as_ref();
        let data = given("data", self.data);
        let cache = given("cache", self.cache).or_else(|| Some(project?.cache_dir().into()));
        let config = given("config", self.config).or_else(|| Some(project?.config_dir().into()));
        let mut directories = Directories {
            data_is_given: data.is_some(),
            data: data.clone().unwrap_or_default(),
            cache: absolute("cache", cache)?,
            config: absolute("config", config)?,
        };
        directories.data = match data {
            Some(_) => absolute("data", data)?,
            None => directories.usual_data()?,
        };
        Ok(directories)
    }
}

impl Directories {
    /// Everything under one folder, as tests and portable set-ups want it.
    pub fn under(folder: &path::Path) -> Self {
        Self {
            data: folder.join("data"),
            cache: folder.join("cache"),
            config: folder.join("config"),
            data_is_given: true,
        }
    }

    /// The app's own diagnostic logs.
    pub fn logs(&self) -> PathBuf {
        self.cache.join("logs")
    }

    /// When any process last added or removed a run.
    pub fn runs_changed(&self) -> Option<SystemTime> {
        self.runs().metadata().and_then(|it| it.modified()).ok()
    }

    pub(crate) fn runs(&self) -> PathBuf {
        self.data.join("runs")
    }

    /// The only folder that clearing the cache empties. The cache directory itself may be any
    /// folder of the person's, with other things in it.
    pub(crate) fn rebuildable(&self) -> PathBuf {
        self.cache.join("rebuildable")
    }

    pub(crate) fn location_file(&self) -> PathBuf {
        self.config.join(LOCATION_FILE)
    }

    /// Where a move last put the data, if one did.
    pub(crate) fn configured_data(&self) -> Result<Option<PathBuf>, Problem> {
        let location: Option<Location> = self.settings(LOCATION_FILE)?;
        Ok(location.map(|it| it.data_dir))
    }

    /// The data directory when none is given.
    pub(crate) fn usual_data(&self) -> Result<PathBuf, Problem> {
        absolute("data", self.configured_data()?.or_else(default_data))
    }
}

fn default_data() -> Option<PathBuf> {
    let user = UserDirs::new()?;
    let documents = user.document_dir().map(PathBuf::from);
    let documents = documents.unwrap_or_else(|| user.home_dir().join("Documents"));
    Some(documents.join("ScientificAgent"))
}

fn given(kind: &str, chosen: Option<PathBuf>) -> Option<PathBuf> {
    let set = || env::var_os(variable(kind)).filter(|it| !it.is_empty());
    chosen.or_else(|| set().map(PathBuf::from))
}

fn variable(kind: &str) -> String {
    format!("SCIENTIFIC_AGENT_{}_DIR", kind.to_uppercase())
}

fn absolute(kind: &str, path: Option<PathBuf>) -> Result<PathBuf, Problem> {
    let path = path.ok_or_else(|| {
        Problem::new(
            Code::InvalidInput,
            format!("There is no home folder to put the {kind} directory in."),
            format!("Give --{kind}-dir, or set {}.", variable(kind)),
        )
    })?;
    let path = path::absolute(&path).or_cannot("use", &path)?;
    // Paths go to the pages and to plugins' workers as JSON.
    if path.to_str().is_none() {
        let message = format!(
            "The {kind} directory {} is not named in UTF-8.",
            path.display()
        );
        let hint = format!("Rename it, or give another with --{kind}-dir.");
        return Err(Problem::new(Code::InvalidInput, message, hint));
    }
    Ok(path)
}
