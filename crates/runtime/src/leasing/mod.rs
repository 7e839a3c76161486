//! From a study as asked to a contract: everything that can be refused is refused here.

mod acceptance;
mod applying;
mod budget;
mod capabilities;
mod inputs;
mod material;
mod permissions;
mod proposal;
mod roles;
mod sizes;
mod source;
mod tools;

use std::path::Path;

use sa_plugins::Standing;
use sa_record::{Artifact, Code, Contract, Problem, ReasonerKind, Study, TableOutline, Term};
use sa_store::{RunFolder, RunWriter};
use serde::Serialize;
use utoipa::ToSchema;

use self::inputs::{Inputs, Intake};
use self::material::Material;
use crate::Runtime;
use crate::cluster::slurm;
use crate::copying::as_kept;
use crate::registry::Registry;

/// As a `target`, says that a model's study is not about one column, so that nothing is sealed.
const NO_TARGET: &str = "none";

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
    /// Whether the study leaves its capabilities and criteria for its model to propose.
    pub can_propose: bool,
}

/// A contract that is not yet frozen, and the artifacts that its run begins with.
pub(crate) struct Draft {
    pub contract: Contract,
    material: Material,
    /// The plugins that starting would install.
    to_install: Vec<String>,
}

impl Runtime {
    /// Starts nothing and stores nothing.
    pub fn preview(&self, study: &Study) -> Result<Preview, Problem> {
        let mut table = None;
        let completed = self.completed(study);
        let draft = completed.clone().and_then(|(completed, registry)| {
            let inputs = Inputs::read(&completed, &self.store)?;
            table = inputs.outline();
            Ok(self
                .draft_from(&completed, inputs, &registry)?
                .asked_as(study))
        });
        let drafted = draft.as_ref().map(|it| &it.contract);
        let can_propose =
            completed.is_ok_and(|it| proposal::is_open(study, &it.0.reasoner, drafted));
        let terms = draft.as_ref().map(Draft::terms).unwrap_or_default();
        let (contract, problem) = match draft {
            Ok(draft) => (Some(draft.contract), None),
            Err(problem) => (None, Some(problem)),
        };
        let studied = contract.as_ref().and_then(|it| it.table.as_ref());
        let earlier_looks = studied.map_or(Ok(0), |it| self.looks(it.sha256, None))?;
        Ok(Preview {
            contract,
            terms,
            problem,
            table,
            earlier_looks,
            can_propose,
        })
    }

    pub(crate) fn draft(&self, study: &Study) -> Result<Draft, Problem> {
        let (completed, registry) = self.completed(study)?;
        let inputs = Inputs::read(&completed, &self.store)?;
        Ok(self
            .draft_from(&completed, inputs, &registry)?
            .asked_as(study))
    }

    /// Stores the inputs and records the contract. Gives the run's writer and its providers.
    pub(crate) fn freeze(&self, draft: Draft) -> Result<(RunWriter, Registry), Problem> {
        let Draft {
            contract, material, ..
        } = draft;
        if contract.reasoner.provider.is_model() {
            self.key_for(&contract.reasoner)?;
        }
        self.begin_run(contract, |folder| material.store(folder))
    }

    pub(crate) fn begin_run(
        &self,
        contract: Contract,
        store_inputs: impl FnOnce(&RunFolder) -> Result<Vec<Artifact>, Problem>,
    ) -> Result<(RunWriter, Registry), Problem> {
        let run = self.store.new_run()?;
        let ready = store_inputs(run.folder()).and_then(|artifacts| {
            // From here until the run exists, no plugin can change.
            let settled = self.store.lock_changes()?;
            Ok((artifacts, self.registry_of(&contract)?, settled))
        });
        match ready {
            Ok((artifacts, registry, _settled)) => Ok((run.start(contract, artifacts)?, registry)),
            Err(problem) => {
                run.abandon();
                Err(problem)
            }
        }
    }

    /// The study with its reasoner and any tool that it asks for filled in, and what it may lease.
    fn completed(&self, study: &Study) -> Result<(Study, Registry), Problem> {
        sizes::check(study)?;
        let (mut study, registry) = (study.clone(), self.registry_for(study)?);
        study.reasoner = self.complete_reasoner(&study.reasoner)?;
        Ok((applying::planned(study, &registry, &self.store)?, registry))
    }

    fn registry_for(&self, study: &Study) -> Result<Registry, Problem> {
        self.registry(
            study
                .plugins
                .iter()
                .map(Path::new)
                .filter(|it| it.is_absolute()),
        )
    }

    fn draft_from(
        &self,
        study: &Study,
        inputs: Inputs,
        registry: &Registry,
    ) -> Result<Draft, Problem> {
        let permissions = permissions::check(study, &inputs.private_paths(), &self.directories())?;
        let Intake {
            inputs,
            table,
            solvers,
            material,
        } = inputs
            .prepare(study, applying::card(study, registry))
            .map_err(|it| applying::mention_idle(it, &self.plugins))?;
        let tool = tools::task(study, table.as_ref(), solvers)?;
        let mut offers = capabilities::choose(study, table.as_ref(), tool.as_ref(), registry)?;
        tools::check_permissions(&offers, &permissions)?;
        let reasoner = capabilities::reasoner(study, table.is_some(), &offers)?;
        let acceptance =
            acceptance::bind(study, table.as_ref(), tool.as_ref(), &mut offers, registry)?;
        let goal = match (study.goal.trim(), &table) {
            ("", Some(table)) if table.predictor => format!("Predict {}", table.target.label),
            ("", Some(table)) => format!("Find a formula for {}", table.target.label),
            ("", None) => format!("Run {}", capabilities::listed(&offers)),
            (goal, _) => goal.to_owned(),
        };
        let contract = Contract {
            goal,
            inputs,
            budget: budget::budget(study, &reasoner, table.as_ref(), &offers)?,
            table,
            tool,
            capabilities: offers.iter().map(|offer| offer.lease()).collect(),
            acceptance,
            permissions,
            reasoner,
            proposal: study.proposal.clone(),
            seed: study.seed,
            compute: slurm::checked(&study.compute)?,
            reproduces: None,
            by_agent: study.by_agent,
            asked: None,
        };
        if contract.reasoner.provider == ReasonerKind::Plugin {
            registry.reasoner(&contract.capabilities)?;
        }
        let on_demand = offers
            .iter()
            .filter(|it| matches!(it.standing, Standing::OnDemand));
        let mut to_install: Vec<String> = on_demand.map(|it| it.info().provider.clone()).collect();
        to_install.dedup();
        Ok(Draft {
            contract,
            material,
            to_install,
        })
    }
}

impl Draft {
    /// How many tables the Reasoner would be able to read.
    pub fn open_tables(&self) -> usize {
        self.material.public(sa_record::kinds::TABLE)
    }

    fn asked_as(mut self, study: &Study) -> Self {
        self.contract.asked = Some(as_kept(study));
        self
    }

    fn terms(&self) -> Vec<Term> {
        let mut terms = self.contract.terms();
        let line = |id| {
            format!(
                "{id}, with its dependencies, from the network. It is then enabled, and runs with your authority."
            )
        };
        if !self.to_install.is_empty() {
            let lines = self.to_install.iter().map(line).collect();
            terms.push(Term {
                title: "Installs".to_owned(),
                lines,
            });
        }
        terms
    }
}

fn invalid(message: impl Into<String>, hint: impl Into<String>) -> Problem {
    Problem::new(Code::InvalidStudy, message, hint)
}
