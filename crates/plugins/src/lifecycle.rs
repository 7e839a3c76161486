//! Installing, enabling, disabling, updating and uninstalling.
//!
//! A change holds the plugin's turn throughout, and the store's lock only to check and to swap, so
//! that a long build holds up no lease.

use std::io::Read;

use sa_record::{Code, Digest, Problem, Watcher, count};

use crate::catalog::taken;
use crate::environment::Pins;
use crate::package::Package;
use crate::pool::Key;
use crate::shelf::{Failure, Installed};
use crate::starting::Leased;
use crate::waiting::{Impatient, cancelled};
use crate::worker::{Listener, Watching, Worker};
use crate::{Files, InUse, PluginAction, PluginOrigin, PluginState, PluginSummary, Plugins};

impl Plugins {
    /// Copies an Available plugin and prepares its environment, or prepares an installed one's again.
    pub fn install(&self, id: &str, watcher: &dyn Watcher) -> Result<PluginSummary, Problem> {
        self.check_managed(id)?;
        let _turn = self.0.shelf.turn(id, watcher)?;
        if let Some(installed) = self.installed(id)? {
            let prepared = self.prepare(&installed, watcher);
            self.note_failure(&installed, PluginAction::Install, prepared, watcher)?;
            if installed.failure.is_some() {
                self.0.shelf.set_state(id, installed.state, None)?;
            }
        } else {
            let package = self.0.catalog.all().remove(id);
            let package = package.ok_or_else(|| self.unknown(id))?;
            self.add(&package, PluginOrigin::Catalog, watcher)?;
        }
        self.summary(id)
    }

    /// Installs a custom plugin, or updates the one of its id.
    pub fn install_zip(
        &self,
        zip: &mut dyn Read,
        in_use: InUse,
        watcher: &dyn Watcher,
    ) -> Result<PluginSummary, Problem> {
        let package = Package::new(Files::unzip(zip)?)?;
        let id = &package.manifest.id;
        self.check_unreserved(id)?;
        self.0.catalog.check_free(id)?;
        let _turn = self.0.shelf.turn(id, watcher)?;
        match self.installed(id)? {
            None => self.add(&package, PluginOrigin::Custom, watcher)?,
            Some(old) if old.origin != PluginOrigin::Custom => return Err(taken(id)),
            Some(old) => self.replace(&old, &package, PluginOrigin::Custom, in_use, watcher)?,
        }
        self.summary(id)
    }

    /// Probes the plugin in its worker, and then lets new runs lease it.
    pub fn enable(&self, id: &str, watcher: &dyn Watcher) -> Result<PluginSummary, Problem> {
        self.check_managed(id)?;
        let _turn = self.0.shelf.turn(id, watcher)?;
        let installed = self.require(id)?;
        if installed.origin == PluginOrigin::Builtin {
            self.switch(id, PluginState::Enabled)?;
        } else {
            let worker = self.probe_and_enable(&installed, &Watching(watcher))?;
            self.keep_warm(installed.sha256, worker);
        }
        self.summary(id)
    }

    /// Runs that lease it already go on with it.
    pub fn disable(&self, id: &str) -> Result<PluginSummary, Problem> {
        self.check_managed(id)?;
        let changes = self.0.store.lock_changes()?;
        let installed = self.require(id)?;
        if installed.state == PluginState::Installed {
            let hint = "`scientific-agent plugin uninstall` removes it.";
            return Err(refused(format!("`{id}` is not enabled."), hint));
        }
        self.0.shelf.set_state(id, PluginState::Disabled, None)?;
        drop(changes);
        self.0.pool.stop(installed.sha256);
        self.summary(id)
    }

    /// Takes the catalog's newer version.
    pub fn update(
        &self,
        id: &str,
        in_use: InUse,
        watcher: &dyn Watcher,
    ) -> Result<PluginSummary, Problem> {
        self.check_managed(id)?;
        let _turn = self.0.shelf.turn(id, watcher)?;
        let old = self.require(id)?;
        match (old.origin, self.0.catalog.all().remove(id)) {
            (PluginOrigin::Builtin, _) => return Err(built_in(id)),
            (PluginOrigin::Catalog, Some(package)) => {
                self.replace(&old, &package, PluginOrigin::Catalog, in_use, watcher)?;
            }
            _ => {
                let hint = "A custom plugin is updated by installing a newer ZIP.";
                return Err(refused(
                    format!("The catalog has no update of `{id}`."),
                    hint,
                ));
            }
        }
        self.summary(id)
    }

    pub fn uninstall(&self, id: &str, in_use: InUse) -> Result<(), Problem> {
        self.check_managed(id)?;
        let _turn = self.0.shelf.turn(id, &Impatient)?;
        // A damaged plugin can be uninstalled too.
        let old = match self.installed(id) {
            Ok(None) => return Err(not_installed(id)),
            Ok(Some(old)) if old.origin == PluginOrigin::Builtin => return Err(built_in(id)),
            found => found.ok().flatten(),
        };
        let pins = old.as_ref().and_then(|it| it.pins().ok()?);
        let changes = self.0.store.lock_changes()?;
        check_unused(id, in_use)?;
        self.0.shelf.remove(id)?;
        drop(changes);
        if let Some(old) = old {
            self.discard(id, old.sha256, pins.as_ref());
        }
        Ok(())
    }

    /// Gives `other`, which has directories of its own, a leased package with its lock, ready to run.
    pub fn lend(
        &self,
        id: &str,
        sha256: Digest,
        other: &Self,
        watcher: &dyn Watcher,
    ) -> Result<(), Problem> {
        let Leased { package, pins, .. } = self.leased(id, sha256, &Watching(watcher))?;
        let shelf = &other.0.shelf;
        let _turn = shelf.turn(id, watcher)?;
        (other.0.environments).prepare(package.manifest.needs(), Some(pins.clone()), watcher)?;
        shelf.set_state(id, PluginState::Enabled, None)?;
        match other.installed(id)? {
            Some(installed) => shelf.set_pins(&installed, &pins),
            None => shelf
                .stage(&package, PluginOrigin::Custom, Some(&pins))?
                .commit(),
        }
    }

    /// A package whose environment cannot be made is kept, in Error, so that it can be retried.
    pub(crate) fn add(
        &self,
        package: &Package,
        origin: PluginOrigin,
        watcher: &dyn Watcher,
    ) -> Result<(), Problem> {
        let (shelf, id) = (&self.0.shelf, &package.manifest.id);
        let prepared = self
            .0
            .environments
            .prepare(package.manifest.needs(), None, watcher);
        if watcher.is_cancelled() {
            return Err(cancelled());
        }
        let staged = shelf.stage(package, origin, prepared.as_ref().ok())?;
        let failed = prepared.as_ref().err();
        let failure = failed.map(|it| failure(package.sha256, PluginAction::Install, it));
        let _changes = self.0.store.lock_changes()?;
        shelf.set_state(id, PluginState::Installed, failure)?;
        staged.commit()?;
        prepared.map(drop)
    }

    /// Makes the environment if it is missing, and the lock if that is.
    pub(crate) fn prepare(
        &self,
        installed: &Installed,
        watcher: &dyn Watcher,
    ) -> Result<Pins, Problem> {
        let (known, environments) = (installed.pins()?, &self.0.environments);
        let pins = environments.prepare(installed.manifest.needs(), known.clone(), watcher)?;
        if known.is_none() {
            self.0.shelf.set_pins(installed, &pins)?;
        }
        Ok(pins)
    }

    pub(crate) fn probe_and_enable(
        &self,
        installed: &Installed,
        listener: &dyn Listener,
    ) -> Result<Option<Worker>, Problem> {
        let loaded = self.load(installed, listener);
        let started = loaded.and_then(|(package, pins)| self.probe(&package, &pins, listener));
        let worker = self.note_failure(installed, PluginAction::Enable, started, listener)?;
        self.switch(&installed.manifest.id, PluginState::Enabled)?;
        Ok(worker)
    }

    fn replace(
        &self,
        old: &Installed,
        package: &Package,
        origin: PluginOrigin,
        in_use: InUse,
        watcher: &dyn Watcher,
    ) -> Result<(), Problem> {
        let (was, new) = (&old.manifest, &package.manifest);
        let (id, store, environments) = (&new.id, &self.0.store, &self.0.environments);
        if new.version <= was.version {
            let (was, new) = (&was.version, &new.version);
            let message = format!("`{id}` {was} is installed, and {new} is not newer.");
            return Err(refused(message, "An update needs a higher `version`."));
        }
        store
            .lock_changes()
            .and_then(|_held| check_unused(id, in_use))?;
        let old_pins = old.pins()?;
        let same_needs = was.dependencies == new.dependencies && was.python == new.python;
        let pins = environments.prepare(
            new.needs(),
            old_pins.clone().filter(|_| same_needs),
            watcher,
        )?;
        let shared = old_pins.as_ref() == Some(&pins);
        let swap = || {
            let mut worker = None;
            if old.state != PluginState::Installed {
                worker = self.probe(package, &pins, &Watching(watcher))?;
            }
            let staged = self.0.shelf.stage(package, origin, Some(&pins))?;
            let _changes = store.lock_changes()?;
            check_unused(id, in_use)?;
            staged.commit().map(|()| worker)
        };
        let undo = |_: &Problem| self.discard(id, package.sha256, (!shared).then_some(&pins));
        self.keep_warm(package.sha256, swap().inspect_err(undo)?);
        self.discard(id, old.sha256, old_pins.as_ref().filter(|_| !shared));
        self.0.shelf.prune(id);
        Ok(())
    }

    /// Puts the plugin in Error if `result` is a failure. One that is Enabled stays so: it has
    /// worked, and runs will try it again.
    fn note_failure<T>(
        &self,
        installed: &Installed,
        action: PluginAction,
        result: Result<T, Problem>,
        watcher: &dyn Watcher,
    ) -> Result<T, Problem> {
        if let Err(problem) = &result
            && installed.state != PluginState::Enabled
            && !watcher.is_cancelled()
        {
            let (id, state) = (&installed.manifest.id, installed.state);
            let failure = failure(installed.sha256, action, problem);
            self.0.shelf.set_state(id, state, Some(failure))?;
        }
        result
    }

    fn switch(&self, id: &str, state: PluginState) -> Result<(), Problem> {
        let _changes = self.0.store.lock_changes()?;
        self.0.shelf.set_state(id, state, None)
    }

    fn keep_warm(&self, package: Digest, worker: Option<Worker>) {
        if let Some(worker) = worker {
            let folder = None;
            self.0.pool.put(Key { package, folder }, None, worker);
        }
    }

    fn discard(&self, id: &str, package: Digest, pins: Option<&Pins>) {
        self.0.pool.stop(package);
        self.0.environments.discard(id, package, pins);
    }

    fn check_managed(&self, id: &str) -> Result<(), Problem> {
        if self.is_built_in(id) {
            return Err(built_in(id));
        }
        self.summary(id).map(drop)
    }

    fn require(&self, id: &str) -> Result<Installed, Problem> {
        self.installed(id)?.ok_or_else(|| not_installed(id))
    }
}

fn check_unused(id: &str, in_use: InUse) -> Result<(), Problem> {
    let runs: Vec<String> = in_use(id)?.iter().map(ToString::to_string).collect();
    if runs.is_empty() {
        return Ok(());
    }
    let (how_many, named) = (count(runs.len(), "unfinished run"), runs.join(", "));
    let message = format!("`{id}` is in use by {how_many}: {named:.138}.");
    Err(refused(message, "Let each finish, or cancel it."))
}

fn failure(package_sha256: Digest, action: PluginAction, problem: &Problem) -> Failure {
    Failure {
        package_sha256,
        action,
        message: format!("{}\n{}", problem.message, problem.hint),
    }
}

fn not_installed(id: &str) -> Problem {
    refused(format!("`{id}` is not installed."), "Install it first.")
}

fn built_in(id: &str) -> Problem {
    let hint = "It comes with the app, and is updated with it.";
    refused(format!("`{id}` is built in."), hint)
}

fn refused(message: String, hint: &str) -> Problem {
    Problem::new(Code::Refused, message, hint)
}
