//! A solver's folder: packed, profiled, wrapped, checked, and called by later studies.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;
use std::sync::Arc;

use sa_record::*;
use sa_runtime::{ExternalBinarySecurityReviewer, Files, Likeness, Review, Runtime, Setup};
use sa_tools::solver;
use serde_json::{Value, json};

use crate::lab::{Lab, id, published, says};
use crate::publishing::Genuine;

fn lab_with_solver() -> Lab {
    let lab = Lab::new();
    fs::create_dir_all(lab.scratch.path().join("heron/bin")).unwrap();
    lab.write("heron/README.md", "`bin/heron 9` prints 3.");
    let source = lab.write(
        "solver.c",
        include_str!("../../../../tests/solver/solver.c"),
    );
    let program = lab.scratch.path().join("heron/bin/heron");
    assert!(
        Command::new("cc")
            .arg(source)
            .arg("-o")
            .arg(program)
            .status()
            .unwrap()
            .success()
    );
    lab
}

/// A plan that wraps it, with these `changes` to its validation record and these `permissions`.
fn wrapping(changes: Value, permissions: &str) -> String {
    let files = json!({
        "adapter.py": include_str!("../../../../tests/solver/adapter.py"),
        "smoke.py": include_str!("../../../../tests/solver/smoke.py"),
    });
    let command = json!(["python", "smoke.py", changes.to_string()]);
    let steps = json!([
        {
            "capability": names::EXECUTE, "artifacts": {"solver": "heron", "solver.zip": "heron"},
            "inputs": {"files": files, "command": command, "outputs": ["adapter.py", "validation.json"]},
        },
        {"capability": names::PUBLISH_ADAPTER},
    ]);
    format!(
        "goal: Wrap it\ninputs: {{heron: heron}}\npermissions: {{{permissions}}}\n\
         reasoner: {{provider: plan, steps: {steps}}}"
    )
}

const ALLOWED: &str = "publish_plugins: true";

fn files(entries: &[(&str, &[u8])]) -> Files {
    let mut files = Files::default();
    entries
        .iter()
        .for_each(|(path, bytes)| files.add(path, *bytes, false).unwrap());
    files
}

/// The start of a program for Windows on x86-64.
fn portable_executable() -> Vec<u8> {
    let mut bytes = vec![0; 256];
    bytes[..2].copy_from_slice(b"MZ");
    bytes[0x3c] = 0x80;
    bytes[0x80..0x86].copy_from_slice(b"PE\0\0\x64\x86");
    bytes[0x96] = 2;
    bytes
}

#[test]
fn a_wrapped_solver_is_checked_by_control_and_asks_for_its_permissions() {
    let lab = lab_with_solver();
    let licence = lab.write("licence.dat", "1").display().to_string();
    let reading = format!("read_paths: [{licence:?}]");
    let run = lab.run(&wrapping(json!({}), &format!("{ALLOWED}, {reading}")));
    assert_eq!(
        (run.state, run.metrics["adapter_checked"]),
        (State::Succeeded, 1.0)
    );
    let attestation: Value = serde_json::from_str(&lab.text(&run, "attestation.json")).unwrap();
    let review =
        json!({"status": "permissive_deferred", "independent_binary_review_performed": false});
    assert_eq!(attestation["embedded"]["binary_review"], review);
    assert_eq!(
        attestation["embedded"]["sources"]
            .as_object()
            .unwrap()
            .len(),
        3
    );

    let step = format!(
        "{{capability: {}.solve, inputs: {{square: 6.25}}}}",
        published(&run)
    );
    let call = format!("reasoner: {{provider: plan, steps: [{step}]}}\n");
    let problem = lab.problem(&call);
    assert_eq!(
        (problem.code, &problem.fixes[0].values),
        (Code::Unauthorised, &vec![licence])
    );
    let used = lab.run(&format!("{call}permissions: {{{reading}}}"));
    let job = lab.runtime.jobs(&id(&used), 0, 1).unwrap().remove(0);
    assert_eq!(job.outputs["root"], 2.5);
    assert_ne!(job.outputs["confinement"], "none");

    let again = lab
        .runtime
        .reproduce(&id(&run))
        .unwrap()
        .wait()
        .unwrap()
        .summary;
    assert_eq!((again.state, lab.generated().len()), (State::Succeeded, 1));
    let compared = lab.runtime.reproduction(&id(&again)).unwrap();
    assert_eq!(compared.likeness, Likeness::Identical, "{compared:?}");
    assert!(compared.items.iter().any(|it| it.name == "adapter.py"));

    let genuine = Genuine::of(&lab, &run);
    genuine.check_that_any_change_is_blocked();
    says(
        &genuine.forge_manifest("/tool/files/solver_executable", "README.md".into()),
        "other code",
    );
}

#[test]
fn a_validation_that_does_not_hold_or_a_withheld_permission_blocks_it() {
    let lab = lab_with_solver();
    says(&lab.refusal(&wrapping(json!({}), "")), "--allow-publishing");
    let other = Digest::of("other");
    for (change, reason) in [
        (json!({"passed": false}), "did not pass"),
        (json!({"interface": "file-predictor-v1"}), "its interface"),
        (json!({"solver_bundle_sha256": other}), "another bundle"),
        (json!({"adapter_source_sha256": other}), "another adapter"),
        (
            json!({"solver_executable": "../../bin/sh"}),
            "not a program of the bundle",
        ),
    ] {
        says(
            &lab.run(&wrapping(change, ALLOWED)).problem.unwrap(),
            reason,
        );
    }
    assert!(lab.generated().is_empty());
}

#[test]
fn a_reviewer_can_refuse_a_binary() {
    struct Strict;
    impl ExternalBinarySecurityReviewer for Strict {
        fn review(&self, _: &[u8], solver: &Solver) -> Result<Review, Problem> {
            Err(Problem::job_failed(
                format!("{} is not on the list.", solver.executables[0].path),
                "",
            ))
        }
    }
    let mut lab = lab_with_solver();
    let setup = Setup {
        binary_reviewer: Arc::new(Strict),
        ..Setup::default()
    };
    lab.runtime = Runtime::open_with(lab.runtime.directories(), setup).unwrap();
    says(
        &lab.run(&wrapping(json!({}), ALLOWED)).problem.unwrap(),
        "bin/heron is not on the list",
    );
    assert!(lab.generated().is_empty());
}

#[test]
fn a_folder_packs_to_the_same_bytes_however_it_arrives() {
    let lab = lab_with_solver();
    let (folder, study) = (
        lab.scratch.path().join("heron"),
        wrapping(json!({}), ALLOWED),
    );
    let contract = lab
        .runtime
        .preview(&lab.study(&study))
        .unwrap()
        .contract
        .unwrap();
    let [program, readme] = ["bin/heron", "README.md"].map(|it| fs::read(folder.join(it)).unwrap());
    let uploaded = files(&[
        (".DS_Store", b"1"),
        ("bin\\heron", &program),
        ("README.md", &readme),
    ]);
    let attached = lab.runtime.attach_folder("heron", uploaded).unwrap();
    assert_eq!(attached.blob.sha256, contract.inputs[0].sha256);

    let wrapped = files(&[("v1/bin/heron", &program), ("v1/README.md", &readme)]);
    lab.write("heron.zip", wrapped.zip().unwrap());
    let zipped = lab.study(&study.replace("{heron: heron}", "{heron: heron.zip}"));
    assert_eq!(
        lab.runtime
            .preview(&zipped)
            .unwrap()
            .contract
            .unwrap()
            .inputs[0]
            .sha256,
        attached.blob.sha256
    );

    let mut zip =
        zip::ZipWriter::new(fs::File::create(lab.scratch.path().join("heron.zip")).unwrap());
    for (path, bytes) in [
        ("README.md", &readme),
        ("bin/heron", &program),
        (".env", &readme),
    ] {
        zip.start_file(path, zip::write::SimpleFileOptions::default())
            .unwrap();
        std::io::Write::write_all(&mut zip, bytes).unwrap();
    }
    zip.finish().unwrap();
    let without_hidden = lab.runtime.preview(&zipped).unwrap().contract.unwrap();
    assert_eq!(without_hidden.inputs[0].sha256, attached.blob.sha256);

    let data = lab.write("heron/run", "no shebang");
    fs::set_permissions(data, fs::Permissions::from_mode(0o755)).unwrap();
    let packed = Files::unzip(&solver::pack(Files::read(&folder).unwrap()).unwrap()[..]).unwrap();
    let executable = packed.by_path.values().map(|it| it.executable);
    assert_eq!(Vec::from_iter(executable), [false, true, true]);

    let odd = folder.join("odd");
    symlink("README.md", &odd).unwrap();
    says(&lab.problem(&study), "`odd` is a symlink");
    fs::remove_file(&odd).unwrap();
    assert!(Command::new("mkfifo").arg(&odd).status().unwrap().success());
    says(&lab.problem(&study), "`odd` is not a regular file");
    fs::remove_file(&odd).unwrap();
    lab.write("heron/readme.MD", "again");
    says(&lab.problem(&study), "is a duplicate of");
    fs::remove_file(folder.join("readme.MD")).unwrap();
    fs::File::create(&odd).unwrap().set_len(51 << 20).unwrap();
    says(&lab.problem(&study), "50 MiB");
}

#[test]
fn profiling_reads_headers_and_the_start_of_the_readme_and_names_other_platforms() {
    let mach_o = [
        &0xfeed_facf_u32.to_le_bytes()[..],
        &[12, 0, 0, 1, 0, 0, 0, 0, 2],
        &[0; 64],
    ]
    .concat();
    let (windows, readme) = (portable_executable(), "word ".repeat(100_000));
    let entries = [
        ("README", readme.as_bytes()),
        ("mac/solve", &mach_o),
        ("notes.txt", b"MZ is no program here"),
        ("solve.exe", &windows),
    ];
    let profile = solver::profile(&solver::pack(files(&entries)).unwrap()).unwrap();
    assert_eq!(profile.readme.len(), 64 << 10);
    let platforms = Vec::from_iter(profile.executables.iter().map(|it| &*it.platform));
    assert_eq!(
        platforms,
        ["macOS on aarch64 (Mach-O)", "Windows on x86_64 (PE)"]
    );

    let lab = lab_with_solver();
    let study = wrapping(json!({}), ALLOWED);
    lab.write("heron/bin/heron", windows);
    says(
        &lab.problem(&study),
        "`bin/heron` is for Windows on x86_64 (PE)",
    );
    lab.write("heron/bin/heron", "#!/bin/sh");
    says(&lab.problem(&study), "no native program");
}

#[test]
fn a_program_s_last_row_is_not_lost_for_looking_like_totals() {
    let lab = Lab::new();
    let csv = "a,b\n1,2\n1,2\n2,4\n4,8\n8,16\n";
    let inputs = json!({"files": {"t.csv": csv}, "command": ["true"], "outputs": ["t.csv"]});
    let step = json!({"capability": names::EXECUTE, "inputs": inputs});
    let run = lab.run(&format!("reasoner: {{provider: plan, steps: [{step}]}}"));
    let files = &lab.runtime.overview(&id(&run)).unwrap().outputs["files"];
    assert_eq!(files[0]["as_written"], "t.csv.txt");
    assert_eq!(lab.text(&run, "t.csv.txt"), csv);
}

#[test]
fn an_input_deck_that_looks_like_a_table_reaches_a_program_as_it_came() {
    let lab = Lab::new();
    lab.write("deck.dat", "2.0\n3.0\n4.0\n");
    let step = "{capability: execution.local.run, inputs: {command: [cat, deck, clean.csv]}, artifacts: {deck: deck, clean.csv: deck}}";
    let run = lab.run(&format!(
        "inputs: {{deck: deck.dat}}\nreasoner: {{provider: plan, steps: [{step}]}}"
    ));
    assert_eq!(
        lab.runtime.overview(&id(&run)).unwrap().outputs["stdout"],
        "2.0\n3.0\n4.0\nx1\n2\n3\n4"
    );
}
