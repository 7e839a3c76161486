use sa_models::{Outcome, Reply, read_decision, read_proposal};
use sa_record::{Call, Move};
use serde_json::{Value, json};

pub fn reply(text: impl ToString) -> Reply {
    Reply {
        text: Some(text.to_string()),
        usage: Default::default(),
        outcome: Outcome::Complete,
    }
}

pub fn only_call(call: Value) -> Result<Call, String> {
    match read_decision(&reply(json!({"action": "call", "calls": [call]})))? {
        Move::Call { mut calls, .. } => Ok(calls.remove(0)),
        other => panic!("{other:?}"),
    }
}

#[test]
fn entries_nest_and_source_code_is_escaped_once() {
    let source = "print(\"a\\n\", {1: '</think>'})\n";
    let inputs = json!({
        "files": {"pkg/main.py": source},
        "command": ["python", "main.py"],
        "filter": [{"value": 0}, {"value": "x"}],
    });
    let entries = json!([
        {"path": ["files", "pkg/main.py"], "value": source},
        {"name": "command", "value": ["python", "main.py"]},
        {"path": ["filter", 1, "value"], "value": "x"},
        {"path": ["filter", "0", "value"], "value": 0},
    ]);
    let artifacts = json!([{"input": "t.csv", "artifact": "a2"}]);
    let call = only_call(json!({"capability": "c", "inputs": entries, "artifacts": artifacts}));
    let plain = json!({"capability": "c", "inputs": inputs, "artifacts": {"t.csv": "a2"}});
    assert_eq!(call, Ok(serde_json::from_value(plain.clone()).unwrap()));
    assert_eq!(call, only_call(plain));
}

#[test]
fn the_answer_is_found_among_what_small_models_put_around_it() {
    let answer = r#"{"action": "Finish", "message": "Done {{metrics.r2}}.", "calls": null}"#;
    let draft = r#"{"action": "ask", "message": "?"}"#;
    let wrappings = [
        format!("```json\n{answer}\n```"),
        format!("<think>{draft} or {{\"</think>\n{answer}"),
        format!("Maybe {draft}</think>{answer}"),
        format!(
            "Maybe {draft}. {} So: {answer}",
            r"\frac{a}{b} ".repeat(500)
        ),
        format!("Given {{x}} and {{\"a\": 1}}, I choose:\n{answer}\nHope this helps {{"),
    ];
    for text in wrappings {
        let reason = "Done {{metrics.r2}}.".to_owned();
        assert_eq!(
            read_decision(&reply(&text)),
            Ok(Move::Finish { reason }),
            "{text}"
        );
    }
}

#[test]
fn each_flaw_says_what_to_change() {
    let calling = |call: Value| json!({"action": "call", "calls": [call]}).to_string();
    let twice = json!([{"path": ["x"], "value": 1}, {"path": ["x", "y"], "value": 2}]);
    let cases = [
        ("I think so.".to_owned(), "one JSON object"),
        (
            r#"<think>{"action": "finish"}"#.to_owned(),
            "one JSON object",
        ),
        (r#"{"action": "finish",}"#.to_owned(), "not valid JSON"),
        ("{".repeat(1 << 20), "one JSON object"),
        (
            r#"{"action": "finish"} No: {"action": "call", "calls": [}"#.to_owned(),
            "not valid JSON",
        ),
        (
            r#"{"a":"#.repeat(60) + "\"" + &"x".repeat(4 << 20),
            "not valid JSON",
        ),
        (
            format!(r#"{{"calls": {}{}}}"#, "[".repeat(120), "]".repeat(120)),
            "64 levels",
        ),
        (
            json!({"calls": vec![0; 250_001]}).to_string(),
            "250,000 values",
        ),
        (r#"{"action": "dance"}"#.to_owned(), "`action` must be"),
        (r#"{"action": "call", "calls": []}"#.to_owned(), "1 to 16"),
        (r#"{"action": "ask"}"#.to_owned(), "question"),
        (
            r#"{"action": "finish", "calls": [{}]}"#.to_owned(),
            "leave `calls` empty",
        ),
        (
            calling(json!({"capability": "c", "args": {}})),
            "not `args`",
        ),
        (
            calling(json!({"capability": "c", "inputs": "x"})),
            "`inputs` has the wrong form",
        ),
        (
            calling(json!({"capability": "c", "inputs": twice})),
            "inside another",
        ),
    ];
    for (text, flaw) in cases {
        let found = read_decision(&reply(text)).unwrap_err();
        assert!(found.contains(flaw), "{found}");
    }
    let mut cut = reply(r#"{"action": "finish"}"#);
    cut.outcome = Outcome::Truncated;
    assert!(read_decision(&cut).unwrap_err().contains("cut off"));
}

#[test]
fn a_proposal_needs_capabilities_and_real_thresholds() {
    let criterion = json!({"capability": "", "metric": "loss", "at_least": null, "at_most": 0.1});
    let text =
        json!({"reason": "r", "capabilities": ["a", "a"], "target": "", "criteria": [criterion]});
    let proposed = read_proposal(&reply(text)).unwrap();
    assert_eq!(
        (proposed.capabilities, proposed.target),
        (vec!["a".to_owned()], None)
    );
    let goal = &proposed.criteria[0];
    assert_eq!((goal.at_most, &goal.capability), (Some(0.1), &None));
    assert!(read_proposal(&reply(json!({"capabilities": []}))).is_err());
    let unbounded = json!({"capabilities": ["a"], "criteria": [{"metric": "loss"}]});
    assert!(
        read_proposal(&reply(unbounded))
            .unwrap_err()
            .contains("at_least")
    );
}
