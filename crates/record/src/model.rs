//! Who reasons, and the record of each exchange with a language model.

use std::fmt;
use std::ops::{Add, Sub};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{ArtifactId, Move, Problem, Step};

/// A study's `reasoner`, and the content of a model profile. It never holds a key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ReasonerSpec {
    pub provider: ReasonerKind,
    #[serde(skip_serializing_if = "<[Step]>::is_empty")]
    #[schema(value_type = Vec<Step>)]
    pub steps: Arc<[Step]>,
    /// A saved model profile, which gives every other key, and names the key in the keychain.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base_url: Option<String>,
    /// The name of the variable that holds the key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub auth_env: Option<String>,
    /// The most tokens of prompt and reply together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context_tokens: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_output_tokens: Option<u32>,
    /// How long one reply may take.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout_seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prices: Option<Prices>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ReasonerKind {
    #[default]
    Auto,
    Plan,
    /// A directory-loaded plugin's own.
    Plugin,
    /// Another agent, deciding over MCP or the API.
    External,
    /// The decisions of the run that this one reproduces.
    Replay,
    Openai,
    Anthropic,
    Ollama,
    OpenaiCompatible,
    CodexCli,
}

/// US dollars for a million tokens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Prices {
    pub input: f64,
    pub output: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ModelUsage {
    pub tokens: u64,
    /// Zero where no price is known.
    pub cost_usd: f64,
}

/// One request to a model, and what came of it.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Exchange {
    /// The artifact that holds what was sent.
    pub request: ArtifactId,
    /// The artifact that holds what came back.
    pub reply: Option<ArtifactId>,
    /// What it cost; until it is answered, or if it never is, what was reserved for it.
    pub usage: ModelUsage,
    /// None while it is under way, or if it was cut off.
    pub answer: Option<Answer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Answer {
    Valid {
        decision: Move,
    },
    /// Not a usable decision; `flaw` is told to the model, so that it can do better.
    Invalid {
        flaw: String,
    },
    /// No reply, or a refusal.
    Failed {
        problem: Problem,
    },
}

/// What a model proposed for the contract before it froze.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Proposal {
    /// Model-written.
    pub reason: String,
    /// Counts against the run's budget.
    pub usage: ModelUsage,
}

/// A key. It can be neither printed nor serialised.
#[derive(Clone, PartialEq)]
pub struct Secret(String);

impl Secret {
    pub fn new(secret: &str) -> Self {
        Self(secret.trim().to_owned())
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }
}

impl ReasonerKind {
    pub fn is_model(self) -> bool {
        !matches!(
            self,
            Self::Auto | Self::Plan | Self::Plugin | Self::External | Self::Replay
        )
    }

    /// Whether it chooses freely among all the everyday capabilities.
    pub fn is_open_ended(self) -> bool {
        self.is_model() || self == Self::External
    }
}

impl fmt::Display for ReasonerKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Add for ModelUsage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            tokens: self.tokens.saturating_add(other.tokens),
            cost_usd: (self.cost_usd + other.cost_usd).min(f64::MAX),
        }
    }
}

impl Sub for ModelUsage {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            tokens: self.tokens.saturating_sub(other.tokens),
            cost_usd: (self.cost_usd - other.cost_usd).max(0.0),
        }
    }
}
