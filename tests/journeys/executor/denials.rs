//! What confined code cannot reach, and what the permissions open.

use std::fs;
use std::os::unix::net::UnixListener;

use serde_json::{Value, json};

use super::{plan, python, run, sealed};
use crate::desk::{Desk, id};
use crate::server::Server;

/// The run's folder, from where its code starts.
const RUN: &str = "../../..";

fn read(path: impl AsRef<std::path::Path>) -> Value {
    let source = format!("print(open({:?}).read())", path.as_ref());
    python(&source, json!({}))
}

fn permitting(permissions: Value, mut study: Value) -> Value {
    study["permissions"] = permissions;
    study
}

#[test]
fn sealed_rows_and_the_original_attachment_cannot_be_read() {
    let desk = Desk::new();
    let first = run(&desk, &sealed(&desk, &[read(desk.path("stars.csv"))]));
    first.failed_with(&["PermissionError", "read_paths"]);
    let private = fs::read_dir(first.file(&desk, "artifacts/private")).unwrap();
    let private: Vec<_> = private.map(|it| it.unwrap().path()).collect();
    assert_eq!(private.len(), 2, "the original, and the sealed rows");
    for earlier in private {
        let name = earlier.file_name().unwrap().to_str().unwrap();
        let own = format!("{RUN}/artifacts/private/{name}");
        for step in [read(&earlier), read(own)] {
            run(&desk, &sealed(&desk, &[step])).failed_with(&["PermissionError"]);
        }
    }
}

#[test]
fn the_event_log_cannot_be_written() {
    let desk = Desk::new();
    for change in [
        "open(log, 'a').write('{}')",
        "os.truncate(log, 0)",
        "os.remove(log)",
    ] {
        let source = format!("import os\nlog = '{RUN}/events/events.jsonl'\n{change}");
        let ran = run(&desk, &plan(&[python(&source, json!({}))]));
        ran.failed_with(&["events.jsonl", "writes only in its own folder"]);
        desk.json(0, &["verify", id(&ran.summary)]);
    }
}

#[test]
fn the_environment_and_the_home_folder_are_the_jobs_own() {
    let source = "import os, tempfile\n\
        for folder in os.path.expanduser('~'), tempfile.gettempdir():\n    \
            assert os.path.samefile(folder + '/..', '..')\n    \
            open(folder + '/mine', 'w').close()\n\
        print(*os.environ)";
    let desk = Desk::new();
    let ran = run(&desk, &plan(&[python(source, json!({}))]));
    let names = ran.outputs()["stdout"].as_str().unwrap();
    assert!(names.contains("PATH"), "{names}");
    assert!(!names.contains("LAB_API_KEY") && !names.contains("SCIENTIFIC_AGENT"));
    if cfg!(target_os = "linux") {
        let source = "import os\nprint(open(f'/proc/{os.getppid()}/environ').read())";
        run(&desk, &plan(&[python(source, json!({}))])).failed_with(&["PermissionError"]);
    }
}

#[test]
fn serve_is_reached_only_with_the_network_permission() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    let address = server.url.trim_start_matches("http://");
    let source = format!(
        "import http.client\nserver = http.client.HTTPConnection({address:?})\n\
         server.request('GET', '/api/v1/health')\nprint(server.getresponse().status)"
    );
    let study = plan(&[python(&source, json!({}))]);
    run(&desk, &study).failed_with(&["permissions.network"]);
    // Where the system can confine, leave to run unconfined changes nothing.
    let unconfined = permitting(json!({"unconfined_code": true}), study.clone());
    run(&desk, &unconfined).failed_with(&["permissions.network"]);
    let allowed = run(&desk, &permitting(json!({"network": true}), study));
    assert_eq!(allowed.outputs()["stdout"], "200");
}

#[test]
fn the_network_permission_opens_no_unix_socket() {
    let desk = Desk::new();
    let _listener = UnixListener::bind(desk.path("socket")).unwrap();
    let source = format!(
        "import socket\nsocket.socket(socket.AF_UNIX).connect({:?})",
        desk.path("socket")
    );
    let permissions = json!({"network": true, "read_paths": [desk.path("socket")]});
    let study = permitting(permissions, plan(&[python(&source, json!({}))]));
    run(&desk, &study).failed_with(&["PermissionError"]);
}

#[test]
fn read_paths_open_what_they_name_for_reading_only() {
    let desk = Desk::new();
    desk.write("library/constants.txt", "6.674e-11");
    desk.write("diary.txt", "private");
    let with_library = |step| {
        let permissions = json!({"read_paths": [desk.path("library")]});
        run(&desk, &permitting(permissions, plan(&[step])))
    };
    let constants = desk.path("library/constants.txt");
    run(&desk, &plan(&[read(&constants)])).failed_with(&["permissions.read_paths"]);
    assert_eq!(
        with_library(read(&constants)).outputs()["stdout"],
        "6.674e-11"
    );
    with_library(read(desk.path("diary.txt"))).failed_with(&["PermissionError"]);
    let write = python(&format!("open({constants:?}, 'w')"), json!({}));
    with_library(write).failed_with(&["writes only in its own folder"]);
}

#[test]
fn read_paths_cannot_cover_the_data_directory_or_a_private_input() {
    let desk = Desk::new();
    desk.write("measured/stars.csv", crate::desk::stars(100, -2.8));
    for folder in [".", "data/runs", "measured"] {
        let mut study = sealed(&desk, &[read(desk.path("measured/stars.csv"))]);
        study["inputs"]["stars"] = "measured/stars.csv".into();
        let study = permitting(json!({"read_paths": [desk.path(folder)]}), study);
        desk.write("study.yaml", study.to_string());
        let refusal = desk.json(2, &["run", "study.yaml"]).to_string();
        assert!(refusal.contains("read_paths"), "{refusal}");
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

    use super::*;

    /// From here on, this test's thread and its children are on a system that lacks the call.
    fn lack(call: libc::c_long) {
        let lacking = SeccompAction::Errno(libc::ENOSYS.cast_unsigned());
        let processor = std::env::consts::ARCH.try_into().unwrap();
        let calls = [(call, Vec::new())].into();
        let filter = SeccompFilter::new(calls, SeccompAction::Allow, lacking, processor);
        seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
    }

    #[test]
    fn a_system_that_cannot_confine_needs_the_permission() {
        lack(libc::SYS_landlock_create_ruleset);
        let (desk, study) = (Desk::new(), plan(&[python("pass", json!({}))]));
        run(&desk, &study).failed_with(&["permissions.unconfined_code"]);
        let allowed = run(&desk, &permitting(json!({"unconfined_code": true}), study));
        assert_eq!(allowed.outputs()["confinement"], "none");
    }

    #[test]
    fn an_attachment_in_shared_memory_stays_hidden_with_or_without_namespaces() {
        let (desk, shared) = (Desk::new(), tempfile::tempdir_in("/dev/shm").unwrap());
        let original = shared.path().join("stars.csv");
        fs::write(&original, crate::desk::stars(137, -2.8)).unwrap();
        let mut study = sealed(&desk, &[read(&original)]);
        study["inputs"]["stars"] = json!(original);
        run(&desk, &study).failed_with(&["Error", "/stars.csv'"]);
        lack(libc::SYS_unshare);
        run(&desk, &study).failed_with(&["PermissionError"]);
        let pool = "import multiprocessing\nprint(multiprocessing.Pool(2).map(abs, [-1]))";
        let ran = run(&desk, &plan(&[python(pool, json!({}))]));
        assert_eq!(ran.outputs()["stdout"], "[1]");
        assert_eq!(ran.outputs()["confinement"], "landlock+seccomp");
    }
}
