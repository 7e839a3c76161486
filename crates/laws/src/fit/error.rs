//! Why a fit or a search gave no result.

use super::MAX_PARAMETERS;
use crate::FormulaError;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FitError {
    #[error(transparent)]
    Formula(#[from] FormulaError),
    #[error("too few rows: fitting {parameters} parameter(s) takes at least {}, and there are {rows}", parameters + 1)]
    TooFewRows { rows: usize, parameters: usize },
    #[error("the formula has {parameters} parameters, and the limit is {MAX_PARAMETERS}")]
    TooManyParameters { parameters: usize },
    #[error(
        "the starting value for `{name}` is not a finite number for a parameter of the formula"
    )]
    BadStart {
        name: String,
        parameters: Vec<String>,
    },
    #[error("the formula has no finite value in {undefined} of {rows} rows")]
    Undefined { undefined: usize, rows: usize },
    #[error(
        "`{column}` starts so far from zero that the exponential is too large or small to compute"
    )]
    FarFromZero { column: String, origin: f64 },
    #[error("{0}")]
    BadData(String),
    #[error("the fit was stopped before it had a result")]
    Stopped,
}

impl FitError {
    /// What to do about it.
    pub fn hint(&self) -> String {
        match self {
            Self::Formula(error) => error.hint(),
            Self::TooFewRows { .. } | Self::TooManyParameters { .. } => {
                "Every name that is not a column is a parameter. Put numbers in the place of those \
                 that you know, or measure more rows."
                    .into()
            }
            Self::BadStart { parameters, .. } if parameters.is_empty() => {
                "The formula has no parameters; leave the starting values out.".into()
            }
            Self::BadStart { parameters, .. } => {
                format!("The parameters are {}.", parameters.join(", "))
            }
            Self::Undefined { .. } => {
                "Look for a division by zero, or a logarithm, root or fractional power of a \
                 negative number. Change the formula, or leave those rows out."
                    .into()
            }
            Self::FarFromZero { column, origin } => {
                format!("Write ({column} - {origin}) in the place of {column}.")
            }
            Self::BadData(_) => "Correct those rows, or leave them out.".into(),
            Self::Stopped => "Allow more time.".into(),
        }
    }

    pub(super) fn undefined(predicted: &[f64]) -> FitError {
        let undefined = predicted.iter().filter(|value| !value.is_finite()).count();
        FitError::Undefined {
            undefined,
            rows: predicted.len(),
        }
    }
}
