//! The terms that a run is frozen with. People change a run's course by adding records, never here.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    AccessRole, Budget, Compute, Digest, LeftOutRows, Proposal, ReasonerSpec, RunId, Study,
    TableStudy, ToolTask, Visibility, format_metric, kinds, names,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Contract {
    pub goal: String,
    pub inputs: Vec<Input>,
    /// Present when the study is about one column of a table.
    pub table: Option<TableStudy>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool: Option<ToolTask>,
    pub capabilities: Vec<Lease>,
    pub acceptance: Vec<Criterion>,
    pub budget: Budget,
    pub permissions: Permissions,
    pub reasoner: ReasonerSpec,
    pub proposal: Option<Proposal>,
    pub seed: u64,
    /// Set only for a cluster.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compute: Option<Compute>,
    /// The run whose actions this one repeats.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reproduces: Option<RunId>,
    /// Whether another agent started it, over MCP.
    #[serde(default)]
    pub by_agent: bool,
    /// The study as it was asked for, less its files' places and its plan, for making a copy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub asked: Option<Box<Study>>,
}

/// An attached file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Input {
    pub name: String,
    pub file_name: String,
    pub sha256: Digest,
    pub size: u64,
    pub visibility: Visibility,
    /// Of a table that is not the studied one: lines that were not taken for data.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_out_rows: Vec<LeftOutRows>,
}

/// Leave to call one capability, from one provider.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Lease {
    pub name: String,
    pub provider: String,
    pub version: String,
    /// None for a built-in, which moves on with the app.
    pub package_sha256: Option<Digest>,
    /// The folder that a plugin which is not installed was loaded from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub directory: Option<String>,
    pub access_role: AccessRole,
}

/// A threshold on a metric, and the only capability whose word counts for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Criterion {
    pub metric: String,
    pub at_least: Option<f64>,
    pub at_most: Option<f64>,
    pub capability: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Permissions {
    pub publish_plugins: bool,
    pub network: bool,
    pub read_paths: Vec<String>,
    pub unconfined_code: bool,
}

impl Contract {
    pub fn lease(&self, capability: &str) -> Option<&Lease> {
        self.capabilities.iter().find(|it| it.name == capability)
    }

    pub fn is_evaluator(&self, capability: &str) -> bool {
        self.lease(capability)
            .is_some_and(|lease| lease.access_role == AccessRole::TrustedEvaluator)
    }

    /// The cluster that a capability's jobs go to. Evaluators and built-ins stay here.
    pub fn cluster_for(&self, capability: &str) -> Option<&Compute> {
        let is_code =
            capability == names::EXECUTE || self.lease(capability)?.package_sha256.is_some();
        self.compute
            .as_ref()
            .filter(|_| is_code && !self.is_evaluator(capability))
    }

    /// Whether a call is part of getting a result scored, for which time is kept back.
    pub fn is_scoring(&self, capability: &str) -> bool {
        capability == names::FREEZE || self.is_evaluator(capability)
    }

    /// The types of artifact that this study can be accepted on.
    pub fn candidate_kinds(&self) -> &'static [&'static str] {
        match self.tool {
            Some(ToolTask::Predictor) if self.permissions.publish_plugins => &[kinds::PREDICTOR],
            Some(ToolTask::SolverAdapter { .. }) => &[kinds::PACKAGE],
            _ => &[kinds::FORMULA, kinds::PREDICTOR],
        }
    }
}

impl Criterion {
    /// How far `value` is from meeting the criterion; zero if it does.
    pub fn shortfall(&self, value: f64) -> f64 {
        let below = self.at_least.map_or(0.0, |least| least - value);
        let above = self.at_most.map_or(0.0, |most| value - most);
        below.max(above).max(0.0)
    }

    /// `value` rounded for reading, but never across the threshold.
    pub fn reading(&self, value: f64) -> String {
        let meets = |value| self.shortfall(value) == 0.0;
        let rounded = format_metric(value);
        let faithful = rounded
            .parse()
            .is_ok_and(|read| meets(read) == meets(value));
        if faithful {
            rounded
        } else {
            format!("{value:?}")
        }
    }
}

impl fmt::Display for Criterion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let short = |bound: f64| format!("{bound:?}").trim_end_matches(".0").to_owned();
        let metric = &self.metric;
        match (self.at_least.map(short), self.at_most.map(short)) {
            (Some(least), Some(most)) => write!(f, "{least} ≤ {metric} ≤ {most}"),
            (Some(least), None) => write!(f, "{metric} ≥ {least}"),
            (None, Some(most)) => write!(f, "{metric} ≤ {most}"),
            (None, None) => write!(f, "{metric}"),
        }
    }
}
