//! Where research, regenerable files and settings live.

use std::env;
use std::path::{self, PathBuf};

use directories::{ProjectDirs, UserDirs};
use sa_record::{Code, Problem};

use crate::OrProblem;

/// All three are absolute.
#[derive(Clone, Debug, PartialEq)]
pub struct Directories {
    pub data: PathBuf,
    pub cache: PathBuf,
    pub config: PathBuf,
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
        Ok(Directories {
            data: pick("data", self.data, default_data)?,
            cache: pick("cache", self.cache, || Some(project?.cache_dir().into()))?,
            config: pick("config", self.config, || Some(project?.config_dir().into()))?,
        })
    }
}

impl Directories {
    /// Everything under one folder, as tests and portable set-ups want it.
    pub fn under(folder: &path::Path) -> Self {
        Self {
            data: folder.join("data"),
            cache: folder.join("cache"),
            config: folder.join("config"),
        }
    }

    /// The app's own diagnostic logs.
    pub fn logs(&self) -> PathBuf {
        self.cache.join("logs")
    }
}

fn default_data() -> Option<PathBuf> {
    let user = UserDirs::new()?;
    let documents = user.document_dir().map(PathBuf::from);
    let documents = documents.unwrap_or_else(|| user.home_dir().join("Documents"));
    Some(documents.join("ScientificAgent"))
}

fn pick(
    kind: &str,
    chosen: Option<PathBuf>,
    default: impl FnOnce() -> Option<PathBuf>,
) -> Result<PathBuf, Problem> {
    let variable = format!("SCIENTIFIC_AGENT_{}_DIR", kind.to_uppercase());
    let from_variable = || env::var_os(&variable).filter(|it| !it.is_empty());
    let path = chosen.or_else(|| from_variable().map(PathBuf::from));
    let path = path.or_else(default).ok_or_else(|| {
        Problem::new(
            Code::InvalidInput,
            format!("There is no home folder to put the {kind} directory in."),
            format!("Give --{kind}-dir, or set {variable}."),
        )
    })?;
    path::absolute(&path).or_cannot("use", &path)
}
