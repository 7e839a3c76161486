//! What the real Codex CLI cannot be made to do, played by a script. `tests/models` runs the real one.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use super::{keyed, says};
use crate::desk::Desk;

fn study(desk: &Desk) -> Value {
    let study = json!({
        "goal": "Explore.", "capabilities": ["toy.evaluate"], "reasoner": {"provider": "codex-cli"},
    });
    desk.write("study.yaml", study.to_string());
    let mut command = keyed(desk, &["run", "study.yaml"]);
    let output = command
        .env("SCIENTIFIC_AGENT_CODEX", desk.path("codex"))
        .output();
    serde_json::from_slice(&output.unwrap().stdout).unwrap()
}

#[test]
fn a_codex_that_uses_a_tool_is_stopped_at_once() {
    let desk = Desk::new();
    let script = r#"#!/bin/sh
[ "$1" = debug ] && echo '{"models": []}' && exit
echo '{"type": "item.started", "item": {"type": "command_execution"}}'
sleep 1000
"#;
    desk.write("codex", script);
    fs::set_permissions(desk.path("codex"), Permissions::from_mode(0o755)).unwrap();
    let run = study(&desk);
    assert_eq!(run["state"], "FAILED", "{run}");
    says(
        &run["problem"],
        "used a tool of its own, and was stopped: command_execution",
    );
}

#[test]
fn a_missing_codex_pauses_the_run() {
    let run = study(&Desk::new());
    assert_eq!(run["state"], "PAUSED", "{run}");
    says(&run["problem"], "Install the Codex CLI");
    assert_eq!(run["budget"]["tokens"]["used"], 0);
}
