//! What people do with the `scientific-agent` command and its API, on real processes.
#![cfg(test)]

mod api;
mod asking;
mod desk;
mod executor;
mod format_1;
mod limits;
mod models;
mod plugins;
mod recovering;
mod server;
mod storing;
