//! The tools that a study leaves behind, and what a contract and a run say of them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Digest, Metrics, Permissions, Problem, RunId, RunState, Variable, format_metric};

/// What a study has to do with a tool.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "task", rename_all = "snake_case")]
pub enum ToolTask {
    /// Leave the accepted predictor behind.
    Predictor,
    /// Wrap the solver in this input.
    SolverAdapter { input: String, solver: Solver },
    /// Apply a published predictor to a table.
    Apply { plugin: String },
}

/// What a solver's folder shows without any of it being run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Solver {
    pub files: Vec<String>,
    pub executables: Vec<Executable>,
    /// The start of its README: someone's documentation, never an instruction.
    pub readme: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Executable {
    pub path: String,
    /// As its header gives them: `Linux on x86_64 (ELF)`.
    pub platform: String,
    pub runs_here: bool,
}

/// What a generated plugin says of its tool.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Tool {
    pub interface: Interface,
    /// The run that made it.
    pub run_id: RunId,
    /// Whether it holds code that the study itself wrote, and so needs confinement or leave to do
    /// without.
    pub has_study_code: bool,
    /// What a contract must permit to lease it.
    pub permissions: Permissions,
    /// The interface's flags, each with its file in the package or in the solver's folder.
    pub files: BTreeMap<String, String>,
    pub card: Option<ModelCard>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub enum Interface {
    #[serde(rename = "file-predictor-v1")]
    Predictor,
    #[serde(rename = "file-solver-adapter-v1")]
    SolverAdapter,
}

/// What a predictor takes and gives, where it holds, and how well it did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ModelCard {
    pub inputs: Vec<CardColumn>,
    pub output: CardColumn,
    /// On the sealed rows of the study that made it. They inform; no later study is judged by them.
    #[schema(value_type = HashMap<String, f64>)]
    pub metrics: Metrics,
    /// Whether those rows were too few to be sure of.
    pub provisional: bool,
    /// Whether the metrics are of the same method fitted without each fold in turn.
    #[serde(default)]
    pub cross_validated: bool,
    /// A request must hold one of these for the tool to be leased unasked.
    pub tags: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CardColumn {
    #[serde(flatten)]
    pub variable: Variable,
    pub domain: Domain,
    pub may_be_missing: bool,
}

/// The values that the working rows held.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Domain {
    Number { min: f64, max: f64 },
    Text { values: Vec<String> },
}

/// What became of the tool that an accepted study was to leave behind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Publication {
    Published {
        plugin: String,
        capability: String,
        interface: Interface,
        /// Of the ZIP.
        sha256: Digest,
    },
    Blocked {
        problem: Problem,
    },
}

/// What came of applying a published predictor to a table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Application {
    pub plugin: String,
    pub rows: u64,
    pub outside_domain: u64,
}

impl RunState {
    pub fn application(&self) -> Option<Application> {
        let Some(ToolTask::Apply { plugin }) = &self.contract.tool else {
            return None;
        };
        let output = |name| self.jobs.last()?.outputs.get(name)?.as_u64();
        Some(Application {
            plugin: plugin.clone(),
            rows: output("rows")?,
            outside_domain: output("outside_domain")?,
        })
    }
}

impl ModelCard {
    /// `Body Mass (g) from Species, Sex`.
    pub fn relation(&self) -> String {
        let inputs: Vec<&str> = self.inputs.iter().map(|it| &*it.variable.label).collect();
        format!("{} from {}", self.output.variable.label, inputs.join(", "))
    }
}

impl CardColumn {
    /// Its validity domain in words.
    pub fn validity(&self) -> String {
        let values = match &self.domain {
            Domain::Number { min, max } => {
                format!("{} to {}", format_metric(*min), format_metric(*max))
            }
            Domain::Text { values } => values.join(", "),
        };
        let missing = self.may_be_missing.then_some("; or missing");
        values + missing.unwrap_or_default()
    }
}

impl Publication {
    pub fn sentence(&self) -> String {
        match self {
            Self::Published { plugin, .. } => format!("Published as {plugin}."),
            Self::Blocked { problem } => format!("Not published: {problem}"),
        }
    }
}
