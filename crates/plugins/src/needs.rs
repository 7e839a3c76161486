//! What an environment may be asked for.

use pep508_rs::pep440_rs::VersionSpecifiers;
use pep508_rs::{Requirement, VerbatimUrl, VersionOrUrl};

const MAX_REQUIREMENT_BYTES: usize = 300;
pub(crate) const REQUIREMENT_HINT: &str = "Give only a name, extras, a version and a marker, as in \
    `numpy>=2`, in up to 300 characters: no URL, path or installer option.";

/// Those of a plugin, or of a study's own code.
#[derive(Clone, Copy)]
pub(crate) struct Needs<'a> {
    pub id: &'a str,
    pub python: Option<&'a VersionSpecifiers>,
    pub dependencies: &'a [String],
}

/// Anything beyond name, extras, version and marker could make the installer run code.
pub(crate) fn is_plain_requirement(text: &str) -> bool {
    let is_named =
        |it: Requirement<VerbatimUrl>| !matches!(it.version_or_url, Some(VersionOrUrl::Url(_)));
    is_safe_to_parse(text) && text.parse().is_ok_and(is_named)
}

/// The parser recurses into brackets without a limit, and panics on a name such as `numpy_`
/// and on some text that is not ASCII.
fn is_safe_to_parse(text: &str) -> bool {
    let marks = ['.', '_', '-'];
    let before_version = text.split([';', '=', '<', '>']).next().unwrap_or(text);
    let mut words =
        before_version.split(|c: char| !c.is_ascii_alphanumeric() && !marks.contains(&c));
    text.len() <= MAX_REQUIREMENT_BYTES
        && text.bytes().all(|it| it == b' ' || it.is_ascii_graphic())
        && !words.any(|it| it.ends_with(marks))
}
