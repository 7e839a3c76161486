//! Finding an interpreter.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use pep508_rs::pep440_rs::{Version, VersionSpecifiers};
use sa_process::Launch;
use sa_record::{Code, Problem, Watcher};

use crate::lock;
use crate::uv::{self, PLATFORM, Uv, setting};
use crate::waiting::cancelled;

const VARIABLE: &str = "SCIENTIFIC_AGENT_PYTHON";
/// What the SDK needs.
pub(crate) const OLDEST: &str = ">=3.10";
const NAMES: &str = "python3 python py python3.14 python3.13 python3.12 python3.11 python3.10";
const QUERY: &str = "import json, sys; \
    print(json.dumps([sys.executable, '%d.%d.%d' % sys.version_info[:3]]))";

#[derive(Clone)]
pub(crate) struct Python {
    pub path: PathBuf,
    pub version: Version,
}

/// What each program has turned out to be. Asking is slow through a version manager's shim.
#[derive(Default)]
pub(crate) struct Pythons(Mutex<BTreeMap<PathBuf, Python>>);

impl Pythons {
    /// The one that the person named, or the first on PATH that is within `range`; or else, given
    /// `uv`, one that it finds or downloads.
    pub fn find(
        &self,
        range: Option<&VersionSpecifiers>,
        uv: Option<&Uv>,
        watcher: &dyn Watcher,
    ) -> Result<Python, Problem> {
        let own = range
            .iter()
            .flat_map(|it| it.iter())
            .map(ToString::to_string);
        let mut wanted: Vec<String> = own.filter(|it| it != OLDEST).collect();
        wanted.insert(0, OLDEST.to_owned());
        let wanted = wanted.join(",");
        let range: VersionSpecifiers = wanted.parse().map_err(Problem::internal)?;
        let named = setting(VARIABLE);
        let usual = || NAMES.split(' ').map(OsString::from).collect();
        let names: Vec<OsString> = named.clone().map_or_else(usual, |it| vec![it]);
        let programs = names.iter().filter_map(|name| which::which(name).ok());
        let mut found = programs.filter_map(|program| self.ask(&program, watcher));
        if let Some(python) = found.find(|it| range.contains(&it.version)) {
            return Ok(python);
        }
        if watcher.is_cancelled() {
            return Err(cancelled());
        }
        let lacking = |cause: String| {
            let message = format!("{PLATFORM}: the plugin needs Python {wanted}, and {cause}.");
            let hint = format!("Install such a Python, or give its path in {VARIABLE}.");
            Problem::new(Code::Refused, message, hint)
        };
        if let Some(name) = named {
            let name = name.display();
            return Err(lacking(format!("{VARIABLE} names `{name}`, which is not")));
        }
        let none = || lacking("none was found".to_owned());
        let uv = uv.ok_or_else(none)?;
        let find = || uv.command("python find --system --no-project");
        let mut path = uv::run(find().map_err(|_| none())?.arg(&wanted), watcher);
        if path.is_err() {
            watcher.say(&format!("Fetching Python {wanted}"));
            let install = uv.command("python install --no-bin --no-registry")?;
            match uv::run(install.arg(&wanted), watcher) {
                Err(problem) if problem.message.starts_with(PLATFORM) => return Err(none()),
                installed => installed?,
            };
            path = uv::run(find()?.arg(&wanted), watcher);
        }
        self.ask(Path::new(&path?), watcher).ok_or_else(none)
    }

    fn ask(&self, program: &Path, watcher: &dyn Watcher) -> Option<Python> {
        if let Some(known) = lock(&self.0).get(program).filter(|it| it.path.exists()) {
            return Some(known.clone());
        }
        let launch = Launch::new(program).inherit("PYENV_* VIRTUAL_ENV");
        let launch = launch.args(["-I", "-S", "-c", QUERY]);
        let finished = launch.run(|_| {}, || watcher.is_cancelled()).ok()??;
        let (path, version) = serde_json::from_str(finished.stdout.text()).ok()?;
        let python = Python { path, version };
        lock(&self.0).insert(program.to_owned(), python.clone());
        Some(python)
    }
}
