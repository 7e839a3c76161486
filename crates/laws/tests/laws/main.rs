//! The library as its callers see it, on generated data.

mod fitting;
mod formulas;
mod fuzzing;
#[path = "../../../../tests/fuzzing/mutation.rs"]
mod mutation;
mod polynomials;
mod residuals;
mod samples;
mod search;
