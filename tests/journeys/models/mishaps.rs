//! How each failure of a model or its server ends, on every protocol.

use std::net::TcpListener;

use serde_json::{Value, json};

use super::scripted::{Scripted, Turn, Wire, error, tell};
use super::{EXCHANGE_TOKENS, KEY, answer, played, says};
use crate::desk::{Desk, id};

#[track_caller]
fn is_paused(run: &Value, cause: &str) {
    assert_eq!(run["state"], "PAUSED", "{run}");
    assert_eq!(run["problem"]["code"], "model_unavailable");
    says(&run["problem"], cause);
}

#[track_caller]
fn has_failed(run: &Value, cause: &str) {
    assert_eq!(run["state"], "FAILED", "{run}");
    assert_eq!(run["problem"]["code"], "model_failed");
    assert!(run["result"]["report"].is_string());
    says(&run["problem"], cause);
}

#[test]
fn a_bad_key_pauses_for_free_and_is_kept_nowhere_though_echoed() {
    for wire in Wire::ALL {
        let echo = format!("Incorrect API key: {KEY}");
        let script = [
            error(401, "authentication_error", &echo),
            tell("finish", &echo),
        ];
        let model = Scripted::start(wire, script);
        let (desk, run) = played(&model, json!({}));
        is_paused(&run, "(HTTP 401): Incorrect API key: [key].");
        assert_eq!(model.sent().len(), 1);
        assert_eq!(run["budget"]["tokens"]["used"], 0);
        assert_eq!(answer(&desk, &["resume", id(&run)])["state"], "SUCCEEDED");
    }
}

#[test]
fn a_rate_limit_and_an_overload_are_retried_and_then_pause() {
    for wire in Wire::ALL {
        let limited = error(429, "rate_limit_error", "Slow down");
        let overloaded = error(529, "overloaded_error", "Overloaded");
        let model = Scripted::start(wire, [limited, overloaded.clone(), tell("finish", "")]);
        let (_desk, run) = played(&model, json!({}));
        assert_eq!(run["state"], "SUCCEEDED", "{run}");
        assert_eq!(run["budget"]["tokens"]["used"], EXCHANGE_TOKENS);

        let model = Scripted::start(wire, [overloaded]);
        is_paused(&played(&model, json!({})).1, "(HTTP 529): Overloaded.");
        assert_eq!(model.sent().len(), 6);
    }
}

#[test]
fn a_spent_quota_pauses_without_a_retry() {
    for wire in Wire::ALL {
        let model = Scripted::start(wire, [error(429, "insufficient_quota", "No credit")]);
        is_paused(&played(&model, json!({})).1, "quota or credit is used up");
        assert_eq!(model.sent().len(), 1);
    }
}

#[test]
fn a_truncated_reply_is_repaired_and_never_acted_on() {
    for wire in Wire::ALL {
        let whole = r#"{"action": "ask", "message": "Is this all?"}"#.to_owned();
        let model = Scripted::start(wire, [Turn::Truncate(whole), tell("finish", "")]);
        let (_desk, run) = played(&model, json!({}));
        assert_eq!(run["state"], "SUCCEEDED", "{run}");
        assert_eq!(run["budget"]["tokens"]["used"], 2 * EXCHANGE_TOKENS);
        says(model.message(1), "cut off");
    }
}

#[test]
fn a_refusal_ends_the_run() {
    for wire in Wire::ALL {
        let model = Scripted::start(wire, [Turn::Refuse]);
        let (_desk, run) = played(&model, json!({}));
        // Ollama has no mark for a refusal, which is then a reply that is no decision.
        let (cause, requests) = match wire {
            Wire::Ollama => ("JSON", 3),
            _ => ("refused to answer: I cannot help with that.", 1),
        };
        has_failed(&run, cause);
        assert_eq!(model.sent().len(), requests);
    }
}

#[test]
fn garbage_gets_a_bounded_number_of_repairs() {
    for wire in Wire::ALL {
        let model = Scripted::start(wire, [Turn::Say("Lorem {ipsum".to_owned())]);
        has_failed(&played(&model, json!({})).1, "JSON");
        assert_eq!(model.sent().len(), 3);
        says(model.message(2), "| Lorem {ipsum");
    }
}

#[test]
fn what_is_no_reply_at_all_pauses() {
    let cases = [
        (200, "<html>Sign in</html>".to_owned(), "it sent a web page"),
        (200, " ".repeat(5 << 20), "longer than 4 MiB"),
        (307, String::new(), "redirects"),
        (
            404,
            r#"[{"error": {"message": "No such model"}}]"#.to_owned(),
            "No such model",
        ),
    ];
    for (wire, (status, body, cause)) in Wire::ALL.into_iter().zip(cases) {
        let model = Scripted::start(wire, [Turn::Raw(status, body)]);
        is_paused(&played(&model, json!({})).1, cause);
    }
}

#[test]
fn a_hang_pauses_and_costs_its_reservation() {
    for wire in Wire::ALL {
        let model = Scripted::start(wire, [Turn::Hang]);
        let (desk, run) = played(&model, json!({"reasoner": {"timeout_seconds": 0.3}}));
        is_paused(&run, "did not answer within 0.3 seconds");
        let status = desk.json(0, &["status", id(&run), "--events"]);
        let mut events = status["events"].as_array().unwrap().iter();
        let called = events.find(|it| it["type"] == "model_called").unwrap();
        assert_eq!(
            run["budget"]["tokens"]["used"],
            called["reserved"]["tokens"]
        );
    }
}

#[test]
fn a_server_that_takes_no_schema_is_asked_without_one() {
    let script = [
        error(400, "invalid", "This response_format type is unavailable"),
        error(400, "invalid", "Use 'max_completion_tokens' instead"),
        tell("finish", ""),
    ];
    let model = Scripted::start(Wire::Chat, script);
    assert_eq!(played(&model, json!({})).1["state"], "SUCCEEDED");
    let last = model.sent()[2].json();
    assert!(last["response_format"].is_null() && last["max_tokens"].is_null());
    assert_eq!(last["max_completion_tokens"], 4096);
}

#[test]
fn a_dead_server_pauses_for_free() {
    // A port of our own, on which nothing listens any more.
    let address = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let reasoner =
        json!({"provider": "ollama", "model": "m", "base_url": format!("http://{address}")});
    let desk = Desk::new();
    desk.write(
        "study.yaml",
        json!({"capabilities": ["toy.evaluate"], "reasoner": reasoner}).to_string(),
    );
    let run = desk.json(1, &["run", "study.yaml"]);
    is_paused(&run, &address.to_string());
    assert_eq!(run["budget"]["tokens"]["used"], 0);
}
