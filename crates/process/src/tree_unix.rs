//! A child and its descendants on Unix: a process group, led by a watchdog.
//!
//! The watchdog is a shell that reads a pipe which only the app holds open. However the app lets
//! go of it, even by `kill -9`, the watchdog ends the tree.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};

/// Its first line of input is the child's id. A second says that the child has been reaped, and
/// its id may be another's. Linux lists each process's children, which finds those that left the
/// group; each is stopped first, so that it cannot start more.
const WATCHDOG: &str = r#"
trap '' HUP INT TERM TSTP TTIN TTOU
end() {
    kill -s STOP "$1"
    for list in /proc/"$1"/task/*/children; do
        children=
        read -r children < "$list"
        for one in $children; do end "$one"; done
    done
    kill -s KILL "$1"
}
read -r child && { read -r reaped || end "$child"; }
kill -s KILL 0
"#;

pub(crate) struct Tree {
    child: Child,
    watchdog: Child,
}

impl Tree {
    pub fn start(mut command: Command) -> io::Result<(Self, Option<ChildStdin>)> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", WATCHDOG]).env_clear().current_dir("/");
        shell.stdin(Stdio::piped()).stdout(Stdio::null());
        let mut watchdog = spawn(shell.stderr(Stdio::null()), 0)?;
        let mut child = spawn(&mut command, watchdog.id()).inspect_err(|_| {
            let _ = watchdog.wait();
        })?;
        let (input, id) = (child.stdin.take(), child.id());
        let tree = Self { child, watchdog };
        tree.tell(&format!("{id}\n"));
        Ok((tree, input))
    }

    pub fn has_exited(&mut self) -> io::Result<bool> {
        let exited = self.child.try_wait()?.is_some();
        if exited {
            self.tell("reaped\n");
        }
        Ok(exited)
    }

    pub fn end(&mut self) -> io::Result<ExitStatus> {
        // Waiting closes the watchdog's pipe.
        self.watchdog.wait()?;
        self.child.kill()?;
        self.child.wait()
    }

    fn tell(&self, line: &str) {
        if let Some(mut pipe) = self.watchdog.stdin.as_ref() {
            // This fails only if the child has killed its own group.
            let _ = pipe.write_all(line.as_bytes());
        }
    }
}

/// Group 0 is a new one.
#[allow(unsafe_code)]
fn spawn(command: &mut Command, group: u32) -> io::Result<Child> {
    // SAFETY: `sysconf` takes no pointer.
    let descriptors = unsafe { libc::sysconf(libc::_SC_OPEN_MAX) }.clamp(1 << 10, 1 << 16) as i32;
    let before_exec = move || {
        // SAFETY: these system calls take no pointer, and change only the new process. Descriptors
        // are marked, not closed, because `spawn` reports a failed exec through one.
        unsafe {
            #[cfg(target_os = "linux")]
            {
                // Orphans stay in the tree, as children of its root.
                libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0);
                let mark = libc::CLOSE_RANGE_CLOEXEC;
                if libc::syscall(libc::SYS_close_range, 3, u32::MAX, mark) == 0 {
                    return Ok(());
                }
            }
            for descriptor in 3..descriptors {
                libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC);
            }
        }
        Ok(())
    };
    // SAFETY: the closure neither allocates nor locks, so it may run between fork and exec.
    unsafe { command.pre_exec(before_exec) };
    command.process_group(group.cast_signed()).spawn()
}
