//! Generated plugins: publishing one, and its workers, which are confined and serve one job each.

use std::path::{Path, PathBuf};

use sa_process::Confinement;
use sa_record::{CapabilitySpec, Code, Problem, Tool, Watcher};
use sa_store::OrProblem;

use crate::environment::Pins;
use crate::package::Package;
use crate::worker::{Listener, Watching, Worker};
use crate::{Access, Enclosure, Files, PluginOrigin, PluginState, Plugins, python_files};

/// What a package's manifest says that it is and needs.
pub struct Declaration {
    pub id: String,
    pub entrypoint: String,
    pub dependencies: Vec<String>,
    pub capabilities: Vec<CapabilitySpec>,
    pub tool: Option<Tool>,
}

/// Reads a package as installing it would.
pub fn declaration(files: Files) -> Result<Declaration, Problem> {
    let manifest = Package::new(files)?.manifest;
    let declared = manifest.capabilities.iter();
    Ok(Declaration {
        id: manifest.id.clone(),
        entrypoint: manifest.entrypoint.clone(),
        dependencies: manifest.dependencies.clone(),
        capabilities: declared.map(|it| it.spec.clone()).collect(),
        tool: manifest.tool.clone(),
    })
}

impl Plugins {
    /// Puts a ZIP through every check of an installation, and then makes it Enabled in one rename.
    /// Publishing the same package again changes nothing.
    pub fn publish(&self, zip: &[u8], watcher: &dyn Watcher) -> Result<(), Problem> {
        let package = Package::new(Files::unzip(zip)?)?;
        let (shelf, id) = (&self.0.shelf, &package.manifest.id);
        self.check_unreserved(id)?;
        self.0.catalog.check_free(id)?;
        let _turn = shelf.turn(id, watcher)?;
        match self.installed(id)? {
            Some(it) if it.sha256 == package.sha256 => return Ok(()),
            Some(_) => {
                let message = format!("Another plugin has the id `{id}`.");
                let hint = "Uninstall it, and run the study again.";
                return Err(Problem::new(Code::Refused, message, hint));
            }
            None => {}
        }
        let environments = &self.0.environments;
        let pins = environments.prepare(package.manifest.needs(), None, watcher)?;
        self.probe_confined(&package, &pins, &Watching(watcher))?;
        let staged = shelf.stage(&package, PluginOrigin::Generated, Some(&pins))?;
        let _changes = self.0.store.lock_changes()?;
        shelf.set_state(id, PluginState::Enabled, None)?;
        staged.commit()
    }

    pub(crate) fn start_confined(
        &self,
        package: &Package,
        pins: &Pins,
        enclosure: &Enclosure,
        access: &Access,
        listener: &dyn Listener,
    ) -> Result<(Worker, Confinement), Problem> {
        let mut applied = Confinement::NONE;
        let launch = |python: &Path, code: Vec<PathBuf>| {
            let readable = [python_files(python), code].concat();
            let (launch, confinement) =
                self.confine(python.as_ref(), enclosure, readable, access)?;
            applied = confinement;
            enclosure.activate(launch, python)
        };
        let site = self.0.environments.site(package, pins, listener, launch)?;
        let worker = Worker::start(site, &package.manifest, false, listener)?;
        Ok((worker, applied))
    }

    /// Loading runs only the fixed template, which is why it may go unconfined where it must.
    pub(crate) fn probe_confined(
        &self,
        package: &Package,
        pins: &Pins,
        listener: &dyn Listener,
    ) -> Result<(), Problem> {
        let scratch = tempfile::tempdir().or_cannot("write in", &std::env::temp_dir())?;
        let enclosure = Enclosure::create(scratch.path().to_owned())?;
        let access = Access::default().narrowed(&Default::default(), false);
        self.start_confined(package, pins, &enclosure, &access, listener)
            .map(drop)
    }
}
