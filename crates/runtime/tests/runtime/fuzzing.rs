//! Logs changed at random and chained again, so that only the reducer stands in the way.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use sa_record::*;
use serde_json::{Value, json};

use crate::lab::{Lab, id, line};
use crate::predictors::REUSABLE;

#[derive(Clone, Debug)]
enum Change {
    Drop(Index),
    Move(Index, Index),
    Repeat(Index),
    /// Replaces a value anywhere in an entry.
    Set(Index, Index, Value),
    /// Replaces it by one that stands elsewhere in the log.
    Borrow(Index, Index, Index, Index),
}

/// A run's id and its entries.
type Record = (String, Vec<Value>);

/// Ended runs of several kinds.
static RECORDS: LazyLock<(Lab, Vec<Record>)> = LazyLock::new(|| {
    let lab = Lab::new();
    lab.write("t.csv", line(60));
    let sweep = "reasoner: {provider: plan, steps: [{capability: toy.evaluate, sweep: {x: [1, 2]}}, \
                 {capability: data.profile}]}";
    let records = ["inputs: {t: t.csv}\ntarget: y", REUSABLE, sweep].map(|study| {
        let run = lab.run(study);
        let log = fs::read_to_string(lab.folder(&run).join("events/events.jsonl")).unwrap();
        let lines = log.lines().map(|it| it.parse::<Value>().unwrap());
        (id(&run), lines.map(|it| it["entry"].clone()).collect())
    });
    (lab, records.into())
});

fn change() -> impl Strategy<Value = Change> {
    let odd = json!([
        null,
        true,
        0,
        1,
        2,
        -1,
        0.5,
        1e308,
        -1e308,
        u32::MAX,
        u64::MAX,
        "",
        "j1",
        "j2",
        "j999",
        "a1",
        "a3",
        "a999",
        "../x",
        "é",
        [],
        {},
        [[]],
        "formula",
        "table",
        "evaluator_private"
    ]);
    let odd = proptest::sample::select(odd.as_array().unwrap().clone());
    let at = any::<Index>;
    prop_oneof![
        1 => at().prop_map(Change::Drop),
        1 => (at(), at()).prop_map(|(from, to)| Change::Move(from, to)),
        1 => at().prop_map(Change::Repeat),
        8 => (at(), at(), odd).prop_map(|(entry, place, it)| Change::Set(entry, place, it)),
        4 => (at(), at(), at(), at()).prop_map(|(a, b, c, d)| Change::Borrow(a, b, c, d)),
    ]
}

/// The JSON pointers of all that is in a value.
fn places(value: &Value) -> Vec<String> {
    let inner: Vec<(String, &Value)> = match value {
        Value::Array(items) => (0..).map(|n| format!("{n}")).zip(items).collect(),
        Value::Object(fields) => fields.keys().cloned().zip(fields.values()).collect(),
        _ => Vec::new(),
    };
    let below = inner.into_iter().flat_map(|(key, it)| {
        let key = key.replace('~', "~0").replace('/', "~1");
        let rest = places(it).into_iter().chain([String::new()]);
        rest.map(move |rest| format!("/{key}{rest}"))
    });
    below.collect()
}

fn pick(entry: &mut Value, place: Index) -> &mut Value {
    let pointer = place.get(&places(entry)).clone();
    entry.pointer_mut(&pointer).unwrap()
}

fn apply(entries: &mut Vec<Value>, change: Change) {
    let length = entries.len();
    match change {
        Change::Drop(at) => drop(entries.remove(at.index(length))),
        Change::Move(from, to) => entries.swap(from.index(length), to.index(length)),
        Change::Repeat(at) => entries.insert(at.index(length), at.get(entries).clone()),
        Change::Set(at, place, value) => *pick(at.get_mut(entries), place) = value,
        Change::Borrow(at, place, from, there) => {
            let value = pick(from.get_mut(entries), there).clone();
            *pick(at.get_mut(entries), place) = value;
        }
    }
}

fn write_chained(folder: &Path, entries: Vec<Value>) {
    let (mut log, mut digest) = (String::new(), Digest::default());
    for (mut entry, seq) in entries.into_iter().zip(1..) {
        entry["seq"] = seq.into();
        digest = Digest::of(format!("{digest}{entry}"));
        log += &format!("{{\"digest\":\"{digest}\",\"entry\":{entry}}}\n");
    }
    fs::write(folder.join("events/events.jsonl"), log).unwrap();
    let _ = fs::remove_file(folder.join("state/head.json"));
}

proptest! {
    #![proptest_config(crate::seed::seeded())]

    #[test]
    fn a_forged_log_is_read_or_called_damaged(record: Index, changes in vec(change(), 0..3), cut: bool, end: Index) {
        let (lab, records) = &*RECORDS;
        let (run, mut entries) = record.get(records).clone();
        let is_honest = changes.is_empty();
        changes.into_iter().for_each(|it| apply(&mut entries, it));
        if cut {
            entries.truncate(end.index(entries.len()) + 1);
        }
        let directories = lab.runtime.directories();
        write_chained(&directories.data.join("runs").join(&run), entries);

        let runtime = sa_runtime::Runtime::open(directories).unwrap();
        prop_assert_eq!(runtime.list()?.len(), records.len());
        let outcomes = [
            runtime.overview(&run).map(drop),
            runtime.events(&run, 0, 100).map(drop),
            runtime.jobs(&run, 0, 100).map(drop),
            runtime.lineage(&run).map(drop),
            runtime.artifacts(&run).map(drop),
            runtime.verify(&run, None).map(drop),
            runtime.compare(&[run.clone(), run.clone()]).map(drop),
        ];
        for problem in outcomes.into_iter().filter_map(Result::err) {
            prop_assert!(!is_honest && problem.code != Code::Internal, "{problem:?}");
        }
    }
}
