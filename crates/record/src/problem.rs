//! The one shape of every error that a person or a program sees.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// What is wrong, where, and what to do about it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    pub code: Code,
    pub message: String,
    pub hint: String,
    /// Changes to the study that would each settle the problem, for a form to offer as buttons.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    /// A command line, request or argument that cannot be used as written.
    InvalidInput,
    InvalidStudy,
    InvalidTable,
    /// A table that can be read in more than one way.
    AmbiguousTable,
    InvalidFormula,
    TooLarge,
    ModelNeeded,
    NotFound,
    /// A request without the token.
    Unauthenticated,
    /// A call outside the contract, or a request from a foreign origin.
    Unauthorised,
    /// An action that the run's state does not allow.
    Refused,
    BudgetExhausted,
    JobFailed,
    /// A bad key, a spent quota or a dead server. The run pauses, ready to resume.
    ModelUnavailable,
    /// A model that refuses, goes round in circles, or gives nothing usable.
    ModelFailed,
    /// Stored bytes differ from what the record says.
    Damaged,
    /// The operating system would not read or write; says nothing of the content.
    Storage,
    NewerFormat,
    Internal,
}

/// Sets the study's `key` to `values[0]`, or adds `values` to it where it is a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Fix {
    pub label: String,
    pub key: String,
    pub values: Vec<String>,
}

impl Problem {
    pub fn new(code: Code, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            hint: hint.into(),
            fixes: Vec::new(),
        }
    }

    /// A fault of this program, not of its input.
    pub fn internal(cause: impl std::fmt::Display) -> Self {
        Self::new(
            Code::Internal,
            format!("Internal error: {cause}."),
            "This is a fault in Scientific Agent. Please report it with the log file.",
        )
    }

    pub fn with_fix(mut self, label: impl Into<String>, key: &str, values: Vec<String>) -> Self {
        self.fixes.push(Fix {
            label: label.into(),
            key: key.to_owned(),
            values,
        });
        self
    }
}

impl Code {
    /// Whether the caller's own input is at fault.
    pub fn is_bad_input(self) -> bool {
        matches!(
            self,
            Self::InvalidInput
                | Self::InvalidStudy
                | Self::InvalidTable
                | Self::AmbiguousTable
                | Self::InvalidFormula
                | Self::TooLarge
                | Self::ModelNeeded
                | Self::NotFound
        )
    }
}

/// A hint for a name that is not among `known`: the nearest one, or else the choices.
pub fn suggest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 30;
    let mut seen = HashSet::new();
    let known: Vec<&str> = known.into_iter().filter(|it| seen.insert(*it)).collect();
    let wrong = wrong.to_lowercase();
    let nearest = known
        .iter()
        .map(|name| (strsim::jaro_winkler(&wrong, &name.to_lowercase()), name))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    match nearest {
        None => "There is nothing to choose from.".to_owned(),
        Some((likeness, name)) if likeness >= 0.82 => format!("Did you mean `{name}`?"),
        Some(_) => {
            let more = if known.len() > LISTED { ", …" } else { "" };
            let listed = known[..known.len().min(LISTED)].join("`, `");
            format!("Choose from `{listed}`{more}.")
        }
    }
}
