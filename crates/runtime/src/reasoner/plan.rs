//! The steps of the study file, in order.

use sa_record::{Ending, Problem, RunState, Step};

use super::{Choice, Reasoner, stop_on_problem};

pub(super) struct Plan;

impl Reasoner for Plan {
    fn decide(&self, run: &RunState) -> Result<Choice, Problem> {
        Ok(Self::next(run))
    }
}

impl Plan {
    fn next(run: &RunState) -> Choice {
        let steps = &run.contract.reasoner.steps;
        let done = run.decisions.len() + run.questions;
        stop_on_problem(run).unwrap_or_else(|| match run.next_step() {
            Some(Step {
                ask: Some(question),
                ..
            }) => Choice::Ask(question.clone()),
            Some(step) => Choice::Call {
                reason: format!("Step {} of {} in the plan.", done + 1, steps.len()),
                calls: vec![step.call()],
            },
            None => Choice::Finish(Ending::Finished),
        })
    }
}
