//! Reading a study file.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use sa_record::{Code, Problem, Study};

pub const MAX_STUDY_BYTES: u64 = 64 << 20;

/// Paths in the study come back relative to the working directory, not to the file.
pub fn read_study(path: &Path) -> Result<Study, Problem> {
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| unreadable(&name, &error))?;
    let mut study = parse_study(&name, file)?;
    let folder = path.parent().unwrap_or(path);
    for input in study.inputs.values_mut() {
        input.path = input.path.take().map(|path| folder.join(path));
    }
    for path in &mut study.permissions.read_paths {
        *path = folder.join(&path).display().to_string();
    }
    if let Some(path) = &mut study.compute.work_dir {
        *path = folder.join(&path).display().to_string();
    }
    for entry in &mut study.plugins {
        *entry = plugin_folder(entry, folder).unwrap_or_else(|| entry.clone());
    }
    Ok(study)
}

/// Leaves its paths as they are written.
pub fn parse_study(name: &str, content: impl Read) -> Result<Study, Problem> {
    let mut bytes = Vec::new();
    let read = content.take(MAX_STUDY_BYTES + 1).read_to_end(&mut bytes);
    if read.map_err(|error| unreadable(name, &error))? as u64 > MAX_STUDY_BYTES {
        let message = format!("{name} is over {} MiB.", MAX_STUDY_BYTES >> 20);
        let hint = "Attach data as files under `inputs`, and use `sweep` for grids.";
        return Err(Problem::new(Code::TooLarge, message, hint));
    }
    let study: Option<Study> = sa_plugins::parse_yaml(name, &bytes, Code::InvalidStudy)?;
    Ok(study.unwrap_or_default())
}

fn unreadable(name: &str, error: &io::Error) -> Problem {
    let message = format!("Cannot read the study file {name}: {error}.");
    Problem::new(Code::InvalidInput, message, "Check the path.")
}

/// An entry of `plugins` that names a folder, beside the file or from the working directory.
fn plugin_folder(entry: &str, beside: &Path) -> Option<String> {
    let has_manifest = |folder: &PathBuf| {
        let is_path = entry.contains(['/', '\\']) || entry.starts_with('.');
        let manifests = ["plugin.yaml", "plugin.yml", "plugin.json"];
        (is_path && folder.is_dir()) || manifests.iter().any(|it| folder.join(it).is_file())
    };
    let found = [beside.join(entry), entry.into()]
        .into_iter()
        .find(has_manifest)?;
    Some(found.canonicalize().ok()?.display().to_string())
}
