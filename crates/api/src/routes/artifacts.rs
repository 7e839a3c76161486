//! A run's public artifacts.

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::header::{
    CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_SECURITY_POLICY, CONTENT_TYPE,
    X_CONTENT_TYPE_OPTIONS,
};
use axum::response::{IntoResponse, Response};
use sa_record::{Artifact, kinds};
use sa_runtime::Runtime;
use serde::Deserialize;
use tokio_util::io::ReaderStream;
use utoipa::IntoParams;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::runs::Run;
use crate::reply::{Failure, Reply, blocking, reply};

/// An artifact may be markup from anyone; opened in a browser it can run and load nothing.
const INERT: &str = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:";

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
    responses((status = OK, body = String, content_type = "application/octet-stream")))]
async fn content(
    State(runtime): State<Runtime>,
    Path(named): Path<Named>,
) -> Result<Response, Failure> {
    let (artifact, file) =
        blocking(move || runtime.open_artifact(&named.id, &named.artifact)).await?;
    let headers = [
        (CONTENT_TYPE, media_type(&artifact)),
        (CONTENT_LENGTH, &artifact.size.to_string()),
        (CONTENT_DISPOSITION, "attachment"),
        (CONTENT_SECURITY_POLICY, INERT),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    let stream = ReaderStream::with_capacity(tokio::fs::File::from_std(file), 1 << 18);
    Ok((headers, Body::from_stream(stream)).into_response())
}

fn media_type(artifact: &Artifact) -> &'static str {
    match &*artifact.kind {
        kinds::TABLE => "text/csv; charset=utf-8",
        kinds::FORMULA | kinds::JSON => "application/json",
        kinds::PLOT if artifact.name.ends_with(".svg") => "image/svg+xml",
        kinds::REPORT if artifact.name.ends_with(".html") => "text/html; charset=utf-8",
        kinds::REPORT => "text/markdown; charset=utf-8",
        _ => "application/octet-stream",
    }
}
