//! The four HTTP protocols: what each is sent, and where its reply says how it ended.

use sa_record::{ReasonerKind, ReasonerSpec};
use serde_json::{Value, json};

use super::{Bill, Ending, Outcome, refused};
use crate::Request;
use crate::exchange::Tokens;
use crate::settings::Sizes;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wire {
    Responses,
    Messages,
    Chat,
    /// Its own, because its Chat endpoint cannot set the context size and cuts prompts silently.
    Ollama,
}

/// What a server has said that it does not take.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Dialect {
    no_schema: bool,
    no_max_tokens: bool,
}

impl Dialect {
    pub fn learn(self, complaint: &str) -> Self {
        let formats = [
            "response_format",
            "json_schema",
            "output_config",
            "output format",
        ];
        Self {
            no_schema: self.no_schema || formats.iter().any(|it| complaint.contains(it)),
            no_max_tokens: self.no_max_tokens || complaint.contains("max_completion_tokens"),
        }
    }
}

impl Wire {
    pub fn of(provider: ReasonerKind) -> Self {
        match provider {
            ReasonerKind::Openai => Self::Responses,
            ReasonerKind::Anthropic => Self::Messages,
            ReasonerKind::Ollama => Self::Ollama,
            _ => Self::Chat,
        }
    }

    pub fn path(self) -> &'static str {
        match self {
            Self::Responses => "responses",
            Self::Messages => "messages",
            Self::Chat => "chat/completions",
            Self::Ollama => "api/chat",
        }
    }

    pub fn body(self, spec: &ReasonerSpec, request: &Request, dialect: Dialect) -> String {
        let (model, most) = (&spec.model, request.max_output_tokens);
        let system = json!({"role": "system", "content": request.instructions});
        let user = json!({"role": "user", "content": request.message});
        let body = match self {
            Self::Responses => json!({
                "model": model, "instructions": request.instructions, "input": [user],
                "max_output_tokens": most, "store": false,
            }),
            Self::Messages => json!({
                "model": model, "messages": [user], "max_tokens": most,
                "system": [{
                    "type": "text", "text": request.instructions,
                    "cache_control": {"type": "ephemeral"},
                }],
            }),
            Self::Chat if dialect.no_max_tokens => {
                json!({"model": model, "messages": [system, user], "max_completion_tokens": most})
            }
            Self::Chat => json!({"model": model, "messages": [system, user], "max_tokens": most}),
            Self::Ollama => json!({
                "model": model, "messages": [system, user], "stream": false, "truncate": false,
                "options": {"num_ctx": Sizes::of(spec).context, "num_predict": most},
            }),
        };
        let mut body = body.to_string();
        // Added as text, since a `Value` would sort the schema's properties.
        if let Some(schema) = request.schema.filter(|_| !dialect.no_schema) {
            body.pop();
            body = format!("{body},{}}}", self.format().replace("SCHEMA", schema));
        }
        body
    }

    /// `None` if the body is no reply in this protocol.
    pub fn read(self, body: &Value) -> Option<Ending> {
        let usage = &body["usage"];
        let (text, refusal, stop, counts) = match self {
            Self::Responses => {
                let output = body["output"].as_array()?.iter();
                let messages = || output.clone().filter(|it| it["type"] == "message");
                (
                    messages().map(|it| texts(&it["content"], "text")).collect(),
                    messages()
                        .map(|it| texts(&it["content"], "refusal"))
                        .collect(),
                    &body["incomplete_details"]["reason"],
                    [&usage["input_tokens"], &usage["output_tokens"]],
                )
            }
            Self::Messages => (
                texts(body.get("content")?, "text"),
                String::new(),
                &body["stop_reason"],
                [&usage["input_tokens"], &usage["output_tokens"]],
            ),
            Self::Chat => {
                let choice = body["choices"].get(0)?;
                (
                    texts(&choice["message"]["content"], "text"),
                    texts(&choice["message"]["refusal"], "refusal"),
                    &choice["finish_reason"],
                    [&usage["prompt_tokens"], &usage["completion_tokens"]],
                )
            }
            Self::Ollama => (
                body["message"]["content"].as_str()?.to_owned(),
                String::new(),
                &body["done_reason"],
                [&body["prompt_eval_count"], &body["eval_count"]],
            ),
        };
        let outcome = match stop.as_str().unwrap_or_default() {
            _ if !refusal.is_empty() => refused(&refusal),
            stop if stop == "refusal" || stop.starts_with("content_filter") => refused(&text),
            "length" | "max_tokens" | "max_output_tokens" | "model_context_window_exceeded" => {
                Outcome::Truncated
            }
            _ => Outcome::Complete,
        };
        Some(Ending {
            text: Some(text + &refusal),
            bill: self.bill(counts, usage),
            outcome,
        })
    }

    /// The member of a request that asks for JSON of a schema.
    fn format(self) -> &'static str {
        match self {
            Self::Responses => {
                r#""text":{"format":{"type":"json_schema","name":"reply","strict":true,"schema":SCHEMA}}"#
            }
            Self::Messages => {
                r#""output_config":{"format":{"type":"json_schema","schema":SCHEMA}}"#
            }
            Self::Chat => {
                r#""response_format":{"type":"json_schema","json_schema":{"name":"reply","strict":true,"schema":SCHEMA}}"#
            }
            Self::Ollama => r#""format":SCHEMA"#,
        }
    }

    fn bill(self, counts: [&Value; 2], usage: &Value) -> Bill {
        // A server that counts nothing must not make the budget endless.
        let ([Some(input), Some(output @ 1..)] | [Some(input @ 1..), Some(output)]) =
            counts.map(Value::as_u64)
        else {
            return Bill::Unknown;
        };
        let count = |name: &str| usage[name].as_u64().unwrap_or(0);
        let mut tokens = Tokens {
            input,
            output,
            ..Tokens::default()
        };
        if self == Self::Messages {
            tokens.cache_write = count("cache_creation_input_tokens");
            tokens.cache_read = count("cache_read_input_tokens");
        } else {
            // Gemini counts its thinking only in the total.
            tokens.output = output.max(count("total_tokens").saturating_sub(input));
        }
        Bill::Counted(tokens)
    }
}

/// A text, or this field of each of a list of parts.
fn texts(content: &Value, field: &str) -> String {
    match content {
        Value::Array(parts) => parts.iter().filter_map(|it| it[field].as_str()).collect(),
        other => other.as_str().unwrap_or_default().to_owned(),
    }
}
