//! The Runtime as a library, on real files.
#![cfg(test)]

mod acceptance;
mod backups;
mod contracts;
mod control;
mod crashes;
mod faulty_disk;
mod forging;
mod lab;
mod long_runs;
mod moving;
mod predictors;
mod publishing;
mod reproducing;
mod sealing;
mod solvers;
mod sweeps;
