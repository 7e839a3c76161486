//! The reducer: a run's state is a pure fold over its events.

use std::collections::{BTreeMap, BTreeSet};
use std::slice;
use std::sync::Arc;

use jiff::Timestamp;

use crate::{
    Artifact, ArtifactId, Contract, Decision, Digest, Entry, Event, Exchange, Intervention, Job,
    JobHandle, JobId, JobState, Move, Problem, Publication, RunId, SharedMap, Spending, Verdict,
};

#[derive(Clone, Debug, PartialEq)]
pub struct RunState {
    pub id: RunId,
    pub contract: Arc<Contract>,
    pub phase: Phase,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    /// The latest entry's sequence number and digest.
    pub seq: u64,
    pub log_digest: Digest,
    pub spending: Spending,
    pub decisions: Vec<Decision>,
    /// The latest decision's calls that are still to be started.
    pub due: BTreeSet<usize>,
    pub exchanges: Vec<Exchange>,
    /// How many of the exchanges have been acted on, or given up on by a pause.
    pub exchanges_settled: usize,
    /// In a run of thousands, some lack their long outputs: see [`Job::outputs_in_log`].
    pub jobs: Vec<Job>,
    pub(crate) abridged_to: usize,
    pub running: BTreeSet<JobId>,
    /// Private ones too: this is what is known of them, not their content.
    pub artifacts: Vec<Artifact>,
    /// How many of them the run began with.
    pub attached: usize,
    /// Each leased plugin's environment, when it was last prepared.
    pub environments: BTreeMap<String, String>,
    /// An outside reasoner's move that is yet to be acted on, or that finished the run.
    pub offered: Option<Move>,
    /// How many questions the run has asked.
    pub questions: usize,
    /// People's notes and answers, in order.
    pub notes: Vec<String>,
    /// The ids of the interventions applied so far.
    pub interventions: BTreeSet<String>,
    pub pause_requested: bool,
    pub cancel_requested: bool,
    pub verdict: Option<Verdict>,
    pub publication: Option<Publication>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Phase {
    /// Running, unless its process is gone.
    Active,
    Waiting {
        question: String,
    },
    Paused {
        cause: Option<Problem>,
    },
    Ended,
}

/// An event that cannot follow those before it.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct IllegalEvent(&'static str);

impl RunState {
    /// The state after a log's first entry.
    pub fn begin(entry: Entry, digest: Digest) -> Result<Self, IllegalEvent> {
        require(entry.seq == 1, "its sequence number is out of order")?;
        let Event::Started {
            run_id,
            contract,
            artifacts,
            ..
        } = entry.event
        else {
            return Err(IllegalEvent("the log does not begin with a contract"));
        };
        let mut state = Self {
            id: run_id,
            spending: Spending::new(&contract),
            contract: contract.into(),
            phase: Phase::Active,
            created_at: entry.at,
            updated_at: entry.at,
            seq: 1,
            log_digest: digest,
            decisions: Vec::new(),
            due: BTreeSet::new(),
            exchanges: Vec::new(),
            exchanges_settled: 0,
            jobs: Vec::new(),
            abridged_to: 0,
            running: BTreeSet::new(),
            artifacts: Vec::new(),
            attached: artifacts.len(),
            environments: BTreeMap::new(),
            offered: None,
            questions: 0,
            notes: Vec::new(),
            interventions: BTreeSet::new(),
            pause_requested: false,
            cancel_requested: false,
            verdict: None,
            publication: None,
        };
        state.spending.seconds.used = entry.elapsed;
        state.check_new(&artifacts)?;
        state.artifacts = artifacts;
        Ok(state)
    }

    /// Folds in the next entry. An illegal one changes nothing.
    pub fn apply(&mut self, entry: Entry, digest: Digest) -> Result<(), IllegalEvent> {
        let in_order = entry.seq == self.seq + 1;
        require(in_order, "its sequence number is out of order")?;
        self.check(&entry.event)?;
        self.seq = entry.seq;
        self.log_digest = digest;
        self.updated_at = entry.at;
        self.spending.seconds.used = entry.elapsed;
        self.fold(entry.event);
        Ok(())
    }

    fn check(&self, event: &Event) -> Result<(), IllegalEvent> {
        require(self.phase != Phase::Ended, "the run had ended")?;
        let at_work = self.phase == Phase::Active && self.verdict.is_none();
        let idle = self.running.is_empty();
        let is_due = |call| require(at_work && self.due.contains(call), "no such call was due");
        let is_running = |job| require(self.running.contains(job), "no such job was running");
        match event {
            Event::Started { .. } => Err(IllegalEvent("a run has one contract")),
            Event::Decided { .. } | Event::Asked { .. } => {
                require(at_work && idle, "no decision was due")
            }
            Event::ModelCalled { request: new, .. } | Event::Gathered { table: new } => {
                require(at_work && idle, "no decision was due")?;
                self.check_new(slice::from_ref(new))
            }
            Event::ModelAnswered { reply, .. } => {
                let awaited = self.exchanges.last().is_some_and(|it| it.answer.is_none());
                require(awaited, "no answer was awaited")?;
                self.check_new(reply.as_slice())
            }
            Event::CallRefused { call, .. } => is_due(call),
            Event::JobStarted {
                job,
                call,
                artifacts,
                ..
            } => {
                is_due(call)?;
                require(*job == self.next_job(), "its job id is out of order")?;
                let known = artifacts.values().all(|&id| self.artifact(id).is_some());
                require(known, "it grants an artifact that does not exist")?;
                let leased = self.contract.lease(&self.due_call(*call).capability);
                require(leased.is_some(), "its capability is not in the contract")
            }
            Event::JobSucceeded { job, artifacts, .. } => {
                is_running(job).and_then(|()| self.check_new(artifacts))
            }
            Event::JobFailed { job, .. } | Event::JobInterrupted { job } => is_running(job),
            Event::Intervened { id, .. } => {
                require(!self.interventions.contains(id), "it was applied before")
            }
            Event::Paused { .. } => require(
                !self.running_jobs().any(Job::is_local),
                "a job was still running",
            ),
            Event::Prepared { .. } | Event::Resumed { .. } | Event::Repaired { .. } => Ok(()),
            Event::Judged { .. } => require(idle && self.verdict.is_none(), "no verdict was due"),
            Event::Packaged { artifacts } => {
                require(self.awaits_publication(), "no tool was due")?;
                self.check_new(artifacts)
            }
            Event::Published { .. } => require(self.awaits_publication(), "no tool was due"),
            Event::Ended { artifacts } => {
                require(self.verdict.is_some(), "the run had no verdict")?;
                self.check_new(artifacts)
            }
        }
    }

    fn check_new(&self, artifacts: &[Artifact]) -> Result<(), IllegalEvent> {
        let mut numbered = artifacts.iter().zip(self.artifacts.len() + 1..);
        let in_order = numbered
            .all(|(new, n)| new.id.0 == n && new.inputs.iter().all(|input| *input < new.id));
        require(in_order, "its artifact ids are out of order")
    }

    /// Takes an event that `check` has passed, so its ids are in range.
    fn fold(&mut self, event: Event) {
        match event {
            Event::Started { .. } | Event::Repaired { .. } => {}
            Event::ModelCalled { request, reserved } => {
                self.spending
                    .set_model_usage(self.spending.model_usage() + reserved);
                self.exchanges.push(Exchange {
                    request: request.id,
                    reply: None,
                    usage: reserved,
                    answer: None,
                });
                self.artifacts.push(request);
            }
            Event::ModelAnswered {
                reply,
                usage,
                answer,
            } => {
                if let Some(exchange) = self.exchanges.last_mut() {
                    self.spending
                        .set_model_usage(self.spending.model_usage() - exchange.usage + usage);
                    exchange.reply = reply.as_ref().map(|it| it.id);
                    (exchange.usage, exchange.answer) = (usage, Some(answer));
                }
                self.artifacts.extend(reply);
            }
            Event::Prepared { environments } => self.environments = environments,
            Event::Gathered { table } => {
                self.decisions
                    .last_mut()
                    .into_iter()
                    .for_each(|it| it.gathered = Some(table.id));
                self.artifacts.push(table);
            }
            Event::Decided {
                reason,
                mut calls,
                swept,
            } => {
                self.share_with_plan(&mut calls);
                self.settle_decision();
                self.abridge();
                self.due = (0..calls.len()).collect();
                self.decisions.push(Decision {
                    reason,
                    calls,
                    swept,
                    gathered: None,
                    problems: Vec::new(),
                });
            }
            Event::CallRefused { call, problem } => {
                self.due.remove(&call);
                self.note_problem(problem);
            }
            Event::JobStarted {
                job,
                call,
                artifacts,
                handle,
            } => self.start_job(job, call, artifacts, handle),
            Event::JobSucceeded {
                job,
                outputs,
                metrics,
                artifacts,
            } => {
                let job = self.end_job(job, JobState::Succeeded);
                job.outputs = outputs.into();
                job.metrics = metrics.into();
                let public = artifacts.iter().filter(|it| it.is_public());
                job.artifacts = public.map(|it| it.id).collect();
                self.artifacts.extend(artifacts);
            }
            Event::JobFailed { job, problem } => {
                self.end_job(job, JobState::Failed).problem = Some(problem.clone());
                self.note_problem(problem);
            }
            Event::JobInterrupted { job } => {
                let call = self.end_job(job, JobState::Interrupted).call;
                self.due.insert(call);
            }
            Event::Asked { question } => {
                self.questions += 1;
                self.settle_decision();
                self.phase = Phase::Waiting { question };
            }
            Event::Intervened { id, intervention } => {
                self.interventions.insert(id);
                self.intervene(intervention);
            }
            Event::Paused { cause } => {
                if cause.is_some() {
                    self.exchanges_settled = self.exchanges.len();
                }
                self.phase = Phase::Paused { cause };
            }
            Event::Resumed { .. } => {
                self.pause_requested = false;
                self.phase = Phase::Active;
            }
            Event::Judged { verdict } => self.verdict = Some(*verdict),
            Event::Packaged { artifacts } => self.artifacts.extend(artifacts),
            Event::Published { publication } => self.publication = Some(publication),
            Event::Ended { artifacts } => {
                self.artifacts.extend(artifacts);
                self.phase = Phase::Ended;
            }
        }
    }

    fn settle_decision(&mut self) {
        self.exchanges_settled = self.exchanges.len();
        self.offered
            .take_if(|it| !matches!(it, Move::Finish { .. }));
    }

    fn intervene(&mut self, intervention: Intervention) {
        match intervention {
            Intervention::Pause => self.pause_requested = true,
            Intervention::Cancel => self.cancel_requested = true,
            Intervention::Note { text } => self.notes.push(text),
            Intervention::Answer { text } => {
                self.notes.push(text);
                if matches!(self.phase, Phase::Waiting { .. }) {
                    self.phase = Phase::Paused { cause: None };
                }
            }
            Intervention::Decide { decision } if self.awaits_a_decision() => {
                self.offered = Some(decision);
                self.phase = Phase::Paused { cause: None };
            }
            Intervention::Decide { .. } => {}
            Intervention::Extend { by } => self.spending.extend(&by),
        }
    }

    fn start_job(
        &mut self,
        id: JobId,
        call: usize,
        artifact_inputs: BTreeMap<String, ArtifactId>,
        handle: JobHandle,
    ) {
        let made = self.due_call(call);
        self.jobs.push(Job {
            id,
            capability: made.capability.clone(),
            decision: self.decisions.len() - 1,
            call,
            state: JobState::Running,
            handle,
            inputs: made.inputs.clone(),
            artifact_inputs,
            outputs: SharedMap::default(),
            metrics: SharedMap::default(),
            artifacts: Vec::new(),
            problem: None,
            started: self.spending.seconds.used,
            seconds: None,
            last_seq: self.seq,
            is_abridged: false,
        });
        self.due.remove(&call);
        self.running.insert(id);
        self.spending.steps.used += 1;
    }

    fn end_job(&mut self, id: JobId, state: JobState) -> &mut Job {
        self.running.remove(&id);
        let job = &mut self.jobs[id.0 - 1];
        // A failure says something of the sealed rows too, so it counts as a look.
        if state != JobState::Interrupted && self.contract.is_evaluator(&job.capability) {
            self.spending.evaluations.used += 1;
        }
        job.state = state;
        job.last_seq = self.seq;
        job.seconds = Some(self.spending.seconds.used - job.started);
        job
    }

    fn note_problem(&mut self, problem: Problem) {
        if let Some(decision) = self.decisions.last_mut() {
            decision.problems.push(problem);
        }
    }
}

fn require(holds: bool, otherwise: &'static str) -> Result<(), IllegalEvent> {
    holds.then_some(()).ok_or(IllegalEvent(otherwise))
}
