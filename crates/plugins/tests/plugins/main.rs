//! Plugins, on real ZIPs, uv, Python and processes.

#![allow(clippy::unwrap_used)]

mod archives;
mod bench;
mod directories;
mod environments;
mod fixtures;
mod job;
mod lifecycle;
mod manifests;
mod processes;
mod updates;
mod workers;
