//! Linux: the system calls that would lead around Landlock, or out of the process group.

use std::collections::BTreeMap;

use landlock::ABI;
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

/// A system call, when all these tests of its arguments hold.
type Call = (libc::c_long, Vec<(u8, SeccompCmpOp, i32)>);

/// `None` without Landlock, or on a processor whose calls cannot be filtered.
pub(super) fn filters(landlock: ABI, network: bool) -> Option<Vec<BpfProgram>> {
    if landlock == ABI::Unsupported {
        return None;
    }
    let mut filters = vec![
        filter(libc::EACCES, denied(landlock)).ok()?,
        filter(0, ignored()).ok()?,
    ];
    if !network {
        // An error of its own, so that a failure can name the permission.
        let socket = |family| (libc::SYS_socket, vec![(0, Eq, family)]);
        let internet = [libc::AF_INET, libc::AF_INET6].map(socket);
        filters.push(filter(libc::ENETUNREACH, internet.into()).ok()?);
    }
    Some(filters)
}

fn denied(landlock: ABI) -> Vec<Call> {
    // io_uring makes sockets unseen, and the kernel's keyrings hold credentials.
    let mut calls = always(&[
        libc::SYS_io_uring_setup,
        libc::SYS_add_key,
        libc::SYS_keyctl,
        libc::SYS_request_key,
    ]);
    let mut other_family = vec![(0, Ne, libc::AF_INET), (0, Ne, libc::AF_INET6)];
    if landlock >= ABI::V9 {
        // From this version on, Landlock keeps Unix sockets to the workspace.
        other_family.push((0, Ne, libc::AF_UNIX));
    } else {
        // One of a pair of datagram sockets can send to any address.
        let datagrams = (1, MaskedEq(0xf), libc::SOCK_DGRAM);
        calls.push((libc::SYS_socketpair, vec![datagrams]));
    }
    calls.push((libc::SYS_socket, other_family));
    if landlock < ABI::V6 {
        let targets = [-1, std::process::id().cast_signed()];
        calls.extend(targets.map(|it| (libc::SYS_kill, vec![(0, Eq, it)])));
    }
    if landlock < ABI::V3 {
        calls.extend(always(&[libc::SYS_truncate]));
    }
    calls
}

/// These succeed and do nothing, so every descendant stays in the group that ends with the job.
/// One that believes that it leads a group, as `timeout` does, must then not signal that group.
fn ignored() -> Vec<Call> {
    let mut calls = always(&[libc::SYS_setsid, libc::SYS_setpgid]);
    calls.push((libc::SYS_kill, vec![(0, Eq, 0)]));
    calls
}

fn always(numbers: &[libc::c_long]) -> Vec<Call> {
    numbers.iter().map(|&it| (it, Vec::new())).collect()
}

/// Answers these calls with `error`, and allows all others.
fn filter(error: i32, calls: Vec<Call>) -> Result<BpfProgram, BackendError> {
    let mut rules: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (number, tests) in calls {
        let alternatives = rules.entry(number as _).or_default();
        let conditions = tests.into_iter().map(|(argument, test, value)| {
            let value = value.cast_unsigned().into();
            SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value)
        });
        let conditions = conditions.collect::<Result<Vec<_>, _>>()?;
        if !conditions.is_empty() {
            alternatives.push(SeccompRule::new(conditions)?);
        }
    }
    let answer = SeccompAction::Errno(error.cast_unsigned());
    let processor = std::env::consts::ARCH.try_into()?;
    SeccompFilter::new(rules, SeccompAction::Allow, answer, processor)?.try_into()
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;
    use std::os::unix::net::{UnixDatagram, UnixStream};

    use super::*;

    #[test]
    fn on_an_older_kernel_the_network_comes_without_unix_sockets() {
        let filtered = std::thread::spawn(|| {
            for filter in filters(ABI::V2, true).unwrap() {
                seccompiler::apply_filter(&filter).unwrap();
            }
            assert!(TcpListener::bind("127.0.0.1:0").is_ok());
            assert!(UnixStream::pair().is_ok());
            assert!(UnixDatagram::unbound().is_err() && UnixDatagram::pair().is_err());
        });
        filtered.join().unwrap();
    }
}
