//! One test's own home, directories and files, and the command run among them.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use tempfile::TempDir;

pub struct Desk(TempDir);

/// A process that ends with its test, however that ends.
pub struct Running(pub Child);

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_scientific-agent"));
        for kind in ["data", "cache", "config"] {
            command.env(
                format!("SCIENTIFIC_AGENT_{}_DIR", kind.to_uppercase()),
                self.path(kind),
            );
        }
        command
            .current_dir(self.0.path())
            .env("NO_COLOR", "1")
            .args(arguments);
        command
    }

    pub fn spawn(&self, arguments: &[&str]) -> Running {
        let mut command = self.command(arguments);
        Running(
            command
                .arg("--json")
                .stdout(Stdio::piped())
                .spawn()
                .unwrap(),
        )
    }

    /// The one JSON value that the command prints, given that it exits with `code`.
    #[track_caller]
    pub fn json(&self, code: i32, arguments: &[&str]) -> Value {
        let output = expect(
            code,
            self.command(arguments).arg("--json").output().unwrap(),
        );
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// Standard output, then standard error, with this desk's folder written `~`.
    #[track_caller]
    pub fn text(&self, code: i32, arguments: &[&str]) -> String {
        let output = expect(code, self.command(arguments).output().unwrap());
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        text.replace(self.0.path().to_str().unwrap(), "~")
            .replace('\\', "/")
    }

    /// The id of the one run, once there is one.
    pub fn only_run(&self) -> String {
        until("a run is listed", || {
            self.json(0, &["list"])[0]["run_id"]
                .as_str()
                .map(String::from)
        })
    }
}

impl Running {
    /// The exit code, and the JSON printed.
    pub fn finish(mut self) -> (i32, Value) {
        let printed = serde_json::from_reader(self.0.stdout.take().unwrap()).unwrap();
        (self.0.wait().unwrap().code().unwrap(), printed)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[track_caller]
fn expect(code: i32, output: Output) -> Output {
    let [out, err] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert_eq!(output.status.code(), Some(code), "{out}{err}");
    output
}

pub fn until<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_mins(1);
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(Instant::now() < deadline, "waited in vain until {what}");
        sleep(Duration::from_millis(10));
    }
}

pub fn id(run: &Value) -> &str {
    run["run_id"].as_str().unwrap()
}

/// `logP,M` with `M = 15.5 + slope·logP`, and uniform noise.
pub fn stars(rows: usize, slope: f64) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(7);
    let row = |_| {
        let period: f64 = random.random_range(0.1..2.1);
        format!(
            "{period:.4},{:.3}\n",
            15.5 + slope * period + random.random_range(-0.3..0.3)
        )
    };
    "logP,M\n".to_owned() + &(0..rows).map(row).collect::<String>()
}

/// A study of one toy job for each of these sleeps, whose `x` is its place.
pub fn naps(seconds: &[f64]) -> Value {
    let step = |(x, seconds)| json!({"capability": "toy.evaluate", "inputs": {"x": x, "sleep_seconds": seconds}});
    let steps: Vec<Value> = seconds.iter().enumerate().map(step).collect();
    json!({"reasoner": {"provider": "plan", "steps": steps}})
}
