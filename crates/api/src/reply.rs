//! Calling the Runtime off the executor, and turning its problems into responses.

use std::fs::File;

use axum::Json;
use axum::body::Body;
use axum::http::header::{
    CONTENT_DISPOSITION, CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use sa_record::{Code, Problem};
use serde::Serialize;
use tokio_util::io::ReaderStream;
use utoipa::ToSchema;

pub(crate) type Reply<T> = Result<Json<T>, Failure>;

/// The body of every error.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct Failure {
    pub error: Problem,
}

impl From<Problem> for Failure {
    fn from(error: Problem) -> Self {
        Self { error }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let status = match self.error.code {
            Code::NotFound => StatusCode::NOT_FOUND,
            Code::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Code::Unauthenticated => StatusCode::UNAUTHORIZED,
            Code::Unauthorised => StatusCode::FORBIDDEN,
            Code::Storage | Code::Internal => StatusCode::INTERNAL_SERVER_ERROR,
            code if code.is_bad_input() => StatusCode::BAD_REQUEST,
            _ => StatusCode::CONFLICT,
        };
        (status, Json(self)).into_response()
    }
}

pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
) -> Result<T, Problem> {
    let done = tokio::task::spawn_blocking(work).await;
    done.map_err(Problem::internal)?
}

pub(crate) async fn reply<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Problem> + Send + 'static,
) -> Reply<T> {
    Ok(Json(blocking(work).await?))
}

/// Streams a file. It may be markup from anyone, so opened in a browser it can run and load nothing.
pub(crate) fn download(file: File, media_type: &'static str) -> Response {
    let inert = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:";
    let headers = [
        (CONTENT_TYPE, media_type),
        (CONTENT_DISPOSITION, "attachment"),
        (CONTENT_SECURITY_POLICY, inert),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    let stream = ReaderStream::with_capacity(tokio::fs::File::from_std(file), 1 << 18);
    (headers, Body::from_stream(stream)).into_response()
}

pub(crate) async fn no_such_route(method: Method, uri: Uri) -> Failure {
    let message = format!("There is no route {method} {}.", uri.path());
    Problem::new(
        Code::NotFound,
        message,
        "/api/v1/openapi.json lists the routes.",
    )
    .into()
}
