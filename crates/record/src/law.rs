//! A formula as a job proposes it, and as the Runtime describes it in the verdict.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Variable;

/// The content of a `formula` artifact. Formulas are Python syntax over the features' names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub formula: String,
    /// The formula with its parameters by name.
    pub template: Option<String>,
    #[serde(default)]
    pub parameters: Vec<Parameter>,
    /// The best formula at each complexity, simplest first.
    #[serde(default)]
    pub front: Vec<String>,
    /// Other formulas that the working rows cannot tell from this one.
    #[serde(default)]
    pub rivals: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Parameter {
    pub name: String,
    pub value: f64,
    /// One standard error; none if the data do not determine the parameter.
    pub error: Option<f64>,
    /// Rounded as its error warrants: `2.503 ± 0.012`.
    #[serde(default)]
    pub text: String,
}

/// A candidate, measured on the working rows by the Runtime rather than taken at its word.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Law {
    #[serde(flatten)]
    pub best: Alternative,
    pub template: Option<Typeset>,
    pub parameters: Vec<Parameter>,
    /// Only with error bars.
    pub chi2_per_dof: Option<f64>,
    pub is_constant: bool,
    /// What the residuals show, as a phrase (`a trend along t`); none if they look like noise.
    pub structure: Option<String>,
    /// The working rows' range of each feature in the formula. Beyond it nothing was fitted.
    pub domain: Vec<Range>,
    pub front: Vec<Alternative>,
    pub rivals: Vec<Alternative>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Alternative {
    /// Python syntax at full precision.
    pub formula: String,
    #[serde(flatten)]
    pub typeset: Typeset,
    pub complexity: usize,
    /// On the working rows; none if the formula is not finite on all of them.
    pub working_r2: Option<f64>,
}

/// An equation, `target = …`, rounded for reading.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Typeset {
    pub text: String,
    pub latex: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Range {
    #[serde(flatten)]
    pub variable: Variable,
    pub min: f64,
    pub max: f64,
}
