//! The Python that a program gets.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use sa_plugins::{Plugins, ScriptEnvironment};
use sa_process::{Launch, resolved};
use sa_record::{Code, JobContext, Problem, Watcher};

use crate::folder::{Folder, unwritable};
use crate::request::Request;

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

pub(crate) struct Python(pub ScriptEnvironment);

struct Installing<'a>(&'a dyn JobContext);

impl Python {
    /// `None` where there is no Python, and the request does not ask for one.
    pub fn of(
        request: &Request,
        plugins: &Plugins,
        job: &dyn JobContext,
    ) -> Result<Option<Self>, Problem> {
        match plugins.script_environment(&request.requirements, &Installing(job)) {
            Ok(environment) => Ok(Some(Self(environment))),
            Err(_) if request.requirements.is_empty() && !request.runs_python() => Ok(None),
            Err(problem) if problem.code == Code::Refused => Err(Problem::job_failed(
                in_own_words(&problem.message),
                in_own_words(&problem.hint),
            )),
            Err(problem) => Err(problem),
        }
    }

    pub fn readable(&self) -> Vec<PathBuf> {
        let installed = resolved(&self.0.python);
        let prefix = installed.ancestors().nth(2).unwrap_or(&installed);
        let parts = INSTALLED.split(' ').map(|it| prefix.join(it));
        parts
            .chain([self.0.folder.clone(), installed.clone()])
            .collect()
    }

    /// Makes it the `python` of the program and of its children.
    pub fn activate(&self, launch: Launch, folder: &Folder) -> Result<Launch, Problem> {
        let own = folder.home.join("python");
        fs::create_dir(&own)
            .and_then(|()| fs::write(own.join("sitecustomize.py"), CUSTOMISATION))
            .map_err(|cause| unwritable(&own, &cause))?;
        let usual = env::var_os("PATH").unwrap_or_default();
        let programs = self.0.python.parent().map(Path::to_owned);
        let path = env::join_paths(programs.into_iter().chain(env::split_paths(&usual)));
        let launch = launch.env("PATH", path.unwrap_or(usual));
        let launch = launch.env("PYTHONPATH", own);
        Ok((SETTINGS.iter()).fold(launch, |it, (name, value)| it.env(name, value)))
    }
}

impl Watcher for Installing<'_> {
    fn say(&self, message: &str) {
        self.0.progress(f64::NAN, message);
    }

    fn is_cancelled(&self) -> bool {
        self.0.stop().is_some()
    }
}

/// Environments word their failures for a plugin.
fn in_own_words(text: &str) -> String {
    let text = text.replace(" Or ask the plugin's author.", "");
    let text = text.replace("A plugin's dependencies", "Requirements");
    let text = text.replace("`dependencies`", "`requirements`");
    text.replace("this plugin", "the requirements")
        .replace("the plugin", "the program")
}
