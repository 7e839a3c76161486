//! What chooses the next step. A Reasoner sees the record, which holds no private content.

mod auto;
mod plan;

use sa_record::{Call, Code, Contract, Ending, ReasonerKind, RunState};

pub(crate) trait Reasoner: Send {
    /// Asked whenever nothing is running or due. It keeps no state that the record lacks, so a
    /// recovered run decides as an unbroken one would.
    fn decide(&mut self, run: &RunState) -> Choice;
}

pub(crate) enum Choice {
    /// The calls run concurrently.
    Call {
        reason: String,
        calls: Vec<Call>,
    },
    Ask(String),
    /// The Runtime, not the Reasoner, then says whether the run succeeded.
    Finish(Ending),
}

pub(crate) fn for_contract(contract: &Contract) -> Box<dyn Reasoner> {
    match contract.reasoner.provider {
        ReasonerKind::Auto => Box::new(auto::Auto),
        _ => Box::new(plan::Plan),
    }
}

/// The calls that score the newest result against every criterion that has an evaluator.
pub(crate) fn evaluation_calls(contract: &Contract) -> Vec<Call> {
    let leases = contract.capabilities.iter();
    let bound = leases.filter(|lease| {
        let mut criteria = contract.acceptance.iter();
        contract.is_evaluator(&lease.name) && criteria.any(|it| it.capability == lease.name)
    });
    bound.map(|lease| Call::to(&lease.name)).collect()
}

/// How a Reasoner that cannot change course ends when its last step went wrong.
fn stop_on_problem(run: &RunState) -> Option<Choice> {
    let last = run.decisions.last()?;
    let problem = last.problems.first()?;
    let contract = &run.contract;
    let was_scoring = last
        .calls
        .iter()
        .all(|it| contract.is_evaluator(&it.capability));
    let candidate_failed = was_scoring && problem.code == Code::JobFailed;
    Some(Choice::Finish(
        if candidate_failed && !contract.acceptance.is_empty() {
            Ending::Finished
        } else {
            Ending::Error(problem.clone())
        },
    ))
}
