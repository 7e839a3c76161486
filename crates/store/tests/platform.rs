//! What differs between systems: locks, open files and names. These also run under Wine.
#![cfg(test)]

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use sa_record::{Code, Watcher};
use sa_store::{Directories, Lock, OsDisk, RunFolder, Store, is_reserved_name};
use serde_json::json;
use tempfile::TempDir;

struct Unwatched;

impl Watcher for Unwatched {
    fn say(&self, _: &str) {}
}

fn open(folder: &Path) -> Store {
    Store::open(Directories::under(folder), Arc::new(OsDisk)).unwrap()
}

fn add_run(store: &Store) -> RunFolder {
    let contract = json!({
        "goal": "Test", "inputs": [], "seed": 1, "permissions": {}, "reasoner": {},
        "capabilities": [], "acceptance": [], "budget": {"steps": 1, "seconds": 1, "evaluations": 1},
    });
    let contract = serde_json::from_value(contract).unwrap();
    let writer = store.new_run().unwrap().start(contract, vec![]).unwrap();
    let run = writer.folder().clone();
    writer.close().unwrap();
    run
}

#[test]
fn a_run_has_one_writer_and_is_read_meanwhile() {
    let scratch = TempDir::new().unwrap();
    let run = add_run(&open(scratch.path()));
    let writer = run.writer().unwrap().unwrap();
    assert!(run.is_held().unwrap() && run.writer().unwrap().is_none());
    assert_eq!(run.replay().unwrap().state.seq, 1);
    drop(writer);
    assert!(!run.is_held().unwrap() && run.writer().unwrap().is_some());
}

#[test]
fn a_shared_lock_is_traded_only_by_its_last_holder() {
    let scratch = TempDir::new().unwrap();
    let path = scratch.path().join("lock");
    let (ours, theirs) = (Lock::shared(&path).unwrap(), Lock::shared(&path).unwrap());
    assert!(!ours.try_alone().unwrap());
    drop(theirs);
    assert!(ours.try_alone().unwrap() && Lock::has_writer(&path).unwrap());
    ours.share().unwrap();
    assert!(!Lock::has_writer(&path).unwrap());
}

#[test]
fn a_file_is_replaced_while_it_is_being_read() {
    let scratch = TempDir::new().unwrap();
    let (store, path) = (open(scratch.path()), scratch.path().join("head.json"));
    store.disk().replace(&path, b"old").unwrap();
    let mut reader = File::open(&path).unwrap();
    let read = thread::spawn(move || {
        thread::sleep(Duration::from_millis(200));
        let mut text = String::new();
        reader.read_to_string(&mut text).map(|_| text)
    });
    store.disk().replace(&path, b"new").unwrap();
    assert_eq!(read.join().unwrap().unwrap(), "old");
    assert_eq!(fs::read(&path).unwrap(), b"new");
}

#[test]
fn a_run_is_archived_while_it_is_being_read_and_comes_back() {
    let scratch = TempDir::new().unwrap();
    let store = open(scratch.path());
    let run = add_run(&store);
    let reader = run.log_bytes(&run.replay().unwrap()).unwrap();
    thread::spawn(move || {
        thread::sleep(Duration::from_millis(500));
        drop(reader);
    });
    let summary = run.replay().unwrap().state.summary(false);
    let zip = store.archive(&summary, &Unwatched).unwrap();
    assert!(store.runs().unwrap().is_empty());
    let restored = store.restore(&zip, &[], &Unwatched).unwrap();
    assert_eq!(restored.restored, [run.id()]);
}

#[test]
fn a_move_waits_for_other_users_and_leaves_nothing_behind() {
    let scratch = TempDir::new().unwrap();
    let (store, other) = (open(scratch.path()), open(scratch.path()));
    let (run, to) = (add_run(&store), scratch.path().join("Mes données"));
    let refused = store.move_to(&to, true, &Unwatched).unwrap_err();
    assert_eq!(refused.code, Code::Refused);
    drop(other);
    store.move_to(&to, true, &Unwatched).unwrap();
    assert!(!scratch.path().join("data").exists());
    let moved = store.find_run(&run.id().to_string()).unwrap();
    assert!(moved.path().starts_with(&to) && moved.replay().is_ok());
    store.probe(&to).unwrap();
}

#[test]
fn only_windows_reserves_names() {
    for name in [
        "aux.py", "NUL", "con .txt", "COM1.csv", "lpt²", "a:b", "end.", "why?",
    ] {
        assert_eq!(is_reserved_name(name), cfg!(windows), "{name}");
    }
    for name in ["auxiliary.py", "com.py", "com10", "commit", ".hidden", "é"] {
        assert!(!is_reserved_name(name), "{name}");
    }
}
