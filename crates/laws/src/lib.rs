//! Formulas: parsing, evaluating, fitting, printing and searching.
//!
//! This crate works on columns of numbers, and knows nothing of runs or files. The same input gives
//! the same result on any number of threads.

mod data;
mod fit;
mod formula;
mod least_squares;
mod numbers;
mod polynomial;
mod program;
mod residuals;
mod search;

pub use data::{Data, r2};
pub use fit::{Fit, FitError, Parameter, fit};
pub use formula::{Formula, FormulaError, is_reserved, name_in_latex, split_equation};
pub use numbers::{format_measurement, format_number};
pub use polynomial::{DEFAULT_MAX_DEGREE, DEFAULT_MAX_TERMS, Search, search_polynomial};
pub use residuals::{Residuals, examine_residuals};
pub use search::{LawSearch, Observer, search_law};
