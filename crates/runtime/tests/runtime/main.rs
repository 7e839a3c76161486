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
mod predictors;
mod publishing;
mod reproducing;
mod sealing;
#[path = "../../../../tests/fuzzing/seed.rs"]
mod seed;
mod solvers;
mod sweeps;
