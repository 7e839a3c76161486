//! `core.analysis` and the two searches: statistics, formulas and plots of the working rows.

mod draw;
mod fitting;
mod inference;
mod search;
mod statistics;

pub use draw::DrawPlot;
pub use fitting::{FitFormula, SearchPolynomials};
pub use search::SearchLaws;
pub use statistics::Statistics;
