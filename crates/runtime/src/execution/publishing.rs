//! After the verdict: pack the tool, have Control check it, install it. Each stage follows from the
//! record and can be repeated, so a crash publishes once or not at all.

use sa_record::{Artifact, Code, Event, Problem, Publication, ToolTask, kinds};

use super::Driver;

impl Driver {
    /// Records what became of the tool. False if the run must pause before that is known.
    pub(super) fn publish(&mut self) -> Result<bool, Problem> {
        self.writer.set_charging(false);
        let publication = match self.install_tool() {
            Ok(publication) => publication,
            Err(_) if self.writer.state().cancel_requested => {
                let problem =
                    Problem::new(Code::Refused, "The run was cancelled.", "Start it again.");
                Publication::Blocked { problem }
            }
            Err(problem) if problem.code == Code::Storage => {
                self.obstacle = Some(problem);
                return Ok(false);
            }
            Err(_) if self.signals.is_interrupted() => return Ok(false),
            Err(problem) => Publication::Blocked { problem },
        };
        self.writer.append(Event::Published { publication })?;
        Ok(true)
    }

    fn install_tool(&mut self) -> Result<Publication, Problem> {
        if !self.writer.state().contract.permissions.publish_plugins {
            return Err(Problem::new(
                Code::Unauthorised,
                "The contract does not permit `publish_plugins`.",
                "Run the study again with --allow-publishing (in the app, under Advanced setup).",
            ));
        }
        let package = self.package()?;
        let (folder, plugins) = (self.writer.folder().clone(), self.runtime.plugins.clone());
        self.attend(|signals| {
            let (zip, publication) = sa_tools::control::check_recorded(&folder, &package)?;
            plugins.publish(&zip, signals).map(|()| publication)
        })?
    }

    /// A solver's package is what its run was accepted on. A predictor's is made now.
    fn package(&mut self) -> Result<Artifact, Problem> {
        let run = self.writer.state();
        let accepted = run.score().candidate;
        let found = match run.contract.tool {
            Some(ToolTask::Predictor) => {
                run.newest(&[kinds::PACKAGE]).filter(|it| it.job.is_none())
            }
            _ => accepted.and_then(|id| run.artifact(id)),
        };
        if let Some(package) = found {
            return Ok(package.clone());
        }
        let made = sa_tools::package_predictor(run, self.writer.folder())?;
        let files = made.into_iter().map(|it| (it.name, it.kind, it.content));
        let artifacts = self.store_own(files, accepted.as_slice())?;
        self.writer.append(Event::Packaged { artifacts })?;
        self.package()
    }
}
