//! The handle, and what a run needs of it: offers, directory loads and workers.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use sa_process::Launch;
use sa_record::{Code, Digest, Problem, Provider, ProviderInfo, RunId};
use sa_store::{OrProblem, Store};

use crate::catalog::{Catalog, PREINSTALLED, check_unreserved, reserved};
use crate::environment::{Environments, Pins};
use crate::files::Files;
use crate::hosted::Host;
use crate::manifest::{Manifest, is_id};
use crate::package::Package;
use crate::pool::{Key, Pool};
use crate::shelf::{Installed, Shelf};
use crate::uv::Uv;
use crate::worker::{Listener, Worker};
use crate::{PluginOrigin, PluginReasoner, PluginState};

#[derive(Clone)]
pub struct Plugins(pub(crate) Arc<Parts>);

#[derive(Default)]
pub struct Setup {
    pub built_ins: Vec<ProviderInfo>,
    pub bundled_uv: Option<PathBuf>,
    /// Approved folders, whose sub-folders are offered as Available.
    pub roots: Vec<PathBuf>,
}

/// What only tests change.
#[derive(Default)]
pub struct Overrides {
    /// A folder to take the reviewed packages from, instead of those compiled in.
    pub catalog: Option<PathBuf>,
    pub idle_limit: Option<Duration>,
}

/// Gives the unfinished runs that lease a plugin. It is asked under [`Store::lock_changes`].
pub type InUse<'a> = &'a dyn Fn(&str) -> Result<Vec<RunId>, Problem>;

pub struct Offered {
    pub provider: Provider,
    pub standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Enabled,
    /// Reviewed, and not yet enabled: preparing a capability installs and enables it.
    OnDemand,
    /// Only for runs that already lease it.
    Disabled,
}

pub struct DirectoryPlugin {
    pub id: String,
    pub providers: Vec<Provider>,
    pub reasoner: Option<PluginReasoner>,
}

pub(crate) struct Leased {
    pub package: Arc<Package>,
    pub pins: Pins,
    /// Left from probing it just now.
    pub worker: Option<Worker>,
}

pub(crate) struct Parts {
    pub store: Arc<Store>,
    pub built_ins: Vec<ProviderInfo>,
    pub catalog: Catalog,
    pub shelf: Shelf,
    pub environments: Environments,
    pub pool: Pool,
}

impl Plugins {
    /// Does no I/O: most commands never touch plugins.
    pub fn new(store: Arc<Store>, setup: Setup) -> Self {
        Self::with_overrides(store, setup, Overrides::default())
    }

    pub fn with_overrides(store: Arc<Store>, setup: Setup, overrides: Overrides) -> Self {
        let uv = Uv {
            bundled: setup.bundled_uv,
            cache: store.environments_dir().join("_uv"),
            settings: store.directories().config.join("uv.toml"),
        };
        Self(Arc::new(Parts {
            built_ins: setup.built_ins,
            catalog: Catalog::new(overrides.catalog, setup.roots),
            shelf: Shelf(store.clone()),
            environments: Environments {
                folder: store.environments_dir(),
                uv,
                pythons: Default::default(),
            },
            pool: Pool::new(overrides.idle_limit),
            store,
        }))
    }

    /// Every packaged plugin that a run could use, as the disk has it now. Takes no lock.
    pub fn offers(&self) -> Result<Vec<Offered>, Problem> {
        let reviewed = self.0.catalog.reviewed().iter();
        let mut ids = self.0.shelf.ids()?;
        ids.extend(reviewed.map(|it| it.manifest.id.clone()));
        ids.sort();
        ids.dedup();
        let mut offers = Vec::new();
        for (manifest, package, standing) in ids.iter().filter_map(|id| self.offer(id)) {
            let host = Arc::new(Host {
                plugins: self.clone(),
                manifest,
                key: Key {
                    package,
                    folder: None,
                },
                loaded: None,
            });
            let offered = |provider| Offered { provider, standing };
            offers.extend(host.providers().into_iter().map(offered));
        }
        Ok(offers)
    }

    /// The developer's path: nothing is installed, and no code runs yet. Loading an unchanged folder
    /// again finds its warm workers.
    pub fn load_directory(&self, path: &Path) -> Result<DirectoryPlugin, Problem> {
        let package = Package::read_source(path)?;
        let manifest = package.manifest.clone();
        self.check_unreserved(&manifest.id)?;
        if manifest.tool.is_some() {
            let message = format!(
                "`{}` is a generated plugin, which runs only confined.",
                manifest.id
            );
            let hint = "Install its ZIP, and name it by its id.";
            return Err(Problem::new(Code::InvalidStudy, message, hint));
        }
        let host = Arc::new(Host {
            plugins: self.clone(),
            manifest: manifest.clone(),
            key: Key {
                package: package.sha256,
                folder: Some(std::path::absolute(path).or_cannot("use", path)?),
            },
            loaded: Some(package),
        });
        Ok(DirectoryPlugin {
            id: manifest.id.clone(),
            providers: host.providers(),
            reasoner: manifest.reasoner.is_some().then(|| PluginReasoner(host)),
        })
    }

    /// What names an installed plugin's locked environment.
    pub fn environment_id(&self, id: &str) -> Result<Option<String>, Problem> {
        let pins = self.installed(id)?.map(|it| it.pins()).transpose()?;
        Ok(pins.flatten().map(|it| it.environment_id(id)))
    }

    /// The plugins that a study may install and enable just by leasing them.
    pub fn reviewed(&self) -> Vec<&str> {
        let packages = self.0.catalog.reviewed().iter();
        packages.map(|it| &*it.manifest.id).collect()
    }

    /// Ends the idle workers now, and the busy ones after their jobs.
    pub fn stop_workers(&self) {
        self.0.pool.stop_all();
    }

    pub(crate) fn installed(&self, id: &str) -> Result<Option<Installed>, Problem> {
        match self.0.catalog.find_reviewed(id) {
            Some(package) if id == PREINSTALLED => self.0.shelf.preinstalled(package).map(Some),
            _ if is_id(id) && !self.is_built_in(id) => self.0.shelf.find(id),
            _ => Ok(None),
        }
    }

    pub(crate) fn is_built_in(&self, id: &str) -> bool {
        self.0.built_ins.iter().any(|it| it.provider == id)
    }

    pub(crate) fn check_unreserved(&self, id: &str) -> Result<(), Problem> {
        if self.is_built_in(id) {
            return Err(reserved(id));
        }
        check_unreserved(id)
    }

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

    /// A damaged plugin offers nothing; the list says why.
    fn offer(&self, id: &str) -> Option<(Arc<Manifest>, Digest, Standing)> {
        let reviewed = self.0.catalog.find_reviewed(id);
        let Some(installed) = self.installed(id).ok()? else {
            return reviewed.map(|it| (it.manifest.clone(), it.sha256, Standing::OnDemand));
        };
        let standing = match installed.state {
            PluginState::Enabled => Standing::Enabled,
            PluginState::Disabled => Standing::Disabled,
            _ if reviewed?.sha256 == installed.sha256 => Standing::OnDemand,
            _ => return None,
        };
        Some((installed.manifest, installed.sha256, standing))
    }
}
