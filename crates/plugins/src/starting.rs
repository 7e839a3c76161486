//! From a package that a contract names to its running worker.

use std::path::Path;
use std::sync::Arc;

use sa_process::Launch;
use sa_record::{Code, Digest, Problem};

use crate::environment::Pins;
use crate::package::Package;
use crate::shelf::Installed;
use crate::worker::{Listener, Worker};
use crate::{Files, PluginOrigin, PluginState, Plugins};

pub(crate) struct Leased {
    pub package: Arc<Package>,
    pub pins: Pins,
    /// Left from probing it just now.
    pub worker: Option<Worker>,
}

impl Plugins {
    /// The very package that a contract names, installed and enabled now if it is a reviewed one.
    pub(crate) fn leased(
        &self,
        id: &str,
        package: Digest,
        listener: &dyn Listener,
    ) -> Result<Leased, Problem> {
        let gone = || {
            let message = format!("`{id}` has been changed or uninstalled since it was leased.");
            Problem::new(Code::Refused, message, "Start the study again.")
        };
        let is_ready = |it: &Installed| it.sha256 == package && it.state != PluginState::Installed;
        let loaded = |installed: &Installed, worker| {
            let (package, pins) = self.load(installed, listener)?;
            Ok(Leased {
                package,
                pins,
                worker,
            })
        };
        if let Some(installed) = self.installed(id)?.filter(is_ready)
            && installed.pins()?.is_some()
        {
            return loaded(&installed, None);
        }
        let _turn = self.0.shelf.turn(id, listener)?;
        let reviewed = self.0.catalog.find_reviewed(id);
        let reviewed = reviewed.filter(|it| it.sha256 == package);
        if let (None, Some(package)) = (self.installed(id)?, reviewed) {
            self.add(package, PluginOrigin::Catalog, listener)?;
        }
        match self.installed(id)?.filter(|it| it.sha256 == package) {
            Some(it) if is_ready(&it) => loaded(&it, None),
            Some(it) if reviewed.is_some() => loaded(&it, self.probe_and_enable(&it, listener)?),
            _ => Err(gone()),
        }
    }

    /// Its files, and its environment. Unless its lock is there already, the caller has its turn.
    pub(crate) fn load(
        &self,
        installed: &Installed,
        listener: &dyn Listener,
    ) -> Result<(Arc<Package>, Pins), Problem> {
        let package = match self.0.catalog.find_reviewed(&installed.manifest.id) {
            Some(own) if installed.origin == PluginOrigin::Builtin => own.clone(),
            _ => Arc::new(installed.read_package()?),
        };
        Ok((package, self.prepare(installed, listener)?))
    }

    /// A worker with this person's authority.
    pub(crate) fn start(
        &self,
        package: &Package,
        pins: &Pins,
        listener: &dyn Listener,
    ) -> Result<Worker, Problem> {
        let launch = |python: &Path, _| Ok(Launch::new(python));
        let site = self.0.environments.site(package, pins, listener, launch)?;
        Worker::start(site, &package.manifest, false, listener)
    }

    /// Sees that the plugin loads. Gives its worker, unless that was confined and so cannot serve again.
    pub(crate) fn probe(
        &self,
        package: &Package,
        pins: &Pins,
        listener: &dyn Listener,
    ) -> Result<Option<Worker>, Problem> {
        match package.manifest.tool {
            Some(_) => self.probe_confined(package, pins, listener).map(|()| None),
            None => self.start(package, pins, listener).map(Some),
        }
    }

    pub(crate) fn start_in_place(
        &self,
        package: &Package,
        folder: &Path,
        listener: &dyn Listener,
    ) -> Result<Worker, Problem> {
        // A file that has been added since, such as saved output, is no change to the plugin.
        let now = Files::read_source(folder)?;
        let mut then = package.files.by_path.iter();
        let same =
            |path: &str, bytes: &[u8]| now.by_path.get(path).is_some_and(|it| it.bytes == bytes);
        if let Some((path, _)) = then.find(|(path, file)| !same(path, &file.bytes)) {
            let path = folder.join(path);
            let message = format!(
                "{} has changed since the plugin was loaded.",
                path.display()
            );
            let hint = "Undo the change, or start the study again.";
            return Err(Problem::new(Code::Refused, message, hint));
        }
        let (manifest, environments) = (&package.manifest, &self.0.environments);
        let site = environments.site_in_place(manifest, folder, listener)?;
        Worker::start(site, manifest, true, listener).map_err(|mut problem| {
            if problem.message.contains("ModuleNotFoundError") {
                problem.hint = "A plugin directory runs on the current Python, and nothing is \
                                installed for it. Install its dependencies there, or install the plugin."
                    .to_owned();
            }
            problem
        })
    }
}
