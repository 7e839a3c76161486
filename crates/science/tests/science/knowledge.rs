use sa_record::{Code, Document};
use serde_json::{Value, json};

use crate::bench::*;

fn search(documents: &[(&str, &str)], inputs: Value) -> Vec<Value> {
    let mut bench = Bench::on(&anscombe());
    let documents = documents.iter().map(|&(source, text)| Document {
        source: source.to_owned(),
        text: text.to_owned(),
    });
    bench.library = documents.collect();
    let outputs = bench.call("knowledge.search", inputs).unwrap().outputs;
    outputs["passages"].as_array().unwrap().clone()
}

#[test]
fn a_note_is_kept_under_its_title_unless_it_is_empty_or_huge() {
    let mut bench = Bench::on(&anscombe());
    let note = json!({"title": "Probe\ndrift", "text": " It drifts.\n"});
    bench.call("knowledge.record", note).unwrap();
    assert_eq!(bench.made("note.md"), "# Probe drift\n\nIt drifts.\n");
    for text in [" ".to_owned(), "x".repeat(70_000)] {
        let refused = bench.call("knowledge.record", json!({"text": text}));
        assert_eq!(refused.unwrap_err().code, Code::InvalidInput);
    }
}

#[test]
fn passages_are_ranked_and_say_where_they_are() {
    let filler = "The lamp was lit and the room was kept closed all day. ".repeat(14);
    let log = format!("{filler}\n\n{filler}\n\nThe thermometers drifted while warming up.\n");
    let library = [
        ("stock.txt", "We own a thermometer and a balance."),
        ("log.txt", &log),
        ("birds.md", "Ångström fitted body_mass_g."),
    ];
    let found = search(&library, json!({"query": "Thermometer drift?"}));
    let sources: Vec<_> = found.iter().map(|it| &it["source"]).collect();
    assert_eq!(sources, ["log.txt", "stock.txt"]);
    assert_eq!(found[0]["line"], 5);
    assert_eq!(found[0]["text"], log.lines().last().unwrap());
    for query in ["mass", "angstrom"] {
        let found = search(&library, json!({"query": query}));
        assert_eq!(found[0]["source"], "birds.md");
    }
    assert!(search(&library, json!({"query": "quasar"})).is_empty());
    assert!(search(&[], json!({"query": "quasar"})).is_empty());
}

#[test]
fn ties_keep_the_order_of_the_library_and_passages_stay_short() {
    let same = ["a", "b", "c", "d", "e", "f"].map(|source| (source, "Quasar"));
    let found = search(&same, json!({"query": "quasar", "limit": 3}));
    let sources: Vec<_> = found.iter().map(|it| &it["source"]).collect();
    assert_eq!(sources, ["a", "b", "c"]);
    let unbroken = "星".repeat(2000);
    let found = search(&[("a", &unbroken)], json!({"query": "星"}));
    assert_eq!(found.len(), 5);
    assert!(
        found
            .iter()
            .all(|it| it["text"].as_str().unwrap().len() <= 800)
    );
}
