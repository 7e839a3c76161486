//! The part of the run loop that gets the next decision.

use sa_record::{
    Code, Decision, Ending, Event, JobState, ModelUsage, Problem, RunState, Watcher, count, kinds,
    names,
};

use super::admission::{exhausted, out_of_time, research_seconds};
use super::gathering::fan_out;
use super::{Driver, Signals};
use crate::reasoner::{Answered, Choice, Errand, evaluation_calls, for_contract};

/// Gives up on a pause, and also when the time is up.
struct Hurried<'a>(&'a Signals);

impl Driver {
    /// Records the next decision, or says how the run ends.
    pub(super) fn decide(&mut self) -> Result<Option<Ending>, Problem> {
        let run = self.writer.state();
        // The decision that ran out may have been followed by the Runtime's own last one.
        let choice = match exhaustion(run, 2) {
            Some(problem) => Err(problem.clone()),
            None => {
                let reasoner = for_contract(
                    &run.contract,
                    &self.runtime,
                    &self.registry,
                    self.writer.folder(),
                );
                reasoner
                    .and_then(|it| it.decide(run))
                    .and_then(|choice| self.afford(choice))
            }
        };
        self.act(choice)
    }

    fn act(&mut self, choice: Result<Choice, Problem>) -> Result<Option<Ending>, Problem> {
        let ending = match choice {
            Ok(Choice::Call { reason, calls }) => {
                let (calls, swept) = fan_out(self.writer.state(), calls);
                return self.record(Event::Decided {
                    reason,
                    calls,
                    swept,
                });
            }
            Ok(Choice::Repeat {
                reason,
                calls,
                swept,
            }) => {
                return self.record(Event::Decided {
                    reason,
                    calls,
                    swept,
                });
            }
            Ok(Choice::Ask(question)) => return self.record(Event::Asked { question }),
            Ok(Choice::Exchange {
                request,
                reserved,
                send,
            }) => return self.exchange(&request, reserved, send),
            Ok(Choice::Consult(errand)) => {
                let decision = self.attend(|signals| errand(&Hurried(signals)))?;
                if decision.is_err() && Hurried(&self.signals).is_cancelled() {
                    return Ok(None);
                }
                return self.act(decision.map(Choice::from));
            }
            Ok(Choice::Finish(ending)) => ending,
            Err(problem) if problem.code == Code::BudgetExhausted => Ending::OutOfBudget(problem),
            Err(problem) if matches!(problem.code, Code::ModelUnavailable | Code::Storage) => {
                self.obstacle = Some(problem);
                return Ok(None);
            }
            Err(problem) => Ending::Error(problem),
        };
        let run = self.writer.state();
        if !matches!(ending, Ending::Error(_)) && awaits_scoring(run) {
            let reason = Decision::LAST_SCORING.to_owned();
            return self.record(Event::Decided {
                reason,
                calls: evaluation_calls(&run.contract),
                swept: Vec::new(),
            });
        }
        Ok(Some(ending))
    }

    /// Refuses a choice that takes time, tokens or money that the run does not have.
    fn afford(&self, choice: Choice) -> Result<Choice, Problem> {
        let run = self.writer.state();
        let reserved = match &choice {
            Choice::Exchange { reserved, .. } => *reserved,
            Choice::Consult(_) => ModelUsage::default(),
            _ => return Ok(choice),
        };
        let (spent, most) = (&run.spending, run.spending.model_usage() + reserved);
        if self.writer.elapsed() >= research_seconds(run) {
            return Err(out_of_time(spent.seconds.limit));
        }
        if let Some(tokens) = spent.tokens.filter(|it| most.tokens > it.limit) {
            return Err(exhausted(count(tokens.limit, "token"), "tokens"));
        }
        match spent.cost_usd.and_then(|it| it.limit) {
            Some(limit) if most.cost_usd > limit => Err(exhausted(format!("${limit}"), "cost_usd")),
            _ => Ok(choice),
        }
    }

    fn exchange(
        &mut self,
        request: &str,
        reserved: ModelUsage,
        send: Errand<Option<Answered>>,
    ) -> Result<Option<Ending>, Problem> {
        let number = self.writer.state().exchanges.len() + 1;
        let request = self.keep(format!("request-{number}.txt"), request)?;
        self.writer
            .append(Event::ModelCalled { request, reserved })?;
        if let Some(Answered {
            reply,
            usage,
            answer,
        }) = self.attend(|signals| send(&Hurried(signals)))?
        {
            let reply = reply
                .map(|text| self.keep(format!("reply-{number}.txt"), &text))
                .transpose()?;
            self.writer.append(Event::ModelAnswered {
                reply,
                usage,
                answer,
            })?;
            self.writer.sync()?;
        }
        Ok(None)
    }

    fn keep(&self, name: String, text: &str) -> Result<sa_record::Artifact, Problem> {
        let file = (name, kinds::EXCHANGE, text.into());
        Ok(self.store_own([file], &[])?.remove(0))
    }

    fn record(&mut self, event: Event) -> Result<Option<Ending>, Problem> {
        self.writer.append(event).map(|()| None)
    }
}

impl Watcher for Hurried<'_> {
    fn say(&self, message: &str) {
        self.0.say(message);
    }

    fn is_cancelled(&self) -> bool {
        self.0.is_interrupted() || self.0.seconds_left() <= 0.0
    }
}

/// What ran out, in the latest few decisions.
pub(super) fn exhaustion(run: &RunState, latest: usize) -> Option<&Problem> {
    let decisions = run.decisions.iter().rev().take(latest);
    let mut problems = decisions.flat_map(|decision| &decision.problems);
    problems.find(|problem| problem.code == Code::BudgetExhausted)
}

fn awaits_scoring(run: &RunState) -> bool {
    let contract = &run.contract;
    let Some(newest) = run.newest(contract.candidate_kinds()) else {
        return false;
    };
    let mut last_calls = run.decisions.last().into_iter().flat_map(|it| &it.calls);
    let just_tried = last_calls.any(|call| contract.is_evaluator(&call.capability));
    let scored = run.jobs.iter().any(|job| {
        job.state != JobState::Interrupted
            && contract.is_evaluator(&job.capability)
            && job.artifact_inputs.get(names::CANDIDATE) == Some(&newest.id)
    });
    !(just_tried || scored || evaluation_calls(contract).is_empty())
}
