//! What a server's error means: wait and retry, pause for a person, or give up.

use serde_json::Value;

use super::{Outcome, refused, unavailable, with_cause};

pub(super) struct Failure {
    pub outcome: Outcome,
    /// Whether the same request may succeed shortly.
    pub is_passing: bool,
}

pub(super) fn classify(status: u16, body: &str) -> Failure {
    let lower = body.to_lowercase();
    let says = |words: &[&str]| words.iter().any(|word| lower.contains(word));
    let spent = [
        "insufficient_quota",
        "credit balance",
        "spend limit",
        "spend_limit",
        "usage limit",
        "billing_hard_limit",
    ];
    let (what, hint, is_passing) = match status {
        _ if status == 402 || says(&spent) => (
            "The account's quota or credit is used up",
            "Raise its limit or add credit, and try again.",
            false,
        ),
        408 | 409 | 429 | 500.. => (
            if status == 429 {
                "The model's rate limit was reached"
            } else {
                "The model's server is overloaded or failing"
            },
            "Try again later.",
            true,
        ),
        _ if says(&["content_filter", "content_policy", "invalid_prompt"]) => {
            return Failure {
                outcome: refused(&words(body)),
                is_passing: false,
            };
        }
        _ if matches!(status, 401 | 403) || says(&["api key", "api_key"]) => (
            "The model's server did not accept the key",
            "Check the key, in Settings → Models or in its variable, and try again.",
            false,
        ),
        _ if status == 413 || says(&["context", "too long"]) => (
            "The prompt is too long for the model's server",
            "Give the server a larger context, or start again with a smaller `context_tokens`.",
            false,
        ),
        300..400 => (
            "The model's server redirects, and a request is never sent on",
            "Give its final address as `base_url`.",
            false,
        ),
        _ => (
            "The model's server turned the request down",
            "Check `provider`, `base_url` and `model`.",
            false,
        ),
    };
    let message = with_cause(&format!("{what} (HTTP {status})"), &words(body));
    Failure {
        outcome: unavailable(message, hint),
        is_passing,
    }
}

/// The message in an error's body. Gemini's errors can be lists.
pub(super) fn words(body: &str) -> String {
    let Ok(json) = serde_json::from_str::<Value>(body) else {
        let is_page = body.trim_start().starts_with('<');
        return if is_page { "it sent a web page" } else { body }.to_owned();
    };
    let places = [
        "/error/message",
        "/0/error/message",
        "/error",
        "/message",
        "/detail",
    ];
    let found = places.iter().find_map(|it| json.pointer(it)?.as_str());
    found.map_or_else(|| json.to_string(), str::to_owned)
}
