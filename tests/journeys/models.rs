//! Studies that a model drives. Only the model is scripted, on a loopback server of the test's own.

#[cfg(unix)]
mod codex;
mod limits;
mod mishaps;
mod scripted;
#[cfg(unix)]
mod tools;

use std::fs;
use std::process::Command;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use walkdir::WalkDir;

use self::scripted::{INPUT_TOKENS, OUTPUT_TOKENS, Scripted, Turn, Wire, call, tell, toy};
use crate::desk::{Desk, id};

const KEY: &str = "sk-test-5c1f0e7a9b3d4c68";
const VARIABLE: &str = "LAB_MODEL_API_KEY";
const EXCHANGE_TOKENS: u64 = INPUT_TOKENS + OUTPUT_TOKENS;

const FIT: &str = r#"import csv, json, statistics
rows = list(csv.DictReader(open("table.csv")))
print("first:", rows[0], end="\n")
fit = statistics.linear_regression(*([float(r[c]) for r in rows] for c in ("x", "TARGET")))
json.dump({"formula": f"{fit.slope}*x + {fit.intercept}"}, open("formula.json", "w"))
"#;

/// A study of the toy for this server, with these keys besides.
fn write_study(desk: &Desk, model: &Scripted, keys: Value) {
    let mut study = json!({
        "goal": "Find the x with the least loss.",
        "capabilities": ["toy.evaluate"],
        "reasoner": {
            "provider": model.wire.provider(), "base_url": model.url, "model": "scripted",
            "auth_env": VARIABLE,
        },
    });
    for (key, value) in keys.as_object().unwrap() {
        match (study[key].as_object_mut(), value.as_object()) {
            (Some(known), Some(more)) => known.extend(more.clone()),
            _ => study[key] = value.clone(),
        }
    }
    desk.write("study.yaml", study.to_string());
}

fn keyed(desk: &Desk, arguments: &[&str]) -> Command {
    let mut command = desk.command(arguments);
    command.arg("--json").env(VARIABLE, KEY);
    command.env("SCIENTIFIC_AGENT_LOG", "trace");
    command
}

/// What the command prints, once it is seen that the key is neither there nor in any file.
#[track_caller]
fn answer(desk: &Desk, arguments: &[&str]) -> Value {
    let output = keyed(desk, arguments).output().unwrap();
    let holds_key = |bytes: &[u8]| String::from_utf8_lossy(bytes).contains(KEY);
    assert!(!holds_key(&output.stdout) && !holds_key(&output.stderr));
    for entry in WalkDir::new(desk.path("")).into_iter().flatten() {
        let is_leak = entry.file_type().is_file() && holds_key(&fs::read(entry.path()).unwrap());
        assert!(!is_leak, "{} holds the key", entry.path().display());
    }
    serde_json::from_slice(&output.stdout).unwrap()
}

/// A new desk, and how the toy study went there.
fn played(model: &Scripted, keys: Value) -> (Desk, Value) {
    let desk = Desk::new();
    write_study(&desk, model, keys);
    let run = answer(&desk, &["run", "study.yaml"]);
    (desk, run)
}

#[track_caller]
fn says(text: impl ToString, phrase: &str) {
    let text = text.to_string();
    assert!(text.contains(phrase), "no {phrase} in:\n{text}");
}

/// `x,y` with `y = 3x + 20`, in digits that occur nowhere else.
fn line() -> String {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let row = |_| {
        let x = f64::from(random.random_range(100_000..999_999) * 10 + 1) / 1e6;
        let y = 3.0 * x + 20.0 + random.random_range(-0.2..0.2);
        format!("{x},{y:.4}7\n")
    };
    "x,y\n".to_owned() + &(0..80).map(row).collect::<String>()
}

fn run_code(reason: &str, target: &str) -> Turn {
    let inputs = json!([
        {"path": ["files", "main.py"], "value": FIT.replace("TARGET", target)},
        {"path": ["command"], "value": ["python", "main.py"]},
        {"path": ["outputs"], "value": ["formula.json"]},
    ]);
    let table = json!([{"input": "table.csv", "artifact": "line"}]);
    call(reason, "execution.local.run", inputs, table)
}

fn writes_code_repairs_it_and_reports(wire: Wire) -> Value {
    let script = [
        run_code("Fit a line.", "why"),
        run_code("The column is y.", "y"),
        call("Score it.", "evaluation.regression", json!([]), json!([])),
        tell(
            "finish",
            "It held on {{metrics.sealed_rows}} rows, as in 99.9% of labs.",
        ),
    ];
    let (desk, model, table) = (Desk::new(), Scripted::start(wire, script), line());
    desk.write("line.csv", &table);
    let keys = json!({
        "goal": "How does y depend on x?", "inputs": {"line": "line.csv"}, "target": "y",
        "capabilities": ["data.profile", "execution.local.run", "evaluation.regression"],
        "permissions": {"unconfined_code": cfg!(windows)},
    });
    write_study(&desk, &model, keys);
    let run = answer(&desk, &["run", "study.yaml"]);

    assert_eq!(run["state"], "SUCCEEDED", "{run}");
    assert!(run["metrics"]["r2"].as_f64().unwrap() > 0.99);
    assert_eq!(run["jobs"]["failed"], 1);
    assert_eq!(run["budget"]["tokens"]["used"], 4 * EXCHANGE_TOKENS);
    says(model.message(0), "# Profile of the working rows");
    says(model.message(1), "KeyError: 'why'");
    says(model.message(3), "r2 ≥ 0.5: met");
    let report = desk.text(0, &["artifacts", id(&run), "report.md"]);
    says(&report, "**Model-written.**");
    says(&report, "It held on 16 rows, as in 99.9%† of labs.");
    desk.json(0, &["verify", id(&run)]);

    let sent = model.sent();
    let all: String = sent.iter().map(|it| &*it.body).collect();
    let working = desk.text(0, &["artifacts", id(&run), "line"]);
    let cells = table.lines().skip(1).flat_map(|row| row.split(','));
    let (seen, sealed): (Vec<&str>, Vec<&str>) = cells.partition(|it| working.contains(it));
    assert_eq!(sealed.len(), 2 * 16);
    assert!(seen.iter().any(|it| all.contains(it)));
    assert_eq!(sealed.iter().find(|it| all.contains(*it)), None);

    let (header, value) = match wire {
        Wire::Messages => ("x-api-key", KEY.to_owned()),
        _ => ("authorization", format!("Bearer {KEY}")),
    };
    assert_eq!(sent[0].headers[header], value);
    let mut first = sent[0].json();
    first["path"] = sent[0].path.clone().into();
    first
}

#[test]
fn a_study_over_openai_responses() {
    let sent = writes_code_repairs_it_and_reports(Wire::Responses);
    assert_eq!(sent["path"], "/v1/responses");
    assert_eq!(sent["store"], false);
    assert_eq!(sent["text"]["format"]["strict"], true);
}

#[test]
fn a_study_over_anthropic_messages() {
    let sent = writes_code_repairs_it_and_reports(Wire::Messages);
    assert_eq!(sent["path"], "/v1/messages");
    assert_eq!(sent["system"][0]["cache_control"]["type"], "ephemeral");
    assert_eq!(sent["output_config"]["format"]["type"], "json_schema");
}

#[test]
fn a_study_over_chat_completions() {
    let sent = writes_code_repairs_it_and_reports(Wire::Chat);
    assert_eq!(sent["path"], "/v1/chat/completions");
    assert_eq!(sent["max_tokens"], 4096);
    assert_eq!(sent["response_format"]["type"], "json_schema");
}

#[test]
fn a_study_over_ollama() {
    let sent = writes_code_repairs_it_and_reports(Wire::Ollama);
    assert_eq!(sent["path"], "/api/chat");
    assert_eq!(sent["options"]["num_ctx"], 16_384);
    assert_eq!(sent["format"]["type"], "object");
}

#[test]
fn a_question_waits_for_its_answer() {
    let script = [
        tell("ask", "Which range?"),
        toy(3.0),
        tell("finish", "Done."),
    ];
    let model = Scripted::start(Wire::Chat, script);
    let (desk, run) = played(&model, json!({}));
    assert_eq!(run["state"], "WAITING", "{run}");
    says(&run, "Which range?");

    let run = answer(&desk, &["answer", id(&run), "Near three."]);
    assert_eq!(run["state"], "SUCCEEDED", "{run}");
    says(model.message(1), "Which range?");
    says(model.message(1), "Near three.");
}

#[test]
fn a_profile_proposes_the_contract_for_a_free_form_request() {
    let criterion =
        json!({"capability": "toy.evaluate", "metric": "loss", "at_least": null, "at_most": 0.01});
    let proposal = json!({
        "reason": "Search the toy.", "capabilities": ["toy.evaluate"], "target": null,
        "criteria": [criterion],
    });
    let proposal = Turn::Say(proposal.to_string());
    let script = [
        proposal.clone(),
        proposal,
        toy(3.0),
        tell("finish", "Three."),
    ];
    let (desk, model) = (Desk::new(), Scripted::start(Wire::Chat, script));
    let add = format!(
        "model add lab --provider openai-compatible --model scripted --base-url {} \
         --auth-env {VARIABLE}",
        model.url
    );
    answer(&desk, &Vec::from_iter(add.split(' ')));

    let ask = ["ask", "Minimise the toy's loss.", "--model", "lab"];
    let preview = answer(&desk, &[&ask[..], &["--dry-run"]].concat());
    says(&preview, "Search the toy.");
    says(&preview, "loss ≤ 0.01");
    says(model.message(0), "Minimise the toy's loss.");
    assert_eq!(desk.json(0, &["list"]), json!([]));

    let run = answer(&desk, &ask);
    assert_eq!(
        (&run["state"], &run["scored"]),
        (&json!("SUCCEEDED"), &json!(true)),
        "{run}"
    );
    assert_eq!(run["budget"]["tokens"]["used"], 3 * EXCHANGE_TOKENS);
}

#[test]
fn a_proposal_is_told_of_public_files_alone() {
    let proposal = Turn::Say(json!({"capabilities": ["toy.evaluate"]}).to_string());
    let model = Scripted::start(Wire::Chat, [proposal, tell("finish", "")]);
    let desk = Desk::new();
    desk.write("notes.md", "Start near three.");
    desk.write("solution.md", "It is three.");
    let solution = json!({"path": "solution.md", "visibility": "evaluator_private"});
    let inputs = json!({"lab_notes": "notes.md", "solution": solution});
    write_study(&desk, &model, json!({"capabilities": [], "inputs": inputs}));
    let run = answer(&desk, &["run", "study.yaml"]);
    assert_eq!(run["state"], "SUCCEEDED", "{run}");
    says(model.message(0), "# Attached files\n[\"lab_notes\"]");
    assert!(model.sent().iter().all(|it| !it.body.contains("solution")));
}
