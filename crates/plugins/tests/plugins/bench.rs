//! One test's own directories, catalog, approved folder and package index.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use sa_plugins::{Overrides, PluginSummary, Plugins, Setup, Standing};
use sa_record::{CapabilitySpec, Category, Problem, Provider, ProviderInfo, RunId, Watcher};
use sa_store::{Directories, Disk, OsDisk, Store};
use serde_json::Value;
use tempfile::TempDir;

use crate::fixtures::{Plugin, use_index};
use crate::job::Job;

pub struct Bench {
    pub plugins: Plugins,
    pub store: Arc<Store>,
    pub folder: Arc<TempDir>,
}

/// Keeps what it is told, and cancels once that holds `cancel_at`.
#[derive(Default)]
pub struct Watch {
    pub said: Mutex<String>,
    pub cancel_at: Option<&'static str>,
}

impl Bench {
    pub fn new() -> Self {
        let folder = Arc::new(
            tempfile::Builder::new()
                .prefix("é plugins ")
                .tempdir()
                .unwrap(),
        );
        use_index(&folder.path().join("config"), &folder.path().join("index"));
        Self::open(folder, Arc::new(OsDisk), None)
    }

    /// As another process would see the same directories.
    pub fn reopen(&self) -> Self {
        Self::open(self.folder.clone(), Arc::new(OsDisk), None)
    }

    pub fn open(folder: Arc<TempDir>, disk: Arc<dyn Disk>, idle_limit: Option<Duration>) -> Self {
        let store = Arc::new(Store::open(Directories::under(folder.path()), disk).unwrap());
        let tools = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../.tools");
        let setup = Setup {
            built_ins: vec![built_in("ml.own", "ml.fit"), built_in("toy", "toy.run")],
            bundled_uv: Some(tools.join("uv/bin/uv")),
            roots: vec![folder.path().join("approved")],
        };
        let catalog = Some(folder.path().join("catalog"));
        let overrides = Overrides {
            catalog,
            idle_limit,
        };
        Self {
            plugins: Plugins::with_overrides(store.clone(), setup, overrides),
            store,
            folder,
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn install_bytes(&self, mut zip: &[u8]) -> Result<PluginSummary, Problem> {
        self.plugins
            .install_zip(&mut zip, &unused, &Watch::default())
    }

    pub fn install(&self, plugin: &Plugin) -> Result<PluginSummary, Problem> {
        self.install_bytes(&plugin.zip())
    }

    pub fn enable(&self, id: &str) -> Result<PluginSummary, Problem> {
        self.plugins.enable(id, &Watch::default())
    }

    pub fn enabled(&self, plugin: &Plugin) -> Provider {
        let id = self.install(plugin).unwrap().id;
        self.enable(&id).unwrap();
        self.provider(&id)
    }

    pub fn summary(&self, id: &str) -> PluginSummary {
        self.plugins.show(id).unwrap().summary
    }

    pub fn provider(&self, id: &str) -> Provider {
        let offers = self.plugins.offers().unwrap().into_iter();
        let mut providers = offers.map(|it| it.provider);
        providers.find(|it| it.info.provider == id).unwrap()
    }

    pub fn standing(&self, id: &str) -> Option<Standing> {
        let offers = self.plugins.offers().unwrap();
        let offer = offers.iter().find(|it| it.provider.info.provider == id);
        offer.map(|it| it.standing)
    }

    pub fn clear_cache(&self) {
        fs::remove_dir_all(self.path("cache")).unwrap();
    }

    /// Expects a refusal that says all of `words`, and that nothing is written.
    #[track_caller]
    pub fn refuses(&self, zip: &[u8], words: &[&str]) {
        says(self.install_bytes(zip), words);
        assert!(!self.store.plugins_dir().exists() && !self.path("cache").exists());
    }
}

impl Watcher for Watch {
    fn say(&self, message: &str) {
        *self.said.lock().unwrap() += &format!("{message}\n");
    }

    fn is_cancelled(&self) -> bool {
        let said = self.said.lock().unwrap();
        self.cancel_at.is_some_and(|words| said.contains(words))
    }
}

pub fn sample() -> Plugin {
    Plugin::new("lab.a", "1.4.0")
}

pub fn unused(_: &str) -> Result<Vec<RunId>, Problem> {
    Ok(Vec::new())
}

/// What `code` leaves in `value`.
pub fn run(provider: &Provider, code: &str) -> Result<Value, Problem> {
    let output = provider.capability.execute(&Job::new(code))?;
    Ok(output.outputs["value"].clone())
}

/// Python that leaves a file at `path`.
pub fn touch(path: &Path) -> String {
    format!(
        "import os; open(os.fsdecode(bytes({:?})), 'w').close()",
        path.as_os_str().as_encoded_bytes()
    )
}

#[track_caller]
pub fn says<T>(result: Result<T, Problem>, words: &[&str]) {
    let Err(Problem { message, hint, .. }) = result else {
        panic!("succeeded, but should say {words:?}");
    };
    let said = format!("{message} {hint}");
    println!("{said}");
    assert!(
        words.iter().all(|it| said.contains(it)),
        "{words:?}: {said}"
    );
}

fn built_in(id: &str, capability: &str) -> ProviderInfo {
    ProviderInfo {
        tool: None,
        spec: CapabilitySpec {
            name: capability.to_owned(),
            ..CapabilitySpec::default()
        },
        provider: id.to_owned(),
        version: "0.1.0".to_owned(),
        category: Category::Core,
        package_sha256: None,
    }
}
