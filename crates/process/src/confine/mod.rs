//! Confines a child to its workspace and to what it may read, by the system's own means.
//!
//! This keeps ordinary code away from what it must not see. It is no defence against a program
//! that attacks the kernel.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(target_os = "linux")]
mod mounts;
mod reach;
#[cfg(target_os = "linux")]
mod syscalls;

use std::ffi::OsStr;
use std::io;
use std::path::PathBuf;

use crate::Launch;
pub use reach::resolved;

/// What a child and all its descendants may reach, besides the system's programs and libraries.
#[derive(Clone, Debug, Default)]
pub struct Sandbox {
    /// The one folder that can be written.
    pub workspace: PathBuf,
    /// Files and folders to read and execute. Those that do not exist are passed over.
    pub readable: Vec<PathBuf>,
    /// Left out of any readable folder that holds them. A workspace or a readable path that lies
    /// inside one of these is still granted.
    pub hidden: Vec<PathBuf>,
    /// TCP and UDP. Other programs' Unix sockets stay closed.
    pub network: bool,
}

/// What applied, for the record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Confinement {
    pub method: &'static str,
    /// What this system leaves open, each as a phrase.
    pub gaps: Vec<&'static str>,
}

impl Confinement {
    pub const NONE: Self = Self {
        method: "none",
        gaps: Vec::new(),
    };
}

impl Sandbox {
    /// `None` where the system cannot confine.
    pub fn launch(&self, program: impl AsRef<OsStr>) -> io::Result<Option<(Launch, Confinement)>> {
        cfg_select! {
            target_os = "linux" => linux::launch(self, program.as_ref()),
            target_os = "macos" => macos::launch(self, program.as_ref()),
            _ => {
                drop(program);
                Ok(None)
            }
        }
    }
}
