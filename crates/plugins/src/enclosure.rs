//! The one folder that a confined program can write to, and the Python that it gets.

use std::path::{Path, PathBuf};
use std::{env, fs};

use sa_process::{Launch, resolved};
use sa_record::Problem;
use sa_store::OrProblem;

/// Of an installation, only these: its prefix may be /usr, a home folder or a project's.
const INSTALLED: &str =
    "bin lib lib64 share/zoneinfo ssl/cacert.pem ssl/openssl.cnf Python Python3 Resources";
const SETTINGS: [(&str, &str); 4] = [
    ("MPLBACKEND", "Agg"),
    ("PYTHONHASHSEED", "0"),
    ("PYTHONUNBUFFERED", "1"),
    ("PYTHONUTF8", "1"),
];
const CUSTOMISATION: &str = include_str!("sitecustomize.py.in");

pub struct Enclosure {
    pub root: PathBuf,
    /// Where the program starts.
    pub work: PathBuf,
    /// For what libraries keep for themselves.
    home: PathBuf,
    temporary: PathBuf,
}

impl Enclosure {
    pub fn create(root: PathBuf) -> Result<Self, Problem> {
        let [work, home, temporary] = ["work", "home", "tmp"].map(|it| root.join(it));
        for folder in [&work, &home, &temporary] {
            fs::create_dir_all(folder).or_cannot("create", folder)?;
        }
        Ok(Self {
            root,
            work,
            home,
            temporary,
        })
    }

    /// Makes this interpreter the `python` of the program and of its children.
    pub fn activate(&self, launch: Launch, python: &Path) -> Result<Launch, Problem> {
        let own = self.home.join("python");
        fs::create_dir(&own)
            .and_then(|()| fs::write(own.join("sitecustomize.py"), CUSTOMISATION))
            .or_cannot("write in", &own)?;
        let launch = first_on_path(launch, python).env("PYTHONPATH", own);
        Ok((SETTINGS.iter()).fold(launch, |it, (name, value)| it.env(name, value)))
    }

    /// Points every folder that a program would write to into the enclosure.
    pub(crate) fn house(&self, launch: Launch) -> Launch {
        let homes = "HOME USERPROFILE APPDATA LOCALAPPDATA \
            XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME";
        let homes = homes.split(' ').map(|name| (name, &self.home));
        let temporaries = ["TMPDIR", "TEMP", "TMP"].map(|name| (name, &self.temporary));
        let variables = homes.chain(temporaries);
        let launch = variables.fold(launch, |it, (name, folder)| it.env(name, folder));
        launch.current_dir(&self.work)
    }
}

/// What must be readable for an interpreter to run: its installation, and its environment.
pub fn python_files(python: &Path) -> Vec<PathBuf> {
    let installed = resolved(python);
    let prefix = installed.ancestors().nth(2).unwrap_or(&installed);
    let parts = INSTALLED.split(' ').map(|it| prefix.join(it));
    let environment = python.ancestors().nth(2).map(Path::to_owned);
    let environment = environment.filter(|it| it.join("pyvenv.cfg").exists());
    parts
        .chain(environment)
        .chain([installed.clone()])
        .collect()
}

pub(crate) fn first_on_path(launch: Launch, program: &Path) -> Launch {
    let usual = env::var_os("PATH").unwrap_or_default();
    let folder = program.parent().map(Path::to_owned);
    let path = env::join_paths(folder.into_iter().chain(env::split_paths(&usual)));
    launch.env("PATH", path.unwrap_or(usual))
}
