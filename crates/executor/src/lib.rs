//! The Local Executor: runs a study's own code, confined.
//!
//! It reports what a program printed and wrote, and never a metric: code that a model wrote has no
//! say in the verdict.

mod failure;
mod folder;
mod outputs;
mod python;
mod request;
mod watch;

use std::sync::Arc;

use sa_plugins::{Access, Enclosure, Plugins, ScriptEnvironment, python_files};
use sa_process::{Confinement, Tail};
use sa_record::{
    Capability, JobContext, JobOutput, Problem, Provider, ProviderInfo, Watcher, Workspace, fields,
};
use serde_json::json;

pub use request::Request;
use watch::Ran;

pub const PROVIDER: &str = "executor.local";

#[derive(Clone)]
pub struct Executor(pub Plugins);

/// A program that has ended well.
pub struct Finished {
    enclosure: Enclosure,
    ran: Ran,
    pub confinement: Confinement,
    pub python: Option<ScriptEnvironment>,
}

impl Executor {
    /// Does no I/O.
    pub fn provider(self) -> Provider {
        Provider {
            info: ProviderInfo::built_in(PROVIDER, request::spec()),
            capability: Arc::new(self),
        }
    }

    /// Runs a program on what `enclosure` holds. A failure quotes what it printed.
    pub fn run(
        &self,
        request: &Request,
        enclosure: Enclosure,
        access: &Access,
        job: &dyn JobContext,
    ) -> Result<Finished, Problem> {
        folder::write(&enclosure, &request.files)?;
        let python = python::for_request(request, &self.0, job)?;
        let interpreter = python.as_ref().map(|it| &*it.python);
        let program = match interpreter {
            Some(interpreter) if request.runs_python() => interpreter.to_owned(),
            _ if request.program().contains('/') => enclosure.work.join(request.program()),
            _ => request.program().into(),
        };
        let readable = interpreter.map(python_files).unwrap_or_default();
        let (mut launch, confinement) =
            (self.0).confine(program.as_ref(), &enclosure, readable, access)?;
        if let Some(interpreter) = interpreter {
            launch = enclosure.activate(launch, interpreter)?;
        }
        let process = launch
            .args(request.command.iter().skip(1))
            .start(Tail::BYTES);
        let process = process.map_err(|cause| failure::not_started(request.program(), &cause))?;
        let ran = watch::watch(process, request.seconds(), &enclosure, job, workspace(job)?);
        let ran = ran.map_err(Problem::internal)?;
        let confined_by = (confinement != Confinement::NONE).then_some(&access.permissions);
        failure::check(&ran, request.seconds(), confined_by)?;
        Ok(Finished {
            enclosure,
            ran,
            confinement,
            python,
        })
    }
}

impl Finished {
    /// A file that the program was to write.
    pub fn read(&self, output: &str) -> Result<Vec<u8>, Problem> {
        let read = outputs::read(&self.enclosure.work, output);
        read.map_err(|problem| failure::with_last_words(problem, &self.ran))
    }
}

impl Capability for Executor {
    /// A run may never need Python, so it is for the job that does to report a lack of it.
    fn prepare(&self, watcher: &dyn Watcher) -> Result<(), Problem> {
        drop(self.0.script_environment(&[], watcher));
        Ok(())
    }

    fn execute(&self, job: &dyn JobContext) -> Result<JobOutput, Problem> {
        let (request, workspace) = (Request::of(job.inputs())?, workspace(job)?);
        let enclosure = Enclosure::create(workspace.path()?)?;
        workspace.copy_inputs(&enclosure.work)?;
        let Finished {
            enclosure,
            ran,
            confinement,
            python,
        } = self.run(&request, enclosure, &Access::of(job.contract()), job)?;
        let outputs = request.outputs.iter();
        let files = outputs.map(|it| outputs::keep(&enclosure.work, it, job));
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
        if let Some(environment) = python {
            outputs["python"] = environment.version.into();
            outputs["packages"] = environment.packages.into();
        }
        Ok(JobOutput {
            outputs: fields(outputs),
            ..JobOutput::default()
        })
    }
}

pub fn workspace(job: &dyn JobContext) -> Result<&dyn Workspace, Problem> {
    job.workspace()
        .ok_or_else(|| Problem::internal("the job has no workspace"))
}
