//! A language model. Each answer is in the record before it is acted on, so none is paid for twice.

use sa_models::{Outcome, Repair};
use sa_record::{
    Answer, Call, CapabilitySpec, Clearance, Code, Ending, Exchange, Problem, RunState, names,
};
use sa_store::RunFolder;

use super::{Answered, Choice, Reasoner, check_progress};
use crate::Runtime;

/// In a row, counting the first.
pub(crate) const MAX_INVALID_ANSWERS: usize = 3;
const MAX_SAME_DECISIONS: usize = 3;

pub(super) struct Model {
    pub runtime: Runtime,
    pub folder: RunFolder,
    pub capabilities: Vec<CapabilitySpec>,
}

impl Reasoner for Model {
    fn decide(&self, run: &RunState) -> Result<Choice, Problem> {
        if run.closing_words().is_some() {
            return Ok(Choice::Finish(Ending::Finished));
        }
        let unsettled = &run.exchanges[run.exchanges_settled..];
        match unsettled.last().and_then(|it| it.answer.clone()) {
            Some(Answer::Valid { decision }) => return Ok(decision.into()),
            Some(Answer::Failed { problem }) => return Err(problem),
            Some(Answer::Invalid { .. }) | None => {}
        }
        let contract = &run.contract;
        if run.decisions.is_empty()
            && contract.table.is_some()
            && contract.lease(names::PROFILE).is_some()
        {
            let reason = "Profile the working rows for the model.".to_owned();
            return Ok(Choice::Call {
                reason,
                calls: vec![Call::to(names::PROFILE)],
            });
        }
        check_progress(run)?;
        check_repetition(run)?;
        self.ask(run, self.repair(run, unsettled)?)
    }
}

impl Model {
    fn ask(&self, run: &RunState, repair: Option<Repair>) -> Result<Choice, Problem> {
        let spec = run.contract.reasoner.clone();
        let request = sa_models::decision_request(&spec, run, &self.capabilities, repair.as_ref())?;
        // Fetched each time, so that a corrected key works on resuming.
        let key = self.runtime.key_for(&spec)?;
        Ok(Choice::Exchange {
            request: request.to_string(),
            reserved: request.reserve(&spec),
            send: Box::new(move |watcher| {
                watcher.say("Waiting for the model");
                let reply = sa_models::send(&spec, key.as_ref(), &request, watcher);
                let answer = match (&reply.outcome, sa_models::read_decision(&reply)) {
                    (Outcome::Cancelled, _) => return None,
                    (Outcome::Failed(problem), _) => Answer::Failed {
                        problem: problem.clone(),
                    },
                    (_, Ok(decision)) => Answer::Valid { decision },
                    (_, Err(flaw)) => Answer::Invalid { flaw },
                };
                Some(Answered {
                    reply: reply.text,
                    usage: reply.usage,
                    answer,
                })
            }),
        })
    }

    /// What to tell the model of its last answer, if that was not usable and it may try again.
    fn repair(&self, run: &RunState, unsettled: &[Exchange]) -> Result<Option<Repair>, Problem> {
        let invalid = unsettled
            .iter()
            .filter_map(|exchange| match &exchange.answer {
                Some(Answer::Invalid { flaw }) => Some((exchange.reply, flaw.clone())),
                _ => None,
            });
        let Some((count, (reply, flaw))) = (1..).zip(invalid).last() else {
            return Ok(None);
        };
        if count >= MAX_INVALID_ANSWERS {
            let message = format!("The model gave {count} unusable answers in a row. {flaw}");
            return Err(Problem::new(
                Code::ModelFailed,
                message,
                "Use a more capable model, or raise `max_output_tokens`.",
            ));
        }
        let reply = reply.and_then(|id| run.artifact(id));
        let reply = reply
            .map(|it| self.folder.read(it, Clearance::PUBLIC))
            .transpose()?;
        let reply = String::from_utf8_lossy(&reply.unwrap_or_default()).into_owned();
        Ok(Some(Repair { reply, flaw }))
    }
}

/// Catches one decision made over and over, and two made in turn.
fn check_repetition(run: &RunState) -> Result<(), Problem> {
    let latest = &run.decisions[run.decisions.len().saturating_sub(2 * MAX_SAME_DECISIONS)..];
    let repeats_every = |period: usize| {
        let start = latest.len().checked_sub(period * MAX_SAME_DECISIONS);
        start.is_some_and(|start| {
            latest[start..]
                .windows(period + 1)
                .all(|it| it[0].calls == it[period].calls)
        })
    };
    if !(repeats_every(1) || repeats_every(2)) {
        return Ok(());
    }
    let message =
        format!("The model made the same decision {MAX_SAME_DECISIONS} times, and was stopped.");
    Err(Problem::new(
        Code::ModelFailed,
        message,
        "Word the goal more exactly, or use a more capable model.",
    ))
}
