//! What a child is started with.

use std::env;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::Duration;

use crate::{Output, Process, Tail};

/// What programs need to find their files, their language and their share of the machine.
const ORDINARY: &str = "PATH HOME USER LOGNAME LANG LANGUAGE LC_* TZ TMPDIR TEMP TMP \
    XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME LD_LIBRARY_PATH CC CXX \
    SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE CURL_CA_BUNDLE NO_PROXY \
    OMP_NUM_THREADS OPENBLAS_NUM_THREADS MKL_NUM_THREADS CUDA_VISIBLE_DEVICES \
    SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERNAME USERPROFILE HOMEDRIVE HOMEPATH \
    APPDATA LOCALAPPDATA PROGRAMDATA PROGRAMFILES NUMBER_OF_PROCESSORS PROCESSOR_ARCHITECTURE";

const PROXIES: &str = "HTTP_PROXY HTTPS_PROXY ALL_PROXY";

pub struct Launch(pub(crate) Command);

/// A program that ran to its end.
pub struct Finished {
    pub status: ExitStatus,
    pub stdout: Tail,
    pub stderr: Tail,
}

impl Launch {
    pub fn new(program: impl AsRef<OsStr>) -> Self {
        let mut command = Command::new(program);
        // A proxy's address may hold a password.
        let open = |(_, address): &(_, OsString)| !address.to_string_lossy().contains('@');
        command.env_clear().envs(variables(PROXIES).filter(open));
        Self(command).inherit(ORDINARY)
    }

    /// Also passes on the app's variables of these names, which spaces part. `A_*` is a prefix.
    pub fn inherit(mut self, names: &str) -> Self {
        self.0.envs(variables(names));
        self
    }

    /// Passes on the proxies even where they hold a password: for our own tools only.
    pub fn inherit_proxies(self) -> Self {
        self.inherit(PROXIES)
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.0.env(name, value);
        self
    }

    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.0.args(args);
        self
    }

    pub fn current_dir(mut self, folder: &Path) -> Self {
        self.0.current_dir(folder);
        self
    }

    /// A line of stdout that is longer than `max_line` bytes arrives in pieces.
    pub fn start(self, max_line: usize) -> io::Result<Process> {
        Process::start(self.0, max_line)
    }

    /// Runs with no input, and tells `on_stderr` each line. `None` if `give_up` said to.
    pub fn run(
        self,
        mut on_stderr: impl FnMut(&str),
        give_up: impl Fn() -> bool,
    ) -> io::Result<Option<Finished>> {
        let mut process = self.start(Tail::BYTES)?;
        process.close_input();
        let (mut stdout, mut stderr) = (Tail::default(), Tail::default());
        while !give_up() {
            match process.next(Duration::from_millis(20))? {
                None => {}
                Some(Output::Stdout(line)) => stdout.push(&String::from_utf8_lossy(&line)),
                Some(Output::Stderr(line)) => {
                    let line = String::from_utf8_lossy(&line);
                    on_stderr(&line);
                    stderr.push(&line);
                }
                Some(Output::Ended(status)) => {
                    return Ok(Some(Finished {
                        status,
                        stdout,
                        stderr,
                    }));
                }
            }
        }
        Ok(None)
    }
}

fn variables(names: &str) -> impl Iterator<Item = (OsString, OsString)> {
    env::vars_os().filter(move |(name, _)| {
        let name = name.to_string_lossy().to_uppercase();
        names.split(' ').any(|known| match known.strip_suffix('*') {
            Some(prefix) => name.starts_with(prefix),
            None => name == known,
        })
    })
}
