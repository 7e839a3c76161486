//! Starts every child process, and sees that none outlives its use or the app.
//!
//! A child gets an allow-listed environment, three pipes and no other descriptor.

mod confine;
mod launch;
mod process;
#[cfg_attr(unix, path = "tree_unix.rs")]
#[cfg_attr(windows, path = "tree_windows.rs")]
mod tree;

pub use confine::{Confinement, Sandbox, resolved};
pub use launch::{Finished, Launch};
pub use process::{Output, Process, Tail};
