//! From a study as asked to a contract: everything that can be refused is refused here.

mod acceptance;
mod capabilities;
mod inputs;
mod material;

use sa_record::{
    Budget, Code, Contract, Problem, ReasonerKind, ReasonerSpec, Step, Study, TableOutline, Term,
};
use sa_store::{RunWriter, Store};
use serde::Serialize;
use utoipa::ToSchema;

use self::inputs::Inputs;
use self::material::Material;
use crate::Runtime;

const MAX_GOAL_BYTES: usize = 64 << 10;
const MAX_PLAN_JOBS: usize = 1_000_000;

/// The contract that a study would get, or why it would get none.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Preview {
    pub contract: Option<Contract>,
    /// The contract in plain words.
    pub terms: Vec<Term>,
    pub problem: Option<Problem>,
    /// The study's table, whenever it could be read.
    pub table: Option<TableOutline>,
    /// How often earlier runs have scored on this table.
    pub earlier_looks: u32,
}

/// A contract that is not yet frozen, and the artifacts that its run begins with.
pub(crate) struct Draft {
    contract: Contract,
    material: Material,
}

impl Runtime {
    /// Starts nothing and stores nothing.
    pub fn preview(&self, study: &Study) -> Result<Preview, Problem> {
        let mut table = None;
        let draft = Inputs::read(study, &self.store).and_then(|inputs| {
            table = inputs.outline();
            self.draft_from(study, inputs)
        });
        let (contract, problem) = match draft {
            Ok(draft) => (Some(draft.contract), None),
            Err(problem) => (None, Some(problem)),
        };
        let studied = contract.as_ref().and_then(|it| it.table.as_ref());
        Ok(Preview {
            earlier_looks: studied.map_or(Ok(0), |it| self.looks(it.sha256, None))?,
            terms: contract.as_ref().map(Contract::terms).unwrap_or_default(),
            contract,
            problem,
            table,
        })
    }

    pub(crate) fn draft(&self, study: &Study) -> Result<Draft, Problem> {
        self.draft_from(study, Inputs::read(study, &self.store)?)
    }

    fn draft_from(&self, study: &Study, inputs: Inputs) -> Result<Draft, Problem> {
        check_sizes(study)?;
        let (inputs, table, material) = inputs.prepare(study)?;
        let mut offers = capabilities::choose(study, table.as_ref(), &self.registry)?;
        let reasoner = capabilities::reasoner(study, table.is_some(), &offers)?;
        let acceptance = acceptance::bind(study, table.is_some(), &mut offers, &self.registry)?;
        let goal = match (study.goal.trim(), &table) {
            ("", Some(table)) => format!("Find a formula for {}", table.target.label),
            ("", None) => format!("Run {}", capabilities::listed(&offers)),
            (goal, _) => goal.to_owned(),
        };
        let contract = Contract {
            goal,
            inputs,
            table,
            capabilities: offers.iter().map(|offer| offer.lease()).collect(),
            acceptance,
            budget: budget(study, &reasoner)?,
            permissions: study.permissions.clone(),
            reasoner,
            proposal: study.proposal.clone(),
            seed: study.seed,
        };
        Ok(Draft { contract, material })
    }
}

impl Draft {
    pub fn freeze(self, store: &Store) -> Result<RunWriter, Problem> {
        let run = store.new_run()?;
        match self.material.store(run.folder()) {
            Ok(artifacts) => run.start(self.contract, artifacts),
            Err(problem) => {
                run.abandon();
                Err(problem)
            }
        }
    }
}

fn invalid(message: impl Into<String>, hint: impl Into<String>) -> Problem {
    Problem::new(Code::InvalidStudy, message, hint)
}

fn check_sizes(study: &Study) -> Result<(), Problem> {
    let too_large = |message: &str, hint| Err(Problem::new(Code::TooLarge, message, hint));
    if study.goal.len() > MAX_GOAL_BYTES {
        return too_large("The request is over 64 KiB.", "Attach long text as a file.");
    }
    if planned_jobs(&study.reasoner) > MAX_PLAN_JOBS {
        return too_large("The plan has over a million jobs.", "Use a coarser grid.");
    }
    Ok(())
}

fn planned_jobs(reasoner: &ReasonerSpec) -> usize {
    let jobs = reasoner.steps.iter().map(Step::jobs);
    jobs.fold(0, usize::saturating_add)
}

fn budget(study: &Study, reasoner: &ReasonerSpec) -> Result<Budget, Problem> {
    let asked = &study.budget;
    if let Some(limit) = asked.first_unusable() {
        let message = format!("The budget's `{limit}` is not a number above zero.");
        return Err(invalid(
            message,
            "Raise it, or leave it out for the default.",
        ));
    }
    let seconds = match reasoner.provider {
        ReasonerKind::Auto => 30.0,
        _ => 3600.0,
    };
    Ok(Budget {
        steps: asked.steps.unwrap_or(50 + planned_jobs(reasoner) as u32),
        seconds: asked.seconds.unwrap_or(seconds),
        evaluations: asked.evaluations.unwrap_or(3),
        tokens: asked.tokens,
        cost_usd: asked.cost_usd,
    })
}
