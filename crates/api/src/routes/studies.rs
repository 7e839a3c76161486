//! Making a study: attaching files, previewing the contract, starting the run.

use std::io;

use axum::Json;
use axum::extract::{Path, State};
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode};
use futures_util::TryStreamExt;
use sa_record::{Code, Digest, Problem, RunSummary, Study};
use sa_runtime::{Attachment, Example, MAX_ATTACHMENT_BYTES, Preview, Runtime};
use serde::{Deserialize, Serialize};
use tokio_util::io::{StreamReader, SyncIoBridge};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::extract::{Body, Query};
use crate::reply::{Failure, Reply, reply};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Upload {
    /// The file's name. Its ending says how to read it.
    name: String,
}

#[derive(Serialize, ToSchema)]
struct Attached {
    /// Give this as an input's `attachment`.
    id: String,
    name: String,
    sha256: Digest,
    size: u64,
}

pub(super) fn routes() -> OpenApiRouter<Runtime> {
    OpenApiRouter::new()
        .routes(routes!(attach))
        .routes(routes!(preview))
        .routes(routes!(start))
        .routes(routes!(examples))
        .routes(routes!(example))
}

/// Uploads a file, as the request's whole body. It is kept for a week.
#[utoipa::path(post, path = "/attachments", params(Upload),
    request_body(content = String, content_type = "application/octet-stream"),
    responses((status = OK, body = Attached)))]
async fn attach(
    State(runtime): State<Runtime>,
    Query(Upload { name }): Query<Upload>,
    headers: HeaderMap,
    body: axum::body::Body,
) -> Reply<Attached> {
    let header = |name| headers.get(name).and_then(|it| it.to_str().ok());
    if header(CONTENT_TYPE).is_some_and(|it| it.starts_with("multipart/")) {
        let hint = "Send the file as the whole body: curl --data-binary @FILE.";
        return Err(Problem::new(Code::InvalidInput, "The upload is a form.", hint).into());
    }
    if header(CONTENT_LENGTH).and_then(|it| it.parse().ok()) > Some(MAX_ATTACHMENT_BYTES) {
        return Err(Attachment::too_large(&name).into());
    }
    let stream = body.into_data_stream().map_err(io::Error::other);
    let mut content = SyncIoBridge::new(StreamReader::new(stream));
    reply(move || {
        let Attachment { id, name, blob } = runtime.attach(&name, &mut content)?;
        let (sha256, size) = (blob.sha256, blob.size);
        Ok(Attached {
            id,
            name,
            sha256,
            size,
        })
    })
    .await
}

/// The contract that a study would get, or the `problem` that would refuse it. Starts nothing.
#[utoipa::path(post, path = "/contracts/preview", request_body = Study,
    responses((status = OK, body = Preview)))]
async fn preview(State(runtime): State<Runtime>, Body(study): Body<Study>) -> Reply<Preview> {
    reply(move || runtime.preview(uploaded(&study)?)).await
}

/// Freezes the contract and starts the run.
#[utoipa::path(post, path = "/runs", request_body = Study,
    responses((status = CREATED, body = RunSummary)))]
async fn start(
    State(runtime): State<Runtime>,
    Body(study): Body<Study>,
) -> Result<(StatusCode, Json<RunSummary>), Failure> {
    let start = move || runtime.summary(&runtime.start(uploaded(&study)?)?.id().to_string());
    Ok((StatusCode::CREATED, reply(start).await?))
}

/// The built-in example studies.
#[utoipa::path(get, path = "/examples", responses((status = OK, body = [Example])))]
async fn examples(State(runtime): State<Runtime>) -> Reply<Vec<Example>> {
    reply(move || runtime.examples()).await
}

/// Attaches an example's data, and gives its study, ready to preview or start.
#[utoipa::path(post, path = "/examples/{id}", params(("id" = String, Path)),
    responses((status = OK, body = Study)))]
async fn example(State(runtime): State<Runtime>, Path(id): Path<String>) -> Reply<Study> {
    reply(move || runtime.example(&id)).await
}

/// A caller may have no right to this machine's files, so inputs must be uploads.
fn uploaded(study: &Study) -> Result<&Study, Problem> {
    match study.inputs.iter().find(|(_, input)| input.path.is_some()) {
        None => Ok(study),
        Some((name, _)) => Err(Problem::new(
            Code::InvalidInput,
            format!("The input `{name}` is a path, and the API reads no paths."),
            "Upload the file to /attachments, and give {\"attachment\": ID}.",
        )),
    }
}
