//! Turns what may be read and what must stay hidden into plain grants.

use std::path::{Path, PathBuf};

/// The path without links, as far as it exists.
pub fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let real = path.ancestors().find_map(|above| {
        let below = path.strip_prefix(above).ok()?;
        let mut real = above.canonicalize().ok()?;
        real.extend(below);
        Some(real)
    });
    real.unwrap_or(path)
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
impl super::Sandbox {
    /// Real paths, none of which holds anything hidden. Spaces part the paths in `system`.
    pub(super) fn grants(&self, system: &[&str]) -> Vec<PathBuf> {
        let hidden: Vec<PathBuf> = self.hidden.iter().map(|it| resolved(it)).collect();
        let system = system.iter().flat_map(|it| it.split_whitespace());
        let mut wanted: Vec<PathBuf> = system.map(PathBuf::from).collect();
        wanted.extend_from_slice(&self.readable);
        if self.network {
            let certificates = ["SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE"];
            wanted.extend(
                certificates
                    .iter()
                    .filter_map(std::env::var_os)
                    .map(Into::into),
            );
        }
        let real = wanted.iter().filter_map(|it| it.canonicalize().ok());
        let (mut pending, mut grants): (Vec<_>, _) = (real.collect(), Vec::new());
        while let Some(path) = pending.pop() {
            if !hidden.iter().any(|it| it.starts_with(&path)) {
                grants.push(path);
            } else if !hidden.contains(&path) {
                // A grant has no exceptions, so the folder's entries are granted one by one.
                let entries = path.read_dir().into_iter().flatten().flatten();
                pending.extend(entries.map(|it| it.path()).filter(|it| !it.is_symlink()));
            }
        }
        grants.sort();
        grants.dedup_by(|later, earlier| later.starts_with(earlier));
        grants
    }
}
