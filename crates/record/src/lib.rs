//! What a run is: its contract, its events, the state they fold into, and the read models.
//!
//! Nothing here touches a disk, a clock or a network.

mod abridging;
mod artifact;
mod briefing;
mod budget;
mod capability;
mod compute;
mod contract;
mod event;
mod id;
mod job;
mod json;
mod law;
mod lineage;
mod lookup;
mod model;
mod narration;
mod problem;
mod shared_map;
mod state;
mod study;
mod summary;
mod sweep;
mod table_study;
mod terms;
mod tool;
mod verdict;
mod wishes;

pub use artifact::{Artifact, Clearance, Visibility, kinds};
pub use briefing::{Briefing, Move};
pub use budget::{Budget, CostMeter, Limits, Meter, Spending};
pub use capability::{
    AccessRole, Capability, CapabilitySpec, Category, Document, Fields, JobContext, JobOutput,
    Metrics, Provider, ProviderInfo, Stop, Watcher, Workspace, names,
};
pub use compute::{Compute, ComputeKind};
pub use contract::{Contract, Criterion, Input, Lease, Permissions};
pub use event::{Call, Entry, Event, Intervention, JobHandle};
pub use id::{ArtifactId, Digest, JobId, RunId};
pub use job::{Decision, Job, JobState};
pub use json::{fields, json_excess, study_json_excess};
pub use law::{Alternative, Candidate, Law, Parameter, Range, Typeset};
pub use lineage::{Edge, Lineage};
pub use model::{
    Answer, Exchange, ModelUsage, Prices, Proposal, ReasonerKind, ReasonerSpec, Secret,
};
pub use narration::{EventView, News, count, format_metric};
pub use problem::{Code, Fix, Problem, suggest};
pub use shared_map::SharedMap;
pub use state::{IllegalEvent, Phase, RunState};
pub use study::{CellText, DecimalMark, Goal, HoldoutRequest, InputSource, Step, Study};
pub use summary::{Action, Activity, JobCounts, Overview, RunResult, RunSummary, State};
pub use table_study::{
    ColumnKind, ColumnOutline, Holdout, LeftOutColumn, LeftOutRows, RowCounts, TableOutline,
    TableStudy, Variable,
};
pub use terms::Term;
pub use tool::{
    Application, CardColumn, Domain, Executable, Interface, ModelCard, Publication, Solver, Tool,
    ToolTask,
};
pub use verdict::{Check, Ending, Finding, Outcome, Reason, Score, Verdict};

/// The version of everything that is stored. A newer one is refused.
pub const FORMAT: u32 = 1;

/// The version of the app, and so of every built-in provider.
pub const APP_VERSION: &str = env!("CARGO_PKG_VERSION");
