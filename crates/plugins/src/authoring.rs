//! Starting a plugin, and packing it for others.

use std::path::{Path, PathBuf};

use sa_record::{Code, Digest, Problem};
use sa_store::{Disk, OrProblem, OsDisk, names_in};
use serde::Serialize;

use crate::catalog::Catalog;
use crate::package::Package;

const SKELETON: [(&str, &str); 3] = [
    ("plugin.yaml", include_str!("../skeleton/plugin.yaml")),
    ("decay.py", include_str!("../skeleton/decay.py")),
    ("study.yaml", include_str!("../skeleton/study.yaml")),
];
/// The id in the skeleton's files.
const PLACEHOLDER: &str = "local.skeleton";

#[derive(Debug, Serialize)]
pub struct Packed {
    pub path: PathBuf,
    /// Of the ZIP.
    pub sha256: Digest,
}

/// Writes a working plugin, named after `folder`, with a study.yaml that runs it.
pub fn new_plugin(folder: &Path) -> Result<(), Problem> {
    if folder.is_file() || names_in(folder)?.iter().any(|it| !it.starts_with('.')) {
        let message = format!("{} is not an empty folder.", folder.display());
        return Err(Problem::new(Code::InvalidInput, message, "Name a new one."));
    }
    let folder = std::path::absolute(folder).or_cannot("use", folder)?;
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let name = name.to_lowercase();
    let words = name.split(|c: char| !c.is_ascii_alphanumeric());
    let words: Vec<&str> = words.filter(|it| !it.is_empty()).collect();
    let stem = Some(words.join("_")).filter(|it| !it.is_empty());
    let stem = stem.as_deref().unwrap_or("plugin");
    for (file, text) in SKELETON {
        let text = text.replace(PLACEHOLDER, &format!("local.{stem:.40}"));
        disk().replace(&folder.join(file), text.as_bytes())?;
    }
    Ok(())
}

/// Writes `<id>-<version>.zip`, and beside it its checksum in the form that `sha256sum -c` reads.
pub fn pack(folder: &Path, out_dir: &Path) -> Result<Packed, Problem> {
    let Package {
        files, manifest, ..
    } = Package::read_source(folder)?;
    let bytes = files.zip()?;
    Catalog::default().check_free(&manifest.id)?;
    let name = format!("{}-{}.zip", manifest.id, manifest.version);
    let path = std::path::absolute(out_dir.join(&name)).or_cannot("use", out_dir)?;
    let sha256 = Digest::of(&bytes);
    let checksum = format!("{sha256}  {name}\n");
    disk().replace(&path.with_added_extension("sha256"), checksum.as_bytes())?;
    disk().replace(&path, &bytes)?;
    Ok(Packed { path, sha256 })
}

fn disk() -> &'static (dyn Disk + 'static) {
    &OsDisk
}
