//! macOS: a Seatbelt profile, applied by the system's `sandbox-exec`.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::Path;

use super::{Confinement, Sandbox};
use crate::Launch;

/// Never a whole prefix. /System, for one, holds the data volume and so the home folders.
const SYSTEM: &str = "/bin /usr/bin /usr/lib /usr/libexec /usr/share/icu /usr/share/locale \
    /usr/share/terminfo /usr/share/zoneinfo /System/Library /System/Volumes/Preboot/Cryptexes \
    /Library/Apple /Library/Developer/CommandLineTools /Library/Fonts \
    /opt/homebrew/Cellar /opt/homebrew/bin /opt/homebrew/lib /opt/local/lib \
    /usr/local/Cellar /usr/local/bin /usr/local/lib /var/db/dyld /var/db/timezone /var/select \
    /etc/apache2/mime.types /etc/group /etc/localtime /etc/passwd /etc/ssl/openssl.cnf \
    /dev/random /dev/urandom";
const NETWORK_FILES: &str = "/etc/hosts /etc/protocols /etc/resolv.conf /etc/services /etc/ssl \
    /opt/homebrew/etc/ca-certificates /usr/local/etc/ca-certificates";

/// Of the kernel's values only the machine's are readable: others tell a process's environment.
/// The loader reads the root folder itself.
const RULES: &str = r#"(version 1)
(deny default)
(allow process-fork process-exec file-read-metadata ipc-posix-sem ipc-posix-shm)
(allow signal process-info* (target same-sandbox))
(deny syscall-unix (syscall-number SYS_setsid SYS_setpgid))
(allow sysctl-read
  (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os")
  (sysctl-name "kern.argmax" "kern.hostname" "kern.maxfilesperproc" "kern.secure_kernel"
    "kern.usrstack64" "kern.version" "sysctl.proc_cputype" "sysctl.proc_translated" "vm.loadavg"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read-data (literal "/"))
(allow file-read* file-write-data (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))
(allow file-read* file-write* file-map-executable (subpath (param "WORKSPACE")))
(allow network-bind network-inbound network-outbound (subpath (param "WORKSPACE")))
"#;
/// The one Unix socket is the system's resolver.
const NETWORK_RULES: &str = r#"
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip))
(allow mach-lookup
  (global-name "com.apple.SystemConfiguration.configd") (global-name "com.apple.trustd.agent"))
"#;

pub(super) fn launch(
    sandbox: &Sandbox,
    program: &OsStr,
) -> io::Result<Option<(Launch, Confinement)>> {
    let (rules, files) = match sandbox.network {
        true => (NETWORK_RULES, NETWORK_FILES),
        false => ("", ""),
    };
    let mut profile = [RULES, rules].concat();
    // Paths go in as parameters, so that no name can be read as a rule.
    let mut arguments = vec![parameter("WORKSPACE", &sandbox.workspace.canonicalize()?)];
    for (index, path) in sandbox.grants(&[SYSTEM, files]).iter().enumerate() {
        let name = format!("READ_{index}");
        profile += &format!("(allow file-read* file-map-executable (subpath (param {name:?})))\n");
        arguments.push(parameter(&name, path));
    }
    let confined = |program: &OsStr| {
        let launch = Launch::new("/usr/bin/sandbox-exec").args(&arguments);
        launch.args(["-p", &profile, "--"]).arg(program)
    };
    // No profile can be applied inside another, or on a system that does not know its words.
    let trial = confined("/usr/bin/true".as_ref()).run(|_| {}, || false);
    let works = matches!(trial, Ok(Some(ending)) if ending.status.success());
    let confinement = Confinement {
        method: "seatbelt",
        gaps: vec!["named shared memory"],
    };
    Ok(works.then(|| (confined(program), confinement)))
}

fn parameter(name: &str, path: &Path) -> OsString {
    let mut argument = OsString::from(format!("-D{name}="));
    argument.push(path);
    argument
}
