//! Plugins, on real ZIPs, uv, Python and processes.

#![allow(clippy::unwrap_used)]

mod archives;
mod bench;
mod directories;
mod environments;
mod fixtures;
mod fuzzing;
mod job;
mod lifecycle;
mod manifests;
#[path = "../../../../tests/fuzzing/mutation.rs"]
mod mutation;
mod processes;
mod updates;
mod workers;
