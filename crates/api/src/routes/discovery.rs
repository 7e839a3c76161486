//! What this Runtime is and offers.

use axum::Json;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use sa_record::{APP_VERSION, FORMAT, ProviderInfo};
use sa_runtime::{Runtime, Task};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::reply::{Reply, reply};

#[derive(Serialize, ToSchema)]
struct Health {
    status: &'static str,
    version: &'static str,
    /// The newest data format that this version reads.
    format: u32,
    data_dir: String,
    cache_dir: String,
    config_dir: String,
}

pub(super) fn routes() -> OpenApiRouter<Runtime> {
    OpenApiRouter::new()
        .routes(routes!(health))
        .routes(routes!(openapi))
        .routes(routes!(capabilities))
        .routes(routes!(tasks))
}

/// The version, and the three directories.
#[utoipa::path(get, path = "/health", responses((status = OK, body = Health)))]
async fn health(State(runtime): State<Runtime>) -> Json<Health> {
    let directories = runtime.directories();
    Json(Health {
        status: "ok",
        version: APP_VERSION,
        format: FORMAT,
        data_dir: directories.data.display().to_string(),
        cache_dir: directories.cache.display().to_string(),
        config_dir: directories.config.display().to_string(),
    })
}

/// This document.
#[utoipa::path(get, path = "/openapi.json", responses((status = OK, body = Object)))]
async fn openapi() -> impl IntoResponse {
    ([(CONTENT_TYPE, "application/json")], super::openapi_json())
}

/// Everything that a new run may lease, once for each provider.
#[utoipa::path(get, path = "/capabilities", responses((status = OK, body = [ProviderInfo])))]
async fn capabilities(State(runtime): State<Runtime>) -> Reply<Vec<ProviderInfo>> {
    reply(move || runtime.capabilities()).await
}

/// The progress of the long requests under way: installations, backups, restores and moves.
#[utoipa::path(get, path = "/tasks", responses((status = OK, body = [Task])))]
async fn tasks(State(runtime): State<Runtime>) -> Json<Vec<Task>> {
    Json(runtime.tasks())
}
