//! The Local Executor: runs a study's own code, confined.
//!
//! It reports what a program printed and wrote, and never a metric: code that a model wrote has no
//! say in the verdict.

mod access;
mod failure;
mod folder;
mod outputs;
mod python;
mod request;
mod watch;

use std::path::PathBuf;
use std::sync::Arc;

use sa_plugins::Plugins;
use sa_process::{Sandbox, Tail};
use sa_record::{
    APP_VERSION, Capability, Category, JobContext, JobOutput, Problem, Provider, ProviderInfo,
    Watcher,
};
use serde_json::json;

pub use access::confine;
use folder::Folder;
use python::Python;
use request::Request;

pub const PROVIDER: &str = "executor.local";
pub const CAPABILITY: &str = "execution.local.run";

/// `hidden` gives the app's own directories, which no permission opens. Does no I/O.
pub fn provider(
    plugins: Plugins,
    hidden: impl Fn() -> Vec<PathBuf> + Send + Sync + 'static,
) -> Provider {
    let hidden = Box::new(hidden);
    Provider {
        info: ProviderInfo {
            spec: request::spec(),
            provider: PROVIDER.to_owned(),
            version: APP_VERSION.to_owned(),
            category: Category::Core,
            package_sha256: None,
        },
        capability: Arc::new(Executor { plugins, hidden }),
    }
}

struct Executor {
    plugins: Plugins,
    hidden: Box<dyn Fn() -> Vec<PathBuf> + Send + Sync>,
}

impl Capability for Executor {
    /// A run may never need Python, so it is for the job that does to report a lack of it.
    fn prepare(&self, watcher: &dyn Watcher) -> Result<(), Problem> {
        drop(self.plugins.script_environment(&[], watcher));
        Ok(())
    }

    fn execute(&self, job: &dyn JobContext) -> Result<JobOutput, Problem> {
        let request = Request::of(job.inputs())?;
        let workspace = job.workspace();
        let workspace = workspace.ok_or_else(|| Problem::internal("the job has no workspace"))?;
        let folder = Folder::create(workspace.path()?)?;
        workspace.copy_inputs(&folder.work)?;
        folder.write(&request.files)?;

        let python = Python::of(&request, &self.plugins, job)?;
        let sandbox = Sandbox {
            workspace: folder.root.clone(),
            readable: python.iter().flat_map(Python::readable).collect(),
            hidden: (self.hidden)(),
            ..Sandbox::default()
        };
        let program = match &python {
            Some(python) if request.runs_python() => python.0.python.clone(),
            _ if request.program().contains('/') => folder.work.join(request.program()),
            _ => request.program().into(),
        };
        let (launch, confinement) = confine(program.as_ref(), sandbox, job.contract())?;
        let mut launch = folder.house(launch).args(request.command.iter().skip(1));
        if let Some(python) = &python {
            launch = python.activate(launch, &folder)?;
        }

        let process = launch.start(Tail::BYTES);
        let process = process.map_err(|cause| failure::not_started(request.program(), &cause))?;
        let ran = watch::watch(process, request.seconds(), &folder, job, workspace);
        let ran = ran.map_err(Problem::internal)?;
        let confined_by = access::is_confined(&confinement).then(|| &job.contract().permissions);
        failure::check(&ran, request.seconds(), confined_by)?;
        let outputs = request.outputs.iter();
        let files = outputs.map(|it| outputs::keep(&folder.work, it, job));
        let files = files.collect::<Result<Vec<_>, _>>();
        let files = files.map_err(|problem| failure::with_last_words(problem, &ran))?;

        let mut outputs = json!({
            "exit_code": 0,
            "stdout": ran.stdout,
            "stderr": ran.stderr,
            "files": files,
            "confinement": confinement.method,
            "left_open": confinement.gaps,
        });
        if let Some(Python(environment)) = python {
            outputs["python"] = environment.version.into();
            outputs["packages"] = environment.packages.into();
        }
        Ok(JobOutput {
            outputs: request::fields(outputs),
            ..JobOutput::default()
        })
    }
}
