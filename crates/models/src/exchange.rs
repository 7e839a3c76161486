//! One request and its reply, whichever provider carries them.

use std::fmt;

use sa_record::{ModelUsage, Problem, ReasonerKind, ReasonerSpec};

use crate::settings::Sizes;

/// What a provider may wrap around a prompt: its chat template, its words about the schema.
const WRAPPING_TOKENS: u64 = 500;
/// Codex adds a description of its surroundings.
const CODEX_TOKENS: u64 = 4000;
/// What Anthropic charges to write and to read its cache, against the price of input.
const CACHE_WRITE: f64 = 1.25;
const CACHE_READ: f64 = 0.1;

/// Stateless: it holds all that the model is told.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// The same throughout a run, so that a provider can cache it.
    pub(crate) instructions: String,
    pub(crate) message: String,
    /// JSON text, because the order of its properties is the order in which a model writes them.
    pub(crate) schema: Option<&'static str>,
    pub(crate) max_output_tokens: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reply {
    /// What the model wrote, as it came.
    pub text: Option<String>,
    /// What was billed; the reservation where that is unknown, and zero if surely nothing.
    pub usage: ModelUsage,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Complete,
    /// Cut off at `max_output_tokens`.
    Truncated,
    /// `ModelUnavailable` pauses a run, and `ModelFailed` ends it.
    Failed(Problem),
    Cancelled,
}

/// An unusable reply and what was wrong with it, to be shown to the model.
#[derive(Clone, Debug, PartialEq)]
pub struct Repair {
    pub reply: String,
    pub flaw: String,
}

/// Tokens as a provider counts them. The four do not overlap.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tokens {
    pub input: u64,
    pub cache_write: u64,
    pub cache_read: u64,
    pub output: u64,
}

/// The least that shows whether a model answers. A truncated reply is a good one.
pub fn test_request(spec: &ReasonerSpec) -> Request {
    Request {
        instructions: "This is a test of the connection.".to_owned(),
        message: "Reply with the word OK.".to_owned(),
        schema: None,
        max_output_tokens: Sizes::of(spec).output.min(16),
    }
}

impl Request {
    /// The most that it can cost. No tokenizer makes more than one token of a byte.
    pub fn reserve(&self, spec: &ReasonerSpec) -> ModelUsage {
        let bytes = self.instructions.len() + self.message.len() + self.schema.map_or(0, str::len);
        let prompt = bytes as u64 + WRAPPING_TOKENS;
        let mut most = Tokens {
            output: self.max_output_tokens.into(),
            ..Tokens::default()
        };
        match spec.provider {
            ReasonerKind::Anthropic => most.cache_write = prompt,
            ReasonerKind::CodexCli => most.input = prompt + CODEX_TOKENS,
            _ => most.input = prompt,
        }
        most.billed(spec)
    }
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "[system]\n{}\n", self.instructions)?;
        writeln!(f, "[user]\n{}", self.message)?;
        match self.schema {
            Some(schema) => write!(f, "\n[schema of the reply]\n{schema}"),
            None => Ok(()),
        }
    }
}

impl Tokens {
    pub fn billed(self, spec: &ReasonerSpec) -> ModelUsage {
        let counts = [self.input, self.cache_write, self.cache_read, self.output];
        let [input, write, read, output] = counts.map(|count| count as f64);
        let input = input + CACHE_WRITE * write + CACHE_READ * read;
        let cost = spec
            .prices
            .map(|it| (input * it.input + output * it.output) / 1e6);
        ModelUsage {
            tokens: counts.into_iter().fold(0, u64::saturating_add),
            cost_usd: cost.unwrap_or(0.0).min(f64::MAX),
        }
    }
}
