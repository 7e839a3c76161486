//! A plugin's files, with their manifest and digest.

use std::path::Path;
use std::sync::Arc;

use sa_record::{Code, Digest, Problem};

use crate::files::Files;
use crate::manifest::{MANIFEST_NAMES, Manifest};

pub(crate) struct Package {
    pub files: Files,
    pub manifest: Arc<Manifest>,
    pub sha256: Digest,
}

impl Package {
    /// Checks everything. The package is the manifest's folder, however deep that is wrapped.
    pub fn new(files: Files) -> Result<Self, Problem> {
        Self::open(files, true)
    }

    /// For files that have passed [`Self::new`] before.
    pub fn known(files: Files) -> Result<Self, Problem> {
        Self::open(files, false)
    }

    /// An author's folder, with the manifest at its top.
    pub fn read_source(folder: &Path) -> Result<Self, Problem> {
        let shown = folder.display();
        if !has_manifest(folder) {
            let message = format!("{shown} is not a folder with a plugin.yaml, .yml or .json.");
            let hint = "Check the path. `scientific-agent plugin new FOLDER` starts a plugin.";
            return Err(Problem::new(Code::InvalidInput, message, hint));
        }
        let package = Files::read_source(folder).and_then(Self::new);
        package.map_err(|problem| Problem {
            message: format!("In {shown}, {}", problem.message),
            ..problem
        })
    }

    fn open(mut files: Files, check: bool) -> Result<Self, Problem> {
        let (folder, name) = find_manifest(&files)?;
        files.enter(&folder);
        let bytes = &files.by_path[name].bytes;
        Ok(Self {
            manifest: Manifest::parse(name, bytes, check.then_some(&files))?.into(),
            sha256: files.digest(),
            files,
        })
    }
}

pub(crate) fn has_manifest(folder: &Path) -> bool {
    MANIFEST_NAMES.iter().any(|it| folder.join(it).is_file())
}

/// Its folder and its name.
fn find_manifest(files: &Files) -> Result<(String, &'static str), Problem> {
    let split = |path: &String| {
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |end| end + 1));
        let name = MANIFEST_NAMES.into_iter().find(|known| *known == name)?;
        Some((folder.to_owned(), name))
    };
    let mut found = files.by_path.keys().filter_map(split);
    let flaw = match (found.next(), found.next()) {
        (Some(only), None) => return Ok(only),
        (Some((a, x)), Some((b, y))) => format!("`{a}{x}` and `{b}{y}` are both manifests."),
        (None, _) => "The package has no manifest.".to_owned(),
    };
    let hint = "It must hold exactly one plugin.yaml, plugin.yml or plugin.json.";
    Err(Problem::new(Code::InvalidInput, flaw, hint))
}
