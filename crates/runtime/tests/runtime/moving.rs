//! Moving the data directory, and clearing the cache.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use sa_record::*;
use sa_runtime::{Directories, Runtime, Setup};
use tempfile::TempDir;

use crate::faulty_disk::FaultyDisk;
use crate::lab::{Lab, id, toy_plan};

/// The directories as the app finds them: the data directory from the settings.
fn as_configured(scratch: &Path) -> Directories {
    let settings = fs::read(scratch.join("config/storage.json")).unwrap();
    let settings: serde_json::Value = serde_json::from_slice(&settings).unwrap();
    Directories {
        data: settings["data_dir"].as_str().unwrap().into(),
        data_is_given: false,
        ..Directories::under(scratch)
    }
}

/// One finished run, in a data directory that the settings name.
fn settled() -> (TempDir, RunSummary) {
    let lab = Lab::new();
    let run = lab.run(&toy_plan(&["x: 3"]));
    let Lab { scratch, runtime } = lab;
    let settings = serde_json::json!({ "data_dir": runtime.directories().data });
    fs::create_dir(scratch.path().join("config")).unwrap();
    fs::write(
        scratch.path().join("config/storage.json"),
        settings.to_string(),
    )
    .unwrap();
    (scratch, run)
}

#[test]
fn a_move_switches_this_runtime_and_the_next_and_removes_the_old_copy_only_if_asked() {
    let (scratch, run) = settled();
    let [old, second, third] = ["data", "second", "third"].map(|it| scratch.path().join(it));
    fs::write(old.join("notes.txt"), "mine").unwrap();
    let runtime = Runtime::open(as_configured(scratch.path())).unwrap();
    runtime.move_data(&second, false).unwrap();
    assert!(old.join("runs").join(id(&run)).exists());
    runtime.move_data(&third, true).unwrap();
    assert!(!second.exists());
    assert_eq!(fs::read_to_string(third.join("notes.txt")).unwrap(), "mine");
    for runtime in [
        runtime,
        Runtime::open(as_configured(scratch.path())).unwrap(),
    ] {
        assert_eq!(runtime.directories().data, third);
        assert_eq!(
            runtime.verify(&id(&run), None).unwrap().log_digest,
            run.log_digest
        );
        assert!(
            Path::new(&runtime.summary(&id(&run)).unwrap().result.report.unwrap())
                .starts_with(&third)
        );
    }
}

#[test]
fn a_move_is_refused_where_it_could_do_harm() {
    let (scratch, _) = settled();
    let at = |name: &str| scratch.path().join(name);
    let runtime = Runtime::open(as_configured(scratch.path())).unwrap();
    for (to, cause) in [
        ("data/inner", "inside it"),
        ("", "holds it"),
        ("config", "not empty"),
        ("cache/rebuildable/x", "cache"),
    ] {
        assert!(
            runtime
                .move_data(&at(to), true)
                .unwrap_err()
                .message
                .contains(cause),
            "{to}"
        );
    }
    let other = Runtime::open(runtime.directories()).unwrap();
    assert!(
        runtime
            .move_data(&at("new"), true)
            .unwrap_err()
            .message
            .contains("Another process")
    );
    drop(other);
    // A sparse file takes no room here, and more than any disk has there.
    fs::File::create(at("data/huge"))
        .unwrap()
        .set_len(8 << 40)
        .unwrap();
    assert!(
        runtime
            .move_data(&at("new"), true)
            .unwrap_err()
            .message
            .contains("MiB are needed")
    );
    assert!(!at("new").exists() && runtime.list().unwrap().len() == 1);
}

#[test]
fn a_move_cut_off_at_any_point_leaves_a_whole_copy_in_use() {
    for fuel in 0.. {
        let (scratch, run) = settled();
        let (disk, to) = (FaultyDisk::failing_after(fuel), scratch.path().join("new"));
        let setup = Setup {
            disk: Arc::new(disk.clone()),
            ..Setup::default()
        };
        let runtime = Runtime::open_with(as_configured(scratch.path()), setup);
        let _ = runtime.and_then(|runtime| runtime.move_data(&to, true));
        disk.cut_power(fuel as u64);
        let runtime = Runtime::open(as_configured(scratch.path())).unwrap();
        if runtime.directories().data != to {
            runtime.verify(&id(&run), Some(run.log_digest)).unwrap();
            runtime.move_data(&to, true).unwrap();
        }
        runtime.verify(&id(&run), Some(run.log_digest)).unwrap();
        assert!(runtime.summary(&id(&run)).unwrap().result.report.is_some());
        if !disk.has_failed() {
            return assert!(fuel > 40);
        }
    }
}

#[test]
fn a_configured_directory_that_is_missing_or_an_empty_mount_point_is_an_error() {
    let (scratch, _) = settled();
    let data = scratch.path().join("data");
    fs::remove_dir_all(&data).unwrap();
    for _ in 0..2 {
        let problem = Runtime::open(as_configured(scratch.path())).err().unwrap();
        assert!(problem.message.contains("is missing"));
        fs::create_dir_all(&data).unwrap();
        assert_eq!(fs::read_dir(&data).unwrap().count(), 0);
    }
}

#[test]
fn clearing_the_cache_touches_nothing_else_however_the_directories_nest() {
    let nestings = [
        ["d", "c", "k"],
        ["x", "x", "x"],
        ["d", "d/c", "d/c/k"],
        ["c/d", "c", "c/k"],
        ["c/rebuildable/d", "c", "c/rebuildable/environments/k"],
    ];
    for names in nestings {
        let lab = Lab::new();
        let [data, cache, config] = names.map(|it| lab.scratch.path().join("nest").join(it));
        let runtime = Runtime::open(Directories {
            data,
            cache: cache.clone(),
            config: config.clone(),
            data_is_given: true,
        })
        .unwrap();
        let run = runtime
            .start(&lab.study(&toy_plan(&["x: 3"])))
            .unwrap()
            .wait()
            .unwrap()
            .summary;
        assert!(runtime.clear_cache().unwrap() > 0, "the run left a summary");
        let kept = [
            config.join("settings.json"),
            cache.join("mine.txt"),
            cache.join("environments/mine.txt"),
        ];
        let disposable = cache.join("rebuildable/environments/e/file");
        for file in kept.iter().chain([&disposable]) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "12345").unwrap();
        }
        assert_eq!(runtime.clear_cache().unwrap(), 5);
        assert!(
            kept.iter().all(|file| file.exists()) && !disposable.exists(),
            "{names:?}"
        );
        runtime.verify(&id(&run), None).unwrap();
    }
}
