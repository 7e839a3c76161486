//! The run loop. What it does next follows from the record alone, so recovery is just running it.

use std::num::NonZero;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};
use std::{process, thread};

use sa_record::{
    ArtifactId, Clearance, Code, Ending, Event, JobHandle, JobId, JobState, Problem, RunState,
    kinds, names,
};
use sa_store::RunWriter;

use super::admission::{admit, research_seconds, reserved_seconds};
use super::job::{Job, Outcome};
use super::sealed::Trial;
use super::{Signals, closing};
use crate::Runtime;
use crate::reasoner::{Choice, Reasoner, evaluation_calls};

/// How often the inbox is read.
const POLL: Duration = Duration::from_millis(50);

static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));

type Finished = (JobId, Clearance, Outcome);

pub(crate) struct Driver {
    runtime: Runtime,
    writer: RunWriter,
    reasoner: Box<dyn Reasoner>,
    signals: Arc<Signals>,
    finished: (Sender<Finished>, Receiver<Finished>),
    polled: Instant,
    /// Something outside the study, such as a full disk, that the run must pause for.
    obstacle: Option<Problem>,
}

impl Driver {
    pub fn new(
        runtime: Runtime,
        writer: RunWriter,
        reasoner: Box<dyn Reasoner>,
        signals: Arc<Signals>,
    ) -> Self {
        Self {
            runtime,
            writer,
            reasoner,
            signals,
            finished: mpsc::channel(),
            polled: Instant::now(),
            obstacle: None,
        }
    }

    /// Goes on until the run ends, pauses or waits.
    pub fn run(mut self) -> Result<RunState, Problem> {
        let worked = self.work();
        self.signals.interrupt();
        worked?;
        self.writer.close()
    }

    fn work(&mut self) -> Result<(), Problem> {
        loop {
            if self.polled.elapsed() >= POLL {
                self.writer.take_requests()?;
                self.polled = Instant::now();
            }
            let run = self.writer.state();
            self.signals
                .set_seconds_left(research_seconds(run) - self.writer.elapsed());
            let halting = run.cancel_requested || run.pause_requested || self.obstacle.is_some();
            let may_start = !halting && !run.due.is_empty() && exhaustion(run, 1).is_none();
            if halting {
                self.signals.interrupt();
            }
            if may_start && run.running.len() < *CORES {
                self.start_next()?;
            } else if !run.running.is_empty() {
                self.await_a_job()?;
            } else if run.verdict.is_some() || run.cancel_requested {
                return self.close(Ending::Cancelled);
            } else if halting {
                let cause = self.obstacle.take();
                return self.writer.append(Event::Paused { cause });
            } else {
                match self.choose() {
                    Choice::Call { reason, calls } => {
                        self.writer.append(Event::Decided { reason, calls })?
                    }
                    Choice::Ask(question) => return self.writer.append(Event::Asked { question }),
                    Choice::Finish(ending) => return self.close(ending),
                }
            }
        }
    }

    /// The Reasoner's choice, except that the Runtime ends a run whose budget is spent, and lets
    /// none end with its newest result unscored.
    fn choose(&mut self) -> Choice {
        let run = self.writer.state();
        // The decision that ran out may have been followed by the Runtime's own last one.
        let choice = match exhaustion(run, 2) {
            Some(problem) => Choice::Finish(Ending::OutOfBudget(problem.clone())),
            None => self.reasoner.decide(run),
        };
        match choice {
            Choice::Finish(Ending::Finished | Ending::OutOfBudget(_)) if awaits_scoring(run) => {
                Choice::Call {
                    reason: "Score the newest formula before the run ends.".to_owned(),
                    calls: evaluation_calls(&run.contract),
                }
            }
            choice => choice,
        }
    }

    fn start_next(&mut self) -> Result<(), Problem> {
        let (run, registry) = (self.writer.state(), &self.runtime.registry);
        let Some(&call) = run.due.first() else {
            return Ok(());
        };
        let admitted = match admit(run, run.due_call(call), self.writer.elapsed(), registry) {
            Ok(admitted) => admitted,
            Err(problem) => return self.writer.append(Event::CallRefused { call, problem }),
        };
        let evaluates = admitted.clearance != Clearance::PUBLIC;
        let job = Job {
            id: run.next_job(),
            folder: self.writer.folder().clone(),
            contract: run.contract.clone(),
            inputs: run.due_call(call).inputs.clone(),
            trial: Trial::of(run, &admitted, registry)?,
            admitted,
            signals: self.signals.clone(),
            grace: if evaluates {
                reserved_seconds(run)
            } else {
                0.0
            },
            seconds_limit: run.spending.seconds.limit,
        };
        let granted = job
            .admitted
            .granted
            .iter()
            .map(|(input, it)| (input.clone(), it.id));
        let answers = job
            .trial
            .iter()
            .map(|it| (names::ANSWERS.to_owned(), it.answers().id));
        self.writer.append(Event::JobStarted {
            job: job.id,
            call,
            artifacts: granted.chain(answers).collect(),
            handle: JobHandle::Local { pid: process::id() },
        })?;
        // Intent before effect. This one sync also carries the end of the job before.
        self.writer.sync()?;
        let finished = self.finished.0.clone();
        let work = move || drop(finished.send((job.id, job.admitted.clearance, job.run())));
        thread::Builder::new()
            .spawn(work)
            .map(drop)
            .map_err(Problem::internal)
    }

    fn await_a_job(&mut self) -> Result<(), Problem> {
        self.writer.sync()?;
        let Ok((job, clearance, outcome)) = self.finished.1.recv_timeout(POLL) else {
            return Ok(());
        };
        self.signals.forget(Some(job));
        let run = self.writer.state();
        let event = match outcome {
            Outcome::Succeeded(output, made) => {
                let given = run
                    .job(job)
                    .into_iter()
                    .flat_map(|it| it.artifact_inputs.values());
                let inputs: Vec<ArtifactId> = given.copied().collect();
                let numbered = made.into_iter().zip(run.artifacts.len() + 1..);
                let artifacts = numbered.map(|(made, n)| {
                    made.into_artifact(ArtifactId(n), clearance, Some(job), inputs.clone())
                });
                Event::JobSucceeded {
                    job,
                    outputs: output.outputs,
                    metrics: output.metrics,
                    artifacts: artifacts.collect(),
                }
            }
            Outcome::Failed(problem) => {
                tracing::info!(run = %run.id, %job, code = ?problem.code, "job failed");
                Event::JobFailed { job, problem }
            }
            Outcome::Interrupted(cause) => {
                self.obstacle = self.obstacle.take().or(cause);
                Event::JobInterrupted { job }
            }
        };
        self.writer.append(event)
    }

    fn close(&mut self, ending: Ending) -> Result<(), Problem> {
        closing::close(&self.runtime, &mut self.writer, ending)
    }
}

/// What ran out, in the latest few decisions.
fn exhaustion(run: &RunState, latest: usize) -> Option<&Problem> {
    let decisions = run.decisions.iter().rev().take(latest);
    let mut problems = decisions.flat_map(|decision| &decision.problems);
    problems.find(|problem| problem.code == Code::BudgetExhausted)
}

fn awaits_scoring(run: &RunState) -> bool {
    let contract = &run.contract;
    let Some(newest) = run.newest(kinds::FORMULA) else {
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
