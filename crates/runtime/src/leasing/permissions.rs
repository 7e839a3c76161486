//! Checking that no permission opens what is sealed.

use std::path::{Path, PathBuf};

use sa_record::{Permissions, Problem, Study};
use sa_store::Directories;

use super::invalid;

/// The study's permissions, with each of its `read_paths` as the place that it really is.
pub(super) fn check(
    study: &Study,
    private: &[&Path],
    directories: &Directories,
) -> Result<Permissions, Problem> {
    let own = [&directories.data, &directories.cache, &directories.config].map(PathBuf::as_path);
    let guarded: Vec<PathBuf> = private
        .iter()
        .chain(&own)
        .filter_map(|it| it.canonicalize().ok())
        .collect();
    let mut permissions = study.permissions.clone();
    for path in &mut permissions.read_paths {
        let real = Path::new(path).canonicalize().map_err(|error| {
            invalid(
                format!("Cannot allow reading {path}: {error}."),
                "Check the path in `read_paths`.",
            )
        })?;
        if let Some(place) = guarded
            .iter()
            .find(|it| it.starts_with(&real) || real.starts_with(it))
        {
            let message = format!(
                "Allowing {path} to be read would open {}, which is private.",
                place.display()
            );
            return Err(invalid(message, "Name a narrower path in `read_paths`."));
        }
        *path = real.display().to_string();
    }
    Ok(permissions)
}
