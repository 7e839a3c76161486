//! Managing plugins, with what only the Runtime knows: which runs still need one.

use std::env::{self, consts::EXE_SUFFIX};
use std::io::Read;
use std::path::{Path, PathBuf};

use sa_plugins::{PluginDetail, PluginSummary};
use sa_record::{Problem, ProviderInfo, RunId};

use crate::Runtime;
use crate::registry::Registry;

impl Runtime {
    /// Everything that a new run may lease.
    pub fn capabilities(&self) -> Result<Vec<ProviderInfo>, Problem> {
        Ok(self
            .registry([])?
            .all()
            .map(|it| it.info().clone())
            .collect())
    }

    pub fn plugins(&self) -> Result<Vec<PluginSummary>, Problem> {
        self.plugins.list()
    }

    pub fn plugin(&self, id: &str) -> Result<PluginDetail, Problem> {
        self.plugins.show(id)
    }

    /// Runs none of the plugin's code.
    pub fn install_plugin(&self, id: &str) -> Result<PluginSummary, Problem> {
        self.task(id, |watcher| self.plugins.install(id, watcher))
    }

    /// Installs a custom plugin, or updates one to a newer version.
    pub fn install_plugin_zip(&self, zip: &mut dyn Read) -> Result<PluginSummary, Problem> {
        self.task("zip", |watcher| {
            self.plugins
                .install_zip(zip, &|id| self.runs_using(id), watcher)
        })
    }

    /// Runs the plugin's code, with this person's authority, to probe it.
    pub fn enable_plugin(&self, id: &str) -> Result<PluginSummary, Problem> {
        self.task(id, |watcher| self.plugins.enable(id, watcher))
    }

    pub fn disable_plugin(&self, id: &str) -> Result<PluginSummary, Problem> {
        self.task(id, |_| self.plugins.disable(id))
    }

    pub fn update_plugin(&self, id: &str) -> Result<PluginSummary, Problem> {
        self.task(id, |watcher| {
            self.plugins.update(id, &|id| self.runs_using(id), watcher)
        })
    }

    pub fn uninstall_plugin(&self, id: &str) -> Result<(), Problem> {
        self.task(id, |_| {
            self.plugins.uninstall(id, &|id| self.runs_using(id))
        })
    }

    /// All providers as they are now, with those in `folders` and in this host's own.
    pub(crate) fn registry<'a>(
        &'a self,
        folders: impl IntoIterator<Item = &'a Path>,
    ) -> Result<Registry, Problem> {
        let own = self.plugin_dirs.iter().map(PathBuf::as_path);
        Registry::clone(&self.resident).with_plugins(&self.plugins, folders.into_iter().chain(own))
    }

    fn runs_using(&self, plugin: &str) -> Result<Vec<RunId>, Problem> {
        let unfinished = self.list()?.into_iter().filter(|run| !run.state.is_final());
        let using = unfinished.filter(|run| {
            let mut leases = run.capabilities.iter();
            leases.any(|lease| lease.provider == plugin && lease.directory.is_none())
        });
        Ok(using.map(|run| run.run_id).collect())
    }
}

/// The example plugins, where the program was built from a checkout that is still there.
pub(crate) fn checkout_roots() -> Vec<PathBuf> {
    let examples = checkout().map(|it| it.join("examples").join("plugins"));
    Vec::from_iter(examples.filter(|it| it.is_dir()))
}

/// The installer's copy of uv, or the one that `npm start` put in the checkout.
pub(crate) fn bundled_uv() -> Option<PathBuf> {
    let fetched = || Some(checkout()?.join(format!(".tools/uv/bin/uv{EXE_SUFFIX}")));
    installed_uv().or_else(fetched).filter(|it| it.is_file())
}

/// Beside the program, under a name that cannot replace or hide the person's own uv.
fn installed_uv() -> Option<PathBuf> {
    // On macOS the command is reached through a link.
    let program = env::current_exe().and_then(|it| it.canonicalize()).ok()?;
    let uv = program.with_file_name(format!("scientific-agent-uv{EXE_SUFFIX}"));
    uv.is_file().then_some(uv)
}

/// None for an installer's program: on another machine, that path may be anyone's.
fn checkout() -> Option<&'static Path> {
    let built_in = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2);
    built_in.filter(|_| installed_uv().is_none())
}
