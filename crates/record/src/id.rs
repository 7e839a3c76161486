//! Identifiers and digests, each checked when it is parsed.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use sha2::{Digest as _, Sha256};
use utoipa::ToSchema;

use crate::{Code, Problem};

/// A SHA-256, written as 64 lower-case hex digits.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, ToSchema)]
#[schema(value_type = String)]
pub struct Digest(pub [u8; 32]);

/// Twelve random hex digits: safe as a folder name, and a short prefix is enough to name a run.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, ToSchema)]
#[schema(value_type = String)]
pub struct RunId(pub [u8; 6]);

/// A job's place in its run, written `j1`, `j2`, ….
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, ToSchema)]
#[schema(value_type = String)]
pub struct JobId(pub usize);

/// An artifact's place in its run, written `a1`, `a2`, ….
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, ToSchema)]
#[schema(value_type = String)]
pub struct ArtifactId(pub usize);

impl Digest {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self(Sha256::digest(bytes).into())
    }
}

/// Implements the text form, and serde through it, from one writer and one reader.
macro_rules! written_as {
    ($id:ident, $what:literal, $write:expr, $read:expr) => {
        impl fmt::Display for $id {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&$write(self.0))
            }
        }

        impl fmt::Debug for $id {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }

        impl FromStr for $id {
            type Err = Problem;

            fn from_str(text: &str) -> Result<Self, Problem> {
                $read(text).map(Self).ok_or_else(|| {
                    let message = format!("`{text}` is not {}.", $what);
                    Problem::new(Code::InvalidInput, message, "Copy it whole from a listing.")
                })
            }
        }

        impl Serialize for $id {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $id {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = Cow::<str>::deserialize(deserializer)?;
                text.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}

written_as!(Digest, "a SHA-256 digest", hex::encode, from_hex);
written_as!(RunId, "a run id", hex::encode, from_hex);
written_as!(JobId, "a job id", |n| format!("j{n}"), |t| ordinal('j', t));
written_as!(ArtifactId, "an artifact id", |n| format!("a{n}"), |t| {
    ordinal('a', t)
});

fn from_hex<const N: usize>(text: &str) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    hex::decode_to_slice(text, &mut bytes).ok().map(|()| bytes)
}

fn ordinal(letter: char, text: &str) -> Option<usize> {
    text.strip_prefix(letter)?.parse().ok().filter(|&n| n > 0)
}
