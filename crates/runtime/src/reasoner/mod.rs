//! What chooses the next step. A Reasoner sees the record, which holds no private content.

mod auto;
mod external;
mod model;
mod plan;
mod plugin;
mod replay;

use sa_record::{
    Answer, Call, Code, Contract, Ending, ModelUsage, Move, Problem, ReasonerKind, RunState,
    Watcher, count,
};
use sa_store::RunFolder;

pub(crate) use self::auto::fitter;
pub(crate) use self::model::MAX_INVALID_ANSWERS;
pub(crate) use self::replay::counterparts;
use crate::Runtime;
use crate::registry::Registry;

/// How many decisions in a row may go wrong before a Reasoner counts as lost.
const MAX_FAILING_DECISIONS: usize = 6;

pub(crate) trait Reasoner {
    /// Asked whenever nothing is running or due, and answers at once. It keeps no state that the
    /// record lacks, so a recovered run decides as an unbroken one would.
    fn decide(&self, run: &RunState) -> Result<Choice, Problem>;
}

/// Slow work that the run loop does for a Reasoner, while it goes on listening for a pause.
pub(crate) type Errand<T> = Box<dyn FnOnce(&dyn Watcher) -> T + Send>;

pub(crate) enum Choice {
    /// The calls run concurrently.
    Call {
        reason: String,
        calls: Vec<Call>,
    },
    /// The calls of another run's decision, whose sweep is spread out already.
    Repeat {
        reason: String,
        calls: Vec<Call>,
        swept: Vec<String>,
    },
    Ask(String),
    /// The Runtime, not the Reasoner, then says whether the run succeeded.
    Finish(Ending),
    /// Another process decides. That costs nothing, so only the decision is recorded.
    Consult(Errand<Result<Move, Problem>>),
    /// A model is asked. The request is recorded before, and the answer after.
    Exchange {
        request: String,
        reserved: ModelUsage,
        send: Errand<Option<Answered>>,
    },
}

pub(crate) struct Answered {
    pub reply: Option<String>,
    pub usage: ModelUsage,
    pub answer: Answer,
}

impl From<Move> for Choice {
    fn from(decision: Move) -> Self {
        match decision {
            Move::Call { reason, calls } => Self::Call { reason, calls },
            Move::Ask { question } => Self::Ask(question),
            Move::Finish { .. } => Self::Finish(Ending::Finished),
        }
    }
}

pub(crate) fn for_contract(
    contract: &Contract,
    runtime: &Runtime,
    registry: &Registry,
    folder: &RunFolder,
) -> Result<Box<dyn Reasoner>, Problem> {
    Ok(match contract.reasoner.provider {
        ReasonerKind::Auto => Box::new(auto::Auto),
        ReasonerKind::Plan => Box::new(plan::Plan),
        ReasonerKind::External => Box::new(external::External),
        ReasonerKind::Replay => Box::new(replay::Replay(runtime.clone())),
        ReasonerKind::Plugin => Box::new(plugin::Plugin(
            registry.reasoner(&contract.capabilities)?.clone(),
        )),
        _ => {
            let spec = |lease| Ok(registry.leased(lease)?.info().spec.clone());
            Box::new(model::Model {
                capabilities: contract
                    .capabilities
                    .iter()
                    .map(spec)
                    .collect::<Result<_, Problem>>()?,
                runtime: runtime.clone(),
                folder: folder.clone(),
            })
        }
    })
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
    let mut problem = last.problems.first()?.clone();
    if last.gathered.is_some() {
        let (failed, points) = (last.problems.len(), count(last.calls.len(), "point"));
        problem.message.insert_str(
            0,
            &format!("{failed} of {points} failed; sweep.csv has the rest. The first: "),
        );
    }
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
            Ending::Error(problem)
        },
    ))
}

/// Refused calls cost no step, so the budget alone would never stop a Reasoner that is lost.
fn check_progress(run: &RunState) -> Result<(), Problem> {
    let latest = run.decisions.iter().rev();
    let failing = latest.take_while(|it| it.problems.len() >= it.calls.len());
    if failing.take(MAX_FAILING_DECISIONS).count() < MAX_FAILING_DECISIONS {
        return Ok(());
    }
    let last = run
        .briefing()
        .problems
        .pop()
        .map(|it| it.message)
        .unwrap_or_default();
    let message =
        format!("The Reasoner's last {MAX_FAILING_DECISIONS} decisions all went wrong. {last}");
    Err(Problem::new(
        Code::ModelFailed,
        message,
        "The Timeline shows each of them.",
    ))
}
