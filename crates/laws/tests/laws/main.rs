//! The library as its callers see it, on generated data.

mod fitting;
mod formulas;
mod polynomials;
mod residuals;
mod samples;
mod search;
