//! Environments for a study's own code, which names its requirements call by call.

use std::fs;
use std::path::{Path, PathBuf};

use sa_process::Launch;
use sa_record::{Code, Digest, Problem, Watcher};
use sa_store::OrProblem;

use crate::Plugins;
use crate::environment::{Pins, VENV_PYTHON};
use crate::needs::{Needs, REQUIREMENT_HINT, is_plain_requirement};
use crate::python::Python;
use crate::waiting::{cancelled, wait_for_lock};

const ID: &str = "executor.local";
/// Written last, into an environment that is ready for confined code.
const READY: &str = "ready";

/// A virtual environment that holds what was asked for, and nothing else that its Python has.
pub struct ScriptEnvironment {
    pub python: PathBuf,
    pub version: String,
    /// Each as `name==version`.
    pub packages: Vec<String>,
}

impl Plugins {
    /// The uv that environments are made with.
    pub fn uv(&self) -> Result<PathBuf, Problem> {
        self.0.environments.uv.program()
    }

    /// Runs no code of any package. The same requirements get the same versions until the cache
    /// is cleared. With none, uv is not needed.
    pub fn script_environment(
        &self,
        requirements: &[String],
        watcher: &dyn Watcher,
    ) -> Result<ScriptEnvironment, Problem> {
        let needs = Needs {
            id: ID,
            python: None,
            dependencies: &checked(requirements)?,
        };
        let environments = &self.0.environments;
        let base = (environments.pythons).find(None, Some(&environments.uv), watcher)?;
        let asked = (&base.path, base.version.to_string(), needs.dependencies);
        let key = format!("{:.16}", Digest::of(format!("{asked:?}")));
        let home = environments.folder.join(ID);
        fs::create_dir_all(&home).or_cannot("create", &home)?;
        let _turn = wait_for_lock(&home.join(format!(".{key}")), ID, watcher)?;
        let (mut pins, mut python) = (Pins::default(), home.join(&key));
        if requirements.is_empty() {
            python.push(VENV_PYTHON);
        } else {
            let lock = home.join(format!("{key}.txt"));
            let known = fs::read_to_string(&lock).ok().map(Pins);
            let is_new = known.is_none();
            pins = environments.prepare(needs, known, watcher)?;
            if is_new {
                let new = lock.with_extension("new");
                let written = fs::write(&new, &pins.0).and_then(|()| fs::rename(&new, &lock));
                written.or_cannot("write", &lock)?;
            }
            python = environments.interpreter(needs, &pins, watcher)?;
        }
        let folder = python.ancestors().nth(2).unwrap_or(&python).to_owned();
        if !(folder.join(READY).exists() && python.exists()) {
            match requirements {
                [] => make_empty(&base, &folder, watcher)?,
                _ => compile(&python, &folder, watcher)?,
            }
            fs::write(folder.join(READY), "").or_cannot("write in", &folder)?;
        }
        let packages = pins.0.lines().filter_map(|line| line.split(' ').next());
        let packages = packages.filter(|it| it.contains("==")).map(String::from);
        Ok(ScriptEnvironment {
            version: base.version.to_string(),
            packages: packages.collect(),
            python,
        })
    }
}

/// In one order, so that the same ones share an environment.
fn checked(requirements: &[String]) -> Result<Vec<String>, Problem> {
    let mut dependencies: Vec<_> = requirements.iter().map(|it| it.trim().to_owned()).collect();
    if let Some(odd) = dependencies.iter().find(|it| !is_plain_requirement(it)) {
        let message = format!("Unsupported requirement `{odd:.200}`.");
        return Err(Problem::new(Code::InvalidInput, message, REQUIREMENT_HINT));
    }
    dependencies.sort();
    dependencies.dedup();
    Ok(dependencies)
}

fn make_empty(base: &Python, folder: &Path, watcher: &dyn Watcher) -> Result<(), Problem> {
    let venv = ["-I", "-m", "venv", "--clear", "--without-pip"];
    let made = Launch::new(&base.path).args(venv).arg(folder);
    let made = made.run(|_| {}, || watcher.is_cancelled());
    let made = made.or_cannot("run", &base.path)?.ok_or_else(cancelled)?;
    if made.status.success() {
        return Ok(());
    }
    let message = format!(
        "Python could not make an environment: {}",
        made.stderr.text()
    );
    let hint = "Name another Python in SCIENTIFIC_AGENT_PYTHON.";
    Err(Problem::new(Code::Refused, message, hint))
}

/// Confined code cannot write here, so it would otherwise compile its imports in every job. `-S`
/// keeps the wheels' `.pth` files from running. A file that does not compile is no failure.
fn compile(python: &Path, folder: &Path, watcher: &dyn Watcher) -> Result<(), Problem> {
    watcher.say("Compiling the requirements");
    let words = r"-I -S -m compileall -qq -j0 -x site-packages.*[\\/]tests[\\/]";
    let compiled = Launch::new(python).args(words.split(' ')).arg(folder);
    let compiled = compiled.run(|_| {}, || watcher.is_cancelled());
    compiled.or_cannot("run", python)?.ok_or_else(cancelled)?;
    Ok(())
}
