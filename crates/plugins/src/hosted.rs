//! A plugin's capabilities and reasoner, as the Runtime calls them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sa_record::{
    AccessRole, Briefing, Capability, JobContext, JobOutput, Move, Problem, Provider, ProviderInfo,
    Watcher, Workspace,
};
use sa_store::OrProblem;

use crate::manifest::{Declared, Manifest};
use crate::package::Package;
use crate::pool::Key;
use crate::starting::Leased;
use crate::worker::{Limit, Listener, Reply, Request, Returned, Watching, Worker, out_of_turn};
use crate::{Access, Enclosure, Plugins};

const DECISION_SECONDS: f64 = 600.0;
const MAX_ARTIFACTS: usize = 1000;

/// A directory plugin's own reasoner.
#[derive(Clone)]
pub struct PluginReasoner(pub(crate) Arc<Host>);

/// One exact package.
pub(crate) struct Host {
    pub plugins: Plugins,
    pub manifest: Arc<Manifest>,
    pub key: Key,
    /// A developer's folder as it was when it was loaded.
    pub loaded: Option<Package>,
}

/// The host's capability at this place in its manifest.
struct Hosted(Arc<Host>, usize);

struct Job<'a> {
    context: &'a dyn JobContext,
    workspace: &'a dyn Workspace,
}

impl Host {
    pub fn providers(self: &Arc<Self>) -> Vec<Provider> {
        let provider = |(place, declared): (usize, &Declared)| Provider {
            info: ProviderInfo {
                spec: declared.spec.clone(),
                provider: self.manifest.id.clone(),
                version: self.manifest.version.to_string(),
                category: self.manifest.category,
                package_sha256: Some(self.key.package),
                tool: self.manifest.tool.clone(),
            },
            capability: Arc::new(Hosted(self.clone(), place)),
        };
        let declared = self.manifest.capabilities.iter();
        declared.enumerate().map(provider).collect()
    }

    fn with_worker<T>(
        &self,
        role: Option<AccessRole>,
        listener: &dyn Listener,
        work: impl FnOnce(&mut Worker) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let Self { plugins, key, .. } = self;
        let start = || match self.loaded.as_ref().zip(key.folder.as_deref()) {
            Some((package, folder)) => plugins.start_in_place(package, folder, listener),
            None => match self.leased(listener)? {
                Leased {
                    worker: Some(warm), ..
                } => Ok(warm),
                Leased { package, pins, .. } => plugins.start(&package, &pins, listener),
            },
        };
        plugins.0.pool.with(key, role, start, work)
    }

    fn leased(&self, listener: &dyn Listener) -> Result<Leased, Problem> {
        let (id, package) = (&self.manifest.id, self.key.package);
        self.plugins.leased(id, package, listener)
    }
}

impl PluginReasoner {
    pub fn decide(&self, briefing: &Briefing, watcher: &dyn Watcher) -> Result<Move, Problem> {
        let (host, listener) = (&self.0, &Watching(watcher));
        let subject = format!("The reasoner of `{}`", host.manifest.id);
        let (request, limit) = (Request::Decide(briefing), Limit(DECISION_SECONDS, None));
        let ask = |worker: &mut Worker| worker.ask(&subject, &request, limit, listener);
        match host.with_worker(Some(AccessRole::Research), listener, ask)? {
            Reply::Move(decision) => Ok(decision),
            _ => Err(out_of_turn(&subject)),
        }
    }
}

impl Capability for Hosted {
    fn prepare(&self, watcher: &dyn Watcher) -> Result<(), Problem> {
        let (host, listener) = (&self.0, &Watching(watcher));
        match host.manifest.tool {
            Some(_) => host.leased(listener).map(drop),
            None => host.with_worker(None, listener, |_| Ok(())),
        }
    }

    fn execute(&self, context: &dyn JobContext) -> Result<JobOutput, Problem> {
        let (host, declared) = (&self.0, &self.0.manifest.capabilities[self.1]);
        let workspace = context.workspace();
        let workspace = workspace.ok_or_else(|| Problem::internal("a job has no workspace"))?;
        let job = Job { context, workspace };
        let Some(tool) = &host.manifest.tool else {
            let (folder, role) = (workspace.path()?, Some(declared.spec.access_role));
            let returned = host.with_worker(role, &job, |it| job.put_to(it, declared, &folder))?;
            return job.keep(declared, returned, &folder);
        };
        let Leased { package, pins, .. } = host.leased(&job)?;
        let enclosure = Enclosure::create(workspace.path()?)?;
        let access =
            Access::of(context.contract()).narrowed(&tool.permissions, tool.has_study_code);
        let started = host
            .plugins
            .start_confined(&package, &pins, &enclosure, &access, &job);
        let (mut worker, confinement) = started?;
        let returned = job.put_to(&mut worker, declared, &enclosure.work)?;
        // Nothing of it may still run while its files are read.
        drop(worker);
        let mut output = job.keep(declared, returned, &enclosure.work)?;
        output
            .outputs
            .insert("confinement".to_owned(), confinement.method.into());
        Ok(output)
    }
}

impl Job<'_> {
    fn put_to(
        &self,
        worker: &mut Worker,
        declared: &Declared,
        folder: &Path,
    ) -> Result<Returned, Problem> {
        let (context, subject) = (self.context, format!("`{}`", declared.spec.name));
        let request = Request::Execute {
            capability: &declared.spec.name,
            inputs: context.inputs(),
            artifacts: self.copy_inputs(declared, folder)?,
            workspace: folder,
            seconds_left: context.seconds_left().clamp(0.0, declared.timeout_seconds),
            seed: context.contract().seed,
            table: context.contract().table.as_ref(),
        };
        let limit = Limit(declared.timeout_seconds, Some("timeout_seconds"));
        match worker.ask(&subject, &request, limit, self)? {
            Reply::Result(returned) => Ok(returned),
            _ => Err(out_of_turn(&subject)),
        }
    }

    fn copy_inputs(
        &self,
        Declared { spec, .. }: &Declared,
        folder: &Path,
    ) -> Result<BTreeMap<String, PathBuf>, Problem> {
        // An evaluator is also given inputs that it does not declare.
        if spec.artifact_inputs.is_empty() && spec.access_role == AccessRole::Research {
            return Ok(BTreeMap::new());
        }
        let inputs = folder.join(".inputs");
        fs::create_dir(&inputs).or_cannot("create", &inputs)?;
        self.workspace.copy_inputs(&inputs)
    }

    fn keep(
        &self,
        declared: &Declared,
        returned: Returned,
        folder: &Path,
    ) -> Result<JobOutput, Problem> {
        let (subject, files) = (format!("`{}`", declared.spec.name), &returned.artifacts);
        if files.len() > MAX_ARTIFACTS {
            let message = format!("{subject} returned over {MAX_ARTIFACTS} artifacts.");
            return Err(Problem::job_failed(message, "Put them in one archive."));
        }
        let mut names = BTreeSet::new();
        for file in files {
            let refuse = |flaw: &str| {
                let path = file.path.to_string_lossy();
                let message = format!("{subject} returned the artifact `{path:.300}`, {flaw}.");
                let hint =
                    "Write each under `call.workspace`, and give it a plain name of its own.";
                Problem::job_failed(message, hint)
            };
            let mut content = open_inside(folder, &file.path).map_err(|flaw| refuse(&flaw))?;
            if !is_plain(&file.name) || !is_plain(&file.kind) {
                return Err(refuse("whose name or type is not a plain file name"));
            }
            if !names.insert(&file.name) {
                return Err(refuse("whose name another has too"));
            }
            self.context.create(&file.name, &file.kind, &mut content)?;
        }
        Ok(JobOutput {
            outputs: returned.outputs,
            metrics: returned.metrics,
        })
    }
}

impl Watcher for Job<'_> {
    fn say(&self, message: &str) {
        self.context.progress(0.0, message);
    }

    fn is_cancelled(&self) -> bool {
        self.context.stop().is_some()
    }
}

impl Listener for Job<'_> {
    fn log(&self, text: &str) {
        self.workspace.log(text);
    }

    fn progress(&self, fraction: f64, message: &str) {
        self.context.progress(fraction, message);
    }
}

/// Or else says what is wrong with it. Links are followed before the check.
fn open_inside(folder: &Path, path: &Path) -> Result<File, String> {
    let unreadable = |error| format!("which cannot be read: {error}");
    let real = folder.join(path).canonicalize().map_err(unreadable)?;
    // The folder itself is not followed: the plugin could have put a link in its place.
    let parent = folder.parent().unwrap_or(folder).canonicalize();
    let inside = parent
        .map_err(unreadable)?
        .join(folder.file_name().unwrap_or_default());
    if !real.starts_with(inside) {
        return Err("which is outside its workspace".to_owned());
    }
    if !real.is_file() {
        return Err("which is not a regular file".to_owned());
    }
    File::open(real).map_err(unreadable)
}

fn is_plain(name: &str) -> bool {
    let odd = |c: char| c.is_control() || matches!(c, '/' | '\\');
    name.len() <= 200 && !name.trim_matches('.').is_empty() && !name.contains(odd)
}
