//! The Codex CLI as a plain model: the person's login, and none of its tools.
//!
//! Even its read-only mode could read sealed files, so every tool is switched off, and a reply
//! that used one all the same ends the run.

use std::ffi::OsString;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs, io};

use sa_process::{Launch, Output, Tail};
use sa_record::{Code, Problem, ReasonerSpec, Watcher};
use serde_json::{Value, json};

use super::{Bill, Ending, GLANCE, MOST_BYTES, timed_out, too_long, unavailable, with_cause};
use crate::exchange::Tokens;
use crate::settings::Sizes;
use crate::{Outcome, Request};

const FLAGS: &str = "exec --json --ephemeral --skip-git-repo-check --ignore-user-config \
                     --ignore-rules -s read-only";
const FEATURES_OFF: &str = "shell_tool unified_exec view_image multi_agent goals hooks \
    image_generation browser_use computer_use sleep_tool tool_suggest shell_snapshot plugins apps \
    daemon_auto_start daemon_updates unbounded_connection_retries";
const SETTINGS: &str = "web_search=\"disabled\" approval_policy=\"never\" agents.enabled=false \
    project_doc_max_bytes=0 tools.experimental_request_user_input.enabled=false \
    analytics.enabled=false check_for_update_on_startup=false";
const HINT: &str = "Install the Codex CLI (0.177 is known to work) and run `codex login`, or name \
                    the program in SCIENTIFIC_AGENT_CODEX. Then try again.";

pub(super) fn send(spec: &ReasonerSpec, request: &Request, watcher: &dyn Watcher) -> Ending {
    let codex = Codex {
        started: Instant::now(),
        seconds: Sizes::of(spec).seconds,
        watcher,
    };
    codex.ask(spec, request).unwrap_or_else(|cause| {
        let message = with_cause("The Codex CLI could not be run", &cause.to_string());
        Ending::unbilled(unavailable(message, HINT))
    })
}

struct Codex<'a> {
    started: Instant,
    seconds: f64,
    watcher: &'a dyn Watcher,
}

/// What Codex has said so far.
#[derive(Default)]
struct Turn {
    has_started: bool,
    text: Option<String>,
    tokens: Option<Tokens>,
    error: Option<String>,
}

impl Codex<'_> {
    fn ask(&self, spec: &ReasonerSpec, request: &Request) -> io::Result<Ending> {
        let folder = tempfile::tempdir()?;
        let mut catalog = Vec::new();
        let listing = launch().args(["debug", "models", "--bundled"]);
        let listed = self.run(listing, "", |line| {
            catalog.extend(line);
            None
        })?;
        let stderr = match listed {
            Ok(stderr) => stderr,
            Err(ending) => return Ok(Ending::unbilled(ending.outcome)),
        };
        let catalog = without_tools(&catalog).ok_or_else(|| {
            io::Error::other(with_cause("it did not list its models", stderr.text()))
        })?;
        let exec = exec(spec, request, &catalog, folder.path())?;
        let mut turn = Turn::default();
        let ended = self.run(exec, &request.message, |line| turn.hear(&line))?;
        Ok(ended.map_or_else(|ending| ending, |stderr| turn.ending(stderr.text())))
    }

    /// Runs to the end and gives stderr, unless there is a reason to end the exchange sooner.
    fn run(
        &self,
        launch: Launch,
        input: &str,
        mut on_line: impl FnMut(Vec<u8>) -> Option<Ending>,
    ) -> io::Result<Result<Tail, Ending>> {
        let mut process = launch.start(MOST_BYTES + 1)?;
        process.send(input.into())?;
        process.close_input();
        let (mut stderr, mut bytes) = (Tail::default(), 0);
        loop {
            let early = match process.next(GLANCE)? {
                _ if self.watcher.is_cancelled() => Some(Ending::uncounted(Outcome::Cancelled)),
                Some(Output::Ended(_)) => return Ok(Ok(stderr)),
                _ if self.started.elapsed() > Duration::from_secs_f64(self.seconds) => {
                    Some(timed_out(self.seconds))
                }
                Some(Output::Stdout(line)) => {
                    bytes += line.len();
                    (bytes > MOST_BYTES)
                        .then(too_long)
                        .or_else(|| on_line(line))
                }
                Some(Output::Stderr(line)) => {
                    stderr.push(&String::from_utf8_lossy(&line));
                    None
                }
                None => None,
            };
            if let Some(ending) = early {
                return Ok(Err(ending));
            }
        }
    }
}

impl Turn {
    /// Takes one event, and gives an ending if Codex must be stopped at once.
    fn hear(&mut self, line: &[u8]) -> Option<Ending> {
        let event: Value = serde_json::from_slice(line).ok()?;
        let text = |value: &Value| value.as_str().map(str::to_owned);
        match (event["type"].as_str()?, event["item"]["type"].as_str()) {
            ("item.completed", Some("agent_message")) => self.text = text(&event["item"]["text"]),
            (_, Some("agent_message" | "reasoning" | "error")) => {}
            (_, Some(tool)) => return Some(used_a_tool(tool)),
            ("turn.started", _) => self.has_started = true,
            ("turn.completed", _) => {
                let count = |name: &str| event["usage"][name].as_u64().unwrap_or(0);
                self.tokens = Some(Tokens {
                    input: count("input_tokens"),
                    output: count("output_tokens"),
                    ..Tokens::default()
                });
            }
            ("turn.failed", _) => self.error = text(&event["error"]["message"]),
            ("error", _) => self.error = text(&event["message"]),
            _ => {}
        }
        None
    }

    fn ending(self, stderr: &str) -> Ending {
        if let Some(tokens) = self.tokens {
            return Ending {
                text: Some(self.text.unwrap_or_default()),
                bill: match tokens.input {
                    0 => Bill::Unknown,
                    _ => Bill::Counted(tokens),
                },
                outcome: Outcome::Complete,
            };
        }
        let cause = self.error.as_deref().unwrap_or(stderr);
        let says = |words: &[&str]| words.iter().any(|word| cause.contains(word));
        let failed = |hint| unavailable(with_cause("The Codex CLI gave no answer", cause), hint);
        if says(&["max_output_tokens"]) {
            Ending::uncounted(Outcome::Truncated)
        } else if says(&["content_filter", "invalid_prompt"]) {
            Ending::uncounted(super::refused(cause))
        } else if says(&["401 Unauthorized", "log in", "sign in"]) {
            Ending::unbilled(failed("Run `codex login`, and try again."))
        } else if says(&["usage limit", "429 Too Many", "Quota exceeded"]) {
            Ending::unbilled(failed("Try again when the limit is reset."))
        } else if self.has_started {
            Ending::uncounted(failed("Check the network and `model`, and try again."))
        } else {
            Ending::unbilled(failed(HINT))
        }
    }
}

fn launch() -> Launch {
    // npm installs a script, which Windows does not find without its extension.
    let on_path = || which::which("codex").map_or_else(|_| OsString::from("codex"), Into::into);
    let program = env::var_os("SCIENTIFIC_AGENT_CODEX").unwrap_or_else(on_path);
    // Its login may be in the keychain, which is reached over the session bus.
    let login = "CODEX_HOME CODEX_CA_CERTIFICATE DBUS_SESSION_BUS_ADDRESS XDG_RUNTIME_DIR";
    Launch::new(program).inherit(login).inherit_proxies()
}

fn exec(
    spec: &ReasonerSpec,
    request: &Request,
    catalog: &Value,
    folder: &Path,
) -> io::Result<Launch> {
    let file = |name: &str, content: &str| {
        let path = folder.join(name);
        fs::write(&path, content).map(|()| path)
    };
    // A string in JSON is one in TOML too.
    let setting = |key: &str, value: &str| ["-c".to_owned(), format!("{key}={}", json!(value))];
    let catalog = file("models.json", &catalog.to_string())?;
    let instructions = file("instructions.md", &request.instructions)?;
    let empty = folder.join("empty");
    fs::create_dir(&empty)?;
    let mut exec = launch()
        .args(FLAGS.split(' '))
        .args(FEATURES_OFF.split(' ').flat_map(|it| ["--disable", it]))
        .args(SETTINGS.split(' ').flat_map(|it| ["-c", it]))
        .args(setting("model_catalog_json", &catalog.to_string_lossy()))
        .args(setting(
            "model_instructions_file",
            &instructions.to_string_lossy(),
        ))
        .arg("-C")
        .arg(&empty)
        .current_dir(&empty);
    if let Some(schema) = request.schema {
        exec = exec
            .arg("--output-schema")
            .arg(file("schema.json", schema)?);
    }
    if let Some(model) = &spec.model {
        exec = exec.args(setting("model", model));
    }
    if let Some(url) = &spec.base_url {
        exec = exec
            .args(setting("model_provider", "study"))
            .args(setting("model_providers.study.name", "study"))
            .args(setting("model_providers.study.base_url", url));
    }
    Ok(exec.arg("-"))
}

/// Codex's catalog of models, with the tools taken out that no flag reaches.
fn without_tools(catalog: &[u8]) -> Option<Value> {
    let mut catalog: Value = serde_json::from_slice(catalog).ok()?;
    for model in catalog.get_mut("models")?.as_array_mut()? {
        let off = [
            ("apply_patch_tool_type", Value::Null),
            ("tool_mode", Value::Null),
            ("multi_agent_version", Value::Null),
            ("experimental_supported_tools", json!([])),
            ("supports_search_tool", json!(false)),
        ];
        model
            .as_object_mut()?
            .extend(off.map(|(key, value)| (key.to_owned(), value)));
    }
    Some(catalog)
}

fn used_a_tool(tool: &str) -> Ending {
    Ending::uncounted(Outcome::Failed(Problem::new(
        Code::ModelFailed,
        with_cause(
            "The Codex CLI used a tool of its own, and was stopped",
            tool,
        ),
        "Its tools could read sealed data. Use Codex CLI 0.177, or another provider.",
    )))
}
