//! The paths that a package's files may have, and those that are left out.

use sa_record::{Code, Problem};
use sa_store::is_reserved_name;
use unicode_normalization::UnicodeNormalization;

const MAX_NAME_BYTES: usize = 255;

/// The one spelling of an entry's path, whichever system wrote it.
pub(crate) fn checked_path(name: &str) -> Result<String, Problem> {
    let refuse = |rule| Err(refusal(name, rule, "Rename it, or pack the folder again."));
    let path: String = name.replace('\\', "/").nfc().collect();
    if matches!(path.as_bytes(), [b'/', ..] | [_, b':', ..]) {
        return refuse("is an absolute path");
    }
    let parts = path.split('/').filter(|it| !matches!(*it, "" | "."));
    let parts: Vec<&str> = parts.collect();
    if parts.contains(&"..") {
        return refuse("uses path traversal (`..`)");
    }
    let path = parts.join("/");
    if holds_clutter(&path) {
        return Ok(path);
    }
    if path.len() > MAX_NAME_BYTES {
        return refuse(&format!("has a path of over {MAX_NAME_BYTES} bytes"));
    }
    if path.contains(char::is_control) || parts.into_iter().any(is_reserved_name) {
        return refuse("has a name that a file cannot have");
    }
    Ok(path)
}

pub(crate) fn holds_clutter(path: &str) -> bool {
    path.split('/').any(is_clutter)
}

pub(crate) fn refusal(path: &str, rule: &str, hint: &str) -> Problem {
    let shown = path.replace(char::is_control, "\u{fffd}");
    Problem::new(Code::InvalidInput, format!("`{shown:.300}` {rule}."), hint)
}

/// What systems and tools leave in folders. Of hidden names, only vendored wheels' are kept.
pub(crate) fn is_clutter(name: &str) -> bool {
    let hidden = name.starts_with('.') && !matches!(name, ".libs" | ".dylibs");
    let known = [
        "__MACOSX",
        "__pycache__",
        "Thumbs.db",
        "desktop.ini",
        "Icon\r",
    ];
    hidden || known.contains(&name)
}
