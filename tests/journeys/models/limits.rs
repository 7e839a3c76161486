//! What keeps a model from spending without end.

use std::process::Stdio;

use serde_json::json;

use super::scripted::{Scripted, Turn, Wire, tell, toy};
use super::{EXCHANGE_TOKENS, KEY, answer, keyed, played, says, write_study};
use crate::desk::{Desk, Running, id, until};

fn wandering(wire: Wire) -> Scripted {
    Scripted::start(wire, (10..50).map(|x| toy(x.into())))
}

#[test]
fn a_token_limit_stops_the_run_before_the_call() {
    let model = wandering(Wire::Chat);
    let (_desk, run) = played(&model, json!({"budget": {"tokens": 14_000}}));
    assert_eq!(run["reason"], "budget_exhausted", "{run}");
    let spent = model.sent().len() as u64 * EXCHANGE_TOKENS;
    assert_eq!(run["budget"]["tokens"]["used"], spent);
    assert!((1..14_000 - 4096).contains(&spent), "{spent}");
    says(model.message(model.sent().len() - 1), "nearly spent");
    assert!(!model.message(0).contains("nearly spent"));

    let model = wandering(Wire::Chat);
    played(&model, json!({"budget": {"tokens": 2000}}));
    assert!(model.sent().is_empty());
}

#[test]
fn a_cost_limit_stops_the_run_before_the_call() {
    let model = wandering(Wire::Messages);
    let reasoner = json!({"prices": {"input": 10, "output": 50}, "max_output_tokens": 200});
    let (_desk, run) = played(
        &model,
        json!({"reasoner": reasoner, "budget": {"cost_usd": 0.12}}),
    );
    assert_eq!(run["reason"], "budget_exhausted", "{run}");
    // 400 fresh tokens, 200 written to the cache at 1.25, 400 read at 0.1, and 100 of output.
    let spent = model.sent().len() as f64 * 0.0119;
    let used = run["budget"]["cost_usd"]["used"].as_f64().unwrap();
    assert!(
        (used - spent).abs() < 1e-9 && 0.0 < used && used < 0.12,
        "{used} {spent}"
    );
}

#[test]
fn a_server_that_counts_nothing_is_charged_its_reservations() {
    let Turn::Say(text) = toy(1.0) else {
        unreachable!()
    };
    let body = json!({"choices": [{"message": {"content": text}}]});
    let model = Scripted::start(Wire::Chat, [Turn::Raw(200, body.to_string())]);
    let (_desk, run) = played(&model, json!({"budget": {"tokens": 14_000}}));
    assert_eq!(run["reason"], "budget_exhausted", "{run}");
    assert_eq!(model.sent().len(), 1);
}

#[test]
fn a_cost_limit_with_no_price_is_refused() {
    let desk = Desk::new();
    let study = json!({
        "goal": "Explore.", "capabilities": ["toy.evaluate"],
        "reasoner": {"provider": "codex-cli"}, "budget": {"cost_usd": 1},
    });
    desk.write("study.yaml", study.to_string());
    let mut command = desk.command(&["run", "study.yaml"]);
    let output = command
        .env("SCIENTIFIC_AGENT_CODEX", desk.path("none"))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    says(String::from_utf8_lossy(&output.stderr), "price");
    assert_eq!(desk.json(0, &["list"]), json!([]));
}

#[test]
fn a_pasted_key_is_refused_and_kept_nowhere() {
    let (desk, url) = (Desk::new(), wandering(Wire::Chat).url);
    let add =
        format!("model add lab --provider openai --model m --base-url {url} --auth-env {KEY}");
    let refusal = answer(&desk, &Vec::from_iter(add.split(' ')));
    says(&refusal["error"]["message"], "looks like a key");
}

#[test]
fn a_model_that_repeats_itself_is_stopped() {
    let model = Scripted::start(Wire::Chat, [toy(1.0)]);
    let (_desk, run) = played(&model, json!({}));
    assert_eq!(run["problem"]["code"], "model_failed", "{run}");
    assert_eq!(model.sent().len(), 3);
}

#[test]
fn a_recorded_decision_is_not_paid_for_again_after_a_kill() {
    let nap = json!([{"path": ["x"], "value": 3}, {"path": ["sleep_seconds"], "value": 3}]);
    let nap = super::call("Slowly.", "toy.evaluate", nap, json!([]));
    let (desk, model) = (
        Desk::new(),
        Scripted::start(Wire::Chat, [nap, tell("finish", "")]),
    );
    write_study(&desk, &model, json!({}));
    let process = keyed(&desk, &["run", "study.yaml"])
        .stdout(Stdio::null())
        .spawn();
    let (process, run) = (Running(process.unwrap()), desk.only_run());
    until("the job runs", || {
        (desk.json(0, &["status", &run])["jobs"]["running"] == 1).then_some(())
    });
    drop(process);

    let run = answer(&desk, &["resume", &run]);
    assert_eq!(run["state"], "SUCCEEDED", "{run}");
    assert_eq!(
        (&run["jobs"]["interrupted"], &run["jobs"]["succeeded"]),
        (&json!(1), &json!(1))
    );
    assert_eq!(model.sent().len(), 2);
    assert_eq!(run["budget"]["tokens"]["used"], 2 * EXCHANGE_TOKENS);
}

#[test]
fn a_pause_does_not_wait_for_the_model() {
    let (desk, model) = (
        Desk::new(),
        Scripted::start(Wire::Chat, [Turn::Hang, tell("finish", "")]),
    );
    write_study(&desk, &model, json!({}));
    let process = keyed(&desk, &["run", "study.yaml"])
        .stdout(Stdio::piped())
        .spawn();
    let process = Running(process.unwrap());
    until("the model is asked", || model.sent().pop());
    desk.json(0, &["pause", &desk.only_run()]);
    let (_, run) = process.finish();
    assert_eq!(run["state"], "PAUSED", "{run}");
    assert_eq!(answer(&desk, &["resume", id(&run)])["state"], "SUCCEEDED");
}
