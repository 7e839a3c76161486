//! Making a study: attaching files, previewing the contract, starting the run.

use axum::Json;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::StatusCode;
use sa_record::{Code, Digest, Problem, RunSummary, Study};
use sa_runtime::{Attachment, Example, MAX_ATTACHMENT_BYTES, Preview, Runtime};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouterExt};
use utoipa_axum::routes;

use crate::extract::{Body, Folder, MAX_FOLDER_BYTES, Path, Query, Upload};
use crate::reply::{Failure, Reply, reply};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct FileName {
    /// The file's name. Its ending says how to read it.
    name: String,
}

#[derive(Serialize, ToSchema)]
pub struct Attached {
    /// Give this as an input's `attachment`.
    id: String,
    name: String,
    sha256: Digest,
    size: u64,
}

impl From<Attachment> for Attached {
    fn from(Attachment { id, name, blob }: Attachment) -> Self {
        let (sha256, size) = (blob.sha256, blob.size);
        Self {
            id,
            name,
            sha256,
            size,
        }
    }
}

pub(super) fn routes() -> OpenApiRouter<Runtime> {
    OpenApiRouter::new()
        .routes(routes!(attach))
        .routes(routes!(attach_folder).layer(DefaultBodyLimit::max(MAX_FOLDER_BYTES)))
        .routes(routes!(read_study))
        .routes(routes!(preview))
        .routes(routes!(propose))
        .routes(routes!(start))
        .routes(routes!(examples))
        .routes(routes!(example))
}

/// Uploads a file, as the request's whole body. It is kept for a week.
#[utoipa::path(post, path = "/attachments", params(FileName),
    request_body(content = String, content_type = "application/octet-stream"),
    responses((status = OK, body = Attached)))]
async fn attach(
    State(runtime): State<Runtime>,
    Query(FileName { name }): Query<FileName>,
    Upload { mut content, size }: Upload,
) -> Reply<Attached> {
    if size > Some(MAX_ATTACHMENT_BYTES) {
        return Err(Attachment::too_large(&name).into());
    }
    reply(move || runtime.attach(&name, &mut content).map(Attached::from)).await
}

/// Uploads a solver's folder, as a form with a part for each file, whose file name is its path in
/// the folder. They are packed as one ZIP.
#[utoipa::path(post, path = "/attachments/folder", params(FileName),
    request_body(content = String, content_type = "multipart/form-data"),
    responses((status = OK, body = Attached)))]
async fn attach_folder(
    State(runtime): State<Runtime>,
    Query(FileName { name }): Query<FileName>,
    Folder(files): Folder,
) -> Reply<Attached> {
    reply(move || runtime.attach_folder(&name, files).map(Attached::from)).await
}

/// Reads a study file, sent as the whole body. Its paths are left as written, and none is opened.
#[utoipa::path(post, path = "/studies/read", params(FileName),
    request_body(content = String, content_type = "application/octet-stream"),
    responses((status = OK, body = Study)))]
async fn read_study(Query(FileName { name }): Query<FileName>, upload: Upload) -> Reply<Study> {
    reply(move || sa_runtime::parse_study(&name, upload.content)).await
}

/// The contract that a study would get, or the `problem` that would refuse it. Starts nothing.
#[utoipa::path(post, path = "/contracts/preview", request_body = Study,
    responses((status = OK, body = Preview)))]
async fn preview(State(runtime): State<Runtime>, Body(study): Body<Study>) -> Reply<Preview> {
    reply(move || runtime.preview(uploaded(&study)?)).await
}

/// Has the study's model propose its capabilities and criteria, where the preview's `can_propose`
/// says so. Gives the study with them filled in, to be previewed and started.
#[utoipa::path(post, path = "/contracts/propose", request_body = Study,
    responses((status = OK, body = Study)))]
async fn propose(State(runtime): State<Runtime>, Body(study): Body<Study>) -> Reply<Study> {
    reply(move || runtime.propose(uploaded(&study)?)).await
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

/// A caller may have no right to this machine's files, so inputs must be uploads, and plugins ids.
fn uploaded(study: &Study) -> Result<&Study, Problem> {
    let refuse = |what: String, hint| {
        let message = format!("{what} is a path, and the API reads no paths.");
        Err(Problem::new(Code::InvalidInput, message, hint))
    };
    if let Some((name, _)) = study.inputs.iter().find(|(_, input)| input.path.is_some()) {
        let hint = "Upload the file to /attachments, and give {\"attachment\": ID}.";
        return refuse(format!("The input `{name}`"), hint);
    }
    match study
        .plugins
        .iter()
        .find(|it| std::path::Path::new(it).is_absolute())
    {
        Some(path) => refuse(
            format!("The plugin `{path}`"),
            "Give it to `serve --plugin-dir`, and name it by its id.",
        ),
        None => Ok(study),
    }
}
