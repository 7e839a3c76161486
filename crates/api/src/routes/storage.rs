//! Backups, exports, archives, moving the data directory and clearing the cache.
//!
//! A backup holds private inputs, so no route gives its bytes.

use std::fs::File;
use std::path::PathBuf;

use axum::extract::State;
use axum::response::Response;
use sa_record::{Code, Problem};
use sa_runtime::{BackupFile, Moved, Restored, Runtime, Storage, ZipVerification};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::control::Kept;
use super::runs::Run;
use crate::extract::{Body, Path, Query};
use crate::reply::{Failure, Reply, blocking, download, reply};

#[derive(Serialize, ToSchema)]
struct Written {
    #[schema(value_type = String)]
    path: PathBuf,
}

/// A ZIP on this machine, or an upload.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Zip {
    #[schema(value_type = Option<String>)]
    path: Option<PathBuf>,
    attachment: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Destination {
    /// An empty or new folder.
    #[schema(value_type = String)]
    path: PathBuf,
    /// Remove the old directory once the copy is checked and in use.
    #[serde(default)]
    remove_old: bool,
}

#[derive(Serialize, ToSchema)]
struct Cleared {
    freed_bytes: u64,
}

pub(super) fn routes() -> OpenApiRouter<Runtime> {
    OpenApiRouter::new()
        .routes(routes!(storage))
        .routes(routes!(backups, back_up))
        .routes(routes!(verify_zip))
        .routes(routes!(restore))
        .routes(routes!(move_data))
        .routes(routes!(clear_cache))
        .routes(routes!(export, download_export))
        .routes(routes!(archive))
}

/// Where research is kept, and how much room it takes.
#[utoipa::path(get, path = "/storage", responses((status = OK, body = Storage)))]
async fn storage(State(runtime): State<Runtime>) -> Reply<Storage> {
    reply(move || runtime.storage()).await
}

/// Backups and archived runs, newest first.
#[utoipa::path(get, path = "/storage/backups", responses((status = OK, body = [BackupFile])))]
async fn backups(State(runtime): State<Runtime>) -> Reply<Vec<BackupFile>> {
    reply(move || runtime.backups()).await
}

/// Backs up all research, private inputs included.
#[utoipa::path(post, path = "/storage/backups", responses((status = OK, body = Written)))]
async fn back_up(State(runtime): State<Runtime>) -> Reply<Written> {
    reply(move || runtime.back_up().map(|path| Written { path })).await
}

/// Checks a backup or an export. Damage is an error that names the place.
#[utoipa::path(post, path = "/storage/verify", params(Kept), request_body = Zip,
    responses((status = OK, body = ZipVerification)))]
async fn verify_zip(
    State(runtime): State<Runtime>,
    Query(kept): Query<Kept>,
    Body(zip): Body<Zip>,
) -> Reply<ZipVerification> {
    reply(move || runtime.verify_zip(&zip.locate(&runtime)?, kept.digest)).await
}

/// Checks a backup, then brings back what is missing or damaged.
#[utoipa::path(post, path = "/storage/restore", request_body = Zip,
    responses((status = OK, body = Restored)))]
async fn restore(State(runtime): State<Runtime>, Body(zip): Body<Zip>) -> Reply<Restored> {
    reply(move || runtime.restore(&zip.locate(&runtime)?)).await
}

/// Copies the data directory, checks the copy, and switches to it.
#[utoipa::path(post, path = "/storage/move", request_body = Destination,
    responses((status = OK, body = Moved)))]
async fn move_data(State(runtime): State<Runtime>, Body(to): Body<Destination>) -> Reply<Moved> {
    if to.path.is_relative() {
        let hint = "Give the folder's whole path.";
        return Err(Problem::new(Code::InvalidInput, "The path is relative.", hint).into());
    }
    reply(move || runtime.move_data(&to.path, to.remove_old)).await
}

/// Removes plugins' environments and indexes, which are made again when needed.
#[utoipa::path(post, path = "/storage/clear-cache", responses((status = OK, body = Cleared)))]
async fn clear_cache(State(runtime): State<Runtime>) -> Reply<Cleared> {
    reply(move || {
        runtime
            .clear_cache()
            .map(|freed_bytes| Cleared { freed_bytes })
    })
    .await
}

/// Packs a successful run as an RO-Crate, with nothing private.
#[utoipa::path(post, path = "/runs/{id}/export", params(Run),
    responses((status = OK, body = Written)))]
async fn export(State(runtime): State<Runtime>, Path(run): Path<Run>) -> Reply<Written> {
    reply(move || runtime.export(&run.id).map(|path| Written { path })).await
}

/// The same export, as the response.
#[utoipa::path(get, path = "/runs/{id}/export", params(Run),
    responses((status = OK, body = String, content_type = "application/zip")))]
async fn download_export(
    State(runtime): State<Runtime>,
    Path(run): Path<Run>,
) -> Result<Response, Failure> {
    let file =
        blocking(move || File::open(runtime.export(&run.id)?).map_err(Problem::internal)).await?;
    Ok(download(file, "application/zip"))
}

/// Replaces a run that has ended by a checked backup of it alone.
#[utoipa::path(post, path = "/runs/{id}/archive", params(Run),
    responses((status = OK, body = Written)))]
async fn archive(State(runtime): State<Runtime>, Path(run): Path<Run>) -> Reply<Written> {
    reply(move || runtime.archive(&run.id).map(|path| Written { path })).await
}

impl Zip {
    fn locate(self, runtime: &Runtime) -> Result<PathBuf, Problem> {
        match (self.path, self.attachment) {
            (Some(path), None) => Ok(path),
            (None, Some(id)) => runtime.attachment_path(&id),
            _ => Err(Problem::new(
                Code::InvalidInput,
                "The request needs either a `path` or an `attachment`.",
                "GET /storage/backups gives the paths of backups.",
            )),
        }
    }
}
