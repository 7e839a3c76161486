//! The boundary between the Runtime and the work that it hands out.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Alternative, Artifact, Code, Contract, Digest, Problem, RunState, Tool};

/// A call's inputs or a job's outputs. Their shape is the capability's own.
pub type Fields = serde_json::Map<String, serde_json::Value>;

pub type Metrics = BTreeMap<String, f64>;

/// One kind of work.
pub trait Capability: Send + Sync {
    fn execute(&self, job: &dyn JobContext) -> Result<JobOutput, Problem>;

    /// Gets ready for a run, which is not charged for the time: installs, builds an environment,
    /// warms a worker. Called each time a run that leases it starts or resumes.
    fn prepare(&self, _watcher: &dyn Watcher) -> Result<(), Problem> {
        Ok(())
    }
}

/// Whoever waits on a long task that is no job.
pub trait Watcher: Sync {
    /// Says what is being done now.
    fn say(&self, message: &str);

    /// Whether the task should give up.
    fn is_cancelled(&self) -> bool {
        false
    }
}

/// What only a job that runs in another process needs. It is removed when the job ends.
pub trait Workspace: Sync {
    /// A new, empty folder of the job's own.
    fn path(&self) -> Result<PathBuf, Problem>;

    /// Copies each artifact input, checked against its digest, to a file of that input's name in
    /// `folder`, and gives the files by input name. A solver's bundle is unpacked into a folder of
    /// that name, unless the name ends in `.zip`.
    fn copy_inputs(&self, folder: &Path) -> Result<BTreeMap<String, PathBuf>, Problem>;

    /// Adds to the job's log, which is bounded, and private if the job is an evaluator's.
    fn log(&self, text: &str);
}

/// All that a job can see and do.
pub trait JobContext: Sync {
    fn contract(&self) -> &Contract;

    /// The call's inputs, already checked against the capability's schema.
    fn inputs(&self) -> &Fields;

    /// Whether the artifact input of this name was given.
    fn has(&self, input: &str) -> bool;

    /// What the record says of an artifact input.
    fn artifact(&self, _input: &str) -> Option<&Artifact> {
        None
    }

    /// The content of an artifact input, checked against its digest.
    fn read(&self, input: &str) -> Result<Vec<u8>, Problem>;

    /// Stores a new artifact. It enters the record if the job succeeds.
    fn create(&self, name: &str, kind: &str, content: &mut dyn Read) -> Result<(), Problem>;

    /// Tells whoever is watching how far the job is, from 0 to 1. Not recorded.
    fn progress(&self, fraction: f64, message: &str);

    /// Shows whoever is watching a search's best formula at each complexity. Not recorded.
    fn show_front(&self, _front: Vec<Alternative>) {}

    /// Long work asks this often, and returns soon after it says to stop.
    fn stop(&self) -> Option<Stop>;

    /// The run as recorded so far.
    fn record(&self) -> Result<RunState, Problem>;

    /// How long until [`Self::stop`] says that the time is up.
    fn seconds_left(&self) -> f64 {
        f64::INFINITY
    }

    /// The text that may be searched: this run's notes and public attachments, and the reports and
    /// notes of earlier runs that share no input with it. Never a table.
    fn library(&self) -> Result<Vec<Document>, Problem> {
        Ok(Vec::new())
    }

    /// `None` where the job is run wholly in memory.
    fn workspace(&self) -> Option<&dyn Workspace> {
        None
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    /// Where it is, in words: `report.md of run 3f9c…`.
    pub source: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The run is pausing or cancelled: whatever the job returns is dropped.
    Interrupted,
    /// The job's time is up: it may return its best so far.
    OutOfTime,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct JobOutput {
    pub outputs: Fields,
    /// Finite, and each named in the capability's `metric_outputs`.
    pub metrics: Metrics,
}

/// A capability as its plugin declares it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct CapabilitySpec {
    pub name: String,
    pub description: String,
    pub access_role: AccessRole,
    pub required_inputs: Vec<String>,
    /// A JSON Schema for the call's inputs.
    #[schema(value_type = HashMap<String, Value>)]
    pub input_schema: Fields,
    /// Input name to artifact type, or to several parted by `|`. A type that ends in `?` is
    /// optional, and `*` is any artifact that the call names. The entry `*: *` takes any
    /// artifacts, each under a plain file name of the caller's choice.
    pub artifact_inputs: BTreeMap<String, String>,
    pub metric_outputs: Vec<String>,
    #[schema(value_type = HashMap<String, Value>)]
    pub example: Fields,
    pub cost_hints: BTreeMap<String, f64>,
    pub tags: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum AccessRole {
    #[default]
    Research,
    /// May read private artifacts; only its declared metrics come out.
    TrustedEvaluator,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    Core,
    Domain,
}

/// One plugin's offer of one capability.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ProviderInfo {
    #[serde(flatten)]
    pub spec: CapabilitySpec,
    /// The plugin's id.
    pub provider: String,
    pub version: String,
    pub category: Category,
    /// None for a built-in, which has no package.
    pub package_sha256: Option<Digest>,
    /// Set for a generated plugin.
    pub tool: Option<Tool>,
}

impl ProviderInfo {
    pub fn built_in(plugin: &str, spec: CapabilitySpec) -> Self {
        Self {
            spec,
            provider: plugin.to_owned(),
            version: crate::APP_VERSION.to_owned(),
            category: Category::Core,
            package_sha256: None,
            tool: None,
        }
    }
}

#[derive(Clone)]
pub struct Provider {
    pub info: ProviderInfo,
    pub capability: Arc<dyn Capability>,
}

impl Problem {
    pub fn job_failed(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(Code::JobFailed, message, hint)
    }
}

/// The names that the Runtime and the built-ins agree on.
pub mod names {
    pub const PROFILE: &str = "data.profile";
    pub const FIT: &str = "analysis.fit";
    pub const SEARCH: &str = "ml.symbolic_regression";
    pub const REGRESSION: &str = "evaluation.regression";
    pub const CLASSIFICATION: &str = "evaluation.classification";
    pub const REPORT: &str = "report.write";
    pub const EXECUTE: &str = "execution.local.run";
    pub const TRAIN: &str = "ml.tabular.train";
    pub const FREEZE: &str = "runtime.predictor.freeze";
    pub const PUBLISH_ADAPTER: &str = "runtime.solver_adapter.publish";
    pub const CHECK_ADAPTER: &str = "runtime.solver_adapter.check";

    /// The artifact input that holds the rows to work on.
    pub const TABLE: &str = "table";
    /// The artifact input that holds the result to be scored.
    pub const CANDIDATE: &str = "candidate";
    /// Given to an evaluator by the Runtime: the sealed rows, with their targets.
    pub const ANSWERS: &str = "answers";
    /// Given to an evaluator by the Runtime: for each row of [`ANSWERS`], the columns
    /// [`PREDICTED`] and [`BASELINE`].
    pub const PREDICTIONS: &str = "predictions";
    pub const PREDICTED: &str = "predicted";
    /// The mean target of the rows that the candidate was fitted on.
    pub const BASELINE: &str = "baseline";

    pub const R2: &str = "r2";
    pub const R2_LOW: &str = "r2_low";
    pub const BALANCED_ACCURACY: &str = "balanced_accuracy";

    pub const ADAPTER_CHECKED: &str = "adapter_checked";

    /// What applying a published predictor makes.
    pub const PREDICTIONS_CSV: &str = "predictions.csv";
    pub const REPORT_HTML: &str = "report.html";
}
