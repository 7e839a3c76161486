//! The routes, and the OpenAPI document that is made from them.

mod artifacts;
mod comparing;
mod control;
mod discovery;
mod events;
mod models;
mod plugins;
mod runs;
mod storage;
mod studies;

use std::sync::LazyLock;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use sa_runtime::Runtime;
use utoipa::openapi::{Content, Ref, ResponseBuilder};
use utoipa::{OpenApi, openapi};
use utoipa_axum::router::OpenApiRouter;

pub use self::studies::Attached;
use crate::extract::MAX_BODY_BYTES;
use crate::reply::{Failure, no_such_route};

pub(crate) const PREFIX: &str = "/api/v1";

#[derive(OpenApi)]
#[openapi(
    info(title = "Scientific Agent Control API"),
    components(schemas(Failure, events::Status))
)]
struct Document;

/// The OpenAPI document.
pub fn openapi_json() -> &'static str {
    static JSON: LazyLock<String> = LazyLock::new(|| {
        let mut document = routes().into_openapi();
        describe_failures(&mut document);
        document.to_pretty_json().unwrap_or_default()
    });
    &JSON
}

pub(crate) fn router(runtime: Runtime) -> Router {
    Router::from(routes())
        .method_not_allowed_fallback(no_such_route)
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .with_state(runtime)
}

fn routes() -> OpenApiRouter<Runtime> {
    let routes = discovery::routes()
        .merge(studies::routes())
        .merge(runs::routes())
        .merge(events::routes())
        .merge(artifacts::routes())
        .merge(control::routes())
        .merge(comparing::routes())
        .merge(storage::routes())
        .merge(plugins::routes())
        .merge(models::routes());
    OpenApiRouter::with_openapi(Document::openapi()).nest(PREFIX, routes)
}

/// Every route fails in the same shape.
fn describe_failures(document: &mut openapi::OpenApi) {
    let content = Content::new(Some(Ref::from_schema_name("Failure")));
    let failure = ResponseBuilder::new()
        .description("What is wrong, and what to do.")
        .content("application/json", content)
        .build();
    for path in document.paths.paths.values_mut() {
        let operations = [
            &mut path.get,
            &mut path.post,
            &mut path.put,
            &mut path.delete,
        ];
        for operation in operations.into_iter().flatten() {
            let responses = &mut operation.responses.responses;
            responses.insert("default".to_owned(), failure.clone().into());
        }
    }
}
