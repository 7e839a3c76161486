//! The built-ins, through the same interface as the Runtime uses.

#![allow(clippy::unwrap_used)]

mod analysis;
mod bench;
mod data;
mod declarations;
mod evaluation;
mod law;
mod plots;
mod report;
