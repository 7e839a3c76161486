//! A real `serve` on a free loopback port, and requests to it.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::Value;
use ureq::Agent;
use ureq::http::{Request, Response};

use crate::desk::{Desk, Running, until};

pub struct Server {
    pub url: String,
    #[cfg_attr(windows, expect(dead_code, reason = "only Unix tests signal it"))]
    pub process: Running,
}

impl Server {
    pub fn start(desk: &Desk) -> Self {
        Self::from(desk.command(&["serve", "--port", "0"]))
    }

    pub fn from(mut command: Command) -> Self {
        let mut process = Running(command.stdout(Stdio::piped()).spawn().unwrap());
        let line = BufReader::new(process.0.stdout.take().unwrap())
            .lines()
            .next();
        let url = line
            .unwrap()
            .unwrap()
            .split(' ')
            .next_back()
            .unwrap()
            .to_owned();
        Self { url, process }
    }

    pub fn send(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> Response<ureq::Body> {
        let agent: Agent = Agent::config_builder()
            .http_status_as_error(false)
            .proxy(None)
            .build()
            .into();
        let request = Request::builder()
            .method(method)
            .uri(format!("{}/api/v1{path}", self.url));
        let request = headers.iter().fold(request, |request, (name, value)| {
            request.header(*name, *value)
        });
        agent.run(request.body(body).unwrap()).unwrap()
    }

    pub fn text(&self, path: &str, headers: &[(&str, &str)]) -> String {
        self.send("GET", path, headers, b"")
            .body_mut()
            .read_to_string()
            .unwrap()
    }

    pub fn get(&self, path: &str) -> Value {
        serde_json::from_str(&self.text(path, &[])).unwrap()
    }

    #[track_caller]
    pub fn post(&self, status: u16, path: &str, body: impl ToString) -> Value {
        let mut response = self.send("POST", path, &[], body.to_string().as_bytes());
        let body = response.body_mut().read_json().unwrap();
        assert_eq!(response.status(), status, "{body}");
        body
    }

    /// The run's summary, once it is in `state`.
    pub fn wait_for(&self, run: &str, state: &str) -> Value {
        until(state, || {
            Some(self.get(&format!("/runs/{run}"))).filter(|it| it["state"] == state)
        })
    }
}
