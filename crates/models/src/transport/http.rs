//! One exchange over HTTP, with its retries.
//!
//! Only an attempt that cost nothing is repeated, so an exchange stays within its reservation.

use std::cell::Cell;
use std::error::Error;
use std::time::Duration;

use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue, RETRY_AFTER};
use reqwest::{Client, Response, redirect};
use sa_record::{APP_VERSION, Code, Problem, ReasonerSpec, Watcher, json_excess};
use serde_json::Value;
use tokio::time::{sleep, timeout};
use url::Url;

use super::failure::{Failure, classify, words};
use super::wire::{Dialect, Wire};
use super::{
    Bill, Ending, GLANCE, MOST_BYTES, excessive, timed_out, too_long, unavailable, with_cause,
};
use crate::settings::{Sizes, check_fit_for_key, is_loopback};
use crate::{Outcome, Request};

/// The seconds between attempts, unless the server names its own.
const WAITS: [f64; 5] = [1.0, 2.0, 4.0, 8.0, 16.0];
/// A server on this machine that is not listening will hardly start by itself.
const LOCAL_WAITS: [f64; 2] = [0.25, 0.75];
/// If a server asks for a longer wait, the run pauses instead, which is free.
const LONGEST_WAIT: f64 = 60.0;
const CONNECTING: Duration = Duration::from_secs(15);

pub(super) fn send(
    spec: &ReasonerSpec,
    key: Option<&str>,
    request: &Request,
    watcher: &dyn Watcher,
) -> Ending {
    let try_send = || -> Result<Ending, Problem> {
        let link = Link::new(spec, key)?;
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let runtime = runtime.enable_all().build().map_err(Problem::internal)?;
        let cancelled = async {
            while !watcher.is_cancelled() {
                sleep(GLANCE).await;
            }
        };
        let ending = runtime.block_on(async {
            tokio::select! {
                ending = link.exchange(request, watcher) => ending,
                () = cancelled => Ending {
                    bill: link.bill.get(),
                    ..Ending::unbilled(Outcome::Cancelled)
                },
            }
        });
        // Closes the connection, which stops the model, and does not wait for a name lookup.
        runtime.shutdown_background();
        Ok(ending)
    };
    try_send().unwrap_or_else(|it| Ending::unbilled(unavailable(it.message, it.hint)))
}

struct Link<'a> {
    spec: &'a ReasonerSpec,
    wire: Wire,
    url: Url,
    client: Client,
    /// What a cancel would leave to pay at this moment.
    bill: Cell<Bill>,
}

enum Attempt {
    Ended(Ending),
    Unreached(reqwest::Error),
    TurnedDown {
        status: u16,
        body: String,
        wait: Option<f64>,
    },
}

impl<'a> Link<'a> {
    fn new(spec: &'a ReasonerSpec, key: Option<&str>) -> Result<Self, Problem> {
        let wire = Wire::of(spec.provider);
        let base = spec.base_url.as_deref().unwrap_or_default();
        let url = Url::parse(&format!("{base}/{}", wire.path())).map_err(Problem::internal)?;
        if key.is_some() {
            check_fit_for_key(&url)?;
        }
        // An error only says that one is installed already.
        #[expect(
            deprecated,
            reason = "ring has no post-quantum key exchange, but it needs no CMake or NASM"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let mut client = Client::builder()
            .user_agent(format!("scientific-agent/{APP_VERSION}"))
            .default_headers(headers(wire, key)?)
            .redirect(redirect::Policy::none())
            .connect_timeout(CONNECTING);
        if is_loopback(&url) {
            client = client.no_proxy();
        }
        if url.scheme() == "http" && is_loopback(&url) {
            // The system's certificates take long to load, and may be missing.
            client = client.tls_certs_only([]);
        }
        Ok(Self {
            spec,
            wire,
            url,
            client: client.build().map_err(|it| Problem::internal(cause(&it)))?,
            bill: Cell::new(Bill::Nothing),
        })
    }

    async fn exchange(&self, request: &Request, watcher: &dyn Watcher) -> Ending {
        let seconds = Sizes::of(self.spec).seconds;
        let mut dialect = Dialect::default();
        let mut retries = 0;
        loop {
            let attempt = self.attempt(self.wire.body(self.spec, request, dialect));
            self.bill.set(Bill::Unknown);
            let Ok(attempt) = timeout(Duration::from_secs_f64(seconds), attempt).await else {
                return timed_out(seconds);
            };
            self.bill.set(Bill::Nothing);
            let usual = WAITS.get(retries).copied();
            let (outcome, what, wait) = match attempt {
                Attempt::Ended(ending) => return ending,
                Attempt::Unreached(error) => {
                    let local = LOCAL_WAITS.get(retries).copied();
                    let wait = if is_loopback(&self.url) { local } else { usual };
                    (self.unreached(&error), "cannot be reached".to_owned(), wait)
                }
                Attempt::TurnedDown { status, body, wait } => {
                    if matches!(status, 400 | 422) && dialect.learn(&body) != dialect {
                        dialect = dialect.learn(&body);
                        continue;
                    }
                    let Failure {
                        outcome,
                        is_passing,
                    } = classify(status, &body);
                    let wait = usual.filter(|_| is_passing).map(|it| wait.unwrap_or(it));
                    (outcome, format!("answered HTTP {status}"), wait)
                }
            };
            let Some(wait) = wait.filter(|&it| it <= LONGEST_WAIT) else {
                return Ending::unbilled(outcome);
            };
            watcher.say(&format!(
                "The model's server {what}. Trying again in {wait} s."
            ));
            sleep(Duration::from_secs_f64(wait)).await;
            retries += 1;
        }
    }

    async fn attempt(&self, body: String) -> Attempt {
        let response = match self.client.post(self.url.clone()).body(body).send().await {
            Ok(response) => response,
            Err(error) if error.is_connect() => return Attempt::Unreached(error),
            Err(error) => return Attempt::Ended(broken(&error)),
        };
        let (status, wait) = (response.status(), asked_wait(response.headers()));
        match read(response).await {
            body if !status.is_success() => Attempt::TurnedDown {
                status: status.as_u16(),
                body: body.unwrap_or_default(),
                wait,
            },
            Ok(body) => Attempt::Ended(self.understand(&body)),
            Err(ending) => Attempt::Ended(*ending),
        }
    }

    fn understand(&self, body: &str) -> Ending {
        let json = serde_json::from_str::<Value>(body).unwrap_or_default();
        let reply = self.wire.read(&json).filter(|_| json["error"].is_null());
        reply.unwrap_or_else(|| {
            let what = format!("{} sent no reply of a model", self.url);
            Ending::uncounted(unavailable(
                with_cause(&what, &words(body)),
                "Check `provider` and `base_url`, and try again.",
            ))
        })
    }

    fn unreached(&self, error: &reqwest::Error) -> Outcome {
        let what = format!("The model's server at {} cannot be reached", self.url);
        let hint = "Start it, or check `base_url` and the network, and try again.";
        unavailable(with_cause(&what, &cause(error)), hint)
    }
}

fn headers(wire: Wire, key: Option<&str>) -> Result<HeaderMap, Problem> {
    let mut headers = HeaderMap::new();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    if wire == Wire::Messages {
        headers.insert("anthropic-version", HeaderValue::from_static("2023-06-01"));
    }
    let Some(key) = key else { return Ok(headers) };
    let (name, value) = match wire {
        Wire::Messages => ("x-api-key", key.to_owned()),
        _ => ("authorization", format!("Bearer {key}")),
    };
    let value = HeaderValue::try_from(value).ok();
    let value = value.filter(|_| key.bytes().all(|it| it.is_ascii_graphic()));
    let mut value = value.ok_or_else(|| {
        let message = "The key has a space, a line break or another character that no key has.";
        Problem::new(Code::ModelUnavailable, message, "Copy it again.")
    })?;
    value.set_sensitive(true);
    headers.insert(name, value);
    Ok(headers)
}

async fn read(mut response: Response) -> Result<String, Box<Ending>> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|it| broken(&it))? {
        body.extend_from_slice(&chunk);
        if body.len() > MOST_BYTES {
            return Err(too_long().into());
        }
    }
    let is_json = matches!(body.trim_ascii_start(), [b'{' | b'[', ..]);
    if let Some(limit) = json_excess(&body).filter(|_| is_json) {
        return Err(excessive(&format!("has over {limit}")).into());
    }
    Ok(String::from_utf8_lossy(&body).into_owned())
}

fn asked_wait(headers: &HeaderMap) -> Option<f64> {
    let seconds: f64 = headers.get(RETRY_AFTER)?.to_str().ok()?.parse().ok()?;
    Some(seconds).filter(|&it| it >= 0.0)
}

fn broken(error: &reqwest::Error) -> Ending {
    let message = with_cause("The connection to the model broke", &cause(error));
    Ending::uncounted(unavailable(message, "Check its server, and try again."))
}

/// The innermost error, which is the one that says what happened.
fn cause(mut error: &dyn Error) -> String {
    while let Some(inner) = error.source() {
        error = inner;
    }
    error.to_string()
}
