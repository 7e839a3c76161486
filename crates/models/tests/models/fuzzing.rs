//! Any reply is a decision that the record can hold, or has a flaw that is short to tell.

use proptest::prelude::*;
use sa_models::{read_decision, read_proposal};
use sa_record::Move;

use crate::mutation::{mutant_texts, seeded};
use crate::replies::reply;

fn replies() -> impl Strategy<Value = String> {
    let seeds = [
        r#"{"reason": "é", "action": "call", "calls": [{"capability": "c", "inputs": [{"path": ["f", "0", "a"], "value": [1, "x"]}, {"name": "x", "value": 2.5}], "artifacts": [{"input": "t", "artifact": "a2"}], "sweep": [{"input": "x", "values": [1, 2]}]}]}"#,
        r#"<think>{"action": "ask"}</think> ```json {"calls": [{"capability": "c", "inputs": {"a": {"b": [0]}}, "artifacts": {}}]} ```"#,
        r#"So {x}: {"action": "finish", "message": "Done {{metrics.r2}}.", "calls": null}"#,
        r#"{"capabilities": ["a"], "target": null, "criteria": [{"metric": "r2", "at_least": 0.9}]}"#,
    ];
    let words =
        r#"{ } [ ] " ' \ , : null 0 - e999 \ud800 \u0000 µ {"a": "0", [], "calls": </think>"#;
    mutant_texts(&seeds, words)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_reply_is_read_or_its_flaw_is_told(text in replies()) {
        let reply = reply(text);
        match read_decision(&reply) {
            Ok(decision) => {
                let recorded = serde_json::to_string(&[[[[&decision]]]]).unwrap();
                let [[[[again]]]]: [[[[Move; 1]; 1]; 1]; 1] = serde_json::from_str(&recorded).unwrap();
                prop_assert_eq!(again, decision);
            }
            Err(flaw) => prop_assert!((1..1000).contains(&flaw.len()), "{flaw}"),
        }
        match read_proposal(&reply) {
            Ok(proposed) => prop_assert!(!proposed.capabilities.is_empty()),
            Err(flaw) => prop_assert!((1..1000).contains(&flaw.len()), "{flaw}"),
        }
    }
}
