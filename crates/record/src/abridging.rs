//! Keeping a long run's state small. It lets go of older jobs' long outputs, which the log still has.

use serde_json::Value;

use crate::{Call, Job, RunState};

/// So many of a run's first jobs, and of its latest, are always whole.
const WHOLE: usize = 1_000;
const SHORT_TEXT_BYTES: usize = 64;

impl RunState {
    /// Called between decisions, so that a sweep is gathered from whole jobs. Publishing a tool
    /// may look back at any job, so such a study is left whole.
    pub(crate) fn abridge(&mut self) {
        let passed = self.abridged_to.max(WHOLE)..self.jobs.len().saturating_sub(WHOLE);
        if self.contract.tool.is_none() && !passed.is_empty() {
            self.abridged_to = passed.end;
            self.jobs[passed].iter_mut().for_each(Job::abridge);
        }
    }

    /// A replayed call would otherwise hold a second copy of its step's inputs.
    pub(crate) fn share_with_plan(&self, calls: &mut [Call]) {
        if let (Some(step), [call]) = (self.next_step(), calls)
            && call.inputs == step.inputs
        {
            call.inputs = step.inputs.clone();
        }
    }
}

impl Job {
    /// The number of the event that has its outputs, if some are missing here.
    pub fn outputs_in_log(&self) -> Option<u64> {
        self.is_abridged.then_some(self.last_seq)
    }

    fn abridge(&mut self) {
        let is_short = |value: &Value| match value {
            Value::String(text) => text.len() <= SHORT_TEXT_BYTES,
            other => !other.is_array() && !other.is_object(),
        };
        self.is_abridged = !self.outputs.iter().all(|it| is_short(it.1));
        if self.is_abridged {
            self.outputs = self
                .outputs
                .entries()
                .filter(|it| is_short(&it.1))
                .collect();
        }
    }
}
