//! Predictors: scored as frozen, published when asked for, and leased by their cards.

use std::fs;

use sa_record::*;
use serde_json::json;

use crate::lab::{Lab, id, line, published, says, table, unzip};

pub const REUSABLE: &str = "
goal: Make a reusable formula for y
inputs: {t: t.csv}
permissions: {publish_plugins: true}
";

/// `y = 2x + 1`, after `prelude`, in which `rows` are its input.
fn source(prelude: &str) -> String {
    format!(
        "import csv, json, sys, helper
flags = dict(zip(sys.argv[1::2], sys.argv[2::2]))
rows = list(csv.DictReader(open(flags['--input'])))
{prelude}
slope = json.load(open(flags['--model']))
open(flags['--output'], 'w').write('prediction\\n' + ''.join(f'{{helper.line(slope, float(r[\"x\"]))}}\\n' for r in rows))
"
    )
}

/// A plan that hands in its own model and source, as a language model would.
fn own_predictor(prelude: &str) -> String {
    let files = json!({
        "apply.py": source(prelude), "slope.json": "2", "notes.md": "By eye.",
        "helper.py": "def line(slope, x):\n    return slope * x + 1\n",
    });
    let outputs = ["apply.py", "slope.json", "helper.py", "notes.md"];
    let parts = json!({"model": "slope.json", "source": "apply.py", "solver_helper": "helper.py", "report": "notes.md"});
    let steps = json!([
        {"capability": "execution.local.run", "inputs": {"files": files, "command": ["python", "-V"], "outputs": outputs}},
        {"capability": "runtime.predictor.freeze", "artifacts": parts, "inputs": {"tags": ["lift-off speed"]}},
    ]);
    format!("{REUSABLE}target: y\nreasoner: {{provider: plan, steps: {steps}}}")
}

#[test]
fn a_formula_from_few_rows_is_cross_validated_and_then_published() {
    let lab = Lab::new();
    lab.write("t.csv", line(12));
    let (run, plain) = (lab.run(REUSABLE), lab.run("inputs: {t: t.csv}\ntarget: y"));
    published(&run);
    assert_eq!((run.provisional, run.metrics["sealed_rows"]), (false, 12.0));
    assert_eq!(
        (&run.metrics, &run.result.formula),
        (&plain.metrics, &plain.result.formula)
    );
    assert!(lab.text(&run, "README.md").contains("By cross-validation"));
    lab.runtime.verify(&id(&run), None).unwrap();
}

#[test]
fn a_formula_is_published_and_a_later_study_applies_it() {
    let lab = Lab::new();
    lab.write("t.csv", line(80));
    let run = lab.run(REUSABLE);
    let plugin = published(&run);
    assert!(run.result.formula.is_some() && run.metrics["r2"] > 0.99);
    let listed = serde_json::to_value(lab.generated()).unwrap();
    assert_eq!(
        (&listed[0]["state"], &listed[0]["origin"]),
        (&json!("Enabled"), &json!("generated"))
    );

    lab.write(
        "new.csv",
        "name;X\n=cmd();1,5\nblank;\nfar;99\nMeasured on Monday\n",
    );
    let used = lab.run("goal: Predict y for these\ninputs: {new: new.csv}");
    let expected = Application {
        plugin,
        rows: 3,
        outside_domain: 2,
    };
    assert_eq!(used.result.applied, Some(expected));
    assert!(lab.text(&used, "report.md").contains("(line 5)"));
    let csv = fs::read_to_string(used.result.predictions.unwrap()).unwrap();
    let rows: Vec<Vec<&str>> = csv.lines().map(|it| it.rsplitn(4, ',').collect()).collect();
    assert_eq!(
        rows[0],
        ["why_outside", "in_domain", "y_predicted", "name,X"]
    );
    assert_eq!((rows[1][3], rows[1][1]), ("'=cmd(),\"1,5\"", "true"));
    assert!((rows[1][2].parse::<f64>().unwrap() - 4.0).abs() < 0.1);
    assert_eq!(rows[2], ["x is missing", "false", "", "blank,"]);
    assert!(rows[3][0].starts_with("x is above 9."), "{csv}");

    // What the predictor does not use comes back as it was written, however it reads.
    let ids = "id,Mass (g),x\n007,-999,1\n12345678901234567891,5%,2\n102b,-1.10,3\n";
    lab.write("ids.csv", ids);
    let joined = lab.text(
        &lab.run("goal: Predict y\ninputs: {new: ids.csv}"),
        "predictions.csv",
    );
    let kept = joined.lines().map(|it| it.rsplitn(4, ',').last().unwrap());
    assert!(kept.eq(ids.lines()), "{joined}");

    // With the answers in it, a table is there to be studied.
    assert!(lab.run("goal: Predict y from x\ninputs: {t: t.csv}").scored);
}

#[test]
fn nothing_is_published_unasked_unpermitted_or_unaccepted() {
    let lab = Lab::new();
    lab.write("t.csv", line(80));
    let unasked = lab.run(&REUSABLE.replace("reusable ", ""));
    assert_eq!(
        (unasked.state, unasked.result.publication),
        (State::Succeeded, None)
    );
    let unpermitted = lab.run(&REUSABLE.replace("true", "false"));
    let Some(Publication::Blocked { problem }) = &unpermitted.result.publication else {
        panic!("{unpermitted:?}");
    };
    says(problem, "does not permit `publish_plugins`");
    lab.write("t.csv", table(80, 2, 1.0, |_| 0.0));
    let unaccepted = lab.run(REUSABLE);
    assert_eq!(
        (unaccepted.reason, unaccepted.result.publication),
        (Some(Reason::NotAccepted), None)
    );
    assert!(lab.generated().is_empty());
}

#[test]
fn two_that_fit_are_never_chosen_between_and_a_misfit_says_why() {
    let lab = Lab::new();
    lab.write("t.csv", line(80).replacen("x,y", "x (m),y (s)", 1));
    let ids = [published(&lab.run(REUSABLE)), published(&lab.run(REUSABLE))];
    let apply = "goal: Predict y\ninputs: {new: new.csv}\n";
    lab.write("new.csv", "x (m)\n1\n2\n");
    let problem = lab.problem(apply);
    ids.iter().for_each(|id| says(&problem, id));
    assert_eq!(problem.fixes.len(), 2);
    let chosen = lab.run(&format!("{apply}tool: {}", ids[1]));
    assert_eq!(chosen.result.applied.unwrap().plugin, ids[1]);

    lab.runtime.disable_plugin(&ids[1]).unwrap();
    assert_eq!(lab.run(apply).result.applied.unwrap().plugin, ids[0]);
    for (csv, flaw) in [
        ("x (km)\n1\n2\n", "in km, not in m"),
        ("z\n1\n2\n", "no column `x (m)`"),
    ] {
        lab.write("new.csv", csv);
        says(&lab.problem(apply), flaw);
    }
}

#[test]
fn own_code_is_scored_on_features_alone_and_stays_confined_once_published() {
    let lab = Lab::new();
    let original = lab.write("t.csv", line(80));
    let prelude = format!(
        "assert list(rows[0]) == ['x']
try: open({original:?})
except PermissionError: pass
else: sys.exit('not confined')"
    );
    let run = lab.run(&own_predictor(&prelude));
    let plugin = published(&run);
    let card = lab
        .runtime
        .plugin(&plugin)
        .unwrap()
        .contents
        .tool
        .unwrap()
        .card
        .unwrap();
    assert_eq!(card.metrics, run.metrics);
    assert_eq!(
        lab.text(&run, "working-predictions.csv").lines().count(),
        65
    );
    assert!(lab.text(&run, "fit.svg").contains("Predicted y"));
    assert!(lab.text(&run, "report.md").contains("](residuals.svg)"));
    let copy = lab.runtime.directories().data.join("models").join(&plugin);
    assert_eq!(fs::read_to_string(copy.join("slope.json")).unwrap(), "2");

    lab.write("new.csv", "x\n2\n3\n");
    let used = lab.run("goal: What is the lift-off speed?\ninputs: {new: new.csv}");
    assert_eq!(
        lab.text(&used, "predictions.csv").lines().nth(2),
        Some("3,7.0,true,")
    );

    let export = unzip(&lab.runtime.export(&id(&run)).unwrap());
    let tool = export.iter().filter_map(|it| it.0.strip_prefix("tool/"));
    let zip = format!("{plugin}-1.0.0.zip");
    let expected = [
        "README.md",
        "example/expected.csv",
        "example/input.csv",
        "example/run.py",
        &zip,
        "model/slope.json",
    ];
    assert_eq!(tool.collect::<Vec<_>>(), expected);
    let package = export.iter().find(|it| it.0.ends_with(".zip")).unwrap();
    let files = unzip(&lab.write("package.zip", &package.1));
    assert!(files.iter().any(|it| it.0 == "predictor/notes.md"));
    let sealed = lab.sealed_rows(&run);
    for cell in sealed.split([',', '\n']).filter(|it| it.len() > 10) {
        let holds = |(_, bytes): &(String, Vec<u8>)| String::from_utf8_lossy(bytes).contains(cell);
        assert!(!files.iter().chain(&export).any(holds), "{cell}");
    }
}

#[test]
fn a_failure_on_working_rows_is_shown_and_one_on_sealed_rows_is_not() {
    let lab = Lab::new();
    lab.write("t.csv", line(80));
    let early = lab.run(&own_predictor("sys.exit('a slip')"));
    says(&early.problem.unwrap(), "a slip");
    assert_eq!(early.budget.evaluations.used, 0);

    let late = lab.run(&own_predictor("if len(rows) == 16: sys.exit(str(rows))"));
    assert_eq!(late.reason, Some(Reason::NotAccepted));
    says(late.problem.as_ref().unwrap(), "failed on the sealed rows");
    let sealed = lab.sealed_rows(&late);
    let x = sealed.lines().last().unwrap().split(',').next().unwrap();
    let log = fs::read_to_string(lab.folder(&late).join("events/events.jsonl")).unwrap();
    assert!(!log.contains(x) && !lab.text(&late, "report.md").contains(x));
    assert!(
        fs::read_to_string(lab.folder(&late).join("logs/private/j3.log"))
            .unwrap()
            .contains(x)
    );
    assert_eq!(lab.runtime.job_log(&id(&late), JobId(3)).unwrap(), "");
}

#[test]
fn codes_among_numbers_are_categories_and_a_slip_among_measurements_is_not() {
    let lab = Lab::new();
    let study = "goal: Train a model to predict y\ninputs: {t: t.csv}";
    let write = |cells: &[&str]| {
        let rows = (0..60).map(|n| format!("{},{},{}\n", cells[n % cells.len()], n % 7, n * n));
        lab.write("t.csv", "plot,x,y\n".to_owned() + &rows.collect::<String>());
    };
    for codes in [["01", "02", "1A"], ["1", "2", "B-3"], ["1A", "1B", "2A"]] {
        write(&codes);
        let preview = lab.runtime.preview(&lab.study(study)).unwrap();
        let table = preview.contract.unwrap().table.unwrap();
        assert_eq!(
            table.notes,
            ["plot holds codes, and is read as categories."]
        );
    }
    for slip in ["4O", "<1", "5 mg"] {
        let mut cells = ["40", "41", "42"].repeat(20);
        cells[7] = slip;
        write(&cells);
        says(&lab.problem(study), slip);
    }
}

#[test]
fn a_request_s_words_say_whether_it_wants_a_predictor_or_a_tool() {
    for (goal, expected) in [
        ("Build a reusable predictor of y", (true, true)),
        ("A surrogate model for y", (true, false)),
        (
            "Can you make a classifier of kind? I want to reuse it.",
            (true, true),
        ),
        (
            "Find a formula for y, and turn it into a tool",
            (false, true),
        ),
        (
            "Train a model to predict y, so I can reuse it",
            (true, true),
        ),
        (
            "Build a reusable predictor of y, but don't publish this one",
            (true, false),
        ),
        (
            "Find a formula for y, not a plugin. It need not be reusable.",
            (false, false),
        ),
        ("Is x a predictor of y?", (false, false)),
        (
            "How does water reuse depend on the tool wear?",
            (false, false),
        ),
    ] {
        let study = Study {
            goal: goal.into(),
            ..Study::default()
        };
        assert_eq!(
            (study.wants_a_predictor(), study.wants_a_tool()),
            expected,
            "{goal}"
        );
    }
}

#[test]
fn one_column_never_stands_for_two_inputs() {
    let lab = Lab::new();
    let rows = (0..60).map(|n| format!("{},{},{}\n", n, n * n % 17, 3 * n + n * n % 17));
    lab.write("t.csv", "T,t,y\n".to_owned() + &rows.collect::<String>());
    let plugin = published(&lab.run(REUSABLE));
    lab.write("new.csv", "t,w\n2,5\n3,6\n");
    let apply = "goal: Predict y\ninputs: {new: new.csv}";
    says(&lab.problem(apply), "only `t` for both");
    lab.runtime.disable_plugin(&plugin).unwrap();
    says(&lab.problem(apply), &format!("plugin enable {plugin}"));
}
