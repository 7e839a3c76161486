//! What a worker runs on, in the cache: an environment made from a lock, a copy of the plugin's
//! code, and the SDK. Each is named by a digest, so it never changes, and is made again if it is gone.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rust_embed::Embed;
use sa_process::Launch;
use sa_record::{Digest, Problem, Watcher};
use sa_store::{OrProblem, if_present};

use crate::catalog::SOURCE_BUILDS;
use crate::enclosure::first_on_path;
use crate::files::Files;
use crate::manifest::Manifest;
use crate::needs::{Needs, is_plain_requirement};
use crate::package::Package;
use crate::python::Pythons;
use crate::uv::{self, Uv};
use crate::waiting::wait_for_lock;

/// Written last. An environment without it was cut off, and is made again.
const COMPLETE: &str = "complete";
/// The interpreter, in an environment's folder.
pub(crate) const VENV_PYTHON: &str = if cfg!(windows) {
    "Scripts/python.exe"
} else {
    "bin/python"
};
const PYTHON_LINE: &str = "# python ";
const BOOTSTRAP: &str = "import sys; sys.path[:] = [sys.argv.pop(), *filter(None, sys.path)]; \
    from scientific_agent.worker import main; main()";
/// What makes the developer's Python the one that it is.
const ACTIVATION: &str = "PYTHONPATH PYTHONHOME PYTHONUSERBASE VIRTUAL_ENV CONDA_PREFIX \
    JULIA_DEPOT_PATH JULIA_PROJECT JULIA_LOAD_PATH JULIA_PKG_OFFLINE JULIA_NUM_THREADS";

#[derive(Embed)]
#[folder = "../../sdk/scientific_agent"]
#[prefix = "scientific_agent/"]
#[include = "*.py"]
struct Sdk;

/// A lock: the Python's minor version, then each package with its hashes. Empty without dependencies.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Pins(pub String);

pub(crate) struct Environments {
    pub folder: PathBuf,
    pub uv: Uv,
    pub pythons: Pythons,
}

/// How to start a worker.
pub(crate) struct Site {
    pub launch: Launch,
    pub anchor: Anchor,
}

/// A file in the cache, and when it was written. Once that is not so, neither is what the worker
/// may yet import.
pub(crate) struct Anchor(PathBuf, SystemTime);

impl Anchor {
    pub fn holds(&self) -> bool {
        written(&self.0).is_ok_and(|time| time == self.1)
    }
}

impl Pins {
    /// A lock may have come back from a backup, so it is held to the rule for requirements.
    pub fn is_plain(&self) -> bool {
        let mut lines = self.0.lines().map(|it| it.trim_end_matches('\\').trim());
        let is_hash = |it: &str| it.starts_with("--hash=") && !it.contains(char::is_whitespace);
        lines.all(|it| {
            it.is_empty() || it.starts_with('#') || is_hash(it) || is_plain_requirement(it)
        })
    }

    pub fn environment_id(&self, plugin: &str) -> String {
        format!("{:.16}", Digest::of(format!("{plugin}\n{}", self.0)))
    }
}

impl Environments {
    /// Makes the environment, from `known` or else from a new lock. Runs none of its code.
    pub fn prepare(
        &self,
        needs: Needs,
        known: Option<Pins>,
        watcher: &dyn Watcher,
    ) -> Result<Pins, Problem> {
        let pins = known.map_or_else(|| self.resolve(needs, watcher), Ok)?;
        self.interpreter(needs, &pins, watcher)?;
        Ok(pins)
    }

    /// `launch` is given the interpreter, and the folders of the code that it will run.
    pub fn site(
        &self,
        package: &Package,
        pins: &Pins,
        watcher: &dyn Watcher,
        launch: impl FnOnce(&Path, Vec<PathBuf>) -> Result<Launch, Problem>,
    ) -> Result<Site, Problem> {
        let python = self.interpreter(package.manifest.needs(), pins, watcher)?;
        let code = self.code(&package.manifest.id, package.sha256);
        let anchor = unpack(&package.files, &code)?;
        let (sdk, _) = self.sdk()?;
        let launch = launch(&python, vec![code.clone(), sdk.clone()])?.arg("-I");
        // With no dependencies, the standard library alone, whatever else that Python has.
        let launch = match pins.0.is_empty() {
            true => launch.arg("-S"),
            false => first_on_path(launch, &python),
        };
        let launch = serving(launch, &sdk, &code);
        Ok(Site { launch, anchor })
    }

    /// A developer's folder, where it is, on the current Python.
    pub fn site_in_place(
        &self,
        manifest: &Manifest,
        folder: &Path,
        watcher: &dyn Watcher,
    ) -> Result<Site, Problem> {
        let python = self.pythons.find(manifest.python.as_ref(), None, watcher)?;
        let launch = Launch::new(python.path).inherit(ACTIVATION).arg("-B");
        let (sdk, anchor) = self.sdk()?;
        let launch = serving(launch, &sdk, folder);
        Ok(Site { launch, anchor })
    }

    /// Only what is named, since other data directories may share the cache.
    pub fn discard(&self, id: &str, package: Digest, pins: Option<&Pins>) {
        let environment = pins.map(|pins| self.environment(id, pins));
        for folder in [self.code(id, package)].into_iter().chain(environment) {
            let _ = fs::remove_file(folder.join(COMPLETE));
            let _ = fs::remove_dir_all(folder);
        }
    }

    fn resolve(&self, needs: Needs, watcher: &dyn Watcher) -> Result<Pins, Problem> {
        if needs.dependencies.is_empty() {
            return Ok(Pins::default());
        }
        let range = needs.python;
        let python = self.pythons.find(range, Some(&self.uv), watcher)?;
        watcher.say(&format!("Resolving the dependencies of {}", needs.id));
        fs::create_dir_all(&self.folder).or_cannot("create", &self.folder)?;
        let scratch = tempfile::tempdir_in(&self.folder).or_cannot("write in", &self.folder)?;
        let (wanted, lock) = (
            scratch.path().join("in.txt"),
            scratch.path().join("out.txt"),
        );
        fs::write(&wanted, needs.dependencies.join("\n")).or_cannot("write", &wanted)?;
        let compile = "pip compile --generate-hashes --no-header --no-annotate";
        let compile = self.pip(compile, needs, &python.path)?;
        uv::run(compile.arg(wanted).arg("-o").arg(&lock), watcher)?;
        let packages = fs::read_to_string(&lock).or_cannot("read", &lock)?;
        let minor = python.version.to_string();
        let minor = minor.rsplit_once('.').map_or(&*minor, |(minor, _)| minor);
        Ok(Pins(format!("{PYTHON_LINE}{minor}\n{packages}")))
    }

    pub fn interpreter(
        &self,
        needs: Needs,
        pins: &Pins,
        watcher: &dyn Watcher,
    ) -> Result<PathBuf, Problem> {
        let find = |range| self.pythons.find(range, Some(&self.uv), watcher);
        let Some(first_line) = pins.0.lines().next() else {
            return Ok(find(needs.python)?.path);
        };
        let (id, folder) = (needs.id, self.environment(needs.id, pins));
        let python = folder.join(VENV_PYTHON);
        // The interpreter is a link, which breaks when the Python that it points to is removed.
        let is_complete = || folder.join(COMPLETE).exists() && python.exists();
        if is_complete() {
            return Ok(python);
        }
        let home = self.folder.join(id);
        fs::create_dir_all(&home).or_cannot("create", &home)?;
        let _building = wait_for_lock(&home.join(".lock"), id, watcher)?;
        if is_complete() {
            return Ok(python);
        }
        let minor = first_line.strip_prefix(PYTHON_LINE);
        let locked = minor.and_then(|it| format!("=={it}.*").parse().ok());
        let base = find(locked.as_ref().or(needs.python))?;
        watcher.say(&format!("Building the environment of {id}"));
        let build = || {
            if_present(fs::remove_dir_all(&folder)).or_cannot("remove", &folder)?;
            let venv = self.uv.command("venv --no-project")?.arg("--python");
            uv::run(venv.arg(base.path).arg(&folder), watcher)?;
            let lock = folder.join("requirements.txt");
            fs::write(&lock, &pins.0).or_cannot("write", &lock)?;
            // Compiling would start this Python, and so run the wheels' `.pth` files. With links
            // instead of copies, an edit here would reach other environments.
            let sync = "pip sync --require-hashes --allow-empty-requirements --no-compile-bytecode \
                        --link-mode copy";
            uv::run(self.pip(sync, needs, &python)?.arg(lock), watcher)?;
            fs::write(folder.join(COMPLETE), "").or_cannot("write in", &folder)
        };
        build().inspect_err(|_| drop(fs::remove_dir_all(&folder)))?;
        Ok(python)
    }

    fn pip(&self, words: &str, needs: Needs, python: &Path) -> Result<Launch, Problem> {
        let wheels_only = (!SOURCE_BUILDS.contains(&needs.id)).then_some("--no-build");
        let launch = self.uv.command(words)?.args(wheels_only);
        Ok(launch.arg("--python").arg(python))
    }

    fn sdk(&self) -> Result<(PathBuf, Anchor), Problem> {
        let mut files = Files::default();
        for (path, file) in Sdk::iter().filter_map(|it| Some((it.clone(), Sdk::get(&it)?))) {
            files.add(&path, &*file.data, false)?;
        }
        let sdk = self.folder.join(format!("_sdk-{:.16}", files.digest()));
        unpack(&files, &sdk).map(|anchor| (sdk, anchor))
    }

    fn environment(&self, id: &str, pins: &Pins) -> PathBuf {
        self.folder.join(id).join(pins.environment_id(id))
    }

    fn code(&self, id: &str, package: Digest) -> PathBuf {
        self.folder.join(id).join(format!("code-{package:.16}"))
    }
}

fn serving(python: Launch, sdk: &Path, code: &Path) -> Launch {
    let flags = ["-u", "-X", "utf8", "-X", "faulthandler", "-c", BOOTSTRAP];
    python.args(flags).arg(sdk).current_dir(code)
}

fn unpack(files: &Files, folder: &Path) -> Result<Anchor, Problem> {
    files.write_to(folder)?;
    let first = folder.join(files.by_path.keys().next().map_or("", String::as_str));
    let time = written(&first).or_cannot("read", &first)?;
    Ok(Anchor(first, time))
}

fn written(path: &Path) -> io::Result<SystemTime> {
    fs::metadata(path)?.modified()
}
