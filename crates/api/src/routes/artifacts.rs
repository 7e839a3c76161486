//! A run's public artifacts.

use axum::extract::State;
use axum::response::Response;
use sa_record::{Artifact, kinds};
use sa_runtime::Runtime;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::runs::Run;
use crate::extract::Path;
use crate::reply::{Failure, Reply, blocking, download, reply};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct Named {
    /// The run's id, or a unique prefix of it.
    id: String,
    /// An artifact's id, or a name for the newest of that name.
    artifact: String,
}

pub(super) fn routes() -> OpenApiRouter<Runtime> {
    OpenApiRouter::new()
        .routes(routes!(artifacts))
        .routes(routes!(content))
}

/// The run's public artifacts, oldest first.
#[utoipa::path(get, path = "/runs/{id}/artifacts", params(Run),
    responses((status = OK, body = [Artifact])))]
async fn artifacts(State(runtime): State<Runtime>, Path(run): Path<Run>) -> Reply<Vec<Artifact>> {
    reply(move || runtime.artifacts(&run.id)).await
}

/// An artifact's bytes, checked against its digest before any is sent.
#[utoipa::path(get, path = "/runs/{id}/artifacts/{artifact}/content", params(Named),
    responses((status = OK, body = String, content_type = "*/*")))]
async fn content(
    State(runtime): State<Runtime>,
    Path(named): Path<Named>,
) -> Result<Response, Failure> {
    let (artifact, file) =
        blocking(move || runtime.open_artifact(&named.id, &named.artifact)).await?;
    Ok(download(file, media_type(&artifact)))
}

fn media_type(artifact: &Artifact) -> &'static str {
    match &*artifact.kind {
        kinds::TABLE => "text/csv; charset=utf-8",
        kinds::FORMULA | kinds::JSON => "application/json",
        kinds::PLOT if artifact.name.ends_with(".svg") => "image/svg+xml",
        kinds::REPORT if artifact.name.ends_with(".html") => "text/html; charset=utf-8",
        kinds::REPORT => "text/markdown; charset=utf-8",
        kinds::SOURCE | kinds::TEXT | kinds::EXCHANGE => "text/plain; charset=utf-8",
        _ => "application/octet-stream",
    }
}
