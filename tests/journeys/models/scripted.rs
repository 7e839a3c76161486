//! A model's server on a free loopback port, which plays a script and keeps what it was sent.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

/// What each reply says that it cost.
pub const INPUT_TOKENS: u64 = 1000;
pub const OUTPUT_TOKENS: u64 = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wire {
    Responses,
    Messages,
    Chat,
    Ollama,
}

#[derive(Clone)]
pub enum Turn {
    Say(String),
    Truncate(String),
    Refuse,
    /// A status and a body, with leave to retry at once.
    Raw(u16, String),
    /// Says nothing until the client leaves.
    Hang,
}

#[derive(Clone)]
pub struct Sent {
    pub path: String,
    pub headers: BTreeMap<String, String>,
    pub body: String,
}

pub struct Scripted {
    pub wire: Wire,
    pub url: String,
    sent: Arc<Mutex<Vec<Sent>>>,
}

impl Scripted {
    /// The last turn is repeated for as long as requests come.
    pub fn start(wire: Wire, script: impl IntoIterator<Item = Turn>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let script: Vec<Turn> = script.into_iter().collect();
        let sent = Arc::new(Mutex::new(Vec::new()));
        let kept = sent.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let Ok(request) = read(&stream) else { continue };
                let mut kept = kept.lock().unwrap();
                let turn = script[kept.len().min(script.len() - 1)].clone();
                kept.push(request);
                thread::spawn(move || play(stream, wire, turn));
            }
        });
        Self { wire, url, sent }
    }

    pub fn sent(&self) -> Vec<Sent> {
        self.sent.lock().unwrap().clone()
    }

    /// What changes from one request to the next.
    pub fn message(&self, place: usize) -> String {
        let body = self.sent()[place].json();
        let messages = body["input"].as_array().or(body["messages"].as_array());
        let last = messages.unwrap().last().unwrap();
        last["content"].as_str().unwrap().to_owned()
    }
}

impl Sent {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }
}

impl Wire {
    pub const ALL: [Self; 4] = [Self::Responses, Self::Messages, Self::Chat, Self::Ollama];

    pub fn provider(self) -> &'static str {
        match self {
            Self::Responses => "openai",
            Self::Messages => "anthropic",
            Self::Chat => "openai-compatible",
            Self::Ollama => "ollama",
        }
    }

    fn reply(self, turn: &Turn) -> Value {
        let (text, ending) = match turn {
            Turn::Say(text) => (text.as_str(), 0),
            Turn::Truncate(text) => (text.as_str(), 1),
            _ => ("I cannot help with that.", 2),
        };
        let [input, output] = [INPUT_TOKENS, OUTPUT_TOKENS];
        match self {
            Self::Responses => {
                let said = json!({"type": "output_text", "text": text});
                let refusal = json!({"type": "refusal", "refusal": text});
                let part = if ending == 2 { refusal } else { said };
                let cut = (ending == 1).then(|| json!({"reason": "max_output_tokens"}));
                json!({
                    "status": if cut.is_some() { "incomplete" } else { "completed" },
                    "error": null, "incomplete_details": cut,
                    "output": [
                        {"type": "reasoning", "content": [{"type": "reasoning_text", "text": "Hm."}]},
                        {"type": "message", "content": [part]},
                    ],
                    "usage": {"input_tokens": input, "output_tokens": output},
                })
            }
            Self::Messages => json!({
                "content": [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": text}],
                "stop_reason": (["end_turn", "max_tokens", "refusal"][ending]),
                "usage": {
                    "input_tokens": input - 600, "output_tokens": output,
                    "cache_creation_input_tokens": 200, "cache_read_input_tokens": 400,
                },
            }),
            Self::Chat => json!({
                "choices": [{
                    "message": {"content": (ending < 2).then_some(text), "refusal": (ending == 2).then_some(text)},
                    "finish_reason": (["stop", "length", "stop"][ending]),
                }],
                "usage": {"prompt_tokens": input, "completion_tokens": output},
            }),
            Self::Ollama => json!({
                "message": {"role": "assistant", "content": text}, "done": true,
                "done_reason": (["stop", "length", "stop"][ending]),
                "prompt_eval_count": input, "eval_count": output,
            }),
        }
    }
}

/// A decision to make one call, with inputs and artifacts in the form of the schema.
pub fn call(reason: &str, capability: &str, inputs: Value, artifacts: Value) -> Turn {
    let calls = json!([{"capability": capability, "inputs": inputs, "artifacts": artifacts}]);
    let decision = json!({"reason": reason, "action": "call", "calls": calls, "message": ""});
    Turn::Say(decision.to_string())
}

pub fn toy(x: f64) -> Turn {
    let inputs = json!([{"path": ["x"], "value": x}]);
    call("Try a point.", "toy.evaluate", inputs, json!([]))
}

/// A decision to `ask` or to `finish`.
pub fn tell(action: &str, message: &str) -> Turn {
    let decision = json!({"reason": "", "action": action, "calls": [], "message": message});
    Turn::Say(decision.to_string())
}

pub fn error(status: u16, kind: &str, message: &str) -> Turn {
    let body = json!({"error": {"type": kind, "message": message}});
    Turn::Raw(status, body.to_string())
}

fn read(stream: &TcpStream) -> io::Result<Sent> {
    let mut reader = BufReader::new(stream);
    let mut lines = reader.by_ref().lines();
    let first = lines.next().ok_or(io::ErrorKind::UnexpectedEof)??;
    let headers = lines.map_while(|line| {
        let line = line.ok()?;
        let (name, value) = line.split_once(": ")?;
        Some((name.to_lowercase(), value.to_owned()))
    });
    let headers: BTreeMap<String, String> = headers.collect();
    let mut body = vec![0; headers["content-length"].parse().unwrap()];
    reader.read_exact(&mut body)?;
    Ok(Sent {
        path: first.split(' ').nth(1).unwrap().to_owned(),
        headers,
        body: String::from_utf8(body).unwrap(),
    })
}

fn play(mut stream: TcpStream, wire: Wire, turn: Turn) -> io::Result<()> {
    let (status, body) = match turn {
        Turn::Hang => return stream.read_to_end(&mut Vec::new()).map(drop),
        Turn::Raw(status, body) => (status, body),
        turn => (200, wire.reply(&turn).to_string()),
    };
    let response = format!(
        "HTTP/1.1 {status} Scripted\r\nContent-Type: application/json\r\nRetry-After: 0\r\n\
         Connection: close\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(response.as_bytes())
}
