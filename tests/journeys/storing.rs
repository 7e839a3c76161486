//! Backups, exports and moves, from the command line and the API.

use serde_json::{Value, json};

use crate::desk::{Desk, id};
use crate::server::Server;

fn path(written: &Value) -> &str {
    written["path"].as_str().unwrap()
}

#[test]
fn a_run_is_exported_archived_and_restored() {
    let desk = Desk::new();
    let run = desk.json(0, &["run", "--example", "planets"]);
    let export = desk.json(0, &["export", id(&run)]);
    assert_eq!(
        Desk::new().json(0, &["verify", path(&export)])["log_digest"],
        run["log_digest"]
    );

    let archive = desk.json(0, &["storage", "archive", id(&run)]);
    assert_eq!(desk.json(0, &["list"]), json!([]));
    assert_eq!(desk.json(0, &["verify", path(&archive)])["kind"], "backup");
    assert_eq!(
        desk.json(0, &["restore", path(&archive)])["restored"],
        json!([id(&run)])
    );
    assert_eq!(desk.json(0, &["status", id(&run)]), run);
    desk.json(2, &["restore", path(&export)]);
}

#[test]
fn the_api_backs_up_restores_and_moves_while_it_serves() {
    let (first, second) = (Desk::new(), Desk::new());
    let run = first.json(0, &["run", "--example", "enzyme"]);
    let server = Server::start(&first);
    let backup = server.post(200, "/storage/backups", "");
    assert_eq!(server.get("/storage/backups")[0]["path"], backup["path"]);
    assert!(server.get("/storage")["bytes"]["backups"].as_u64() > Some(0));

    // With no variable to name it, the data directory is where the settings say.
    second.json(0, &["list"]);
    second.write(
        "config/storage.json",
        json!({"data_dir": second.path("data")}).to_string(),
    );
    let unnamed = |arguments: &[&str]| {
        let mut command = second.command(arguments);
        command.env_remove("SCIENTIFIC_AGENT_DATA_DIR");
        command
    };
    let server = Server::from(unnamed(&["serve", "--port", "0"]));
    server.post(200, "/storage/verify", &backup);
    server.post(200, "/storage/restore", &backup);
    assert_eq!(
        unnamed(&["storage", "move", "new"])
            .output()
            .unwrap()
            .status
            .code(),
        Some(1)
    );
    server.post(
        200,
        "/storage/move",
        json!({"path": second.path("new"), "remove_old": true}),
    );
    server.post(200, "/storage/clear-cache", "");
    assert_eq!(
        server.post(200, &format!("/runs/{}/verify", id(&run)), "")["log_digest"],
        run["log_digest"]
    );
    assert!(
        unnamed(&["status", id(&run)])
            .output()
            .unwrap()
            .status
            .success()
            && !second.path("data").exists()
    );
}
