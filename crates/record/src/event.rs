//! Everything that can happen in a run. The log of these is the run.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Answer, Artifact, ArtifactId, Contract, Digest, Fields, JobId, Limits, Metrics, ModelUsage,
    Move, Problem, Publication, RunId, SharedMap, Verdict,
};

/// An event with its place in the log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Entry {
    /// Counted from 1.
    pub seq: u64,
    /// The `seq` of the first entry that was synced together with this one.
    pub batch: u64,
    #[schema(value_type = String, format = DateTime)]
    pub at: Timestamp,
    /// Seconds that the run had spent running.
    pub elapsed: f64,
    #[serde(flatten)]
    pub event: Event,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    Started {
        format: u32,
        run_id: RunId,
        app_version: String,
        contract: Box<Contract>,
        artifacts: Vec<Artifact>,
    },
    /// The leased plugins are ready, each in the environment of this id.
    Prepared {
        environments: BTreeMap<String, String>,
    },
    /// A request is about to go to the model. `reserved` is the most that it can cost.
    ModelCalled {
        request: Artifact,
        reserved: ModelUsage,
    },
    ModelAnswered {
        reply: Option<Artifact>,
        usage: ModelUsage,
        answer: Answer,
    },
    /// These calls are to be made next, concurrently.
    Decided {
        reason: String,
        calls: Vec<Call>,
        /// The inputs that a sweep has varied among them.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        swept: Vec<String>,
    },
    /// A sweep's results, as one table.
    Gathered {
        table: Artifact,
    },
    /// `call` is a place in the latest decision's calls.
    CallRefused {
        call: usize,
        problem: Problem,
    },
    JobStarted {
        job: JobId,
        call: usize,
        /// The artifacts that it is granted, by input name.
        artifacts: BTreeMap<String, ArtifactId>,
        handle: JobHandle,
    },
    JobSucceeded {
        job: JobId,
        #[schema(value_type = HashMap<String, Value>)]
        outputs: Fields,
        #[schema(value_type = HashMap<String, f64>)]
        metrics: Metrics,
        artifacts: Vec<Artifact>,
    },
    JobFailed {
        job: JobId,
        problem: Problem,
    },
    /// Cut off with no result. Its call is due again.
    JobInterrupted {
        job: JobId,
    },
    /// The run waits until someone answers.
    Asked {
        question: String,
    },
    /// `id` names the request, so that it is applied once.
    Intervened {
        id: String,
        intervention: Intervention,
    },
    Paused {
        cause: Option<Problem>,
    },
    Resumed {
        app_version: String,
    },
    /// A torn tail of the log was set aside.
    Repaired {
        size: u64,
        sha256: Digest,
    },
    Judged {
        verdict: Box<Verdict>,
    },
    /// The accepted predictor as a plugin, which Control has yet to check.
    Packaged {
        artifacts: Vec<Artifact>,
    },
    Published {
        publication: Publication,
    },
    /// The last event, with the report.
    Ended {
        artifacts: Vec<Artifact>,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Call {
    pub capability: String,
    #[serde(default)]
    #[schema(value_type = HashMap<String, Value>)]
    pub inputs: SharedMap,
    /// Input name to an artifact's id or name. One left out gets the newest of its type.
    #[serde(default)]
    pub artifacts: BTreeMap<String, String>,
    /// One job for each point of this grid of inputs.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub sweep: BTreeMap<String, Vec<serde_json::Value>>,
}

/// Where a job runs, recorded before it starts so that recovery knows where to look.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum JobHandle {
    /// On a thread of this process, and so gone with it.
    Local { pid: u32 },
    /// A task of the job array of this name, which goes on without this process.
    Slurm { name: String, task: usize },
}

/// What a person can add to a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Intervention {
    Pause,
    Cancel,
    Note {
        text: String,
    },
    Answer {
        text: String,
    },
    /// The next move of an `external` reasoner.
    Decide {
        decision: Move,
    },
    /// Raises the limits by these amounts.
    Extend {
        by: Limits,
    },
}

impl Entry {
    /// Reads a log's first entry. Reading it as any entry would first copy all its JSON twice,
    /// which for a long plan is several times the contract.
    pub fn first(json: &[u8]) -> serde_json::Result<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "snake_case")]
        enum Type {
            Started,
        }
        #[derive(Deserialize)]
        struct First {
            seq: u64,
            batch: u64,
            at: Timestamp,
            elapsed: f64,
            r#type: Type,
            format: u32,
            run_id: RunId,
            app_version: String,
            contract: Box<Contract>,
            artifacts: Vec<Artifact>,
        }
        let first: First = serde_json::from_slice(json)?;
        let Type::Started = first.r#type;
        Ok(Self {
            seq: first.seq,
            batch: first.batch,
            at: first.at,
            elapsed: first.elapsed,
            event: Event::Started {
                format: first.format,
                run_id: first.run_id,
                app_version: first.app_version,
                contract: first.contract,
                artifacts: first.artifacts,
            },
        })
    }
}

impl Call {
    pub fn to(capability: &str) -> Self {
        Self {
            capability: capability.to_owned(),
            ..Self::default()
        }
    }
}
