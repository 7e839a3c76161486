//! Damages good input. The crates' tests take it by `#[path]`.

mod seed;

use proptest::prelude::*;
use proptest::sample::{Index, select};

pub use seed::seeded;

/// One of `seeds`, with a few bytes changed, stretches cut or repeated, and `words` put in.
pub fn mutants(seeds: Vec<Vec<u8>>, words: &[&[u8]]) -> impl Strategy<Value = Vec<u8>> + use<> {
    let words = select(Vec::from_iter(words.iter().map(|it| it.to_vec())));
    let edit = (0..8, any::<Index>(), any::<u8>(), words);
    (select(seeds), prop::collection::vec(edit, 1..5)).prop_map(|(mut bytes, edits)| {
        for (kind, place, byte, word) in edits {
            let start = place.index(bytes.len() + 1);
            let (length, new) = match kind {
                0 => (1, vec![byte]),
                1 => (usize::from(byte % 16), Vec::new()),
                2 => (
                    0,
                    Vec::from_iter(bytes[start..].iter().copied().take(byte.into())),
                ),
                3 => (0, word.repeat(byte.into())),
                4 | 5 => (word.len(), word),
                _ => (0, word),
            };
            bytes.splice(start..bytes.len().min(start + length), new);
        }
        bytes
    })
}

/// The same for text, with `words` parted by spaces.
#[allow(dead_code, reason = "a crate may fuzz only bytes")]
pub fn mutant_texts(seeds: &[&str], words: &str) -> impl Strategy<Value = String> + use<> {
    let seeds = seeds.iter().map(|it| it.as_bytes().to_vec()).collect();
    let words: Vec<&[u8]> = words.split(' ').chain([" "]).map(str::as_bytes).collect();
    mutants(seeds, &words).prop_map(|it| String::from_utf8_lossy(&it).into_owned())
}
