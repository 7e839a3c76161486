//! Axum's extractors, refusing in the same shape as every other error.

use std::io::{self, Read};

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::http::request::Parts;
use futures_util::TryStreamExt;
use sa_record::{Code, Problem};
use serde::de::DeserializeOwned;
use tokio_util::io::{StreamReader, SyncIoBridge};

use crate::reply::Failure;

pub(crate) const MAX_BODY_BYTES: usize = 16 << 20;

/// A JSON body, whatever its `Content-Type`, so that a plain `curl -d` works.
pub(crate) struct Body<T>(pub T);

pub(crate) struct Query<T>(pub T);

/// A file as the request's whole body, to be read off the executor.
pub(crate) struct Upload {
    pub content: Box<dyn Read + Send>,
    /// What the caller says it is.
    pub size: Option<u64>,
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

fn malformed(message: String) -> Problem {
    let hint = "/api/v1/openapi.json describes each request.";
    Problem::new(Code::InvalidInput, message, hint)
}
