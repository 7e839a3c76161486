//! The job's workspace: what it is given, and how much it may hold.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use sa_plugins::Enclosure;
use sa_record::Problem;
use sa_store::OrProblem;
use walkdir::WalkDir;

use crate::request::invalid;

const MOST_BYTES: u64 = 2 << 30;
const MOST_FILES: usize = 20_000;

/// Never over a file that is there already.
pub(crate) fn write(
    enclosure: &Enclosure,
    files: &BTreeMap<String, String>,
) -> Result<(), Problem> {
    for (name, text) in files {
        let path = enclosure.work.join(name);
        match write_new(&path, text) {
            Err(cause)
                if matches!(
                    cause.kind(),
                    ErrorKind::AlreadyExists | ErrorKind::NotADirectory
                ) =>
            {
                let message =
                    format!("`{name}` clashes with another of the job's files or artifacts.");
                return Err(invalid(message, "Give each a name of its own."));
            }
            written => written.or_cannot("write", &path)?,
        }
    }
    Ok(())
}

/// The limit that the workspace is over, as a phrase.
pub(crate) fn excess(enclosure: &Enclosure) -> Option<&'static str> {
    let mut bytes = 0;
    for (index, entry) in WalkDir::new(&enclosure.root)
        .into_iter()
        .flatten()
        .enumerate()
    {
        bytes += entry.metadata().map_or(0, |it| it.len());
        if bytes > MOST_BYTES {
            return Some("2 GiB of files");
        } else if index > MOST_FILES {
            return Some("20,000 files");
        }
    }
    None
}

fn write_new(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = File::options();
    #[cfg(unix)]
    if text.starts_with("#!") {
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o777);
    }
    let mut file = options.write(true).create_new(true).open(path)?;
    file.write_all(text.as_bytes())
}
