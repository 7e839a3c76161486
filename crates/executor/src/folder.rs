//! The job's workspace: what it is given, and how much it may hold.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use sa_process::Launch;
use sa_record::{Code, Problem};
use walkdir::WalkDir;

use crate::request::invalid;

const MOST_BYTES: u64 = 2 << 30;
const MOST_FILES: usize = 20_000;

pub(crate) struct Folder {
    pub root: PathBuf,
    /// Where the program starts.
    pub work: PathBuf,
    /// For what libraries keep for themselves.
    pub home: PathBuf,
    temporary: PathBuf,
}

impl Folder {
    pub fn create(root: PathBuf) -> Result<Self, Problem> {
        let [work, home, temporary] = ["work", "home", "tmp"].map(|it| root.join(it));
        for folder in [&work, &home, &temporary] {
            fs::create_dir_all(folder).map_err(|cause| unwritable(folder, &cause))?;
        }
        Ok(Self {
            root,
            work,
            home,
            temporary,
        })
    }

    /// Never over a file that is there already.
    pub fn write(&self, files: &BTreeMap<String, String>) -> Result<(), Problem> {
        for (name, text) in files {
            let path = self.work.join(name);
            write_new(&path, text).map_err(|cause| match cause.kind() {
                ErrorKind::AlreadyExists | ErrorKind::NotADirectory => invalid(
                    format!("`{name}` clashes with another of the job's files or artifacts."),
                    "Give each a name of its own.",
                ),
                _ => unwritable(&path, &cause),
            })?;
        }
        Ok(())
    }

    /// Points every folder that a program would write to into the workspace.
    pub fn house(&self, launch: Launch) -> Launch {
        let homes = "HOME USERPROFILE APPDATA LOCALAPPDATA \
            XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME";
        let homes = homes.split(' ').map(|name| (name, &self.home));
        let temporaries = ["TMPDIR", "TEMP", "TMP"].map(|name| (name, &self.temporary));
        let variables = homes.chain(temporaries);
        let launch = variables.fold(launch, |it, (name, folder)| it.env(name, folder));
        launch.current_dir(&self.work)
    }

    /// The limit that the workspace is over, as a phrase.
    pub fn excess(&self) -> Option<&'static str> {
        let mut bytes = 0;
        for (index, entry) in WalkDir::new(&self.root).into_iter().flatten().enumerate() {
            bytes += entry.metadata().map_or(0, |it| it.len());
            if bytes > MOST_BYTES {
                return Some("2 GiB of files");
            } else if index > MOST_FILES {
                return Some("20,000 files");
            }
        }
        None
    }
}

pub(crate) fn unwritable(path: &Path, cause: &io::Error) -> Problem {
    Problem::new(
        Code::Storage,
        format!("Cannot write {}: {cause}.", path.display()),
        "Check that the disk has room, and that the folder can be written.",
    )
}

fn write_new(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = File::options();
    #[cfg(unix)]
    if text.starts_with("#!") {
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o777);
    }
    let mut file = options.write(true).create_new(true).open(path)?;
    file.write_all(text.as_bytes())
}
