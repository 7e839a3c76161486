//! Installed plugins in the data directory.
//!
//! ```text
//! <id>/state.json                     absent: Installed
//! <id>/<version>/package/…            the highest version is the installed one
//! <id>/<version>/release.json         origin and digest; absent: custom, as it is
//! <id>/<version>/lock-<os>-<cpu>.txt  absent: resolved when it is next needed
//! ```
//!
//! So an update is one rename, and leaves the state alone. Names that begin with a dot are scratch.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sa_record::{Code, Digest, Problem, Watcher};
use sa_store::{Lock, OrProblem, Store, if_present, names_in};
use semver::Version;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::environment::Pins;
use crate::files::Files;
use crate::manifest::{MANIFEST_NAMES, Manifest, is_id};
use crate::package::Package;
use crate::waiting::wait_for_lock;
use crate::{PluginAction, PluginOrigin, PluginState};

const STATE: &str = Store::PLUGIN_STATE_FILE;
const RELEASE: &str = "release.json";
const PACKAGE: &str = "package";

pub(crate) struct Shelf(pub Arc<Store>);

pub(crate) struct Installed {
    pub manifest: Arc<Manifest>,
    pub sha256: Digest,
    pub origin: PluginOrigin,
    /// Installed, Enabled or Disabled: a failure does not erase what the person chose.
    pub state: PluginState,
    pub failure: Option<Failure>,
    folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Failure {
    pub package_sha256: Digest,
    pub action: PluginAction,
    pub message: String,
}

/// A whole release that is not yet in its place. Dropping it removes it.
pub(crate) struct Staged<'a> {
    shelf: &'a Shelf,
    manifest: Arc<Manifest>,
    folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct StateFile {
    state: PluginState,
    failure: Option<Failure>,
}

#[derive(Serialize, Deserialize)]
struct ReleaseFile {
    origin: PluginOrigin,
    package_sha256: Digest,
}

impl Shelf {
    pub fn ids(&self) -> Result<Vec<String>, Problem> {
        let mut names = names_in(&self.0.plugins_dir())?;
        names.retain(|name| is_id(name) && self.home(name).is_dir());
        Ok(names)
    }

    pub fn find(&self, id: &str) -> Result<Option<Installed>, Problem> {
        let Some(version) = self.versions(id)?.into_iter().max() else {
            return Ok(None);
        };
        let folder = self.home(id).join(version.to_string());
        let (manifest, sha256, origin) = match read_json::<ReleaseFile>(&folder.join(RELEASE))? {
            Some(it) => (read_manifest(&folder)?, it.package_sha256, it.origin),
            None => {
                let package = Package::new(Files::read(&folder.join(PACKAGE))?)?;
                (package.manifest, package.sha256, PluginOrigin::Custom)
            }
        };
        if manifest.id != id || manifest.version != version || origin == PluginOrigin::Builtin {
            return Err(damaged(&folder, &"it holds another plugin or version"));
        }
        let installed = self.with_state(manifest, sha256, origin, folder)?;
        Ok(Some(installed))
    }

    /// Its package is the app's own, so only its state and its lock are kept here.
    pub fn preinstalled(&self, package: &Package) -> Result<Installed, Problem> {
        let (manifest, sha256) = (package.manifest.clone(), package.sha256);
        let folder = self.home(&manifest.id).join(format!("{sha256:.16}"));
        self.with_state(manifest, sha256, PluginOrigin::Builtin, folder)
    }

    /// Held through a whole change to one plugin, slow work included, and taken before the store's.
    pub fn turn(&self, id: &str, watcher: &dyn Watcher) -> Result<Lock, Problem> {
        let folder = self.0.plugins_dir().join(".locks");
        self.0.disk().ensure_dir(&folder)?;
        wait_for_lock(&folder.join(id), id, watcher)
    }

    pub fn set_state(
        &self,
        id: &str,
        state: PluginState,
        failure: Option<Failure>,
    ) -> Result<(), Problem> {
        let bytes = json(&StateFile { state, failure })?;
        self.0.disk().replace(&self.home(id).join(STATE), &bytes)
    }

    pub fn set_pins(&self, installed: &Installed, pins: &Pins) -> Result<(), Problem> {
        let path = installed.folder.join(lock_name());
        self.0.disk().replace(&path, pins.0.as_bytes())
    }

    pub fn stage(
        &self,
        package: &Package,
        origin: PluginOrigin,
        pins: Option<&Pins>,
    ) -> Result<Staged<'_>, Problem> {
        let (disk, manifest) = (self.0.disk(), package.manifest.clone());
        let staged = Staged {
            shelf: self,
            folder: self.scratch(&manifest.id)?,
            manifest,
        };
        for (path, file) in &package.files.by_path {
            let path = staged.folder.join(PACKAGE).join(path);
            disk.replace(&path, &file.bytes)?;
            file.permit(&path).or_cannot("write", &path)?;
        }
        if let Some(pins) = pins {
            disk.replace(&staged.folder.join(lock_name()), pins.0.as_bytes())?;
        }
        let release = ReleaseFile {
            origin,
            package_sha256: package.sha256,
        };
        disk.replace(&staged.folder.join(RELEASE), &json(&release)?)?;
        Ok(staged)
    }

    /// Removes the versions below the installed one. Any that stay are harmless.
    pub fn prune(&self, id: &str) {
        let mut versions = self.versions(id).unwrap_or_default();
        versions.sort();
        for old in versions.iter().rev().skip(1) {
            let _ = self.0.disk().remove(&self.home(id).join(old.to_string()));
        }
    }

    pub fn remove(&self, id: &str) -> Result<(), Problem> {
        let scratch = self.scratch(id)?;
        self.rename(&self.home(id), &scratch)?;
        let _ = self.0.disk().remove(&scratch);
        Ok(())
    }

    fn with_state(
        &self,
        manifest: Arc<Manifest>,
        sha256: Digest,
        origin: PluginOrigin,
        folder: PathBuf,
    ) -> Result<Installed, Problem> {
        let (state, failure) = match read_json(&self.home(&manifest.id).join(STATE))? {
            Some(StateFile { state, failure }) => (state, failure),
            None if origin == PluginOrigin::Builtin => (PluginState::Enabled, None),
            None => (PluginState::Installed, None),
        };
        Ok(Installed {
            failure: failure.filter(|it| it.package_sha256 == sha256),
            manifest,
            sha256,
            origin,
            state,
            folder,
        })
    }

    fn versions(&self, id: &str) -> Result<Vec<Version>, Problem> {
        let names = names_in(&self.home(id))?;
        Ok(names.iter().filter_map(|it| it.parse().ok()).collect())
    }

    /// Durably, or else not at all.
    fn rename(&self, from: &Path, to: &Path) -> Result<(), Problem> {
        let disk = self.0.disk();
        disk.rename(from, to).or_cannot("move", from)?;
        let synced = disk.sync_dir(to.parent().unwrap_or(to));
        let undo = |_: &io::Error| drop(disk.rename(to, from));
        synced.inspect_err(undo).or_cannot("move", from)
    }

    /// A free path that belongs to whoever has the plugin's turn.
    fn scratch(&self, id: &str) -> Result<PathBuf, Problem> {
        let path = self.0.plugins_dir().join(format!(".{id}.scratch"));
        if_present(self.0.disk().remove(&path)).or_cannot("remove", &path)?;
        Ok(path)
    }

    fn home(&self, id: &str) -> PathBuf {
        self.0.plugins_dir().join(id)
    }
}

impl Installed {
    pub fn pins(&self) -> Result<Option<Pins>, Problem> {
        let path = self.folder.join(lock_name());
        let text = if_present(fs::read_to_string(&path)).or_cannot("read", &path)?;
        match text.map(Pins) {
            Some(pins) if !pins.is_plain() => {
                Err(damaged(&path, &"it is not a plain list of packages"))
            }
            pins => Ok(pins),
        }
    }

    /// Its files, checked against their digest.
    pub fn read_package(&self) -> Result<Package, Problem> {
        let folder = self.folder.join(PACKAGE);
        let files = Files::read(&folder)?;
        if files.digest() != self.sha256 {
            let cause = "its files have changed since it was installed";
            return Err(damaged(&folder, &cause));
        }
        Package::known(files)
    }
}

impl Staged<'_> {
    /// Makes this the installed version.
    pub fn commit(self) -> Result<(), Problem> {
        let home = self.shelf.home(&self.manifest.id);
        self.shelf.0.disk().ensure_dir(&home)?;
        let place = home.join(self.manifest.version.to_string());
        self.shelf.rename(&self.folder, &place)
    }
}

impl Drop for Staged<'_> {
    fn drop(&mut self) {
        let _ = self.shelf.0.disk().remove(&self.folder);
    }
}

fn lock_name() -> String {
    format!("lock-{OS}-{ARCH}.txt")
}

fn read_manifest(release: &Path) -> Result<Arc<Manifest>, Problem> {
    for name in MANIFEST_NAMES {
        let path = release.join(PACKAGE).join(name);
        if let Some(bytes) = if_present(fs::read(&path)).or_cannot("read", &path)? {
            return Manifest::parse(name, &bytes, None).map(Arc::new);
        }
    }
    Err(damaged(release, &"its manifest is gone"))
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, Problem> {
    let bytes = if_present(fs::read(path)).or_cannot("read", path)?;
    let parsed = bytes.map(|bytes| serde_json::from_slice(&bytes));
    parsed.transpose().map_err(|error| damaged(path, &error))
}

fn json(value: &impl Serialize) -> Result<Vec<u8>, Problem> {
    serde_json::to_vec_pretty(value).map_err(Problem::internal)
}

fn damaged(path: &Path, cause: &dyn std::fmt::Display) -> Problem {
    let message = format!("{} is damaged: {cause}.", path.display());
    let hint = "Put back what was there, or uninstall the plugin and install it again.";
    Problem::new(Code::Damaged, message, hint)
}
