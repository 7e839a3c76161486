//! A directory-loaded plugin's own reasoner, in its worker.

use sa_plugins::PluginReasoner;
use sa_record::{Problem, RunState};

use super::{Choice, Reasoner, check_progress};

pub(super) struct Plugin(pub PluginReasoner);

impl Reasoner for Plugin {
    fn decide(&self, run: &RunState) -> Result<Choice, Problem> {
        check_progress(run)?;
        let (reasoner, briefing) = (self.0.clone(), run.briefing());
        Ok(Choice::Consult(Box::new(move |watcher| {
            reasoner.decide(&briefing, watcher)
        })))
    }
}
