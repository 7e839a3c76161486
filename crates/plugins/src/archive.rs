//! A package as a ZIP.

use std::collections::BTreeSet;
use std::io::{Cursor, Read, Write};

use sa_record::{Code, Problem};
use zip::read::Config;
use zip::result::{ZipError, ZipResult};
use zip::unstable::read::ZipIterable;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use crate::files::{
    Files, checked_path, duplicate, holds_clutter, not_a_file, refusal, unreadable,
};

const MAX_ZIP_BYTES: usize = 10 << 20;

pub(crate) fn unzip(zip: &mut dyn Read) -> Result<Files, Problem> {
    let mut bytes = Vec::new();
    let read = zip.take(MAX_ZIP_BYTES as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|error| not_a_zip(error.into()))?;
    if bytes.len() > MAX_ZIP_BYTES {
        let limit = MAX_ZIP_BYTES >> 20;
        let message = format!("The ZIP is over the limit of {limit} MiB compressed.");
        let hint = "Declare libraries under `dependencies`, and attach data to the study.";
        return Err(Problem::new(Code::TooLarge, message, hint));
    }
    let mut archive = ZipArchive::new(Cursor::new(&bytes)).map_err(not_a_zip)?;
    if archive.has_duplicate_names() {
        let name = repeated_name(&bytes).map_err(not_a_zip)?;
        return Err(duplicate(&name, &name));
    }
    let mut files = Files::default();
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).map_err(not_a_zip)?;
        let name = entry.name().map_err(not_a_zip)?;
        let path = checked_path(&name)?;
        if name.ends_with(['/', '\\']) || path.is_empty() || holds_clutter(&path) {
            continue;
        }
        if entry.is_symlink() {
            return Err(not_a_file(&path, true));
        }
        if entry.encrypted() {
            let hint = "Make the ZIP again, without a password.";
            return Err(refusal(&path, "is encrypted", hint));
        }
        let executable = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
        let content = archive.by_index(index);
        let content = content.map_err(|error| unreadable(&path, &error))?;
        files.add(&path, content, executable)?;
    }
    Ok(files)
}

/// The same files give the same bytes, at any time and on any system.
pub(crate) fn zip(files: &Files) -> ZipResult<Vec<u8>> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, file) in &files.by_path {
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .last_modified_time(DateTime::default())
            .system(System::Unix)
            .unix_permissions(if file.executable { 0o755 } else { 0o644 });
        writer.start_file(path, options)?;
        writer.write_all(&file.bytes)?;
    }
    Ok(writer.finish()?.into_inner())
}

/// `ZipArchive` shows only one of the entries that share a name.
fn repeated_name(bytes: &[u8]) -> ZipResult<String> {
    let mut seen = BTreeSet::new();
    for entry in ZipIterable::try_new(Cursor::new(bytes), Config::default())?.files()? {
        if let Some(name) = seen.replace(entry?.name()?.into_owned()) {
            return Ok(name);
        }
    }
    Err(ZipError::FileNotFound)
}

fn not_a_zip(error: ZipError) -> Problem {
    let message = format!("The file cannot be read as a ZIP: {error}.");
    let hint = "Check that it arrived whole. `scientific-agent plugin pack FOLDER` makes one.";
    Problem::new(Code::InvalidInput, message, hint)
}
