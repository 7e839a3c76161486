//! A model leaves a tool behind, and its run is reproduced without it.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use super::scripted::{Scripted, Turn, Wire, call, tell};
use super::{answer, write_study};
use crate::desk::{Desk, id, stars};

fn execute(files: Value, script: &str, outputs: &[&str], artifacts: Value) -> Turn {
    let inputs = json!({"files": files, "command": ["python", script], "outputs": outputs, "timeout_seconds": 30});
    call(
        "Write it, and try it.",
        "execution.local.run",
        inputs,
        artifacts,
    )
}

#[test]
fn a_c_solver_is_wrapped_published_and_called_by_a_later_study() {
    let desk = Desk::new();
    desk.write("heron/README.md", "# Heron\n`bin/heron 9` prints 3.\n");
    desk.write("solver.c", include_str!("../../solver/solver.c"));
    fs::create_dir(desk.path("heron/bin")).unwrap();
    let mut compile = Command::new("cc");
    compile
        .current_dir(desk.path(""))
        .args(["solver.c", "-o", "heron/bin/heron"]);
    assert!(compile.status().unwrap().success());
    let files = json!({
        "adapter.py": include_str!("../../solver/adapter.py"), "smoke.py": include_str!("../../solver/smoke.py"),
    });
    let bundle = json!({"solver": "heron", "solver.zip": "heron"});
    let model = Scripted::start(
        Wire::Chat,
        [
            execute(
                files,
                "smoke.py",
                &["adapter.py", "validation.json"],
                bundle,
            ),
            call(
                "Pack it.",
                "runtime.solver_adapter.publish",
                json!([]),
                json!([]),
            ),
            tell("finish", "It is wrapped."),
        ],
    );
    let url = ["--provider", "openai-compatible", "--base-url", &model.url];
    desk.json(
        0,
        &[&["model", "add", "lab", "--model", "scripted"], &url[..]].concat(),
    );
    let ask = [
        "ask",
        "Make this solver reusable",
        "--attach",
        "heron",
        "--model",
        "lab",
    ];
    assert!(desk.text(1, &ask).contains("--allow-publishing"));
    let run = desk.json(0, &[&ask[..], &["--allow-publishing"]].concat());
    assert!(
        model
            .message(0)
            .contains("| # Heron\n| `bin/heron 9` prints 3.")
    );
    assert_eq!(run["metrics"], json!({"adapter_checked": 1.0}));

    let publication = &run["result"]["publication"];
    let plugin = desk.json(
        0,
        &["plugin", "show", publication["plugin"].as_str().unwrap()],
    );
    assert_eq!(
        (&plugin["origin"], &plugin["state"]),
        (&json!("generated"), &json!("Enabled"))
    );
    let step = json!({"capability": publication["capability"], "sweep": {"square": [4, 6.25]}});
    desk.write(
        "later.yaml",
        json!({"reasoner": {"provider": "plan", "steps": [step]}}).to_string(),
    );
    let later = desk.json(0, &["run", "later.yaml"]);
    assert_eq!(
        desk.text(0, &["artifacts", id(&later), "sweep.csv"]),
        "square,root\n4,2\n6.25,2.5\n"
    );
    let export = desk.json(0, &["export", id(&run)]);
    desk.json(0, &["verify", export["path"].as_str().unwrap()]);
}

#[test]
fn a_model_s_own_predictor_is_published_and_its_run_is_reproduced_without_it() {
    let desk = Desk::new();
    desk.write("stars.csv", stars(80, -2.0));
    let train = "import csv, json, statistics
rows = list(csv.DictReader(open('t.csv')))
json.dump(statistics.linear_regression(*([float(r[c]) for r in rows] for c in ('logP', 'M'))), open('line.json', 'w'))";
    let apply = "import csv, json, sys
_, _, model, _, given, _, made = sys.argv
slope, intercept = json.load(open(model))
print('prediction', *(slope * float(r['logP']) + intercept for r in csv.DictReader(open(given))), sep='\\n', file=open(made, 'w'))";
    let files = json!({"train.py": train, "apply.py": apply});
    let parts = json!({"model": "line.json", "source": "apply.py"});
    let model = Scripted::start(
        Wire::Responses,
        [
            execute(
                files,
                "train.py",
                &["line.json", "apply.py"],
                json!({"t.csv": "stars"}),
            ),
            call("Too early.", "evaluation.regression", json!([]), json!([])),
            call(
                "Freeze it.",
                "runtime.predictor.freeze",
                json!({"description": "A line."}),
                parts,
            ),
            tell("finish", "A line does it."),
        ],
    );
    let keys = json!({
        "goal": "Build a reusable predictor of M", "inputs": {"stars": "stars.csv"},
        "capabilities": [], "permissions": {"publish_plugins": true},
    });
    write_study(&desk, &model, keys);
    let run = answer(&desk, &["run", "study.yaml"]);
    assert_eq!(run["result"]["publication"]["status"], "published", "{run}");
    assert!(
        model
            .message(2)
            .contains("`runtime.predictor.freeze` makes one")
    );

    desk.write("new.csv", "logP\n1\n5\n");
    let shown = desk.text(0, &["ask", "Predict M", "--attach", "new.csv"]);
    assert!(
        shown.contains("2 rows by generated.m_") && shown.contains("1 outside"),
        "{shown}"
    );

    let again = desk.json(0, &["reproduce", id(&run)]);
    assert_eq!(
        (&again["reproduction"]["likeness"], &again["metrics"]),
        (&json!("identical"), &run["metrics"])
    );
    assert_eq!(
        (model.sent().len(), &again["budget"]["tokens"]),
        (4, &Value::Null)
    );
}
