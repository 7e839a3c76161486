//! The built-ins, through the same interface as the Runtime uses.

// Tells clippy that the fixtures are test code too.
#![cfg(test)]

mod analysis;
mod bench;
mod data;
mod declarations;
mod evaluation;
mod knowledge;
mod law;
mod plots;
mod prose;
mod report;
