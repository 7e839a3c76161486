//! A study's own code, through `execution.local.run`.
#![cfg(unix)]

mod denials;
mod endings;
mod requirements;

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::desk::{Desk, id, stars};

/// A step that runs `source` as main.py, with `more` among its inputs.
fn python(source: &str, more: Value) -> Value {
    let mut inputs = json!({"files": {"main.py": source}, "command": ["python", "main.py"]});
    let more = more.as_object().unwrap().clone();
    inputs.as_object_mut().unwrap().extend(more);
    json!({"capability": "execution.local.run", "inputs": inputs})
}

fn plan(steps: &[Value]) -> Value {
    json!({"reasoner": {"provider": "plan", "steps": steps}})
}

/// A study of the stars' magnitudes, some of which are sealed.
fn sealed(desk: &Desk, steps: &[Value]) -> Value {
    desk.write("stars.csv", stars(100, -2.8));
    let mut study = plan(steps);
    study["inputs"] = json!({"stars": "stars.csv"});
    study["target"] = "M".into();
    study
}

/// A finished run.
struct Ran {
    summary: Value,
    /// The event that ended each job or refused its call.
    jobs: Vec<Value>,
}

fn run(desk: &Desk, study: &Value) -> Ran {
    desk.write("study.yaml", study.to_string());
    let mut command = desk.command(&["run", "study.yaml", "--json"]);
    let output = command.env("LAB_API_KEY", "key-of-the-parent").output();
    let summary: Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
    assert!(summary["run_id"].is_string(), "{summary}");
    let events = desk.json(0, &["status", id(&summary), "--events"])["events"].take();
    let endings = ["job_succeeded", "job_failed", "call_refused"];
    let events = events.as_array().unwrap().iter();
    let jobs = events.filter(|it| endings.contains(&it["type"].as_str().unwrap()));
    Ran {
        jobs: jobs.cloned().collect(),
        summary,
    }
}

/// Later tests and later runs of the suite download and compile nothing again.
fn share_cache(desk: &Desk) {
    let shared = Path::new(env!("CARGO_TARGET_TMPDIR")).join("executor-cache");
    fs::create_dir_all(&shared).unwrap();
    std::os::unix::fs::symlink(shared, desk.path("cache")).unwrap();
}

impl Ran {
    #[track_caller]
    fn outputs(&self) -> &Value {
        assert_eq!(self.jobs[0]["type"], "job_succeeded", "{}", self.jobs[0]);
        &self.jobs[0]["outputs"]
    }

    /// Checks that the first job failed, and that its message or hint holds each phrase.
    #[track_caller]
    fn failed_with(&self, phrases: &[&str]) {
        let problem = &self.jobs[0]["problem"];
        assert!(problem.is_object(), "{}", self.jobs[0]);
        let [message, hint] = ["message", "hint"].map(|it| problem[it].as_str().unwrap());
        for phrase in phrases {
            let is_said = message.contains(phrase) || hint.contains(phrase);
            assert!(is_said, "no `{phrase}` in: {message}\n{hint}");
        }
    }

    fn file(&self, desk: &Desk, name: &str) -> std::path::PathBuf {
        desk.path("data/runs").join(id(&self.summary)).join(name)
    }

    fn log(&self, desk: &Desk) -> String {
        let mut logs = fs::read_dir(self.file(desk, "logs")).unwrap();
        fs::read_to_string(logs.next().unwrap().unwrap().path()).unwrap()
    }
}

#[test]
fn the_example_runs_with_nothing_installed() {
    let desk = Desk::new();
    let ran = run(&desk, &json!({"plugins": ["executor.local"]}));
    assert_eq!(ran.summary["state"], "SUCCEEDED");
    let outputs = ran.outputs();
    assert_eq!(outputs["exit_code"], 0);
    assert!(outputs["stdout"].as_str().unwrap().contains("slope=1.95"));
    assert_ne!(outputs["confinement"], "none");
    assert_eq!(ran.jobs[0]["metrics"], json!({}));
    assert!(ran.log(&desk).contains("slope=1.95"));
}

#[test]
fn numpy_and_scikit_learn_on_several_processes_find_an_accepted_formula() {
    let source = r#"
import json, multiprocessing
import numpy as np
from sklearn.cluster import KMeans
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score

if __name__ == "__main__":
    rows = np.genfromtxt("table.csv", delimiter=",", names=True)
    x, y = rows["logP"][:, None], rows["M"]
    for method in (None, "spawn"):
        with multiprocessing.get_context(method).Pool(2) as pool:
            assert pool.map(np.square, [2, 3]) == [4, 9]
    trees = HistGradientBoostingRegressor(max_iter=20, min_samples_leaf=3)
    assert cross_val_score(trees, x, y, cv=2, n_jobs=2).mean() > 0.5
    KMeans(2).fit(x)
    line = LinearRegression().fit(x, y)
    with open("formula.json", "w") as file:
        json.dump({"formula": f"{line.coef_[0]}*logP + {line.intercept_}"}, file)
    print(len(rows))
"#;
    let desk = Desk::new();
    share_cache(&desk);
    // With psutil at hand, joblib looks into /proc.
    let packages = ["numpy", "scikit-learn", "psutil"];
    let more = json!({"requirements": packages, "outputs": ["formula.json"]});
    let mut fit = python(source, more);
    fit["artifacts"] = json!({"table.csv": "stars"});
    let evaluate = json!({"capability": "evaluation.regression"});
    let mut study = sealed(&desk, &[fit, evaluate]);
    study["acceptance"] = json!([{"metric": "r2", "at_least": 0.95}]);
    let ran = run(&desk, &study);
    assert_eq!(ran.outputs()["stdout"], "80");
    // joblib warns when it has to fall back to one process.
    assert_eq!(ran.outputs()["stderr"], "");
    let packages = ran.outputs()["packages"].to_string();
    assert!(packages.contains("scikit-learn=="), "{packages}");
    assert_eq!(ran.summary["state"], "SUCCEEDED", "{}", ran.summary);
    assert_eq!(ran.summary["scored"], true);
}

#[test]
fn outputs_become_artifacts_of_their_type_for_later_steps() {
    let files = [
        ("out/points.tsv", "table", "Time (s)\ty\n1\t2.50\n2\tNA\n"),
        ("formula.json", "formula", r#"{"formula": "2*x"}"#),
        ("a.svg", "plot", "<svg/>"),
        ("a.json", "json", "[1]"),
        ("a.py", "source", "pass"),
        ("a.MD", "text", "Ångström"),
        ("a.bin", "file", "\0"),
    ];
    let contents = files.iter().map(|it| (it.0.to_owned(), json!(it.2)));
    let copy = json!({"capability": "execution.local.run", "inputs": {
        "files": Value::from_iter(contents), "command": ["true"], "outputs": files.map(|it| it.0),
    }});
    let mut show = python("print(open('in.csv').read())", json!({}));
    show["artifacts"] = json!({"in.csv": "points.tsv"});
    let desk = Desk::new();
    let ran = run(&desk, &plan(&[copy, show]));
    for (index, (path, kind, _)) in files.into_iter().enumerate() {
        let (said, stored) = (&ran.outputs()["files"], &ran.jobs[0]["artifacts"]);
        assert_eq!(stored[index]["name"], path.trim_start_matches("out/"));
        assert_eq!(stored[index]["type"], kind);
        assert_eq!(said[index]["sha256"], stored[index]["sha256"]);
    }
    assert_eq!(ran.jobs[1]["outputs"]["stdout"], "Time,y\n1,2.5\n2,");
    let workspaces = fs::read_dir(ran.file(&desk, "workspace"));
    assert_eq!(workspaces.into_iter().flatten().count(), 0);
    desk.json(0, &["verify", id(&ran.summary)]);
}

#[test]
fn an_output_that_is_not_what_it_should_be_fails_the_job() {
    let desk = Desk::new();
    let write = |text: &str| format!("open(sys.argv[1], 'w').write({text:?})");
    for (output, source, phrase) in [
        ("a.txt", "print('done')".to_owned(), "was not written"),
        ("a.txt", "os.mkdir('a.txt')".to_owned(), "is not a file"),
        (
            "a.txt",
            "os.symlink('main.py', 'a.txt')".into(),
            "is a link",
        ),
        ("up/x", "os.symlink('..', 'up')".to_owned(), "is a link"),
        ("a", "open('a', 'w').truncate(3 << 27)".into(), "256 MiB"),
        ("../a.txt", String::new(), "not a plain path"),
        ("/a.txt", String::new(), "not a plain path"),
        ("a.csv", write(""), "not a usable table"),
        ("a.json", write("[NaN]"), "write null"),
        ("formula.json", write("{}"), "missing field `formula`"),
        (
            "formula.json",
            write(r#"{"formula": "2*"}"#),
            "not a usable",
        ),
        ("formula.json", write(r#"{"formula": "logp"}"#), "`logP`?"),
    ] {
        let more = json!({"outputs": [output], "command": ["python", "main.py", output]});
        let step = python(&format!("import os, sys\n{source}"), more);
        run(&desk, &sealed(&desk, &[step])).failed_with(&[phrase]);
    }
}

#[test]
fn a_failure_says_enough_to_repair_the_code() {
    let desk = Desk::new();
    let fails =
        |source, more, phrases| run(&desk, &plan(&[python(source, more)])).failed_with(phrases);
    let traceback = [
        "code 1",
        "before",
        r#"File "main.py", line 2"#,
        "ZeroDivisionError",
    ];
    fails("print('before')\n1/0", json!({}), &traceback[..]);
    fails("import sklearn", json!({}), &["`requirements`"]);
    fails("open('t.csv')", json!({}), &["new folder"]);
    fails("", json!({"command": ["python main.py"]}), &["apart"]);
    fails("", json!({"files": {"../main.py": ""}}), &["plain path"]);
    fails("", json!({"files": {"a": "", "a/b": ""}}), &["clashes"]);
}
