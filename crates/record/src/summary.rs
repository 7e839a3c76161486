//! The read models that say where a run stands.

use std::collections::BTreeMap;
use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Alternative, Application, Code, Decision, Digest, Fields, Finding, Job, JobId, JobState, Law,
    Lease, Metrics, Outcome, Parameter, Phase, Problem, Publication, Reason, ReasonerKind, RunId,
    RunState, Score, Spending, Term,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RunSummary {
    pub run_id: RunId,
    pub goal: String,
    pub state: State,
    /// Why a FAILED run failed.
    pub reason: Option<Reason>,
    /// The state or the verdict in a few words: `Accepted`, `Not accepted`, `Paused`.
    pub headline: String,
    /// What failed, paused or damaged the run.
    pub problem: Option<Problem>,
    /// What a WAITING run asks.
    pub question: Option<String>,
    /// Whether it is an outside agent, not a person, that it waits for.
    #[serde(default)]
    pub awaits_decision: bool,
    #[serde(default)]
    pub by_agent: bool,
    /// The run whose actions this one repeats.
    pub reproduces: Option<RunId>,
    pub scored: bool,
    pub provisional: bool,
    pub capabilities: Vec<Lease>,
    pub budget: Spending,
    pub jobs: JobCounts,
    #[schema(value_type = HashMap<String, f64>)]
    pub metrics: Metrics,
    pub result: RunResult,
    /// The digest by which looks at a table are counted.
    pub table_sha256: Option<Digest>,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
    #[schema(value_type = String, format = DateTime)]
    pub updated_at: Timestamp,
    /// How many events are recorded.
    pub seq: u64,
    /// The head of the hash chain. Whoever keeps it can later prove the record unchanged.
    pub log_digest: Digest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum State {
    Running,
    Waiting,
    Paused,
    /// Unfinished, not paused, and no process holds it.
    Interrupted,
    Succeeded,
    Failed,
    Cancelled,
    Damaged,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct JobCounts {
    pub running: usize,
    pub succeeded: usize,
    pub failed: usize,
    pub interrupted: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RunResult {
    /// Python syntax at full precision, over the names in `variables`.
    pub formula: Option<String>,
    /// Each feature's name, and its column.
    pub variables: BTreeMap<String, String>,
    pub target: Option<String>,
    pub parameters: Vec<Parameter>,
    pub chi2_per_dof: Option<f64>,
    pub finding: Option<Finding>,
    pub rivals: Vec<String>,
    pub looks: u32,
    /// The path of the report's readable copy.
    pub report: Option<String>,
    /// The path of a readable copy of the table that a published predictor gave.
    pub predictions: Option<String>,
    pub applied: Option<Application>,
    pub publication: Option<Publication>,
}

/// All that the Control Room shows.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Overview {
    pub summary: RunSummary,
    /// The contract in plain words.
    pub terms: Vec<Term>,
    pub score: Score,
    pub law: Option<Law>,
    /// `summary.result.finding` in words.
    pub finding: Option<String>,
    /// The latest decisions, oldest first, each with at most its first few calls.
    pub decisions: Vec<Decision>,
    /// The jobs that are running, or that were when an INTERRUPTED run was cut off.
    pub unfinished: Vec<Job>,
    /// What the latest job gave, unless the study is about a table or that job was part of a sweep.
    #[schema(value_type = HashMap<String, Value>)]
    pub outputs: Fields,
    pub activity: Option<Activity>,
    pub notes: Vec<String>,
    pub actions: Vec<Action>,
}

/// The latest word on progress.
#[derive(Clone, Debug, Default, PartialEq, Serialize, ToSchema)]
pub struct Activity {
    /// None while the run's providers are getting ready.
    pub job: Option<JobId>,
    /// From 0 to 1, where it is known.
    pub fraction: Option<f64>,
    pub message: String,
    /// A search's best formula at each complexity so far, simplest first.
    pub front: Vec<Alternative>,
}

/// What a person can do to a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Pause,
    Resume,
    Recover,
    Cancel,
    Steer,
    Answer,
    Extend,
    Verify,
    Export,
    Reproduce,
    Archive,
}

impl State {
    pub fn actions(self) -> &'static [Action] {
        use Action::*;
        match self {
            Self::Running => &[Pause, Cancel, Steer, Extend],
            Self::Waiting => &[Answer, Cancel, Steer, Extend, Verify],
            Self::Paused => &[Resume, Cancel, Steer, Extend, Verify],
            Self::Interrupted => &[Recover, Cancel, Steer, Extend, Verify],
            Self::Succeeded => &[Export, Verify, Reproduce, Archive],
            Self::Failed => &[Verify, Reproduce, Archive],
            Self::Cancelled | Self::Damaged => &[Verify, Archive],
        }
    }

    /// Whether no event can follow.
    pub fn is_final(self) -> bool {
        use State::*;
        matches!(self, Succeeded | Failed | Cancelled | Damaged)
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_uppercase())
    }
}

impl RunSummary {
    /// A run of which nothing is known but its id, and why.
    pub fn unreadable(run_id: RunId, problem: Problem, at: Timestamp) -> Self {
        let headline = match problem.code {
            Code::Damaged => "Damaged",
            _ => "Unreadable",
        };
        Self {
            run_id,
            goal: String::new(),
            state: State::Damaged,
            reason: None,
            headline: headline.to_owned(),
            problem: Some(problem),
            question: None,
            awaits_decision: false,
            by_agent: false,
            reproduces: None,
            scored: false,
            provisional: false,
            capabilities: Vec::new(),
            budget: Spending::default(),
            jobs: JobCounts::default(),
            metrics: Metrics::new(),
            result: RunResult::default(),
            table_sha256: None,
            created_at: at,
            updated_at: at,
            seq: 0,
            log_digest: Digest::default(),
        }
    }
}

impl Overview {
    /// An overview with nothing but the summary.
    pub fn bare(summary: RunSummary) -> Self {
        let mut actions = summary.state.actions().to_vec();
        actions.retain(|it| !(summary.awaits_decision && *it == Action::Answer));
        Self {
            actions,
            finding: summary.result.finding.map(|it| it.phrase().to_owned()),
            summary,
            terms: Vec::new(),
            score: Score::default(),
            law: None,
            decisions: Vec::new(),
            unfinished: Vec::new(),
            outputs: Fields::new(),
            activity: None,
            notes: Vec::new(),
        }
    }
}

impl RunState {
    /// `held` says whether some process holds the run's lock.
    pub fn state(&self, held: bool) -> State {
        match (&self.phase, self.verdict.as_ref().map(|it| it.outcome)) {
            (Phase::Active, _) if held => State::Running,
            (Phase::Active, _) => State::Interrupted,
            (Phase::Waiting { .. }, _) => State::Waiting,
            (Phase::Paused { .. }, _) => State::Paused,
            (Phase::Ended, Some(Outcome::Succeeded)) => State::Succeeded,
            (Phase::Ended, Some(Outcome::Cancelled)) => State::Cancelled,
            (Phase::Ended, _) => State::Failed,
        }
    }

    /// The verdict's score, or the best so far.
    pub fn score(&self) -> Score {
        let judged = self.verdict.as_ref().map(|it| it.score.clone());
        judged.unwrap_or_else(|| Score::of(self))
    }

    pub fn summary(&self, held: bool) -> RunSummary {
        let state = self.state(held);
        let verdict = self.verdict.as_ref().filter(|_| state.is_final());
        let score = self.score();
        let (problem, question) = match &self.phase {
            Phase::Paused { cause } => (cause.clone(), None),
            Phase::Waiting { question } => (None, Some(question.clone())),
            _ => (verdict.and_then(|it| it.problem.clone()), None),
        };
        RunSummary {
            run_id: self.id,
            goal: self.contract.goal.clone(),
            state,
            reason: verdict.and_then(|it| it.reason),
            headline: verdict.map_or_else(|| format!("{state:?}"), |it| it.headline().to_owned()),
            problem,
            question,
            awaits_decision: self.awaits_a_decision(),
            by_agent: self.contract.by_agent,
            reproduces: self.contract.reproduces,
            scored: score.is_scored(),
            provisional: verdict.is_some_and(|it| it.provisional),
            capabilities: self.contract.capabilities.clone(),
            budget: self.spending,
            jobs: self.job_counts(held),
            metrics: score.metrics,
            result: self.result(),
            table_sha256: self.contract.table.as_ref().map(|it| it.sha256),
            created_at: self.created_at,
            updated_at: self.updated_at,
            seq: self.seq,
            log_digest: self.log_digest,
        }
    }

    pub fn overview(&self, summary: RunSummary) -> Overview {
        const SHOWN: usize = 12;
        let latest = &self.decisions[self.decisions.len().saturating_sub(SHOWN)..];
        let shortened = |decision: &Decision| Decision {
            reason: decision.reason.clone(),
            calls: decision.calls.iter().take(SHOWN).cloned().collect(),
            swept: decision.swept.clone(),
            gathered: decision.gathered,
            problems: decision.problems.iter().take(SHOWN).cloned().collect(),
        };
        let (contract, score) = (&self.contract, self.score());
        // A plan may only describe its table.
        let seeks_no_fit =
            contract.reasoner.provider == ReasonerKind::Plan && score.candidate.is_none();
        let is_plain = contract.tool.is_none() && (contract.table.is_none() || seeks_no_fit);
        let job = self
            .jobs
            .last()
            .filter(|it| is_plain && self.decisions[it.decision].swept.is_empty());
        Overview {
            outputs: job.map(|it| it.outputs.to_fields()).unwrap_or_default(),
            terms: self.contract.terms(),
            score,
            law: self.verdict.as_ref().and_then(|it| it.law.clone()),
            decisions: latest.iter().map(shortened).collect(),
            unfinished: self.running_jobs().cloned().collect(),
            notes: self.notes.clone(),
            ..Overview::bare(summary)
        }
    }

    fn job_counts(&self, held: bool) -> JobCounts {
        let mut counts = JobCounts::default();
        for job in &self.jobs {
            *match job.state {
                JobState::Running if held || !job.is_local() => &mut counts.running,
                JobState::Running | JobState::Interrupted => &mut counts.interrupted,
                JobState::Succeeded => &mut counts.succeeded,
                JobState::Failed => &mut counts.failed,
            } += 1;
        }
        counts
    }

    fn result(&self) -> RunResult {
        let mut result = RunResult::default();
        if let Some(table) = &self.contract.table {
            let features = table.features.iter();
            result.variables = features
                .map(|v| (v.name.clone(), v.label.clone()))
                .collect();
            result.target = Some(table.target.label.clone());
        }
        let Some(verdict) = &self.verdict else {
            return result;
        };
        result.finding = verdict.finding;
        result.looks = verdict.looks;
        result.applied = self.application();
        result.publication = self.publication.clone();
        if let Some(law) = &verdict.law {
            result.formula = Some(law.best.formula.clone());
            result.parameters = law.parameters.clone();
            result.chi2_per_dof = law.chi2_per_dof;
            result.rivals = law.rivals.iter().map(|it| it.formula.clone()).collect();
        }
        result
    }
}
