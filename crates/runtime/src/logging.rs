//! Diagnostics go to a file a day, for a week. They hold ids and error codes, never data.

use std::{env, fs};

use sa_store::Directories;
use tracing::Level;
use tracing_appender::rolling::{RollingFileAppender, Rotation};

const DAYS_KEPT: usize = 7;

/// Call once, at start. A log that cannot be opened is no reason to stop a study.
pub fn log_to_files(directories: &Directories) {
    let folder = directories.logs();
    let files = RollingFileAppender::builder()
        .rotation(Rotation::DAILY)
        .filename_prefix("scientific-agent")
        .filename_suffix("log")
        .max_log_files(DAYS_KEPT);
    let Ok(Ok(files)) = fs::create_dir_all(&folder).map(|()| files.build(&folder)) else {
        return;
    };
    let level = env::var("SCIENTIFIC_AGENT_LOG").ok();
    let level = level.and_then(|level| level.parse().ok());
    let _ = tracing_subscriber::fmt()
        .with_writer(files)
        .with_ansi(false)
        .with_max_level(level.unwrap_or(Level::INFO))
        .try_init();
}
