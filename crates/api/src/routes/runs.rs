//! The read models of runs.

use std::sync::Arc;

use axum::extract::State;
use sa_record::{Contract, Exchange, Job, Lineage, Overview, RunSummary};
use sa_runtime::Runtime;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::extract::{Path, Query};
use crate::reply::{Reply, reply};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub(super) struct Run {
    /// The run's id, or a unique prefix of it.
    pub id: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Page {
    /// Start after this many; 0 if left out.
    pub after: Option<u64>,
    /// At most this many; 1,000 if left out, and never over 10,000.
    limit: Option<u64>,
}

#[derive(Serialize, ToSchema)]
struct JobLog {
    text: String,
}

impl Page {
    pub fn limit(&self) -> u64 {
        self.limit.unwrap_or(1000).min(10_000)
    }
}

pub(super) fn routes() -> OpenApiRouter<Runtime> {
    OpenApiRouter::new()
        .routes(routes!(list))
        .routes(routes!(summary))
        .routes(routes!(overview))
        .routes(routes!(contract))
        .routes(routes!(jobs))
        .routes(routes!(job_log))
        .routes(routes!(lineage))
        .routes(routes!(exchanges))
}

/// Every run, newest first.
#[utoipa::path(get, path = "/runs", responses((status = OK, body = [RunSummary])))]
async fn list(State(runtime): State<Runtime>) -> Reply<Vec<RunSummary>> {
    reply(move || runtime.list()).await
}

/// Where a run stands.
#[utoipa::path(get, path = "/runs/{id}", params(Run), responses((status = OK, body = RunSummary)))]
async fn summary(State(runtime): State<Runtime>, Path(run): Path<Run>) -> Reply<RunSummary> {
    reply(move || runtime.summary(&run.id)).await
}

/// All that the Control Room shows.
#[utoipa::path(get, path = "/runs/{id}/overview", params(Run),
    responses((status = OK, body = Overview)))]
async fn overview(State(runtime): State<Runtime>, Path(run): Path<Run>) -> Reply<Overview> {
    reply(move || runtime.overview(&run.id)).await
}

/// The frozen contract.
#[utoipa::path(get, path = "/runs/{id}/contract", params(Run),
    responses((status = OK, body = Contract)))]
async fn contract(State(runtime): State<Runtime>, Path(run): Path<Run>) -> Reply<Arc<Contract>> {
    reply(move || runtime.contract(&run.id)).await
}

/// A page of the run's jobs, oldest first.
#[utoipa::path(get, path = "/runs/{id}/jobs", params(Run, Page),
    responses((status = OK, body = [Job])))]
async fn jobs(
    State(runtime): State<Runtime>,
    Path(run): Path<Run>,
    Query(page): Query<Page>,
) -> Reply<Vec<Job>> {
    let skip = page.after.unwrap_or(0) as usize;
    reply(move || runtime.jobs(&run.id, skip, page.limit() as usize)).await
}

/// What a job printed, up to 1 MiB. An evaluator's log is private, and reads as empty.
#[utoipa::path(get, path = "/runs/{id}/jobs/{job}/log", params(Run, ("job" = String, Path)),
    responses((status = OK, body = JobLog)))]
async fn job_log(
    State(runtime): State<Runtime>,
    Path((run, job)): Path<(String, String)>,
) -> Reply<JobLog> {
    reply(move || {
        runtime
            .job_log(&run, job.parse()?)
            .map(|text| JobLog { text })
    })
    .await
}

/// Which job made which public artifact, from what.
#[utoipa::path(get, path = "/runs/{id}/lineage", params(Run),
    responses((status = OK, body = Lineage)))]
async fn lineage(State(runtime): State<Runtime>, Path(run): Path<Run>) -> Reply<Lineage> {
    reply(move || runtime.lineage(&run.id)).await
}

/// Every request to the run's model, with the artifacts that hold what was sent and what came back.
#[utoipa::path(get, path = "/runs/{id}/exchanges", params(Run),
    responses((status = OK, body = [Exchange])))]
async fn exchanges(State(runtime): State<Runtime>, Path(run): Path<Run>) -> Reply<Vec<Exchange>> {
    reply(move || runtime.exchanges(&run.id)).await
}
