//! Plugins. A change answers when it is done; `GET /tasks` shows its progress meanwhile.

use axum::extract::State;
use axum::http::StatusCode;
use sa_runtime::{PluginDetail, PluginSummary, Runtime};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::extract::{Path, Upload};
use crate::reply::{Failure, Reply, blocking, reply};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct Plugin {
    id: String,
}

pub(super) fn routes() -> OpenApiRouter<Runtime> {
    OpenApiRouter::new()
        .routes(routes!(plugins))
        .routes(routes!(plugin, uninstall))
        .routes(routes!(install_zip))
        .routes(routes!(install))
        .routes(routes!(enable))
        .routes(routes!(disable))
        .routes(routes!(update))
}

/// Every plugin: built in, installed or available.
#[utoipa::path(get, path = "/plugins", responses((status = OK, body = [PluginSummary])))]
async fn plugins(State(runtime): State<Runtime>) -> Reply<Vec<PluginSummary>> {
    reply(move || runtime.plugins()).await
}

/// A plugin's capabilities, requirements and manifest, and what an update would change.
#[utoipa::path(get, path = "/plugins/{id}", params(Plugin), responses((status = OK, body = PluginDetail)))]
async fn plugin(State(runtime): State<Runtime>, Path(it): Path<Plugin>) -> Reply<PluginDetail> {
    reply(move || runtime.plugin(&it.id)).await
}

/// Installs or updates a custom plugin from a ZIP, sent as the request's whole body.
#[utoipa::path(post, path = "/plugins/zip",
    request_body(content = String, content_type = "application/zip"),
    responses((status = OK, body = PluginSummary)))]
async fn install_zip(State(runtime): State<Runtime>, mut zip: Upload) -> Reply<PluginSummary> {
    reply(move || runtime.install_plugin_zip(&mut zip.content)).await
}

/// Copies an available plugin and prepares its environment. Runs none of its code.
#[utoipa::path(post, path = "/plugins/{id}/install", params(Plugin), responses((status = OK, body = PluginSummary)))]
async fn install(State(runtime): State<Runtime>, Path(it): Path<Plugin>) -> Reply<PluginSummary> {
    reply(move || runtime.install_plugin(&it.id)).await
}

/// Probes the plugin in its worker, with the user's authority, and lets new runs lease it.
#[utoipa::path(post, path = "/plugins/{id}/enable", params(Plugin), responses((status = OK, body = PluginSummary)))]
async fn enable(State(runtime): State<Runtime>, Path(it): Path<Plugin>) -> Reply<PluginSummary> {
    reply(move || runtime.enable_plugin(&it.id)).await
}

/// Keeps new runs from leasing the plugin. Those that have it go on.
#[utoipa::path(post, path = "/plugins/{id}/disable", params(Plugin), responses((status = OK, body = PluginSummary)))]
async fn disable(State(runtime): State<Runtime>, Path(it): Path<Plugin>) -> Reply<PluginSummary> {
    reply(move || runtime.disable_plugin(&it.id)).await
}

/// Updates to the catalog's newer version, keeping the state.
#[utoipa::path(post, path = "/plugins/{id}/update", params(Plugin), responses((status = OK, body = PluginSummary)))]
async fn update(State(runtime): State<Runtime>, Path(it): Path<Plugin>) -> Reply<PluginSummary> {
    reply(move || runtime.update_plugin(&it.id)).await
}

/// Removes a plugin that no unfinished run uses.
#[utoipa::path(delete, path = "/plugins/{id}", params(Plugin), responses((status = NO_CONTENT)))]
async fn uninstall(
    State(runtime): State<Runtime>,
    Path(it): Path<Plugin>,
) -> Result<StatusCode, Failure> {
    blocking(move || runtime.uninstall_plugin(&it.id)).await?;
    Ok(StatusCode::NO_CONTENT)
}
