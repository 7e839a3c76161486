//! One line of the log: `{"digest":"…","entry":{…}}`.
//!
//! The digest is the SHA-256 of the previous digest's 64 hex digits followed by the entry's bytes
//! exactly as they stand, so checking needs no canonical form of JSON.

use memchr::memmem;
use sa_record::Digest;
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

/// The longest line that is written or read.
pub(crate) const MAX_LINE_BYTES: u64 = 256 << 20;

const OPEN: &[u8] = br#"{"digest":""#;
const MIDDLE: &[u8] = br#"","entry":"#;
const CLOSE: &[u8] = b"}\n";

/// A place in the chain. One is kept beside the log, so that a shortened log shows.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Head {
    pub seq: u64,
    pub digest: Digest,
}

/// Appends the line for `entry` to `out`, and gives its digest.
pub(crate) fn write_line(out: &mut Vec<u8>, previous: Digest, entry: &[u8]) -> Digest {
    let digest = link(previous, entry);
    for part in [OPEN, &digits(digest), MIDDLE, entry, CLOSE] {
        out.extend_from_slice(part);
    }
    digest
}

/// The entry's bytes and digest, if the line is byte for byte what [`write_line`] gave.
pub(crate) fn read_line(line: &[u8], previous: Digest) -> Option<(&[u8], Digest)> {
    let (claimed, rest) = line.strip_prefix(OPEN)?.split_at_checked(64)?;
    let entry = rest.strip_prefix(MIDDLE)?.strip_suffix(CLOSE)?;
    let digest = link(previous, entry);
    (claimed == digits(digest)).then_some((entry, digest))
}

/// Whether `bytes`, which may be broken, hold an entry of a batch that began after entry `seq`.
/// If so, entry `seq` had been synced, and no power cut explains a flaw in it.
pub(crate) fn has_batch_after(bytes: &[u8], seq: u64) -> bool {
    let batch_at = |start: usize| -> Option<u64> {
        let rest = bytes[start + MIDDLE.len()..].strip_prefix(br#"{"seq":"#)?;
        let field = rest.split(|&byte| byte == b',').nth(1)?;
        let digits = field.strip_prefix(br#""batch":"#)?;
        str::from_utf8(digits).ok()?.parse().ok()
    };
    memmem::find_iter(bytes, MIDDLE).any(|start| batch_at(start).is_some_and(|batch| batch > seq))
}

/// As it is printed, without the allocation, which would cost more than the hash.
fn digits(digest: Digest) -> [u8; 64] {
    std::array::from_fn(|at| {
        let shift = if at % 2 == 0 { 4 } else { 0 };
        b"0123456789abcdef"[usize::from(digest.0[at / 2] >> shift & 15)]
    })
}

fn link(previous: Digest, entry: &[u8]) -> Digest {
    let hasher = Sha256::new().chain_update(digits(previous));
    Digest(hasher.chain_update(entry).finalize().into())
}
