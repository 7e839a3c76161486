//! Acting on a run, whichever process holds it.

use axum::extract::State;
use sa_record::{Digest, Intervention, RunSummary};
use sa_runtime::{Runtime, Verification};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::runs::Run;
use crate::extract::{Body, Path, Query};
use crate::reply::{Reply, reply};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Kept {
    /// A digest of the log noted earlier, which the chain must pass through.
    #[param(value_type = Option<String>)]
    pub digest: Option<Digest>,
}

pub(super) fn routes() -> OpenApiRouter<Runtime> {
    OpenApiRouter::new()
        .routes(routes!(pause))
        .routes(routes!(resume))
        .routes(routes!(cancel))
        .routes(routes!(intervene))
        .routes(routes!(verify))
}

/// Pauses a running run. Its unfinished jobs start again when it is resumed.
#[utoipa::path(post, path = "/runs/{id}/pause", params(Run),
    responses((status = OK, body = RunSummary)))]
async fn pause(runtime: State<Runtime>, run: Path<Run>) -> Reply<RunSummary> {
    intervene(runtime, run, Body(Intervention::Pause)).await
}

/// Goes on with a paused run, or recovers an interrupted one.
#[utoipa::path(post, path = "/runs/{id}/resume", params(Run),
    responses((status = OK, body = RunSummary)))]
async fn resume(State(runtime): State<Runtime>, Path(run): Path<Run>) -> Reply<RunSummary> {
    reply(move || {
        runtime
            .resume(&run.id)
            .and_then(|_| runtime.summary(&run.id))
    })
    .await
}

/// Ends a run for good, with a report of what it had.
#[utoipa::path(post, path = "/runs/{id}/cancel", params(Run),
    responses((status = OK, body = RunSummary)))]
async fn cancel(runtime: State<Runtime>, run: Path<Run>) -> Reply<RunSummary> {
    intervene(runtime, run, Body(Intervention::Cancel)).await
}

/// Adds a note, an answer, an outside decision or a budget extension. A waiting run then goes on.
#[utoipa::path(post, path = "/runs/{id}/interventions", params(Run), request_body = Intervention,
    responses((status = OK, body = RunSummary)))]
async fn intervene(
    State(runtime): State<Runtime>,
    Path(run): Path<Run>,
    Body(intervention): Body<Intervention>,
) -> Reply<RunSummary> {
    reply(move || {
        runtime.intervene(&run.id, &intervention)?;
        if matches!(
            intervention,
            Intervention::Answer { .. } | Intervention::Decide { .. }
        ) {
            runtime.resume(&run.id)?;
        }
        runtime.summary(&run.id)
    })
    .await
}

/// Checks the chain, every artifact and the verdict. Damage is an error that names the place.
#[utoipa::path(post, path = "/runs/{id}/verify", params(Run, Kept),
    responses((status = OK, body = Verification)))]
async fn verify(
    State(runtime): State<Runtime>,
    Path(run): Path<Run>,
    Query(kept): Query<Kept>,
) -> Reply<Verification> {
    reply(move || runtime.verify(&run.id, kept.digest)).await
}
