//! Linux: Landlock for files and signals, seccomp for sockets, and private mounts where allowed.

use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::ptr::null;

use landlock::{
    ABI, Access, AccessFs, BitFlags, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
    make_bitflags, path_beneath_rules,
};

use super::mounts::{Mounts, SHARED_MEMORY};
use super::{Confinement, Sandbox, resolved, syscalls};
use crate::Launch;

/// Never a whole prefix such as /usr, /usr/share or /opt: people keep data there.
const PROGRAMS: &str = "/bin /lib /lib32 /lib64 /nix/store \
    /usr/bin /usr/include /usr/lib /usr/lib32 /usr/lib64 /usr/libexec \
    /usr/local/bin /usr/local/include /usr/local/lib /usr/local/lib64 /usr/local/libexec \
    /usr/share/fontconfig /usr/share/fonts /usr/share/locale /usr/share/matplotlib \
    /usr/share/perl /usr/share/perl5 /usr/share/terminfo /usr/share/zoneinfo";
/// Libraries fail on some of these if they exist and cannot be read.
const SETTINGS: &str = "/etc/fonts /etc/group /etc/ld.so.cache /etc/localtime /etc/matplotlibrc \
    /etc/mime.types /etc/nsswitch.conf /etc/os-release /etc/passwd /etc/timezone \
    /etc/crypto-policies /etc/pki/tls/openssl.cnf /etc/ssl/openssl.cnf /usr/share/crypto-policies";
const MACHINE: &str = "/dev/random /dev/urandom /proc/cpuinfo /proc/loadavg /proc/meminfo \
    /proc/stat /sys/devices/system/cpu /sys/devices/system/node /sys/fs/cgroup \
    /sys/kernel/mm/transparent_hugepage";
const NETWORK: &str = "/etc/gai.conf /etc/host.conf /etc/hosts /etc/protocols /etc/resolv.conf \
    /etc/services /etc/pki/ca-trust /etc/pki/tls/certs /etc/ssl/certs /usr/share/ca-certificates";

/// The newest rights that are asked for. An older kernel enforces those that it knows.
const RIGHTS: ABI = ABI::V9;
/// Enough for semaphores and shared arrays, and no listing.
const SHARING: BitFlags<AccessFs> =
    make_bitflags!(AccessFs::{ReadFile | WriteFile | MakeReg | RemoveFile | Truncate});

pub(super) fn launch(
    sandbox: &Sandbox,
    program: &OsStr,
) -> io::Result<Option<(Launch, Confinement)>> {
    let version = landlock_version();
    let Some(filters) = syscalls::filters(version, sandbox.network) else {
        return Ok(None);
    };
    let mut reachable = sandbox.readable.iter().chain([&sandbox.workspace]);
    // A new /dev/shm would cover what the child needs from the old one.
    let mounts = if reachable.any(|it| is_in_shared_memory(it)) {
        None
    } else {
        Mounts::if_allowed(&sandbox.workspace)?
    };
    let shares = mounts.is_none() && !sandbox.hidden.iter().any(|it| is_in_shared_memory(it));
    let Some(rules) = rules(sandbox, shares).map_err(io::Error::other)? else {
        return Ok(None);
    };
    let gaps = [
        (version < ABI::V6, "signals to other processes"),
        (mounts.is_none(), "modes and dates of other files"),
        (shares, "files in /dev/shm"),
    ];
    let confinement = Confinement {
        method: match mounts {
            Some(_) => "landlock+seccomp+namespaces",
            None => "landlock+seccomp",
        },
        gaps: gaps.iter().filter(|it| it.0).map(|it| it.1).collect(),
    };
    let enter = move || {
        if let Some(mounts) = &mounts {
            mounts.enter()?;
            allow_new_shared_memory(&rules, version)?;
        }
        restrict(&rules)?;
        let applied = filters
            .iter()
            .try_for_each(|it| seccompiler::apply_filter(it));
        applied.map_err(|_| io::Error::last_os_error())
    };
    let mut launch = Launch::new(program);
    // SAFETY: `enter` only makes system calls on what was prepared above. It neither allocates nor
    // locks, so it may run between fork and exec.
    #[allow(unsafe_code)]
    unsafe {
        launch.0.pre_exec(enter)
    };
    Ok(Some((launch, confinement)))
}

fn is_in_shared_memory(path: &Path) -> bool {
    let shared = resolved(Path::new(&*SHARED_MEMORY.to_string_lossy()));
    resolved(path).starts_with(shared)
}

fn rules(sandbox: &Sandbox, shares: bool) -> Result<Option<OwnedFd>, RulesetError> {
    let network = if sandbox.network { NETWORK } else { "" };
    let readable = sandbox.grants(&[PROGRAMS, SETTINGS, MACHINE, network]);
    let (read, all) = (AccessFs::from_read(RIGHTS), AccessFs::from_all(RIGHTS));
    let devices = AccessFs::MakeBlock | AccessFs::MakeChar;
    let sinks = ["/dev/null", "/dev/zero", "/dev/full"];
    let shared = shares.then(|| SHARED_MEMORY.to_string_lossy().into_owned());
    let rules = Ruleset::default()
        .handle_access(all)?
        .scope(Scope::from_all(RIGHTS))?
        .create()?
        .add_rules(path_beneath_rules(readable, read))?
        // `lscpu`, which joblib runs, opens the folder on its way to /proc/cpuinfo. Only names show.
        .add_rules(path_beneath_rules(["/proc"], AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(sinks, all))?
        .add_rules(path_beneath_rules(shared, SHARING))?
        .add_rules(path_beneath_rules([&sandbox.workspace], all & !devices))?;
    Ok(rules.into())
}

#[allow(unsafe_code)]
fn landlock_version() -> ABI {
    // SAFETY: with the flag 1 this call reads no memory, and gives the version or -1.
    let version = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, null::<u8>(), 0, 1) };
    ABI::from(version as i32)
}

/// This folder exists only in the child, where the `landlock` crate, which allocates, cannot run.
#[allow(unsafe_code)]
fn allow_new_shared_memory(rules: &OwnedFd, version: ABI) -> io::Result<()> {
    const PATH_BENEATH: libc::c_int = 1;
    #[repr(C, packed)]
    struct PathBeneath(u64, libc::c_int);
    let rights = (SHARING | AccessFs::ReadDir | AccessFs::MakeDir | AccessFs::RemoveDir)
        & AccessFs::from_all(version);
    // SAFETY: the path ends in a zero, and `rule` has the kernel's layout and outlives the call.
    checked(unsafe {
        let folder = libc::open(SHARED_MEMORY.as_ptr(), libc::O_PATH | libc::O_CLOEXEC);
        let rule = PathBeneath(rights.bits(), folder);
        let call = libc::SYS_landlock_add_rule;
        libc::syscall(call, rules.as_raw_fd(), PATH_BENEATH, &raw const rule, 0)
    })
}

/// Gives up every capability for good, which matters under root, and then applies the rules.
#[allow(unsafe_code)]
fn restrict(rules: &OwnedFd) -> io::Result<()> {
    const VERSION_3: u32 = 0x2008_0522;
    let (mut header, none) = ([VERSION_3, 0], [0u32; 6]);
    // SAFETY: both arrays have the sizes that `capset` expects; the other calls take no pointer.
    unsafe {
        checked(libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))?;
        checked(libc::syscall(
            libc::SYS_capset,
            &raw mut header,
            &raw const none,
        ))?;
        checked(libc::syscall(
            libc::SYS_landlock_restrict_self,
            rules.as_raw_fd(),
            0,
        ))
    }
}

pub(super) fn checked(result: impl Into<i64>) -> io::Result<()> {
    match result.into() {
        ..0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}
