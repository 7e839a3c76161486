//! The packages that can be installed: the reviewed ones, and those in approved folders.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rust_embed::Embed;
use sa_record::{Code, Problem};
use sa_store::names_in;

use crate::files::Files;
use crate::package::{Package, has_manifest};
use crate::paths::holds_clutter;

/// Owned by the app, and Enabled from the start.
pub(crate) const PREINSTALLED: &str = "physics.beam";
/// Xsuite publishes no wheels. No other plugin's dependencies are built from source.
pub(crate) const SOURCE_BUILDS: [&str; 1] = ["physics.beam"];
const RESERVED_PREFIXES: [&str; 3] = ["core.", "runtime.", "executor."];
const RESERVED_IDS: [&str; 3] = ["toy", "ml.polynomial", "ml.law_search"];

#[derive(Embed)]
#[folder = "../../plugins-catalog"]
#[allow_missing = true]
#[exclude = "*/tests/*"]
#[exclude = "*/.*"]
#[exclude = "*/__pycache__/*"]
struct CompiledIn;

#[derive(Default)]
pub(crate) struct Catalog {
    reviewed: OnceLock<Vec<Arc<Package>>>,
    /// Stands in for what is compiled in.
    folder: Option<PathBuf>,
    roots: Vec<PathBuf>,
}

impl Catalog {
    pub fn new(folder: Option<PathBuf>, roots: Vec<PathBuf>) -> Self {
        let reviewed = OnceLock::new();
        Self {
            reviewed,
            folder,
            roots,
        }
    }

    pub fn reviewed(&self) -> &[Arc<Package>] {
        let load = || self.folder.as_deref().map_or_else(compiled_in, packages_in);
        self.reviewed.get_or_init(load)
    }

    pub fn find_reviewed(&self, id: &str) -> Option<&Arc<Package>> {
        self.reviewed().iter().find(|it| it.manifest.id == id)
    }

    /// Reads the approved folders afresh. Of two packages with one id, the first counts.
    pub fn all(&self) -> BTreeMap<String, Arc<Package>> {
        let approved = self.roots.iter().flat_map(|root| packages_in(root));
        let approved = approved.filter(|it| self.check_free(&it.manifest.id).is_ok());
        let all = self.reviewed().iter().cloned().chain(approved);
        all.rev().map(|it| (it.manifest.id.clone(), it)).collect()
    }

    /// Refuses an id that a custom package may not take.
    pub fn check_free(&self, id: &str) -> Result<(), Problem> {
        check_unreserved(id)?;
        self.find_reviewed(id).map_or(Ok(()), |_| Err(taken(id)))
    }
}

pub(crate) fn check_unreserved(id: &str) -> Result<(), Problem> {
    if RESERVED_IDS.contains(&id) || RESERVED_PREFIXES.iter().any(|it| id.starts_with(it)) {
        return Err(reserved(id));
    }
    Ok(())
}

pub(crate) fn reserved(id: &str) -> Problem {
    let message = format!("The id `{id}` is reserved for built-in plugins.");
    let hint = "Choose another. None may begin with `core.`, `runtime.` or `executor.`.";
    Problem::new(Code::InvalidInput, message, hint)
}

pub(crate) fn taken(id: &str) -> Problem {
    let message =
        format!("A custom ZIP cannot replace `{id}`, a catalog, generated or built-in plugin.");
    Problem::new(Code::Refused, message, "Give your plugin an id of its own.")
}

fn compiled_in() -> Vec<Arc<Package>> {
    let mut folders: BTreeMap<String, Files> = BTreeMap::new();
    for path in CompiledIn::iter().filter(|it| !holds_clutter(it)) {
        if let (Some((folder, _)), Some(file)) = (path.split_once('/'), CompiledIn::get(&path)) {
            let files = folders.entry(folder.to_owned()).or_default();
            usable(files.add(&path, &*file.data, false));
        }
    }
    let packages = folders.into_values().map(Package::known);
    packages.filter_map(usable).map(Arc::new).collect()
}

fn packages_in(root: &Path) -> Vec<Arc<Package>> {
    let names = usable(names_in(root)).unwrap_or_default();
    let folders = names.iter().map(|name| root.join(name));
    let packages = folders.filter(|it| has_manifest(it));
    let packages = packages.map(|folder| Package::read_source(&folder));
    packages.filter_map(usable).map(Arc::new).collect()
}

/// One bad package must not hide the others.
fn usable<T>(result: Result<T, Problem>) -> Option<T> {
    let warn = |problem: &Problem| tracing::warn!("A plugin is not offered. {problem}");
    result.inspect_err(warn).ok()
}
