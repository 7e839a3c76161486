//! Running a study again, and setting runs side by side.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use sa_record::{RunSummary, Study};
use sa_runtime::{Comparison, Reproduction, Runtime};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::runs::Run;
use crate::extract::{Path, Query};
use crate::reply::{Failure, Reply, reply};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Runs {
    /// Up to 20 ids, parted by commas.
    runs: String,
}

pub(super) fn routes() -> OpenApiRouter<Runtime> {
    OpenApiRouter::new()
        .routes(routes!(study))
        .routes(routes!(reproduce))
        .routes(routes!(reproduction))
        .routes(routes!(comparison))
}

/// The study that a run was started from, with its inputs attached, to change and start anew.
#[utoipa::path(get, path = "/runs/{id}/study", params(Run), responses((status = OK, body = Study)))]
async fn study(State(runtime): State<Runtime>, Path(run): Path<Run>) -> Reply<Study> {
    reply(move || runtime.copy_study(&run.id)).await
}

/// Starts a new run that repeats this one's recorded actions, with no model.
#[utoipa::path(post, path = "/runs/{id}/reproduce", params(Run),
    responses((status = CREATED, body = RunSummary)))]
async fn reproduce(
    State(runtime): State<Runtime>,
    Path(run): Path<Run>,
) -> Result<(StatusCode, Json<RunSummary>), Failure> {
    let start = move || runtime.summary(&runtime.reproduce(&run.id)?.id().to_string());
    Ok((StatusCode::CREATED, reply(start).await?))
}

/// How alike a run and the one that it `reproduces` are. What it has not yet done is different.
#[utoipa::path(get, path = "/runs/{id}/reproduction", params(Run),
    responses((status = OK, body = Reproduction)))]
async fn reproduction(State(runtime): State<Runtime>, Path(run): Path<Run>) -> Reply<Reproduction> {
    reply(move || runtime.reproduction(&run.id)).await
}

/// Results, metrics, spending and contracts, side by side.
#[utoipa::path(get, path = "/comparison", params(Runs), responses((status = OK, body = Comparison)))]
async fn comparison(
    State(runtime): State<Runtime>,
    Query(Runs { runs }): Query<Runs>,
) -> Reply<Comparison> {
    reply(move || runtime.compare(&Vec::from_iter(runs.split(',').map(String::from)))).await
}
