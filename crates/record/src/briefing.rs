//! What a Reasoner outside the Runtime is shown, and what it may answer.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Artifact, Call, Criterion, Job, Problem, RunState, Score, Spending, TableStudy};

/// The public part of a run, for one decision.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Briefing {
    pub goal: String,
    pub seed: u64,
    pub table: Option<TableStudy>,
    pub capabilities: Vec<String>,
    pub acceptance: Vec<Criterion>,
    pub budget: Spending,
    /// How many decisions have been made.
    pub decisions: usize,
    /// The latest jobs, oldest first.
    pub jobs: Vec<Job>,
    pub artifacts: Vec<Artifact>,
    /// Why calls of the latest decision were refused or failed.
    pub problems: Vec<Problem>,
    pub score: Score,
    /// People's notes and answers.
    pub notes: Vec<String>,
}

/// One decision.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "action", rename_all = "snake_case", deny_unknown_fields)]
pub enum Move {
    /// The calls run concurrently.
    Call {
        reason: String,
        calls: Vec<Call>,
    },
    Ask {
        question: String,
    },
    /// The Runtime, not the Reasoner, then says whether the run succeeded.
    Finish {
        reason: String,
    },
}

impl Move {
    /// The question on which a run waits for its `external` reasoner.
    pub const AWAITED: &str = "What does the outside agent decide next?";
}

impl RunState {
    pub fn briefing(&self) -> Briefing {
        const JOBS: usize = 200;
        let contract = &self.contract;
        let latest = &self.jobs[self.jobs.len().saturating_sub(JOBS)..];
        let problems = self.decisions.last().map(|it| it.problems.clone());
        Briefing {
            goal: contract.goal.clone(),
            seed: contract.seed,
            table: contract.table.clone(),
            capabilities: contract
                .capabilities
                .iter()
                .map(|it| it.name.clone())
                .collect(),
            acceptance: contract.acceptance.clone(),
            budget: self.spending,
            decisions: self.decisions.len(),
            jobs: latest.iter().map(|job| self.listed_job(job)).collect(),
            artifacts: self.research_artifacts(),
            problems: problems.unwrap_or_default(),
            score: self.score(),
            notes: self.notes.clone(),
        }
    }
}
