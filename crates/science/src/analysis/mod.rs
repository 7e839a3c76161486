//! `core.analysis` and `ml.polynomial`: statistics, fits and plots of the working rows.

mod draw;
mod fitting;
mod inference;
mod statistics;

pub use draw::DrawPlot;
pub use fitting::{FitFormula, SearchPolynomials};
pub use statistics::Statistics;
