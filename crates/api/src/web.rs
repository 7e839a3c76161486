//! The UI's files, for a browser. They are compiled in when `ui/dist` exists.

use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{Method, Uri};
use axum::response::{Html, IntoResponse, Response};
use rust_embed::Embed;

use crate::reply::no_such_route;

#[derive(Embed)]
#[folder = "../../ui/dist"]
#[allow_missing = true]
struct Files;

const POLICY: &str = "default-src 'self'; img-src 'self' blob: data:; font-src 'self' data:; \
    style-src 'self' 'unsafe-inline'; object-src 'none'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'";

const WITHOUT_UI: &str = "<!doctype html><html lang=en><meta charset=utf-8>\
    <title>Scientific Agent</title><h1>Scientific Agent</h1>\
    <p>The Control API is running: see <a href=/api/v1/openapi.json>its routes</a>.\
    <p>This build has no web UI. To get it, run <code>npm start</code> in the source folder.";

pub(crate) async fn page(method: Method, uri: Uri) -> Response {
    let path = uri.path().trim_start_matches('/');
    if path.starts_with("api/") || !matches!(method, Method::GET | Method::HEAD) {
        return no_such_route(method, uri).await.into_response();
    }
    let file = Files::get(path);
    // The bundler puts a digest in these names, so they never go stale.
    let lasting = file.is_some() && path.starts_with("assets/");
    // Any other path is one of the UI's own pages.
    let Some(file) = file.or_else(|| Files::get("index.html")) else {
        return Html(WITHOUT_UI).into_response();
    };
    let headers = [
        (CONTENT_TYPE, file.metadata.mimetype()),
        (
            CACHE_CONTROL,
            if lasting {
                "max-age=31536000, immutable"
            } else {
                "no-cache"
            },
        ),
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    (headers, file.data).into_response()
}
