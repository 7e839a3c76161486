//! The run loop. What it does next follows from the record alone, so recovery is just running it.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};
use std::{process, thread};

use sa_record::{
    Artifact, ArtifactId, Clearance, Code, Ending, Event, Fields, JobHandle, JobId, Phase, Problem,
    RunState, Visibility,
};
use sa_store::RunWriter;

use super::Signals;
use super::admission::{Admitted, admit, research_seconds, reserved_seconds};
use super::deciding::exhaustion;
use super::dispatch::is_for_cluster;
use super::gathering::awaits_gathering;
use super::job::{Job, Made, Outcome};
use super::sealed::Trial;
use crate::Runtime;
use crate::registry::Registry;

/// How often the inbox is read.
const POLL: Duration = Duration::from_millis(50);

static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));

pub(super) type Finished = (JobId, Clearance, Outcome);

pub(crate) struct Driver {
    pub(super) runtime: Runtime,
    pub(super) writer: RunWriter,
    pub(super) registry: Registry,
    pub(super) signals: Arc<Signals>,
    pub(super) finished: (Sender<Finished>, Receiver<Finished>),
    /// How many jobs are running here, and how many are being watched on the cluster.
    local: usize,
    pub(super) watched: usize,
    polled: Instant,
    /// Something outside the study, such as a full disk, that the run must pause for.
    pub(super) obstacle: Option<Problem>,
}

impl Driver {
    pub fn new(
        runtime: Runtime,
        writer: RunWriter,
        registry: Registry,
        signals: Arc<Signals>,
    ) -> Self {
        Self {
            runtime,
            writer,
            registry,
            signals,
            finished: mpsc::channel(),
            local: 0,
            watched: 0,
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

    /// Does slow work on another thread, and meanwhile records people's requests.
    pub(super) fn attend<T: Send>(
        &mut self,
        work: impl FnOnce(&Signals) -> T + Send,
    ) -> Result<T, Problem> {
        self.writer.sync()?;
        let (signals, (done, result)) = (self.signals.clone(), mpsc::channel());
        let attended = thread::scope(|scope| {
            let signals = &*signals;
            scope.spawn(move || done.send(work(signals)).map_err(drop));
            loop {
                match result.recv_timeout(POLL) {
                    Ok(result) => return Ok(result),
                    Err(RecvTimeoutError::Timeout) => {
                        self.listen().inspect_err(|_| signals.interrupt())?
                    }
                    Err(RecvTimeoutError::Disconnected) => {
                        return Err(Problem::internal("a thread panicked"));
                    }
                };
            }
        });
        self.signals.forget(None);
        attended
    }

    fn work(&mut self) -> Result<(), Problem> {
        if let Some(problem) = self.prepare()? {
            return self.close(Ending::Error(problem));
        }
        if !self.listen()? {
            self.reattach()?;
        }
        loop {
            let halting = self.listen()?;
            let run = self.writer.state();
            let next = next_call(run).filter(|_| !halting);
            if next.is_some_and(|call| is_for_cluster(run, call)) {
                self.send_to_cluster()?;
            } else if let Some(call) = next.filter(|_| self.local < *CORES) {
                self.start(call)?;
            } else if self.local + self.watched > 0 {
                self.await_a_job()?;
            } else if run.verdict.is_some() || run.cancel_requested {
                return self.close(Ending::Cancelled);
            } else if halting {
                let cause = self.obstacle.take();
                return self.writer.append(Event::Paused { cause });
            } else if run.phase != Phase::Active {
                return Ok(());
            } else if awaits_gathering(run) {
                self.gather()?;
            } else if let Some(ending) = self.decide()? {
                return self.close(ending);
            }
        }
    }

    /// Records people's requests, passes them on to what is running, and says whether to halt.
    fn listen(&mut self) -> Result<bool, Problem> {
        if self.polled.elapsed() >= POLL {
            self.writer.take_requests()?;
            self.polled = Instant::now();
        }
        let run = self.writer.state();
        self.signals
            .set_seconds_left(research_seconds(run) - self.writer.elapsed());
        let halting = run.cancel_requested || run.pause_requested || self.obstacle.is_some();
        if halting {
            self.signals.interrupt();
        }
        Ok(halting)
    }

    /// Lets the leased providers get ready, at no cost to the run. Gives why one could not.
    fn prepare(&mut self) -> Result<Option<Problem>, Problem> {
        let halting = self.listen()?;
        let run = self.writer.state();
        let leases = run.contract.capabilities.iter();
        let offers: Vec<_> = leases
            .filter_map(|lease| self.registry.leased(lease).ok().cloned())
            .collect();
        if halting || run.verdict.is_some() {
            return Ok(None);
        }
        self.writer.set_charging(false);
        let prepared = self.attend(|signals| {
            offers
                .iter()
                .try_for_each(|it| it.capability().prepare(signals))
        })?;
        self.writer.set_charging(true);
        Ok(match prepared.and_then(|()| self.record_environments()) {
            Err(problem) if problem.code == Code::Storage => {
                self.obstacle = Some(problem);
                None
            }
            prepared => prepared.err().filter(|_| !self.signals.is_interrupted()),
        })
    }

    fn record_environments(&mut self) -> Result<(), Problem> {
        let (run, mut environments) = (self.writer.state(), BTreeMap::new());
        let leases = run.contract.capabilities.iter();
        for lease in leases.filter(|it| it.package_sha256.is_some() && it.directory.is_none()) {
            let id = self.runtime.plugins.environment_id(&lease.provider)?;
            environments.extend(id.map(|id| (lease.provider.clone(), id)));
        }
        if environments == run.environments {
            return Ok(());
        }
        self.writer.append(Event::Prepared { environments })
    }

    /// Records the start of a due call, or else its refusal.
    pub(super) fn begin(&mut self, call: usize, handle: JobHandle) -> Result<Option<Job>, Problem> {
        let (run, registry) = (self.writer.state(), &self.registry);
        let admitted = match admit(run, run.due_call(call), self.writer.elapsed(), registry) {
            Ok(admitted) => admitted,
            Err(problem) => {
                return self
                    .writer
                    .append(Event::CallRefused { call, problem })
                    .map(|()| None);
            }
        };
        let job = self.job(
            run.next_job(),
            run.due_call(call).inputs.to_fields(),
            admitted,
        );
        let artifacts = job.given();
        self.writer.append(Event::JobStarted {
            job: job.id,
            call,
            artifacts,
            handle,
        })?;
        Ok(Some(job))
    }

    fn start(&mut self, call: usize) -> Result<(), Problem> {
        let Some(job) = self.begin(call, JobHandle::Local { pid: process::id() })? else {
            return Ok(());
        };
        self.local += 1;
        // Intent before effect. This one sync also carries the end of the job before.
        self.writer.sync()?;
        let finished = self.finished.0.clone();
        let work = move || {
            drop(finished.send((
                job.id,
                job.admitted.clearance,
                job.run(job.admitted.offer.capability()),
            )))
        };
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
        match run.job(job).is_some_and(|it| it.is_local()) {
            true => self.local -= 1,
            false => self.watched -= 1,
        }
        let event = match outcome {
            Outcome::Detached(cause) => {
                self.obstacle = self.obstacle.take().or(cause);
                return Ok(());
            }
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

    pub(super) fn job(&self, id: JobId, inputs: Fields, admitted: Admitted) -> Job {
        let run = self.writer.state();
        let is_scoring = run.contract.is_scoring(&admitted.offer.info().spec.name);
        Job {
            id,
            runtime: self.runtime.clone(),
            folder: self.writer.folder().clone(),
            contract: run.contract.clone(),
            inputs,
            trial: Trial::of(run, &admitted, &self.registry),
            admitted,
            signals: self.signals.clone(),
            grace: if is_scoring {
                reserved_seconds(run)
            } else {
                0.0
            },
            seconds_limit: run.spending.seconds.limit,
        }
    }

    /// Stores files that the Runtime made itself, as the next artifacts.
    pub(super) fn store_own(
        &self,
        files: impl IntoIterator<Item = (String, &'static str, Vec<u8>)>,
        inputs: &[ArtifactId],
    ) -> Result<Vec<Artifact>, Problem> {
        let store = |((name, kind, content), n): ((String, &str, Vec<u8>), usize)| {
            let blob = (self.writer.folder()).put(Visibility::Public, &mut &content[..])?;
            let made = Made {
                name,
                kind: kind.to_owned(),
                blob,
            };
            Ok(made.into_artifact(ArtifactId(n), Clearance::PUBLIC, None, inputs.to_vec()))
        };
        let first = self.writer.state().next_artifact().0;
        files.into_iter().zip(first..).map(store).collect()
    }
}

/// The next call that is due, unless the budget has run out.
pub(super) fn next_call(run: &RunState) -> Option<usize> {
    run.due
        .first()
        .copied()
        .filter(|_| exhaustion(run, 1).is_none())
}
