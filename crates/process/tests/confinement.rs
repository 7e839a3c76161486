//! Ordinary commands in a sandbox, on files and processes of the test's own.
#![cfg(test)]
#![cfg(any(target_os = "linux", target_os = "macos"))]

use std::fs;
use std::path::PathBuf;

use sa_process::{Confinement, Launch, Sandbox};
use tempfile::TempDir;

/// A `project` folder that holds a library, an attachment, and the data directory.
struct Site {
    root: TempDir,
    sandbox: Sandbox,
}

impl Site {
    fn new() -> Self {
        let root = TempDir::new().unwrap();
        let path = |name: &str| root.path().join(name);
        fs::create_dir_all(path("project/data/workspace")).unwrap();
        for file in ["home", "project/lib", "project/stars", "project/data/log"] {
            fs::write(path(file), "kept").unwrap();
        }
        let sandbox = Sandbox {
            workspace: path("project/data/workspace"),
            hidden: vec![path("project/data"), path("project/stars")],
            ..Sandbox::default()
        };
        Self { root, sandbox }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    fn confinement(&self) -> Confinement {
        self.sandbox.launch("sh").unwrap().unwrap().1
    }

    /// `$ROOT` is the site's folder.
    fn can(&self, script: &str) -> bool {
        let (launch, _) = self.sandbox.launch("/bin/sh").unwrap().unwrap();
        let launch = launch.current_dir(&self.sandbox.workspace);
        let launch = launch.env("ROOT", self.root.path()).args(["-c", script]);
        let finished = launch.run(|line| eprint!("{line}"), || false).unwrap();
        finished.unwrap().status.success()
    }

    fn assert_only_the_workspace_is_open(&self) {
        assert!(
            self.can("mkdir -p a && echo 1 > b && mv b a && chmod +x a/b && cat a/b > /dev/null")
        );
        for script in [
            "cat $ROOT/home",
            "cat ../log",
            "ls ..",
            "echo more >> ../log",
            "echo new > ../new",
            "rm -f ../log",
            "ln ../log hard && cat hard",
            "ln -sf ../log soft && cat soft",
        ] {
            assert!(!self.can(script), "{script}");
        }
        let log = fs::read_to_string(self.path("project/data/log"));
        assert_eq!(log.unwrap(), "kept");
    }
}

#[test]
fn only_the_workspace_is_open() {
    Site::new().assert_only_the_workspace_is_open();
}

#[test]
fn a_readable_folder_leaves_out_what_is_hidden_in_it() {
    let mut site = Site::new();
    std::os::unix::fs::symlink(site.path("home"), site.path("project/link")).unwrap();
    site.sandbox.readable = vec![site.path("project"), site.path("absent")];
    assert!(site.can("cat $ROOT/project/lib"));
    assert!(!site.can("echo more >> $ROOT/project/lib"));
    for hidden in ["stars", "data/log", "link"] {
        assert!(!site.can(&format!("cat $ROOT/project/{hidden}")));
    }
    site.sandbox.readable = vec![site.path("project/data/log")];
    assert!(site.can("cat ../log"));
}

#[test]
fn another_process_is_out_of_reach_unless_the_record_says_otherwise() {
    let site = Site::new();
    let other = Launch::new("/bin/sh").args(["-c", "echo $$; read -r line"]);
    let mut other = other.start(100).unwrap();
    let Ok(Some(sa_process::Output::Stdout(id))) = other.next(std::time::Duration::from_mins(1))
    else {
        panic!("it did not say its id");
    };
    let id = String::from_utf8(id).unwrap().trim().to_owned();
    assert!(!site.can(&format!("cat /proc/{id}/environ")));
    assert!(!site.can(&format!("cat /proc/{id}/cmdline")));
    let gaps = site.confinement().gaps;
    let is_open = gaps.contains(&"signals to other processes");
    assert_eq!(site.can(&format!("kill -0 {id}")), is_open);
    assert!(site.can("sleep 60 & kill $!"));
}

#[cfg(target_os = "linux")]
mod linux {
    use std::io::Write;

    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

    use super::*;

    /// Runs `test` as on a system that lacks this call.
    fn without(call: libc::c_long, test: impl FnOnce() + Send + 'static) {
        let lacking = SeccompAction::Errno(libc::ENOSYS.cast_unsigned());
        let processor = std::env::consts::ARCH.try_into().unwrap();
        let calls = [(call, Vec::new())].into();
        let filter = SeccompFilter::new(calls, SeccompAction::Allow, lacking, processor);
        let filter = BpfProgram::try_from(filter.unwrap()).unwrap();
        let thread = std::thread::spawn(move || {
            seccompiler::apply_filter(&filter).unwrap();
            test();
        });
        thread.join().unwrap();
    }

    #[test]
    fn modes_and_shared_memory_are_closed_unless_the_record_says_otherwise() {
        let check = || {
            let mut site = Site::new();
            let mut shared = tempfile::NamedTempFile::new_in("/dev/shm").unwrap();
            shared.write_all(b"kept").unwrap();
            let read = format!("cat {}", shared.path().display());
            let gaps = site.confinement().gaps;
            assert_eq!(site.can(&read), gaps.contains(&"files in /dev/shm"));
            let is_open = gaps.contains(&"modes and dates of other files");
            assert_eq!(site.can("chmod 600 ../log"), is_open);
            assert!(site.can("echo 1 > /dev/shm/own-$$ && rm /dev/shm/own-$$"));
            site.sandbox.hidden.push(shared.path().to_owned());
            assert!(!site.can(&read));
        };
        check();
        without(libc::SYS_unshare, check);
    }

    #[test]
    fn namespaces_are_used_wherever_they_can_be_made() {
        let unshare = Launch::new("unshare").args(["--map-root-user", "--mount", "true"]);
        let finished = unshare.run(|_| {}, || false).unwrap().unwrap();
        let method = Site::new().confinement().method;
        assert_eq!(method.ends_with("namespaces"), finished.status.success());
    }

    #[test]
    fn landlock_confines_without_namespaces() {
        without(libc::SYS_unshare, || {
            assert_eq!(Site::new().confinement().method, "landlock+seccomp");
            Site::new().assert_only_the_workspace_is_open();
        });
    }

    #[test]
    fn nothing_is_launched_without_landlock() {
        without(libc::SYS_landlock_create_ruleset, || {
            assert!(Site::new().sandbox.launch("sh").unwrap().is_none());
        });
    }

    #[test]
    fn a_program_that_ends_its_own_group_leaves_the_job_running() {
        assert!(Site::new().can("timeout 0.05 sleep 60; test $? = 124"));
    }
}
