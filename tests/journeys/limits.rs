//! Input up to a stated limit is taken, and input past it is refused by name.

use serde_json::{Value, json};

use crate::desk::{Desk, id};
use crate::server::Server;

fn plan(steps: &str) -> String {
    format!("reasoner:\n  provider: plan\n  steps:\n{steps}")
}

fn toy(rest: &str) -> String {
    plan(&format!("  - {{capability: toy.evaluate, {rest}}}\n"))
}

fn numbers(count: usize) -> Value {
    (0..count).collect()
}

#[track_caller]
fn assert_says(refusal: &Value, words: &str) {
    let message = refusal["error"]["message"].as_str().unwrap();
    assert!(message.contains(words), "{message}");
}

#[test]
fn a_long_plan_may_use_an_alias_in_every_step() {
    let desk = Desk::new();
    let steps = "  - &step {capability: toy.evaluate, inputs: {x: 1}}\n".to_owned()
        + &"  - *step\n  - {<<: *step, inputs: {x: 2}}\n".repeat(12_000);
    desk.write("study.yaml", plan(&steps));
    let preview = desk.json(0, &["run", "study.yaml", "--dry-run"]);
    assert_eq!(preview["contract"]["budget"]["steps"], 50 + 24_001);
}

#[test]
fn a_study_that_would_swell_is_refused_before_it_does() {
    let doubling = (1..40).map(|n| format!(", a{n}: &a{n} [*a{0}, *a{0}]", n - 1));
    let (many, text) = (numbers(1000), "x".repeat(1 << 20));
    let cases = [
        (
            toy(&format!(
                "inputs: {{a0: &a0 [0]{}}}",
                String::from_iter(doubling)
            )),
            "million values",
        ),
        (
            toy(&format!(
                "inputs: {{a: &a {text}, b: [{}]}}",
                "*a, ".repeat(100)
            )),
            "64 MiB of text",
        ),
        (
            toy(&format!(
                "inputs: {{x: {}{}}}",
                "[".repeat(70),
                "]".repeat(70)
            )),
            "64 levels",
        ),
        (
            toy(&format!("inputs: {{a: {text}}}, sweep: {{x: {many}}}")),
            "128 MiB",
        ),
        (
            toy(&format!("sweep: {{a: {many}, b: {many}, c: {many}}}")),
            "million jobs",
        ),
        (
            toy(&format!(
                "sweep: {{a: {many}, b: {many}, c: {many}, d: []}}"
            )),
            "an empty list",
        ),
        (
            toy(&format!("sweep: {{{}x: [1]}}", "a.".repeat(200))),
            "leads to no input",
        ),
    ];
    let desk = Desk::new();
    for (study, limit) in cases {
        desk.write("study.yaml", &study);
        assert_says(&desk.json(2, &["run", "study.yaml"]), limit);
    }
    assert_eq!(desk.json(0, &["list"]), json!([]));
}

#[test]
fn a_request_past_a_limit_is_refused_in_the_usual_shape() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    let many = format!(r#"{{"missing": [{}0]}}"#, "0,".repeat(4_000_000));
    assert_says(&server.post(413, "/runs", many), "4 million values");
    assert_says(&server.post(400, "/runs/%FF/verify", ""), "UTF-8");
}

#[test]
fn a_deeply_nested_decision_is_refused_and_the_run_stays_whole() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    let study = json!({"capabilities": ["toy.evaluate"], "reasoner": {"provider": "external"}});
    let run = server.post(201, "/runs", study);
    server.wait_for(id(&run), "WAITING");
    let x = (0..122).fold(json!(1), |within, _| json!([within]));
    let calls = json!([{"capability": "toy.evaluate", "inputs": {"x": x}}]);
    let decision = json!({"action": "call", "reason": "", "calls": calls});
    let path = format!("/runs/{}/interventions", id(&run));
    let refusal = server.post(413, &path, json!({"kind": "decide", "decision": decision}));
    assert_says(&refusal, "64 levels");
    desk.json(0, &["verify", id(&run)]);
}

#[cfg(unix)]
#[test]
fn an_attachment_that_is_too_large_or_endless_is_refused_unread() {
    let desk = Desk::new();
    let sparse = std::fs::File::create(desk.path("large.bin")).unwrap();
    sparse.set_len((16 << 30) + 1).unwrap();
    for (path, cause) in [("large.bin", "16 GiB"), ("/dev/zero", "ordinary file")] {
        desk.write(
            "study.yaml",
            format!("inputs: {{a: {path}}}\n{}", toy("inputs: {x: 1}")),
        );
        assert_says(&desk.json(2, &["run", "study.yaml"]), cause);
    }
}

#[cfg(unix)]
#[test]
fn a_directory_that_is_not_named_in_utf8_is_refused() {
    use std::os::unix::ffi::OsStrExt;
    let desk = Desk::new();
    let mut command = desk.command(&["storage", "--json", "--data-dir"]);
    let output = command
        .arg(std::ffi::OsStr::from_bytes(b"caf\xe9"))
        .output();
    assert_says(
        &serde_json::from_slice(&output.unwrap().stdout).unwrap(),
        "UTF-8",
    );
}
