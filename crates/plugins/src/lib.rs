//! Plugins: manifests, ZIPs, environments, workers and the lifecycle.
//!
//! Nothing here knows of runs, beyond the job that it is handed and the question whether a plugin
//! is in use.

mod access;
mod archive;
mod authoring;
mod catalog;
mod enclosure;
mod environment;
mod files;
mod generated;
mod hosted;
mod lifecycle;
mod listing;
mod manifest;
mod needs;
mod package;
mod paths;
mod plugins;
mod pool;
mod python;
mod scripts;
mod shelf;
mod starting;
mod uv;
mod views;
mod waiting;
mod worker;
mod yaml;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use access::Access;
pub use authoring::{Packed, new_plugin, pack};
pub use enclosure::{Enclosure, python_files};
pub use files::{File, Files};
pub use generated::{Declaration, declaration};
pub use hosted::PluginReasoner;
pub use plugins::{DirectoryPlugin, InUse, Offered, Overrides, Plugins, Setup, Standing};
pub use scripts::ScriptEnvironment;
pub use views::{
    CapabilityDetail, PluginAction, PluginContents, PluginDetail, PluginOrigin, PluginState,
    PluginSummary, PluginUpdate,
};
pub use yaml::parse_yaml;

/// Whatever these mutexes guard is whole after each statement, so a panic cannot have spoilt it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
