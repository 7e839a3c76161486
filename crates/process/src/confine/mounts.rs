//! Linux: mounts of the child's own, where people may make user namespaces.
//!
//! They close two things that Landlock leaves open. /dev/shm, which `multiprocessing` needs,
//! becomes an empty one. All but the workspace becomes read-only, so modes and dates hold too.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString};
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::FromRawFd;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::ptr::null;

use super::linux::checked;

pub(super) const SHARED_MEMORY: &CStr = c"/dev/shm";

#[derive(Clone)]
pub(super) struct Mounts {
    workspace: CString,
    user: String,
    group: String,
}

impl Mounts {
    /// Some systems refuse only halfway, with no way back, so a spare process tries first.
    pub fn if_allowed(workspace: &Path) -> io::Result<Option<Self>> {
        // SAFETY: these calls take nothing and cannot fail.
        let (user, group) = unsafe { (libc::geteuid(), libc::getegid()) };
        let mounts = Self {
            workspace: CString::new(workspace.canonicalize()?.into_os_string().into_vec())?,
            user: format!("{user} {user} 1"),
            group: format!("{group} {group} 1"),
        };
        let (trial, mut spare) = (mounts.clone(), Command::new("/"));
        // SAFETY: `enter` neither allocates nor locks, and the process ends before any exec.
        unsafe { spare.pre_exec(move || libc::_exit(trial.enter().is_err().into())) };
        Ok(spare.current_dir("/").status()?.success().then_some(mounts))
    }

    /// Runs between fork and exec.
    pub fn enter(&self) -> io::Result<()> {
        let mut here = [0; libc::PATH_MAX as usize];
        // SAFETY: every path ends in a zero, and `here` is as long as `getcwd` is told.
        unsafe {
            checked(libc::syscall(
                libc::SYS_getcwd,
                here.as_mut_ptr(),
                here.len(),
            ))?;
            let own = libc::CLONE_NEWUSER | libc::CLONE_NEWNS | libc::CLONE_NEWIPC;
            checked(libc::unshare(own))?;
            write(c"/proc/self/setgroups", "deny")?;
            write(c"/proc/self/uid_map", &self.user)?;
            write(c"/proc/self/gid_map", &self.group)?;
            let (workspace, tmpfs) = (self.workspace.as_ptr(), c"tmpfs".as_ptr());
            checked(libc::mount(
                workspace,
                workspace,
                null(),
                libc::MS_BIND,
                null(),
            ))?;
            change(c"/", libc::MOUNT_ATTR_RDONLY, 0)?;
            change(&self.workspace, 0, libc::MOUNT_ATTR_RDONLY)?;
            checked(libc::mount(tmpfs, SHARED_MEMORY.as_ptr(), tmpfs, 0, null()))?;
            // The working folder still lies on the mount that is now read-only.
            checked(libc::chdir(here.as_ptr()))
        }
    }
}

/// Closes the file too: a mount with one open for writing cannot be made read-only.
fn write(path: &CStr, text: &str) -> io::Result<()> {
    // SAFETY: the path ends in a zero, and nothing else owns the new descriptor.
    let mut file = unsafe {
        let descriptor = libc::open(path.as_ptr(), libc::O_WRONLY);
        checked(descriptor)?;
        File::from_raw_fd(descriptor)
    };
    file.write_all(text.as_bytes())
}

/// Sets and clears attributes of a mount and of those below it.
fn change(mount: &CStr, set: u64, clear: u64) -> io::Result<()> {
    let attributes = [set, clear, 0, 0];
    let (call, size) = (libc::SYS_mount_setattr, size_of_val(&attributes));
    let (from, path, depth) = (libc::AT_FDCWD, mount.as_ptr(), libc::AT_RECURSIVE);
    // SAFETY: the path ends in a zero, and `attributes` has the layout of a `mount_attr`.
    checked(unsafe { libc::syscall(call, from, path, depth, &raw const attributes, size) })
}
