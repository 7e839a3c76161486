//! Acceptance. Only this code declares success, and only from what is recorded.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Artifact, ArtifactId, Criterion, Job, JobId, JobState, Law, Metrics, Problem, RunState,
    TableStudy, kinds, names,
};

/// Why the work stopped.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Finished,
    OutOfBudget(Problem),
    Error(Problem),
    Cancelled,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Verdict {
    pub outcome: Outcome,
    /// Why it failed.
    pub reason: Option<Reason>,
    pub problem: Option<Problem>,
    #[serde(flatten)]
    pub score: Score,
    pub law: Option<Law>,
    pub finding: Option<Finding>,
    /// Whether it rests on one holdout of too few rows, or of too few of some class.
    pub provisional: bool,
    /// How often this table's sealed rows have been scored, by this run and by others.
    pub looks: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Succeeded,
    Failed,
    Cancelled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    NotAccepted,
    BudgetExhausted,
    Error,
}

/// What kind of result a formula is. Accepted does not mean true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    WithinNoise,
    Approximation,
    NoRelation,
}

/// The best result so far, against the criteria.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Score {
    pub checks: Vec<Check>,
    #[schema(value_type = HashMap<String, f64>)]
    pub metrics: Metrics,
    /// The formula, predictor or package that was scored, or else the newest formula.
    pub candidate: Option<ArtifactId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Check {
    #[serde(flatten)]
    pub criterion: Criterion,
    pub value: Option<f64>,
    pub job: Option<JobId>,
    pub met: bool,
}

impl Score {
    /// The result that comes closest to meeting every criterion, each by its own capability.
    pub fn of(run: &RunState) -> Self {
        let succeeded = || run.jobs.iter().filter(|it| it.state == JobState::Succeeded);
        let criteria = &run.contract.acceptance;
        let mut results: BTreeMap<Subject, Vec<&Job>> = BTreeMap::new();
        for job in succeeded() {
            if criteria.iter().any(|it| it.capability == job.capability) {
                results.entry(subject(run, job)).or_default().push(job);
            }
        }
        let scores = results.values().map(|jobs| Self::by(run, jobs));
        let best = scores.min_by(|a, b| {
            let (a, b) = (a.distance(), b.distance());
            a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))
        });
        best.unwrap_or_else(|| {
            let latest = succeeded().rfind(|job| criteria.is_empty() && !job.metrics.is_empty());
            let mut score = Self::by(run, latest.as_slice());
            let newest = run.newest(&[kinds::FORMULA]).map(|it| it.id);
            score.candidate = score.candidate.or(newest);
            score
        })
    }

    /// Whether any criterion was measured.
    pub fn is_scored(&self) -> bool {
        self.checks.iter().any(|check| check.value.is_some())
    }

    /// Whether there are criteria and all are met.
    pub fn is_accepted(&self) -> bool {
        !self.checks.is_empty() && self.checks.iter().all(|check| check.met)
    }

    /// How many of the working rows' classes were not among the sealed ones.
    pub fn unscored_classes(&self, table: &TableStudy) -> usize {
        let scored = self
            .metrics
            .get("baseline_balanced_accuracy")
            .map(|chance| chance.recip().round());
        let both = table.classes.zip(scored);
        both.map_or(0, |(all, scored)| all.saturating_sub(scored as usize))
    }

    /// The score that these jobs give the one result that they are about.
    fn by(run: &RunState, jobs: &[&Job]) -> Self {
        let check = |criterion: &Criterion| {
            let job = jobs
                .iter()
                .rfind(|it| it.capability == criterion.capability);
            let value = job.and_then(|job| job.metrics.get(&criterion.metric).copied());
            Check {
                criterion: criterion.clone(),
                value,
                job: job.map(|job| job.id),
                met: value.is_some_and(|value| criterion.shortfall(value) == 0.0),
            }
        };
        let touched = jobs.iter().flat_map(|job| {
            let given = job.artifact_inputs.get(names::CANDIDATE);
            given.into_iter().chain(&job.artifacts)
        });
        let is_candidate = |it: &Artifact| kinds::CANDIDATES.contains(&&*it.kind);
        Self {
            checks: run.contract.acceptance.iter().map(check).collect(),
            metrics: jobs.iter().flat_map(|job| job.metrics.entries()).collect(),
            candidate: touched
                .copied()
                .find(|&id| run.artifact(id).is_some_and(is_candidate)),
        }
    }

    /// How many criteria are unmet, and by how much in all.
    fn distance(&self) -> (usize, f64) {
        let shortfall = |check: &Check| {
            let value = check.value.map(|value| check.criterion.shortfall(value));
            value.unwrap_or(f64::INFINITY)
        };
        let unmet = self.checks.iter().filter(|check| !check.met);
        (unmet.clone().count(), unmet.map(shortfall).sum())
    }
}

impl Verdict {
    /// `law` describes the score's candidate.
    pub fn new(run: &RunState, ending: Ending, score: Score, law: Option<Law>, looks: u32) -> Self {
        let accepted = score.is_accepted();
        let failed = |reason, problem| (Outcome::Failed, Some(reason), problem);
        let (outcome, reason, problem) = match ending {
            Ending::Cancelled => (Outcome::Cancelled, None, None),
            Ending::Error(problem) => failed(Reason::Error, Some(problem)),
            Ending::OutOfBudget(problem) if !accepted => {
                failed(Reason::BudgetExhausted, Some(problem))
            }
            Ending::Finished if !accepted && !score.checks.is_empty() => {
                let last = run.jobs.last().and_then(|job| job.problem.clone());
                failed(Reason::NotAccepted, last)
            }
            Ending::Finished | Ending::OutOfBudget(_) => (Outcome::Succeeded, None, None),
        };
        let table = run.contract.table.as_ref();
        Self {
            outcome,
            reason,
            problem,
            finding: law.as_ref().and_then(|law| Finding::of(law, &score)),
            provisional: score.is_scored()
                && table.is_some_and(|it| it.is_provisional() || score.unscored_classes(it) > 0),
            score,
            law,
            looks,
        }
    }

    /// The verdict in a few words.
    pub fn headline(&self) -> &'static str {
        match (self.outcome, self.reason) {
            (Outcome::Cancelled, _) => "Cancelled",
            (Outcome::Succeeded, _) if !self.score.is_scored() => {
                "Finished, not independently scored"
            }
            (Outcome::Succeeded, _) if self.provisional => "Accepted, provisionally",
            (Outcome::Succeeded, _) => "Accepted",
            (_, Some(Reason::NotAccepted)) => "Not accepted",
            (_, Some(Reason::BudgetExhausted)) => "Out of budget",
            (_, Some(Reason::Error) | None) => "Failed",
        }
    }
}

impl Finding {
    pub fn phrase(self) -> &'static str {
        match self {
            Self::WithinNoise => "fits within the noise",
            Self::Approximation => "an approximation: the residuals show structure",
            Self::NoRelation => "no relation found",
        }
    }

    /// A relation needs a sealed score that is accepted, or that is clear of zero.
    fn of(law: &Law, score: &Score) -> Option<Self> {
        let clear_of_zero = *score.metrics.get(names::R2_LOW)? > 0.0;
        let beats_the_mean = *score.metrics.get(names::R2)? > 0.0;
        let related = clear_of_zero || (beats_the_mean && score.is_accepted());
        Some(match (related && !law.is_constant, &law.structure) {
            (false, _) => Self::NoRelation,
            (true, Some(_)) => Self::Approximation,
            (true, None) => Self::WithinNoise,
        })
    }
}

/// The result that a job's metrics are about.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Artifact(ArtifactId),
    Job(JobId),
}

/// An evaluator speaks of the artifact that it was given; any other job of the first that it made.
fn subject(run: &RunState, job: &Job) -> Subject {
    let artifact = if run.contract.is_evaluator(&job.capability) {
        let made_by_a_job = |id: &&ArtifactId| run.artifact(**id).is_some_and(|a| a.job.is_some());
        let candidate = job.artifact_inputs.get(names::CANDIDATE);
        candidate.or_else(|| job.artifact_inputs.values().find(made_by_a_job))
    } else {
        job.artifacts.first()
    };
    artifact.map_or(Subject::Job(job.id), |&id| Subject::Artifact(id))
}
