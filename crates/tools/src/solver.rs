//! A solver's folder: packing it, and seeing what it holds without running any of it.

use std::io::Read;
use std::path::Path;

use sa_plugins::Files;
use sa_record::{Code, Executable, Problem, Solver};

use crate::header::Header;

const README_BYTES: u64 = 64 << 10;
const HEADER_BYTES: u64 = 4 << 10;

/// The same files give the same ZIP, also from a browser, which knows no permissions.
pub fn pack(mut files: Files) -> Result<Vec<u8>, Problem> {
    if files.by_path.is_empty() {
        let hint = "A solver's folder holds its program and a README.";
        return Err(Problem::new(
            Code::InvalidInput,
            "The folder has no files.",
            hint,
        ));
    }
    while let Some(folder) = wrapper(files.by_path.keys()) {
        files.enter(&folder);
    }
    mark_programs(&mut files);
    files.zip()
}

pub fn unpack(bundle: impl Read, folder: &Path) -> Result<(), Problem> {
    let mut files = Files::unzip(bundle)?;
    mark_programs(&mut files);
    files.write_to(folder)
}

/// Reads the listing, the start of one README, and each file's header.
pub fn profile(bundle: &[u8]) -> Result<Solver, Problem> {
    let listing = Files::unzip_heads(bundle, |_| 0)?;
    let readme = listing
        .by_path
        .keys()
        .filter_map(|path| Some((readme_rank(path)?, path)))
        .min();
    let readme = readme.map(|it| it.1.as_str());
    let wanted = |path: &str| {
        if Some(path) == readme {
            README_BYTES
        } else {
            HEADER_BYTES
        }
    };
    let heads = Files::unzip_heads(bundle, wanted)?.by_path;
    let executables = heads.iter().filter_map(|(path, file)| {
        let header = Header::of(path, &file.bytes)?;
        Some(Executable {
            path: path.clone(),
            platform: header.platform(),
            runs_here: header.runs_here(),
        })
    });
    let text = readme
        .and_then(|path| heads.get(path))
        .map_or(&[][..], |it| &it.bytes);
    Ok(Solver {
        executables: executables.collect(),
        readme: encoding_rs::UTF_8.decode(text).0.into_owned(),
        files: heads.keys().cloned().collect(),
    })
}

/// The folder, with its `/`, that holds all of these paths.
fn wrapper<'a>(mut paths: impl Iterator<Item = &'a String>) -> Option<String> {
    let first = paths.next()?;
    let folder = &first[..=first.find('/')?];
    paths
        .all(|it| it.starts_with(folder))
        .then(|| folder.to_owned())
}

fn mark_programs(files: &mut Files) {
    for (path, file) in &mut files.by_path {
        file.executable |= file.bytes.starts_with(b"#!") || Header::of(path, &file.bytes).is_some();
    }
}

/// Lowest for a README at the top. None for a file that is not documentation in plain text.
fn readme_rank(path: &str) -> Option<(usize, usize)> {
    let name = path.rsplit('/').next()?.to_lowercase();
    let (stem, ending) = name.rsplit_once('.').unwrap_or((&name, ""));
    let kind = ["readme", "usage", "manual", "help"]
        .iter()
        .position(|it| stem.starts_with(it))?;
    let is_text = ["", "md", "markdown", "txt", "rst", "1st"].contains(&ending);
    is_text.then(|| (kind, path.matches('/').count()))
}
