//! Starting, resuming and steering runs, whichever process holds them.

use std::path::Path;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use sa_record::{
    APP_VERSION, Action, Activity, Code, Contract, Event, Intervention, Move, Overview, Phase,
    Problem, RunId, RunState, State, Study, json_excess,
};
use sa_store::{Bulletin, Progress, RunFolder, RunWriter};

use crate::Runtime;
use crate::execution::{Driver, Signals};
use crate::registry::Registry;
use crate::runtime::lock;

const MAX_NOTE_BYTES: usize = 64 << 10;
const MAX_CALLS: usize = 64;
/// How long to wait for a run's writer to act on a request.
const PATIENCE: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(10);

/// A run that this process is driving. Dropping this lets it go on in the background.
pub struct ActiveRun {
    id: RunId,
    bulletin: Bulletin,
    signals: Arc<Signals>,
    thread: JoinHandle<Result<Overview, Problem>>,
}

impl ActiveRun {
    pub fn id(&self) -> RunId {
        self.id
    }

    /// What has been recorded since this was last asked.
    pub fn progress(&self) -> Progress {
        self.bulletin.take()
    }

    pub fn activity(&self) -> Option<Activity> {
        self.signals.activity()
    }

    pub fn is_at_rest(&self) -> bool {
        self.thread.is_finished()
    }

    /// Waits until the run ends, pauses or asks a question.
    pub fn wait(self) -> Result<Overview, Problem> {
        let ended = self.thread.join();
        ended.unwrap_or_else(|_| Err(Problem::internal("the run's thread panicked")))
    }
}

impl Runtime {
    /// Freezes a contract for the study and starts the run.
    pub fn start(&self, study: &Study) -> Result<ActiveRun, Problem> {
        let _in_place = self.stay_in_place()?;
        let (writer, registry) = self.freeze(self.draft(study)?)?;
        tracing::info!(run = %writer.state().id, "started");
        self.drive(writer, registry)
    }

    /// Goes on with a paused run, or recovers an interrupted one.
    pub fn resume(&self, run: &str) -> Result<ActiveRun, Problem> {
        let _in_place = self.stay_in_place()?;
        let folder = self.store.find_run(run)?;
        self.require(&folder, &[Action::Resume, Action::Recover], "resumed")?;
        let running = || refusal(folder.id(), State::Running, "resumed");
        let mut writer = folder.writer()?.ok_or_else(running)?;
        let state = writer.state();
        if state.phase == Phase::Ended {
            return Err(refusal(state.id, state.state(false), "resumed"));
        }
        folder.check_all(&state.artifacts)?;
        let registry = self.registry_of(&state.contract)?;
        // A pause that the last writer never got to is spent by this resumption.
        writer.take_requests()?;
        mark_unfinished(&mut writer)?;
        let app_version = APP_VERSION.to_owned();
        writer.append(Event::Resumed { app_version })?;
        writer.sync()?;
        tracing::info!(run = %folder.id(), "resumed");
        self.drive(writer, registry)
    }

    /// Adds a person's record to a run. Returns once it is recorded, and for a pause or a
    /// cancellation once the run has stopped.
    pub fn intervene(&self, run: &str, intervention: &Intervention) -> Result<Overview, Problem> {
        let _in_place = self.stay_in_place()?;
        let folder = self.store.find_run(run)?;
        let (action, done) = check_intervention(intervention)?;
        self.require(&folder, &[action], done)?;
        if matches!(intervention, Intervention::Decide { .. })
            && !self.with_state(run, RunState::awaits_a_decision)?
        {
            let message = format!(
                "Run {} waits for a person's answer, not for a decision.",
                folder.id()
            );
            return Err(Problem::new(
                Code::Refused,
                message,
                "Look again once it is answered.",
            ));
        }
        let id = folder.post(intervention)?;
        let stops = matches!(action, Action::Pause | Action::Cancel);
        let deadline = Instant::now() + PATIENCE;
        loop {
            let (recorded, state, unsettled) = self.read(&folder, |replay, held| {
                let run = &replay.state;
                let unsettled =
                    run.cancel_requested || (run.pause_requested && run.phase == Phase::Active);
                Ok((
                    run.interventions.contains(&id),
                    run.state(held),
                    unsettled || held,
                ))
            })?;
            if recorded && (state.is_final() || !(stops && unsettled)) {
                return self.overview(run);
            }
            if state.is_final() {
                folder.withdraw(&id)?;
                return Err(refusal(folder.id(), state, done));
            }
            if let Some(writer) = folder.writer()? {
                self.settle(writer)?;
            } else if Instant::now() < deadline {
                thread::sleep(POLL);
            } else if recorded {
                return self.overview(run);
            } else {
                let message = format!(
                    "The process that holds run {} does not answer.",
                    folder.id()
                );
                let hint = "The request is kept, and takes effect when that process goes on.";
                return Err(Problem::new(Code::Refused, message, hint));
            }
        }
    }

    /// The runs that this process is driving.
    pub fn active_runs(&self) -> Vec<RunId> {
        lock(&self.driving).keys().copied().collect()
    }

    /// Pauses every run that this process is driving, as it should before it exits.
    pub fn pause_all(&self) {
        thread::scope(|scope| {
            for id in self.active_runs() {
                scope.spawn(move || self.intervene(&id.to_string(), &Intervention::Pause));
            }
        });
    }

    pub(crate) fn require(
        &self,
        folder: &RunFolder,
        any_of: &[Action],
        done: &str,
    ) -> Result<(), Problem> {
        let state = self.read(folder, |replay, held| Ok(replay.state.state(held)))?;
        let allowed = any_of.iter().any(|action| state.actions().contains(action));
        allowed
            .then_some(())
            .ok_or_else(|| refusal(folder.id(), state, done))
    }

    /// Records the waiting requests of a run that nobody is driving, and does no research.
    fn settle(&self, mut writer: RunWriter) -> Result<(), Problem> {
        if writer.state().phase == Phase::Ended {
            return Ok(());
        }
        writer.take_requests()?;
        let state = writer.state();
        if state.cancel_requested || (state.pause_requested && state.phase == Phase::Active) {
            mark_unfinished(&mut writer)?;
            // Stopping needs no provider, so a run can be cancelled even if its plugin is gone.
            return self.drive(writer, Registry::default())?.wait().map(drop);
        }
        writer.close().map(drop)
    }

    /// The providers that a contract names, or why one of them is no longer to be had.
    pub(crate) fn registry_of(&self, contract: &Contract) -> Result<Registry, Problem> {
        let folders = contract
            .capabilities
            .iter()
            .filter_map(|it| it.directory.as_deref());
        let registry =
            Registry::clone(&self.resident).with_plugins(&self.plugins, folders.map(Path::new))?;
        let mut leases = contract.capabilities.iter();
        leases.try_for_each(|lease| registry.leased(lease).map(drop))?;
        Ok(registry)
    }

    pub(crate) fn drive(
        &self,
        writer: RunWriter,
        registry: Registry,
    ) -> Result<ActiveRun, Problem> {
        let (id, bulletin) = (writer.state().id, writer.bulletin());
        let signals = Arc::new(Signals::default());
        let driver = Driver::new(self.clone(), writer, registry, signals.clone());
        lock(&self.unrecorded).remove(&id);
        lock(&self.driving).insert(id, signals.clone());
        let (runtime, own) = (self.clone(), signals.clone());
        let thread = thread::Builder::new().name(format!("run {id}"));
        let thread = thread.spawn(move || runtime.let_go(id, &own, driver.run()));
        let thread = thread.map_err(Problem::internal)?;
        Ok(ActiveRun {
            id,
            bulletin,
            signals,
            thread,
        })
    }

    fn let_go(
        &self,
        id: RunId,
        signals: &Arc<Signals>,
        ended: Result<RunState, Problem>,
    ) -> Result<Overview, Problem> {
        // The run may have been resumed already, under other signals.
        lock(&self.driving).retain(|_, kept| !Arc::ptr_eq(kept, signals));
        let state = ended.map_err(|mut problem| {
            tracing::error!(run = %id, %problem, "could not go on");
            lock(&self.unrecorded).insert(id, problem.clone());
            if problem.code == Code::Storage {
                problem.hint += &format!(" `scientific-agent resume {id}` goes on with the run.");
            }
            problem
        })?;
        tracing::info!(run = %id, state = %state.state(false), "at rest");
        let overview = self.overview_of(&state, false);
        self.store.keep_summary(&overview.summary);
        Ok(overview)
    }
}

/// Jobs that were running when their process died have no result. Those on a cluster have gone on.
fn mark_unfinished(writer: &mut RunWriter) -> Result<(), Problem> {
    let local = writer.state().running_jobs().filter(|it| it.is_local());
    let unfinished: Vec<_> = local.map(|it| it.id).collect();
    let mut events = unfinished
        .into_iter()
        .map(|job| Event::JobInterrupted { job });
    events.try_for_each(|event| writer.append(event))
}

/// The action that an intervention is, and its past participle.
fn check_intervention(intervention: &Intervention) -> Result<(Action, &'static str), Problem> {
    let invalid = |message: &str, hint: &str| Err(Problem::new(Code::InvalidInput, message, hint));
    let json = serde_json::to_vec(intervention).map_err(Problem::internal)?;
    if let Some(limit) = json_excess(&json) {
        let message = format!("The decision is over the limit of {limit}.");
        return Err(Problem::new(
            Code::TooLarge,
            message,
            "Pass large inputs as artifacts.",
        ));
    }
    match intervention {
        Intervention::Note { text } | Intervention::Answer { text }
            if text.trim().is_empty() || text.len() > MAX_NOTE_BYTES =>
        {
            invalid(
                "The text is empty, or over 64 KiB.",
                "Write a few sentences.",
            )
        }
        Intervention::Extend { by }
            if by.first_unusable().is_some() || *by == Default::default() =>
        {
            invalid(
                "An extension needs amounts above zero.",
                "Give steps, seconds, evaluations, tokens or cost.",
            )
        }
        Intervention::Decide {
            decision: Move::Call { calls, .. },
        } if !(1..=MAX_CALLS).contains(&calls.len()) => {
            invalid("A decision makes 1 to 64 calls.", "Use `sweep` for more.")
        }
        Intervention::Decide {
            decision:
                Move::Call { reason: text, .. }
                | Move::Finish { reason: text }
                | Move::Ask { question: text },
        } if text.len() > MAX_NOTE_BYTES => {
            invalid("The text is over 64 KiB.", "Write a few sentences.")
        }
        Intervention::Decide { .. } => Ok((Action::Answer, "given a decision")),
        Intervention::Pause => Ok((Action::Pause, "paused")),
        Intervention::Cancel => Ok((Action::Cancel, "cancelled")),
        Intervention::Note { .. } => Ok((Action::Steer, "steered")),
        Intervention::Answer { .. } => Ok((Action::Answer, "answered")),
        Intervention::Extend { .. } => Ok((Action::Extend, "extended")),
    }
}

fn refusal(id: RunId, state: State, done: &str) -> Problem {
    let hint = match state {
        State::Running => {
            "It is running in this or another process; watch it, pause it or cancel it."
        }
        State::Waiting => "Answer its question first.",
        State::Paused | State::Interrupted => "Resume it, or cancel it.",
        _ => "It has ended; `status` shows how.",
    };
    let message = format!("Run {id} is {state}, so it cannot be {done}.");
    Problem::new(Code::Refused, message, hint)
}
