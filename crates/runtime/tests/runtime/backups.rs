//! Backups, archives and exports.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sa_record::*;
use sa_runtime::{Runtime, Setup, ZipKind};

use crate::faulty_disk::FaultyDisk;
use crate::lab::{Lab, flip_a_byte, id, line, toy_plan, until, unzip};

type Files = Vec<(String, Vec<u8>)>;

fn lab_with_a_run() -> (Lab, RunSummary) {
    let lab = Lab::new();
    lab.write("t.csv", line(80));
    let run = lab.run("inputs: {t: t.csv}\ntarget: y\nformula: a*x + b");
    (lab, run)
}

/// The summaries, less the one thing that depends on where they are.
fn summaries(runtime: &Runtime) -> Vec<RunSummary> {
    let mut runs = runtime.list().unwrap();
    runs.iter_mut()
        .for_each(|run| run.result.report = run.result.report.take().map(|_| String::new()));
    runs
}

fn rezip(lab: &Lab, zip: &Path, change: impl FnOnce(&mut Files)) -> PathBuf {
    let mut files = unzip(zip);
    change(&mut files);
    let path = lab.scratch.path().join("changed.zip");
    let mut writer = zip::ZipWriter::new(fs::File::create(&path).unwrap());
    for (name, bytes) in files {
        writer
            .start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        writer.write_all(&bytes).unwrap();
    }
    writer.finish().unwrap();
    path
}

/// Changes a file, and its digest in the manifest to match.
fn forge(files: &mut Files, ending: &str) {
    let file = &mut files
        .iter_mut()
        .find(|it| it.0.ends_with(ending))
        .unwrap()
        .1;
    let old = Digest::of(&file).to_string();
    file[200] ^= 1;
    let new = Digest::of(&file).to_string();
    let manifest = &mut files.last_mut().unwrap().1;
    *manifest = String::from_utf8_lossy(manifest)
        .replace(&old, &new)
        .into_bytes();
}

#[test]
fn a_backup_restored_into_an_empty_directory_gives_the_same_runs() {
    let (lab, _) = lab_with_a_run();
    let waiting = lab.run("reasoner: {provider: plan, steps: [{ask: Well?}]}");
    lab.runtime.attach("loose.txt", &mut &b"loose"[..]).unwrap();
    lab.runtime.back_up().unwrap();
    let zip = lab.runtime.back_up().unwrap();
    assert_eq!(lab.runtime.backups().unwrap().len(), 2);
    let mut tops: Vec<String> = unzip(&zip)
        .iter()
        .map(|it| it.0.split('/').next().unwrap().into())
        .collect();
    tops.sort();
    tops.dedup();
    assert_eq!(tops, ["artifacts", "backup.json", "reports", "runs"]);
    assert_eq!(lab.runtime.verify_zip(&zip, None).unwrap().runs.len(), 2);

    let other = Lab::new();
    assert_eq!(other.runtime.restore(&zip).unwrap().restored.len(), 2);
    assert_eq!(summaries(&other.runtime), summaries(&lab.runtime));
    assert_eq!(other.runtime.restore(&zip).unwrap().present.len(), 2);
    other
        .runtime
        .intervene(&id(&waiting), &Intervention::Answer { text: "Yes".into() })
        .unwrap();
    assert_eq!(
        other
            .runtime
            .resume(&id(&waiting))
            .unwrap()
            .wait()
            .unwrap()
            .summary
            .state,
        State::Succeeded
    );
}

#[test]
fn a_backup_taken_during_a_run_is_consistent() {
    let lab = Lab::new();
    let steps = vec!["x: 1, output_bytes: 20000, sleep_seconds: 0.002"; 20_000];
    let run = lab
        .runtime
        .start(&lab.study(&toy_plan(&steps)))
        .unwrap()
        .id()
        .to_string();
    until("some jobs are done", || {
        lab.runtime.summary(&run).unwrap().jobs.succeeded > 5
    });
    let zips: Vec<_> = (0..3).map(|_| lab.runtime.back_up().unwrap()).collect();
    lab.runtime.pause_all();
    for zip in zips {
        let other = Lab::new();
        other.runtime.restore(&zip).unwrap();
        let copy = other.runtime.verify(&run, None).unwrap();
        assert_eq!((copy.state, copy.torn_bytes), (State::Interrupted, 0));
        lab.runtime.verify(&run, Some(copy.log_digest)).unwrap();
    }
}

#[test]
fn a_changed_backup_is_refused_whole() {
    let (lab, _) = lab_with_a_run();
    let zip = lab.runtime.back_up().unwrap();
    let refused = |zip: &Path, cause: &str| {
        let other = Lab::new();
        for problem in [
            other.runtime.verify_zip(zip, None).unwrap_err(),
            other.runtime.restore(zip).unwrap_err(),
        ] {
            assert!(
                problem.code == Code::Damaged && problem.message.contains(cause),
                "{problem}"
            );
        }
        let left = fs::read_dir(other.runtime.directories().data)
            .unwrap()
            .flatten();
        assert!(left.into_iter().all(|it| it.path().is_file()));
    };
    let rename = |files: &mut Files, to: &str| {
        let old = std::mem::replace(&mut files[0].0, to.into());
        let manifest = &mut files.last_mut().unwrap().1;
        *manifest = String::from_utf8_lossy(manifest)
            .replace(&old, to)
            .into_bytes();
    };
    refused(
        &rezip(&lab, &zip, |files| files[0].1[0] ^= 1),
        "does not match its digest",
    );
    refused(
        &rezip(&lab, &zip, |files| drop(files.remove(0))),
        "is missing",
    );
    refused(
        &rezip(&lab, &zip, |files| {
            files.push(("runs/extra".into(), Vec::new()))
        }),
        "not listed",
    );
    refused(
        &rezip(&lab, &zip, |files| rename(files, "runs/../../out")),
        "unsafe",
    );
    refused(
        &rezip(&lab, &zip, |files| rename(files, "format.json")),
        "no place",
    );
    refused(
        &rezip(&lab, &zip, |files| forge(files, "events.jsonl")),
        "line 1",
    );
    let bytes = fs::read(&zip).unwrap();
    refused(
        &lab.write("half.zip", &bytes[..bytes.len() / 2]),
        "no whole ZIP",
    );
}

#[test]
fn restoring_sets_a_damaged_copy_aside_and_never_overwrites_a_different_run() {
    let (lab, run) = lab_with_a_run();
    let waiting = lab.run("reasoner: {provider: plan, steps: [{ask: Well?}]}");
    let other = Lab::new();
    other
        .runtime
        .restore(&lab.runtime.back_up().unwrap())
        .unwrap();
    for (lab, text) in [(&lab, "left"), (&other, "right")] {
        lab.runtime
            .intervene(&id(&waiting), &Intervention::Note { text: text.into() })
            .unwrap();
    }
    flip_a_byte(&other.folder(&run).join("events/events.jsonl"));
    assert_eq!(
        other.runtime.summary(&id(&run)).unwrap().state,
        State::Damaged
    );
    let with_damage = other.runtime.back_up().unwrap();
    assert_eq!(
        other
            .runtime
            .verify_zip(&with_damage, None)
            .unwrap()
            .damaged_runs,
        [run.run_id]
    );

    let outcome = other
        .runtime
        .restore(&lab.runtime.back_up().unwrap())
        .unwrap();
    assert_eq!(
        (outcome.restored, outcome.conflicts),
        (vec![run.run_id], vec![waiting.run_id])
    );
    assert!(outcome.set_aside[0].join("events/events.jsonl").exists());
    assert_eq!(
        other.runtime.overview(&id(&waiting)).unwrap().notes,
        ["right"]
    );
    assert!(
        other
            .runtime
            .restore(&with_damage)
            .unwrap()
            .restored
            .is_empty()
    );
    other
        .runtime
        .verify(&id(&run), Some(run.log_digest))
        .unwrap();
}

#[test]
fn an_archived_run_s_look_at_its_table_counts_once() {
    let lab = Lab::new();
    lab.write("t.csv", crate::lab::line(60));
    let study = "inputs: {t: t.csv}\ntarget: y";
    let zip = lab.runtime.archive(&id(&lab.run(study))).unwrap();
    assert_eq!(lab.run(study).result.looks, 2);
    lab.runtime.restore(&zip).unwrap();
    assert_eq!(lab.run(study).result.looks, 3);
}

#[test]
fn archiving_cut_off_at_any_point_leaves_the_run_or_a_whole_archive_and_no_half_backup() {
    for fuel in 0.. {
        let lab = Lab::new();
        let (run, kept) = (lab.run(&toy_plan(&["x: 3"])), lab.run(&toy_plan(&["x: 1"])));
        let disk = FaultyDisk::failing_after(fuel);
        let setup = Setup {
            disk: Arc::new(disk.clone()),
            ..Setup::default()
        };
        let _ = Runtime::open_with(lab.runtime.directories(), setup)
            .unwrap()
            .archive(&id(&run));
        disk.cut_power(fuel as u64);
        let remaining = lab.runtime.list().unwrap().len();
        for file in fs::read_dir(lab.runtime.directories().data.join("exports/backups"))
            .into_iter()
            .flatten()
        {
            let zip = file.unwrap().path();
            assert_eq!(
                lab.runtime.verify_zip(&zip, None).unwrap().runs,
                [run.run_id]
            );
            lab.runtime.restore(&zip).unwrap();
        }
        for run in [run, kept] {
            lab.runtime.verify(&id(&run), Some(run.log_digest)).unwrap();
        }
        if !disk.has_failed() {
            return assert!(fuel > 10 && remaining == 1);
        }
    }
}

#[test]
fn an_export_holds_the_result_and_is_checked_against_its_own_log() {
    let (lab, run) = lab_with_a_run();
    let zip = lab.runtime.export(&id(&run)).unwrap();
    let names: Vec<String> = unzip(&zip).into_iter().map(|it| it.0).collect();
    let expected = "fit.svg model/formula.json model/predict.py report.html report.md residuals.svg \
                    record/contract.json record/events.jsonl ro-crate-metadata.json";
    assert_eq!(names.join(" "), expected);
    let checked = Lab::new()
        .runtime
        .verify_zip(&zip, Some(run.log_digest))
        .unwrap();
    assert_eq!(
        (checked.kind, checked.log_digest),
        (ZipKind::Export, Some(run.log_digest))
    );
    for file in ["report.html", "formula.json", "contract.json", "predict.py"] {
        let forged = rezip(&lab, &zip, |files| forge(files, file));
        assert!(
            lab.runtime
                .verify_zip(&forged, None)
                .unwrap_err()
                .message
                .contains(file)
        );
    }
    let failed = lab.run("reasoner: {provider: plan, steps: [{capability: data.profile}]}");
    assert!(
        lab.runtime
            .export(&id(&failed))
            .unwrap_err()
            .message
            .contains("is FAILED")
    );
}

#[test]
fn a_backup_cannot_choose_the_packages_of_a_plugin_that_enables_itself() {
    let (old, new) = (Lab::new(), Lab::new());
    let locks =
        ["ml.pysr", "lab.own"].map(|id| format!("plugins/{id}/1.0.0/lock-linux-x86_64.txt"));
    for lock in &locks {
        let path = old.runtime.directories().data.join(lock);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "anything==1.0").unwrap();
    }
    new.runtime
        .restore(&old.runtime.back_up().unwrap())
        .unwrap();
    let kept = locks.map(|it| new.runtime.directories().data.join(it).exists());
    assert_eq!(kept, [false, true]);
}
