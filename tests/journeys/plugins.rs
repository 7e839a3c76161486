//! Plugins through the command line and the API, with real Python.

use std::fs;

use serde_json::{Value, json};

use crate::desk::{Desk, id, stars, until};
use crate::server::Server;

const SOURCE: &str = r#"
import json, time
from scientific_agent import Artifact, Result, ScientificPlugin

class Lab(ScientificPlugin):
    def execute(self, call):
        if call.capability == "ml.symbolic_regression":
            rows = call.artifacts["table"].read_text().splitlines()[1:]
            print(len(rows), "rows")
            (call.workspace / "formula.json").write_text(json.dumps({"formula": "15.5 - 2*logP"}))
            return Result(artifacts=[Artifact("formula.json", type="formula")])
        time.sleep(call.inputs.get("nap", 0))
        return Result(outputs={"version": "VERSION"}, metrics={"m": 1.0})
"#;

fn write_plugin(desk: &Desk, version: &str) {
    let manifest = json!({
        "id": "my.lab", "name": "Lab", "version": version, "description": "For tests.",
        "category": "domain", "entrypoint": "lab:Lab",
        "capabilities": [
            {"name": "my.lab.measure", "description": "Measures.", "metric_outputs": ["m"]},
            {"name": "ml.symbolic_regression", "description": "Guesses.", "artifact_inputs": {"table": "table"}},
        ],
    });
    desk.write("lab/plugin.json", manifest.to_string());
    desk.write("lab/lab.py", SOURCE.replace("VERSION", version));
}

fn zip_of(desk: &Desk, version: &str) -> String {
    write_plugin(desk, version);
    desk.json(0, &["plugin", "pack", "lab"])["path"]
        .as_str()
        .unwrap()
        .to_owned()
}

fn enabled(desk: &Desk) {
    assert_eq!(
        desk.json(0, &["plugin", "install", &zip_of(desk, "1.4.0")])["state"],
        "Installed"
    );
    assert_eq!(
        desk.json(0, &["plugin", "enable", "my.lab"])["state"],
        "Enabled"
    );
}

fn message(refusal: Value) -> String {
    refusal["error"]["message"].as_str().unwrap().to_owned()
}

#[test]
fn an_unfinished_run_keeps_its_plugin_and_disabling_affects_only_new_runs() {
    let desk = Desk::new();
    enabled(&desk);
    desk.write(
        "study.yaml",
        "reasoner: {provider: plan, steps: [{ask: Now?}, {capability: my.lab.measure}]}",
    );
    let run = desk.json(1, &["run", "study.yaml"]);
    assert!(run["capabilities"][0]["package_sha256"].is_string());
    let newer = zip_of(&desk, "1.5.0");
    for change in [
        ["plugin", "install", &newer],
        ["plugin", "uninstall", "my.lab"],
    ] {
        assert!(message(desk.json(1, &change)).contains(id(&run)));
    }
    desk.json(0, &["plugin", "disable", "my.lab"]);
    assert!(message(desk.json(2, &["run", "study.yaml"])).contains("disabled"));
    desk.json(0, &["storage", "clear-cache"]);
    assert_eq!(
        desk.json(0, &["answer", id(&run), "Yes"])["metrics"]["m"],
        1.0
    );

    let updated = desk.json(0, &["plugin", "install", &newer]);
    assert_eq!(
        (&updated["version"], &updated["state"]),
        (&json!("1.5.0"), &json!("Disabled"))
    );
    desk.json(0, &["plugin", "uninstall", "my.lab"]);
    desk.json(2, &["plugin", "show", "my.lab"]);
}

#[test]
fn a_second_provider_is_used_only_when_named_and_is_cross_validated_like_the_first() {
    let desk = Desk::new();
    enabled(&desk);
    desk.write("stars.csv", stars(20, -2.0));
    let ask = ["ask", "Explain M", "--attach", "stars.csv"];
    let searcher = |run: &Value| run["capabilities"][1]["provider"].clone();
    assert_eq!(searcher(&desk.json(0, &ask)), "ml.law_search");
    let run = desk.json(
        0,
        &[&ask[..], &["--provider", "ml.symbolic_regression=my.lab"]].concat(),
    );
    assert_eq!(
        (searcher(&run), &run["result"]["formula"]),
        (json!("my.lab"), &json!("15.5 - 2*logP"))
    );
    let logs = desk.path(&format!("data/runs/{}/logs", id(&run)));
    assert_eq!(
        fs::read_to_string(logs.join("j2.log")).unwrap().trim(),
        "20 rows"
    );
    assert_eq!(
        fs::read_to_string(logs.join("private/j3.log"))
            .unwrap()
            .matches("18 rows")
            .count(),
        10
    );

    let preview = desk.json(
        0,
        &[
            "ask",
            "Explain M with PySR",
            "--attach",
            "stars.csv",
            "--dry-run",
        ],
    );
    assert_eq!(searcher(&preview["contract"]), "ml.pysr");
    assert_eq!(
        preview["terms"].as_array().unwrap().last().unwrap()["title"],
        "Installs"
    );
}

#[test]
fn a_restored_plugin_is_installed_but_not_enabled() {
    let (desk, other) = (Desk::new(), Desk::new());
    enabled(&desk);
    let backup = desk.json(0, &["backup"]);
    assert_eq!(
        other.json(0, &["restore", backup["path"].as_str().unwrap()])["plugins"],
        json!(["my.lab"])
    );
    let shown = other.json(0, &["plugin", "show", "my.lab"]);
    assert_eq!(
        (&shown["state"], &shown["origin"]),
        (&json!("Installed"), &json!("custom"))
    );
    other.json(0, &["plugin", "enable", "my.lab"]);
    other.write("study.yaml", "capabilities: [my.lab.measure]");
    other.json(0, &["run", "study.yaml"]);
}

#[test]
fn a_folder_that_changed_is_never_substituted_but_its_run_can_be_cancelled() {
    let desk = Desk::new();
    write_plugin(&desk, "1.0.0");
    desk.write("study.yaml", "plugins: [lab]\nreasoner: {provider: plan, steps: [{capability: my.lab.measure, inputs: {nap: 600}}]}");
    let (process, run) = (desk.spawn(&["run", "study.yaml"]), desk.only_run());
    until("the job runs", || {
        (desk.json(0, &["status", &run])["jobs"]["running"] == 1).then_some(())
    });
    drop(process);
    write_plugin(&desk, "1.0.1");
    assert!(message(desk.json(1, &["resume", &run])).contains("not available as it was"));
    assert_eq!(desk.json(0, &["cancel", &run])["state"], "CANCELLED");
}

#[test]
fn serve_offers_plugin_folders_and_installs_zips() {
    let desk = Desk::new();
    desk.json(0, &["plugin", "new", "mine"]);
    let server = Server::from(desk.command(&["serve", "--port", "0", "--plugin-dir", "./mine"]));
    let offered = || server.get("/capabilities").as_array().unwrap().clone();
    let own = offered()
        .into_iter()
        .find(|it| it["provider"].as_str().unwrap().contains("mine"))
        .unwrap();
    server.wait_for(
        id(&server.post(201, "/runs", json!({"capabilities": [own["name"]]}))),
        "SUCCEEDED",
    );
    server.post(400, "/runs", json!({"plugins": [desk.path("mine")]}));

    let zip = fs::read(desk.path(&zip_of(&desk, "1.4.0"))).unwrap();
    assert_eq!(server.send("POST", "/plugins/zip", &[], &zip).status(), 200);
    let is_offered = || offered().iter().any(|it| it["provider"] == "my.lab");
    assert!(!is_offered());
    server.post(200, "/plugins/my.lab/enable", "");
    assert!(is_offered());
    assert_eq!(
        server.send("DELETE", "/plugins/my.lab", &[], b"").status(),
        204
    );
    assert!(!is_offered());
}

#[test]
fn the_doctor_names_what_is_wrong() {
    let desk = Desk::new();
    let run = desk.json(0, &["run", "--example", "planets"]);
    let checks = desk.json(0, &["doctor"]);
    assert!(
        checks
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["name"] == "python" && it["status"] == "ok")
    );
    desk.write(&format!("data/runs/{}/events/events.jsonl", id(&run)), "");
    assert!(
        desk.text(1, &["doctor"])
            .contains(&format!("Run {} is damaged", id(&run)))
    );
}
