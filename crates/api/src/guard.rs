//! Who may call: the token, and the checks that keep other web pages out.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, CONTENT_TYPE, HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue};
use axum::middleware::Next;
use axum::response::Response;
use sa_record::{Code, Digest, Problem};
use subtle::ConstantTimeEq;
use tower_http::cors::{AllowOrigin, Any, CorsLayer};

use crate::reply::Failure;
use crate::routes::PREFIX;

/// A secret. It has no `Debug` or `Display`, so it cannot slip into a log.
#[derive(Clone)]
pub struct Token(String);

#[derive(Clone)]
pub enum Access {
    /// `serve`: the UI's pages come from the same address. Off loopback it needs a token.
    Browser { token: Option<Token> },
    /// The desktop app: only its webview, with the token on every route.
    Webview { token: Token, origin: &'static str },
}

#[derive(Clone)]
pub(crate) struct Guard {
    access: Access,
    on_loopback: bool,
}

impl Token {
    pub fn new(secret: String) -> Self {
        Self(secret)
    }

    pub fn random() -> Self {
        Self(hex::encode(rand::random::<[u8; 32]>()))
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// Compares digests, so that not even the length shows in the time taken.
    fn matches(&self, given: &str) -> bool {
        Digest::of(&self.0).0.ct_eq(&Digest::of(given).0).into()
    }
}

impl Access {
    pub(crate) fn cors(&self) -> Option<CorsLayer> {
        let Self::Webview { origin, .. } = self else {
            return None;
        };
        let headers = [
            AUTHORIZATION,
            CONTENT_TYPE,
            HeaderName::from_static("last-event-id"),
        ];
        let cors = CorsLayer::new()
            .allow_origin(AllowOrigin::list([HeaderValue::from_static(origin)]))
            .allow_methods(Any)
            .allow_headers(headers);
        Some(cors.max_age(Duration::from_hours(1)))
    }
}

impl Guard {
    pub fn new(access: Access, address: SocketAddr) -> Result<Self, Problem> {
        let on_loopback = address.ip().is_loopback();
        if !on_loopback && matches!(access, Access::Browser { token: None }) {
            return Err(Problem::new(
                Code::InvalidInput,
                format!(
                    "Other machines can reach {}, so it needs a token.",
                    address.ip()
                ),
                "Put a secret in a variable, and name the variable with --token-env.",
            ));
        }
        Ok(Self {
            access,
            on_loopback,
        })
    }

    fn admit(&self, headers: &HeaderMap, is_api: bool) -> Result<(), Problem> {
        let header = |name: &str| headers.get(name).map(|it| it.to_str().unwrap_or("?"));
        let host = header(HOST.as_str()).unwrap_or_default();
        // A page can point its own name at 127.0.0.1; it cannot make the browser hide that name.
        if self.on_loopback && !names_loopback(host) {
            return Err(foreign("host"));
        }
        let origin = header(ORIGIN.as_str());
        let (token, own) = match &self.access {
            Access::Webview { token, origin: own } => {
                (Some(token), origin.is_none_or(|it| it == *own))
            }
            Access::Browser { token } => {
                let same_host =
                    |it: &str| it.split_once("://").is_some_and(|(_, rest)| rest == host);
                // Images and scripts send no Origin, but browsers still say whose page asks.
                let elsewhere =
                    matches!(header("sec-fetch-site"), Some("cross-site" | "same-site"));
                let own = origin.is_none_or(same_host) && !(is_api && elsewhere);
                (token.as_ref().filter(|_| is_api), own)
            }
        };
        if !own {
            return Err(foreign("origin"));
        }
        let given = header(AUTHORIZATION.as_str()).and_then(|it| it.strip_prefix("Bearer "));
        if token.is_some_and(|token| !token.matches(given.unwrap_or_default())) {
            let hint = "Send it as `Authorization: Bearer TOKEN`.";
            return Err(Problem::new(
                Code::Unauthenticated,
                "The token is missing or wrong.",
                hint,
            ));
        }
        Ok(())
    }
}

pub(crate) async fn check(
    State(guard): State<Guard>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    let is_api = request.uri().path().starts_with(PREFIX);
    guard.admit(request.headers(), is_api)?;
    Ok(next.run(request).await)
}

fn names_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost")
            || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    })
}

fn foreign(what: &str) -> Problem {
    let message = format!("The request comes from a foreign {what}.");
    let hint = "Use the app's own pages, or the address that `serve` printed.";
    Problem::new(Code::Unauthorised, message, hint)
}
