//! Files as a ZIP.

use std::collections::BTreeSet;
use std::io::{Cursor, Read, Write};

use sa_record::{Code, Problem};
use zip::read::Config;
use zip::result::{ZipError, ZipResult};
use zip::unstable::read::ZipIterable;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use crate::files::{Files, SLIMMING, check_size, duplicate, not_a_file, unreadable};
use crate::paths::{checked_path, holds_clutter, refusal};

const TYPE_BITS: u32 = 0o170_000;
const REGULAR_FILE: u32 = 0o100_000;

impl Files {
    pub const MAX_ZIP_BYTES: u64 = 10 << 20;

    pub fn unzip(zip: impl Read) -> Result<Self, Problem> {
        Self::unzip_heads(zip, |_| u64::MAX)
    }

    /// Checks the whole listing, but expands only as many bytes of each file as `wanted` says.
    pub fn unzip_heads(zip: impl Read, wanted: impl Fn(&str) -> u64) -> Result<Self, Problem> {
        let mut bytes = Vec::new();
        let read = zip.take(Self::MAX_ZIP_BYTES + 1).read_to_end(&mut bytes);
        read.map_err(|error| not_a_zip(error.into()))?;
        check_compressed(&bytes)?;
        let mut archive = ZipArchive::new(Cursor::new(&bytes)).map_err(not_a_zip)?;
        if archive.has_duplicate_names() {
            let name = repeated_name(&bytes).map_err(not_a_zip)?;
            return Err(duplicate(&name, &name));
        }
        let (mut files, mut declared) = (Self::default(), 0u64);
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index).map_err(not_a_zip)?;
            let name = entry.name().map_err(not_a_zip)?;
            let path = checked_path(&name)?;
            if name.ends_with(['/', '\\']) || path.is_empty() || holds_clutter(&path) {
                continue;
            }
            let mode = entry.unix_mode().unwrap_or(0);
            if ![0, REGULAR_FILE].contains(&(mode & TYPE_BITS)) {
                return Err(not_a_file(&path, entry.is_symlink()));
            }
            if entry.encrypted() {
                let hint = "Make the ZIP again, without a password.";
                return Err(refusal(&path, "is encrypted", hint));
            }
            declared = declared.saturating_add(entry.size());
            check_size(&path, declared)?;
            let content = archive.by_index(index);
            let content = content.map_err(|error| unreadable(&path, &error))?;
            files.add(&path, content.take(wanted(&path)), mode & 0o100 != 0)?;
        }
        Ok(files)
    }

    /// The same files give the same bytes, at any time and on any system.
    pub fn zip(&self) -> Result<Vec<u8>, Problem> {
        let write = || -> ZipResult<Vec<u8>> {
            let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
            for (path, file) in &self.by_path {
                let options = SimpleFileOptions::default()
                    .compression_method(CompressionMethod::Deflated)
                    .last_modified_time(DateTime::default())
                    .system(System::Unix)
                    .unix_permissions(if file.executable { 0o755 } else { 0o644 });
                writer.start_file(path, options)?;
                writer.write_all(&file.bytes)?;
            }
            Ok(writer.finish()?.into_inner())
        };
        let bytes = write().map_err(Problem::internal)?;
        check_compressed(&bytes).map(|()| bytes)
    }
}

fn check_compressed(zip: &[u8]) -> Result<(), Problem> {
    if zip.len() as u64 > Files::MAX_ZIP_BYTES {
        let limit = Files::MAX_ZIP_BYTES >> 20;
        let message = format!("The ZIP is over the limit of {limit} MiB compressed.");
        return Err(Problem::new(Code::TooLarge, message, SLIMMING));
    }
    Ok(())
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
