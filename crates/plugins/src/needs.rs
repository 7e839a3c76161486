//! What an environment may be asked for.

use std::sync::LazyLock;

use pep508_rs::pep440_rs::VersionSpecifiers;
use pep508_rs::{Requirement, VerbatimUrl, VersionOrUrl};
use regex::Regex;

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
    let is_printable = text.bytes().all(|it| it == b' ' || it.is_ascii_graphic());
    let (package, marker) = text.split_once(';').unzip();
    is_printable
        && text.len() <= MAX_REQUIREMENT_BYTES
        && is_named(package.unwrap_or(text))
        && marker.is_none_or(is_marker)
}

fn is_named(package: &str) -> bool {
    let is_mark = |c: char| "._-".contains(c);
    let names = package.split(['=', '<', '>']).next().unwrap_or(package);
    let mut names = names.split(|c: char| !c.is_ascii_alphanumeric() && !is_mark(c));
    let has_url =
        |it: Requirement<VerbatimUrl>| matches!(it.version_or_url, Some(VersionOrUrl::Url(_)));
    // The parser panics on a name such as `numpy_`.
    !names.any(|it| it.ends_with(is_mark)) && package.parse().is_ok_and(|it| !has_url(it))
}

/// Only its form, since the parser panics on several markers. What it means is left to uv.
fn is_marker(text: &str) -> bool {
    #[expect(clippy::unwrap_used, reason = "the pattern is fixed")]
    static MARKER: LazyLock<Regex> = LazyLock::new(|| {
        let quoted = r"(\w-|[\w .,*+!])*";
        let value = format!(r#"([a-z_.]+|'{quoted}'|"{quoted}")"#);
        let test = format!(r"[( ]*{value} *([<>]=?|[=!~]=|===|(not +)?in) *{value}[) ]*");
        Regex::new(&format!("(?-u)^{test}((and|or){test})*$")).unwrap()
    });
    MARKER.is_match(text)
}
