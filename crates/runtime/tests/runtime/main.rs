//! The Runtime as a library, on real files.
#![cfg(test)]

mod acceptance;
mod backups;
mod contracts;
mod control;
mod crashes;
mod faulty_disk;
mod fuzzing;
mod lab;
mod long_runs;
mod moving;
#[path = "../../../../tests/fuzzing/mutation.rs"]
#[allow(dead_code, reason = "only its seed is used here")]
mod mutation;
mod predictors;
mod publishing;
mod reproducing;
mod sealing;
mod solvers;
mod sweeps;
