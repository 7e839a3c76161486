//! The steps of the study file, in order.

use sa_record::{Call, Ending, Problem, RunState, Step};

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
        stop_on_problem(run).unwrap_or_else(|| match steps.get(done) {
            Some(Step {
                ask: Some(question),
                ..
            }) => Choice::Ask(question.clone()),
            Some(step) => Choice::Call {
                reason: format!("Step {} of {} in the plan.", done + 1, steps.len()),
                calls: calls(step),
            },
            None => Choice::Finish(Ending::Finished),
        })
    }
}

/// One call for each point of the step's grid.
fn calls(step: &Step) -> Vec<Call> {
    let mut calls = vec![Call {
        capability: step.capability.clone().unwrap_or_default(),
        inputs: step.inputs.clone(),
        artifacts: step.artifacts.clone(),
    }];
    for (name, values) in &step.sweep {
        let along_axis = |call: &Call| {
            let call = call.clone();
            values.iter().map(move |value| {
                let mut call = call.clone();
                call.inputs.insert(name.clone(), value.clone());
                call
            })
        };
        calls = calls.iter().flat_map(along_axis).collect();
    }
    calls
}
