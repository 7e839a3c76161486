//! Which job made which artifact, from what. Private artifacts are not part of it.

use serde::Serialize;
use utoipa::ToSchema;

use crate::{Artifact, ArtifactId, Job, RunState, kinds};

#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Lineage {
    pub jobs: Vec<Job>,
    pub artifacts: Vec<Artifact>,
    pub edges: Vec<Edge>,
}

/// Each end is a job's or an artifact's id.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Edge {
    pub from: String,
    pub to: String,
}

impl RunState {
    /// The artifacts as people see them: the public ones, naming only public inputs.
    pub fn listed_artifacts(&self) -> Vec<Artifact> {
        let listed = self.public_artifacts().cloned().map(|mut artifact| {
            artifact.inputs.retain(|&id| self.is_public(id));
            artifact
        });
        listed.collect()
    }

    /// The listed artifacts, less the exchanges with a model.
    pub fn research_artifacts(&self) -> Vec<Artifact> {
        let mut artifacts = self.listed_artifacts();
        artifacts.retain(|artifact| artifact.kind != kinds::EXCHANGE);
        artifacts
    }

    /// A job as people see it, naming only public inputs.
    pub fn listed_job(&self, job: &Job) -> Job {
        let mut job = job.clone();
        job.artifact_inputs.retain(|_, id| self.is_public(*id));
        job
    }

    pub fn lineage(&self) -> Lineage {
        let jobs: Vec<Job> = self.jobs.iter().map(|job| self.listed_job(job)).collect();
        let artifacts = self.research_artifacts();
        let mut edges = Vec::new();
        for job in &jobs {
            edges.extend(job.artifact_inputs.values().map(|id| edge(id, job.id)));
        }
        for artifact in &artifacts {
            match artifact.job {
                Some(job) => edges.push(edge(job, artifact.id)),
                None => edges.extend(artifact.inputs.iter().map(|id| edge(id, artifact.id))),
            }
        }
        for job in &jobs {
            let table = self.decisions.get(job.decision).and_then(|it| it.gathered);
            edges.extend(table.map(|table| edge(job.id, table)));
        }
        Lineage {
            jobs,
            artifacts,
            edges,
        }
    }

    fn is_public(&self, id: ArtifactId) -> bool {
        self.artifact(id).is_some_and(Artifact::is_public)
    }
}

fn edge(from: impl ToString, to: impl ToString) -> Edge {
    Edge {
        from: from.to_string(),
        to: to.to_string(),
    }
}
