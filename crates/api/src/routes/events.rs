//! A run's events, in pages or as a live stream.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::http::header::ACCEPT;
use axum::response::sse::{Event, KeepAlive};
use axum::response::{IntoResponse, Response, Sse};
use futures_util::{StreamExt, stream};
use sa_record::{Activity, Problem};
use sa_runtime::{EventPage, Runtime, Watch};
use serde::Serialize;
use tokio::sync::Notify;
use tokio::time::{sleep, timeout};
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::runs::{Page, Run};
use crate::extract::{Path, Query};
use crate::reply::{Failure, blocking};

/// How often a run is read: while it runs, at rest, and at rest with a watch on its log.
const RUNNING: Duration = Duration::from_millis(50);
const AT_REST: Duration = Duration::from_millis(500);
const WATCHED: Duration = Duration::from_secs(30);

/// What changes without an event: a crash, or a job's progress.
#[derive(Clone, PartialEq, Serialize, ToSchema)]
pub(super) struct Status {
    state: sa_record::State,
    activity: Option<Activity>,
}

/// A stream's place in a run.
struct Follower {
    runtime: Runtime,
    run: String,
    seq: u64,
    limit: u64,
    status: Option<Status>,
}

type Messages = Vec<Result<Event, axum::Error>>;

pub(super) fn routes() -> OpenApiRouter<Runtime> {
    OpenApiRouter::new().routes(routes!(events))
}

/// A page of events, or with `Accept: text/event-stream` all that follow `after` or `Last-Event-ID`.
///
/// In the stream, a message is an `EventView` whose id is its `seq`; a `status` message is a
/// `Status`; an `error` message is a `Problem`. The stream closes once the run has ended.
#[utoipa::path(get, path = "/runs/{id}/events", params(Run, Page),
    responses((status = OK, content((EventPage = "application/json"), (String = "text/event-stream")))))]
async fn events(
    State(runtime): State<Runtime>,
    Path(run): Path<Run>,
    Query(page): Query<Page>,
    headers: HeaderMap,
) -> Result<Response, Failure> {
    let header = |name: &str| headers.get(name).and_then(|it| it.to_str().ok());
    let resumed = header("last-event-id").and_then(|id| id.parse().ok());
    let follower = Follower {
        runtime,
        run: run.id,
        seq: resumed.or(page.after).unwrap_or(0),
        limit: page.limit(),
        status: None,
    };
    // Fetched before the stream opens, so that a wrong id is an ordinary error.
    let first = follower.page().await?;
    if !header(ACCEPT.as_str()).is_some_and(|it| it.contains("text/event-stream")) {
        return Ok(Json(first).into_response());
    }
    let step = |follower: Option<Follower>| async { Some(follower?.next().await) };
    let messages = stream::unfold(Some(follower), step).flat_map(stream::iter);
    Ok(Sse::new(messages)
        .keep_alive(KeepAlive::default())
        .into_response())
}

impl Follower {
    async fn page(&self) -> Result<EventPage, Problem> {
        let (runtime, run, seq, limit) =
            (self.runtime.clone(), self.run.clone(), self.seq, self.limit);
        blocking(move || runtime.events(&run, seq, limit)).await
    }

    /// Waits for something to say. Gives itself back unless that was the last word.
    async fn next(mut self) -> (Messages, Option<Self>) {
        self.limit = self.limit.max(1);
        let (written, mut watch) = (Arc::new(Notify::new()), None);
        loop {
            let EventPage {
                events,
                total,
                state,
                activity,
            } = match self.page().await {
                Ok(page) => page,
                Err(problem) => {
                    return (
                        vec![Event::default().event("error").json_data(problem)],
                        None,
                    );
                }
            };
            let mut messages = Messages::new();
            for event in events {
                self.seq = event.entry.seq;
                messages.push(Event::default().id(self.seq.to_string()).json_data(event));
            }
            let (status, caught_up) = (Some(Status { state, activity }), self.seq >= total);
            if caught_up && status != self.status {
                messages.push(Event::default().event("status").json_data(&status));
                self.status = status;
            }
            if !messages.is_empty() {
                return (messages, (!(caught_up && state.is_final())).then_some(self));
            }
            match watch {
                _ if state == sa_record::State::Running => sleep(RUNNING).await,
                Some(Some(_)) => _ = timeout(WATCHED, written.notified()).await,
                Some(None) => sleep(AT_REST).await,
                // The run is then read again, in case it was written to meanwhile.
                None => watch = Some(self.watch(written.clone()).await),
            }
        }
    }

    async fn watch(&self, written: Arc<Notify>) -> Option<Watch> {
        let (runtime, run) = (self.runtime.clone(), self.run.clone());
        let watch = blocking(move || Ok(runtime.watch(&run, move || written.notify_one())));
        watch.await.ok()?
    }
}
