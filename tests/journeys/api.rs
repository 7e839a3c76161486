//! The Control API of a real `serve`.

use std::fs;
use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::desk::{Desk, id, naps, stars};
use crate::server::Server;

const STREAM: (&str, &str) = ("accept", "text/event-stream");

fn study_of(server: &Server, table: &str) -> Value {
    let attachment = server.post(200, "/attachments?name=stars.csv", table);
    json!({"goal": "How does M depend on logP?", "inputs": {"stars": {"attachment": attachment["id"]}}})
}

#[test]
fn a_marker_in_the_sealed_rows_is_in_no_response_report_event_or_log() {
    // The last row by logP is sealed. Its residual is small, so no metric echoes it either.
    let markers = ["2.1987654", "11.1024691"];
    let desk = Desk::new();
    let mut command = desk.command(&["serve", "--port", "0"]);
    command.env("SCIENTIFIC_AGENT_LOG", "trace");
    let server = Server::from(command);
    let mut study = study_of(
        &server,
        &format!("{}{}\n", stars(99, -2.0), markers.join(",")),
    );
    study["holdout"] = json!({"order_by": "logP"});
    let mut seen = server.post(200, "/contracts/preview", &study).to_string();
    let run = server.post(201, "/runs", &study);
    let base = format!("/runs/{}", id(&run));
    seen += &server.text(&format!("{base}/events"), &[STREAM]);
    server.wait_for(id(&run), "SUCCEEDED");

    let routes = server.get("/openapi.json");
    let readable = routes["paths"]
        .as_object()
        .unwrap()
        .iter()
        .filter(|(_, route)| route["get"].is_object());
    for (path, _) in readable {
        let path = path
            .trim_start_matches("/api/v1")
            .replace("/runs/{id}", &base);
        for n in 1..=12 {
            let path = path
                .replace("{artifact}", &format!("a{n}"))
                .replace("{job}", &format!("j{n}"));
            let mut response = server.send("GET", &path.replace(['{', '}'], ""), &[], b"");
            seen += &String::from_utf8_lossy(&response.body_mut().read_to_vec().unwrap());
        }
    }
    assert!(
        seen.contains("<svg") && seen.contains("job_succeeded") && !seen.contains("sealed.csv")
    );
    let files = walkdir::WalkDir::new(desk.path("")).into_iter().flatten();
    let (mut private, mut public) = (String::new(), seen);
    for file in files.filter(|it| it.file_type().is_file()) {
        let folder = file.path().parent().unwrap();
        let is_private =
            folder.ends_with("artifacts/private") || folder.ends_with("data/artifacts");
        *(if is_private {
            &mut private
        } else {
            &mut public
        }) += &String::from_utf8_lossy(&fs::read(file.path()).unwrap());
    }
    for marker in markers {
        assert!(
            private.contains(marker) && !public.contains(&marker[..7]),
            "{marker}"
        );
    }
}

#[test]
fn a_stream_is_live_and_resumes_from_a_sequence_number() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    let run = server.post(201, "/runs", naps(&[0.0, 600.0]));
    let path = format!("/runs/{}/events", id(&run));
    let stream = BufReader::new(
        server
            .send("GET", &path, &[STREAM], b"")
            .into_body()
            .into_reader(),
    );
    let mut ids = stream
        .lines()
        .filter_map(|line| line.unwrap().strip_prefix("id: ")?.parse::<u64>().ok());
    assert_eq!(ids.by_ref().take(6).collect::<Vec<_>>(), [1, 2, 3, 4, 5, 6]);
    let cancelled = server.post(200, &format!("/runs/{}/cancel", id(&run)), "");
    let last = cancelled["seq"].as_u64().unwrap();
    assert_eq!(ids.collect::<Vec<_>>(), (7..=last).collect::<Vec<_>>());

    let resumed = server.text(&path, &[STREAM, ("last-event-id", "8")]);
    assert!(resumed.starts_with("id: 9\n") && resumed.contains(r#""state":"CANCELLED""#));
    let page = server.get(&format!("{path}?after=2&limit=3"));
    assert_eq!(
        (&page["events"][2]["seq"], &page["total"]),
        (&json!(5), &json!(last))
    );
}

#[test]
fn a_stream_at_rest_hears_what_another_process_records() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    let asks = json!({"reasoner": {"provider": "plan", "steps": [{"ask": "Go on?"}]}});
    let run = server.post(201, "/runs", asks);
    server.wait_for(id(&run), "WAITING");
    let stream = server.send("GET", &format!("/runs/{}/events", id(&run)), &[STREAM], b"");
    let mut lines = BufReader::new(stream.into_body().into_reader()).lines();
    let mut hears = |words| lines.any(|line| line.unwrap().contains(words));
    assert!(hears("WAITING"));
    desk.json(0, &["cancel", id(&run)]);
    assert!(hears("CANCELLED"));
}

#[test]
fn a_foreign_origin_or_host_is_refused() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    let status = |headers: &[(&str, &str)]| {
        server
            .send(
                "POST",
                "/runs",
                headers,
                naps(&[0.0]).to_string().as_bytes(),
            )
            .status()
    };
    let foreign = [
        ("origin", "https://example.org"),
        ("origin", "http://127.0.0.1:1"),
        ("origin", "null"),
        ("host", "example.org"),
        ("sec-fetch-site", "cross-site"),
    ];
    for header in foreign {
        assert_eq!(status(&[header]), 403, "{header:?}");
    }
    assert_eq!(server.get("/runs"), json!([]));
    assert_eq!(status(&[("origin", &server.url)]), 201);
}

#[test]
fn a_token_guards_every_route_and_is_needed_off_loopback() {
    let desk = Desk::new();
    let refusal = desk.json(2, &["serve", "--host", "0.0.0.0", "--port", "0"]);
    assert!(
        refusal["error"]["hint"]
            .as_str()
            .unwrap()
            .contains("--token-env")
    );
    let mut command = desk.command(&["serve", "--port", "0", "--token-env", "TOKEN"]);
    command.env("TOKEN", "sesame");
    let server = Server::from(command);
    let key = [("authorization", "Bearer sesame")];
    let routes: Value = serde_json::from_str(&server.text("/openapi.json", &key)).unwrap();
    for (path, route) in routes["paths"].as_object().unwrap() {
        let path = path.trim_start_matches("/api/v1").replace(['{', '}'], "");
        for method in route.as_object().unwrap().keys() {
            for headers in [&[][..], &[("authorization", "Bearer sesam")]] {
                assert_eq!(
                    server
                        .send(&method.to_uppercase(), &path, headers, b"")
                        .status(),
                    401,
                    "{path}"
                );
            }
        }
    }
    assert_eq!(server.send("GET", "/health", &key, b"").status(), 200);
}

#[test]
fn every_error_has_a_code_a_message_and_a_hint() {
    let desk = Desk::new();
    desk.write("stars.csv", stars(20, -2.0));
    let server = Server::start(&desk);
    let cases = [
        (400, "/runs", "{".to_owned(), "EOF"),
        (400, "/runs", json!({"traget": "M"}).to_string(), "traget"),
        (
            400,
            "/runs",
            json!({"inputs": {"t": desk.path("stars.csv")}}).to_string(),
            "reads no paths",
        ),
        (
            404,
            "/runs",
            json!({"inputs": {"t": {"attachment": "../format.json:x"}}}).to_string(),
            "no attachment",
        ),
        (400, "/attachments", "x".to_owned(), "name"),
        (404, "/runs/abc/verify", String::new(), "no run"),
        (404, "/nowhere", String::new(), "no route"),
    ];
    for (status, path, body, cause) in cases {
        let error = &server.post(status, path, body)["error"];
        assert!(
            error["message"].as_str().unwrap().contains(cause) && error["hint"].is_string(),
            "{error}"
        );
    }
    let mut study = study_of(&server, &stars(20, -2.0));
    study["goal"] = "Anything".into();
    let preview = server.post(200, "/contracts/preview", study);
    assert!(preview["problem"].is_object() && preview["table"]["columns"][1]["name"] == "M");
}
