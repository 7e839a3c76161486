//! From a question to a verified report, on the command line.

use std::fs;
use std::path::Path;

use insta::{assert_snapshot, with_settings};

use crate::desk::{Desk, id, stars};

const ASK: [&str; 4] = ["ask", "How does M depend on logP?", "--attach", "stars.csv"];

fn desk_with(table: String) -> Desk {
    let desk = Desk::new();
    desk.write("stars.csv", table);
    desk
}

#[test]
fn a_question_gets_a_formula_a_report_and_a_record_that_verifies() {
    let desk = desk_with(stars(26, -2.0));
    let run = desk.json(0, &ASK);
    assert_eq!(
        (&run["state"], &run["scored"]),
        (&"SUCCEEDED".into(), &true.into())
    );
    assert_eq!(run["result"]["variables"]["logP"], "logP");
    let parameters = run["result"]["parameters"].as_array().unwrap();
    assert!(
        parameters
            .iter()
            .any(|it| (it["value"].as_f64().unwrap().abs() - 2.0).abs() < 0.2)
    );

    let prefix = &id(&run)[..4];
    assert_eq!(desk.json(0, &["status", prefix]), run);
    assert_eq!(desk.json(0, &["list"])[0], run);
    let events = &desk.json(0, &["status", prefix, "--events"])["events"];
    assert_eq!(
        events.as_array().unwrap().last().unwrap()["digest"],
        run["log_digest"]
    );
    let report = fs::read(run["result"]["report"].as_str().unwrap()).unwrap();
    assert_eq!(
        desk.command(&["artifacts", prefix, "report.html"])
            .output()
            .unwrap()
            .stdout,
        report
    );
    assert_eq!(
        desk.json(0, &["verify", prefix])["log_digest"],
        run["log_digest"]
    );

    let log = desk.path(&format!("data/runs/{}/events/events.jsonl", id(&run)));
    fs::write(
        &log,
        fs::read_to_string(&log)
            .unwrap()
            .replacen("Profile", "Profila", 1),
    )
    .unwrap();
    let error = &desk.json(1, &["verify", prefix])["error"];
    assert!(error["code"] == "damaged" && error["message"].as_str().unwrap().contains("line 2 "));
    assert_eq!(desk.json(1, &["status", prefix])["state"], "DAMAGED");
}

#[test]
fn noise_ends_unaccepted_with_a_report() {
    let desk = desk_with(stars(30, 0.0));
    let run = desk.json(3, &ASK);
    assert_eq!(
        (&run["state"], &run["reason"]),
        (&"FAILED".into(), &"not_accepted".into())
    );
    assert!(Path::new(run["result"]["report"].as_str().unwrap()).is_file());
}

#[test]
fn a_value_of_the_wrong_kind_is_explained_in_plain_words() {
    let desk = Desk::new();
    for (study, cause) in [
        ("budget: {tokens: 2e5}", "not a whole number"),
        ("budget: {seconds: 5 min}", "not a number"),
        ("predictor: maybe", "not true or false"),
        ("goal:", "has no value"),
        ("features: mass", "a list was expected"),
        ("holdout: 0.2", "keys with values"),
    ] {
        desk.write("study.yaml", study);
        let said = desk.text(2, &["run", "study.yaml"]);
        assert!(said.contains("line 1") && said.contains(cause), "{said}");
    }
}

#[test]
fn the_result_and_the_contract_read_well() {
    let desk = Desk::new();
    let text = desk.text(0, &["run", "--example", "enzyme", "--dry-run"])
        + "\n"
        + &desk.text(0, &["run", "--example", "enzyme"]);
    assert_eq!(desk.json(0, &["list"]).as_array().unwrap().len(), 1);
    let filters = vec![
        ("[0-9a-f]{12}", "RUN"),
        (r"\d+\.\d\d s", "0.00 s"),
        (r" \d\.\d+\.\d+\n", " VERSION\n"),
    ];
    with_settings!({ filters => filters }, { assert_snapshot!(text) });
}

#[test]
fn bad_input_exits_2_with_a_cause_and_a_hint_and_starts_nothing() {
    let desk = desk_with(stars(60, -2.0) + "1.5,-999\n1.6,-999\n");
    let cases: [&[&str]; 6] = [
        &ASK,
        &["ask", "What is love?"],
        &["ask", "Why?", "--attach", "none.csv"],
        &["run", "none.yaml"],
        &["status", "0000"],
        &["ask", "--max-seconds", "soon"],
    ];
    for arguments in cases {
        let error = &desk.json(2, arguments)["error"];
        assert!(
            ["code", "message", "hint"]
                .iter()
                .all(|key| error[key].is_string()),
            "{error}"
        );
    }
    assert_eq!(desk.json(0, &["list"]), serde_json::json!([]));
    assert!(desk.text(2, &ASK).contains("--missing=-999"));
    let settled = desk.json(0, &[&ASK[..], &["--missing", "-999"]].concat());
    assert!(
        desk.text(0, &["artifacts", id(&settled), "report.md"])
            .contains("2 rows")
    );
}

#[test]
fn columns_are_listed_with_commas_or_named_whole() {
    let desk = Desk::new();
    let rows: String = (0..60)
        .map(|n| format!("{n};{};{};{}\n", n * n % 7, n % 5, 2 * n + 1))
        .collect();
    desk.write("t.csv", format!("T, K;a;b;y\n{rows}"));
    let features = |flags: &[&str]| {
        let preview = desk.json(
            0,
            &[
                &["ask", "Explain y", "--attach", "t.csv", "--dry-run"],
                flags,
            ]
            .concat(),
        );
        preview["contract"]["table"]["features"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!(features(&["--features", "a,b"]), 2);
    assert_eq!(features(&["--features", "T, K"]), 1);
    assert_eq!(features(&["--ignore", "T, K", "--ignore", "a"]), 1);
}

#[test]
fn text_from_a_file_cannot_drive_the_terminal() {
    let desk = desk_with(stars(30, -2.0).replacen("logP", "log\x1b[2JP", 1));
    assert!(
        !desk
            .text(
                0,
                &[
                    "ask",
                    "Explain M\x1b]0;hi\x07",
                    "--target",
                    "M",
                    "--attach",
                    "stars.csv"
                ]
            )
            .contains('\x1b')
    );
}

#[test]
fn a_study_file_finds_its_inputs_beside_it_and_flags_override_variables() {
    let desk = Desk::new();
    let study = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/studies/planets.yaml");
    let run = desk.json(
        0,
        &["--data-dir", "elsewhere", "run", study.to_str().unwrap()],
    );
    assert!((run["result"]["parameters"][1]["value"].as_f64().unwrap() - 1.5).abs() < 1e-3);
    assert!(desk.path("elsewhere/runs").join(id(&run)).is_dir() && !desk.path("data").exists());
    let log = fs::read_dir(desk.path("cache/logs"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    assert!(fs::read_to_string(log.path()).unwrap().contains(id(&run)));
}

#[test]
fn completions_name_the_commands_and_touch_no_directory() {
    let desk = Desk::new();
    assert!(
        desk.text(0, &["completions", "bash"])
            .contains("--holdout-file")
    );
    assert!(!desk.path("data").exists());
}
