//! The handle, and the providers that it offers to runs.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use sa_record::{Code, Digest, Problem, Provider, ProviderInfo, RunId};
use sa_store::{OrProblem, Store};

use crate::catalog::{Catalog, PREINSTALLED, check_unreserved, reserved};
use crate::environment::Environments;
use crate::hosted::Host;
use crate::manifest::{Manifest, is_id};
use crate::package::Package;
use crate::pool::{Key, Pool};
use crate::shelf::{Installed, Shelf};
use crate::uv::Uv;
use crate::{PluginReasoner, PluginState};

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
