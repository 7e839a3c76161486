//! A decision, and the jobs that carry out its calls.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

use crate::{ArtifactId, Call, JobHandle, JobId, Problem, SharedMap};

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Decision {
    pub reason: String,
    pub calls: Vec<Call>,
    /// The inputs that a sweep has varied among the calls, and the table of its results.
    pub swept: Vec<String>,
    pub gathered: Option<ArtifactId>,
    /// Why calls were refused or failed.
    pub problems: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Job {
    pub id: JobId,
    pub capability: String,
    /// Its decision's place in the run, and its call's place in that decision.
    pub decision: usize,
    pub call: usize,
    pub state: JobState,
    pub handle: JobHandle,
    #[schema(value_type = HashMap<String, Value>)]
    pub inputs: SharedMap,
    pub artifact_inputs: BTreeMap<String, ArtifactId>,
    #[schema(value_type = HashMap<String, Value>)]
    pub outputs: SharedMap,
    #[schema(value_type = HashMap<String, f64>)]
    pub metrics: SharedMap<f64>,
    /// The public artifacts that it made.
    pub artifacts: Vec<ArtifactId>,
    pub problem: Option<Problem>,
    /// Seconds into the run.
    pub started: f64,
    pub seconds: Option<f64>,
    /// The number of its latest event.
    #[serde(skip)]
    pub(crate) last_seq: u64,
    #[serde(skip)]
    pub(crate) is_abridged: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum JobState {
    Running,
    Succeeded,
    Failed,
    Interrupted,
}

impl Decision {
    /// The reason of the one decision that the Runtime makes for any Reasoner.
    pub const LAST_SCORING: &str = "Score the newest result before the run ends.";
}

impl Job {
    pub fn is_local(&self) -> bool {
        matches!(self.handle, JobHandle::Local { .. })
    }
}
