//! A run's events, in pages or as a live stream.

use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::http::header::ACCEPT;
use axum::response::sse::{Event, KeepAlive};
use axum::response::{IntoResponse, Response, Sse};
use futures_util::{StreamExt, stream};
use sa_record::{Activity, Problem};
use sa_runtime::{EventPage, Runtime};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::runs::{Page, Run};
use crate::extract::{Path, Query};
use crate::reply::{Failure, blocking};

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
            let running = state == sa_record::State::Running;
            tokio::time::sleep(Duration::from_millis(if running { 50 } else { 500 })).await;
        }
    }
}
