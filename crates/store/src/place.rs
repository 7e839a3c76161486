//! Opening a data directory: that it is the right one, whole, and of a format that we read.

use std::fmt::Display;
use std::fs;
use std::path::Path;

use sa_record::{Code, FORMAT, Problem};
use serde::{Deserialize, Serialize};

use crate::disk::{OrProblem, if_present};
use crate::lock::Lock;
use crate::{Directories, Disk};

pub(crate) const FORMAT_FILE: &str = "format.json";
/// Marks a directory that a move is still filling, or is emptying.
pub(crate) const PARTIAL_FILE: &str = ".partial";
pub(crate) const LOCK_FILE: &str = ".lock";

pub(crate) struct Place {
    pub directories: Directories,
    /// Shared by every process that uses the directory; a move needs it alone.
    pub lock: Lock,
}

#[derive(Serialize, Deserialize)]
struct FormatFile {
    format: u32,
}

impl Place {
    pub fn open(
        mut directories: Directories,
        disk: &(dyn Disk + 'static),
    ) -> Result<Self, Problem> {
        let data = directories.data.clone();
        let configured = directories.configured_data().unwrap_or(None);
        let is_configured = configured.is_some_and(|it| it == data);
        // A mount point with nothing mounted is an empty folder, so the folder alone proves nothing.
        if is_configured && !data.join(FORMAT_FILE).exists() {
            let settings = directories.location_file();
            return Err(Problem::new(
                Code::Storage,
                format!("The data directory {} is missing.", data.display()),
                format!(
                    "Mount its disk. If it is elsewhere now, correct the path in {}.",
                    settings.display()
                ),
            ));
        }
        disk.ensure_dir(&data)?;
        let lock = Lock::shared(&data.join(LOCK_FILE))?;
        // The wait for the lock may have been for a move.
        if !directories.data_is_given && directories.usual_data()? != data {
            directories.data = directories.usual_data()?;
            return Self::open(directories, disk);
        }
        let partial = data.join(PARTIAL_FILE);
        if is_configured {
            // The settings name a copy only once it is whole.
            if_present(disk.remove(&partial)).or_cannot("remove", &partial)?;
        } else if partial.exists() {
            let message = format!(
                "{} holds part of a move that was cut short.",
                data.display()
            );
            let hint = "Use the move's other directory, which is whole.";
            return Err(Problem::new(Code::Storage, message, hint));
        }
        check_format(&data, disk)?;
        Ok(Self { directories, lock })
    }
}

pub(crate) fn newer_format(what: impl Display, format: u32) -> Problem {
    Problem::new(
        Code::NewerFormat,
        format!("{what} has format {format}; this version reads formats up to {FORMAT}."),
        "Update Scientific Agent. Nothing was changed.",
    )
}

fn check_format(data: &Path, disk: &(dyn Disk + 'static)) -> Result<(), Problem> {
    let path = data.join(FORMAT_FILE);
    let found = if_present(fs::read(&path)).or_cannot("read", &path)?;
    match found.map(|bytes| serde_json::from_slice(&bytes)) {
        Some(Ok(FormatFile { format })) if format > FORMAT => {
            Err(newer_format(data.display(), format))
        }
        Some(Ok(_)) => Ok(()),
        Some(Err(error)) => {
            let message = format!("{} is not a format marker: {error}.", path.display());
            let hint = "Check that this is the right data directory.";
            Err(Problem::new(Code::Damaged, message, hint))
        }
        None => {
            let marker = serde_json::to_vec(&FormatFile { format: FORMAT });
            disk.replace(&path, &marker.map_err(Problem::internal)?)
        }
    }
}
