//! Axum's extractors, refusing in the same shape as every other error.

use std::io::{self, Read};

use axum::body::Bytes;
use axum::extract::multipart::MultipartError;
use axum::extract::{FromRequest, FromRequestParts, Multipart, Request};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::http::request::Parts;
use futures_util::TryStreamExt;
use sa_record::{Code, Problem, study_json_excess};
use sa_runtime::Files;
use serde::de::DeserializeOwned;
use tokio_util::io::{StreamReader, SyncIoBridge};

use crate::reply::Failure;

pub(crate) const MAX_BODY_BYTES: usize = sa_runtime::MAX_STUDY_BYTES as usize;
/// Past the limit of a folder, so that its own refusal, which names the file, comes first.
pub(crate) const MAX_FOLDER_BYTES: usize = 128 << 20;

/// A JSON body, whatever its `Content-Type`, so that a plain `curl -d` works.
pub(crate) struct Body<T>(pub T);

pub(crate) struct Query<T>(pub T);

pub(crate) struct Path<T>(pub T);

/// A file as the request's whole body, to be read off the executor.
pub(crate) struct Upload {
    pub content: Box<dyn Read + Send>,
    /// What the caller says it is.
    pub size: Option<u64>,
}

/// The files of a form, each under its path.
pub(crate) struct Folder(pub Files);

impl<S: Send + Sync> FromRequest<S> for Folder {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Self, Failure> {
        let form = Multipart::from_request(request, state).await;
        let mut form = form.map_err(|it| malformed(it.body_text()))?;
        let unreadable = |cause: MultipartError| match cause.status() {
            StatusCode::PAYLOAD_TOO_LARGE => Problem::new(
                Code::TooLarge,
                "The folder is over the limit of 50 MiB.",
                "Leave its data out.",
            ),
            _ => malformed(cause.body_text()),
        };
        let mut files = Files::default();
        while let Some(part) = form.next_field().await.map_err(unreadable)? {
            let path = part.file_name().unwrap_or_default().to_owned();
            files.add(&path, &part.bytes().await.map_err(unreadable)?[..], false)?;
        }
        Ok(Self(files))
    }
}

impl<S: Send + Sync> FromRequest<S> for Upload {
    type Rejection = Failure;

    async fn from_request(request: Request, _: &S) -> Result<Self, Failure> {
        let header = |name| request.headers().get(name).and_then(|it| it.to_str().ok());
        if header(CONTENT_TYPE).is_some_and(|it| it.starts_with("multipart/")) {
            let hint = "Send the file as the whole body: curl --data-binary @FILE.";
            return Err(Problem::new(Code::InvalidInput, "The upload is a form.", hint).into());
        }
        let size = header(CONTENT_LENGTH).and_then(|it| it.parse().ok());
        let stream = request
            .into_body()
            .into_data_stream()
            .map_err(io::Error::other);
        let content = Box::new(SyncIoBridge::new(StreamReader::new(stream)));
        Ok(Self { content, size })
    }
}

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Body<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Self, Failure> {
        let bytes = Bytes::from_request(request, state)
            .await
            .map_err(|refusal| {
                if refusal.status() != StatusCode::PAYLOAD_TOO_LARGE {
                    return malformed(refusal.body_text());
                }
                let message = format!("The request body is over {} MiB.", MAX_BODY_BYTES >> 20);
                Problem::new(Code::TooLarge, message, "Send files to /attachments.")
            })?;
        if let Some(limit) = study_json_excess(&bytes) {
            let message = format!("The request body is over the limit of {limit}.");
            return Err(
                Problem::new(Code::TooLarge, message, "Send files to /attachments.").into(),
            );
        }
        let json = axum::Json::from_bytes(&bytes).map_err(|it| malformed(it.body_text()))?;
        Ok(Self(json.0))
    }
}

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        let query = axum::extract::Query::try_from_uri(&parts.uri);
        Ok(Self(query.map_err(|it| malformed(it.body_text()))?.0))
    }
}

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        let path = axum::extract::Path::from_request_parts(parts, state).await;
        Ok(Self(path.map_err(|it| malformed(it.body_text()))?.0))
    }
}

fn malformed(message: String) -> Problem {
    let hint = "/api/v1/openapi.json describes each request.";
    Problem::new(Code::InvalidInput, message, hint)
}
