//! ZIPs whose every file is listed with its digest: backups and exports. Both ways are streamed.

use std::collections::HashSet;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use sa_record::{Code, Problem};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use zip::write::{SimpleFileOptions, StreamWriter};
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::disk::OrProblem;
use crate::files::{require_room, write_file};
use crate::{Blob, Disk, OsDisk, RunFolder, Store};

const MAX_MANIFEST_BYTES: u64 = 256 << 20;
const BUFFER_BYTES: usize = 1 << 18;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileDigest {
    /// Relative, with `/` between its parts.
    pub path: String,
    #[serde(flatten)]
    pub blob: Blob,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub executable: bool,
}

pub struct BundleWriter<'a> {
    zip: ZipWriter<StreamWriter<BufWriter<&'a mut dyn Write>>>,
    path: PathBuf,
    /// What has been added so far.
    pub files: Vec<FileDigest>,
}

pub struct Bundle {
    zip: ZipArchive<BufReader<File>>,
    path: PathBuf,
}

impl Store {
    /// Writes a ZIP at `path` under `exports`. It appears whole, or not at all.
    pub fn write_bundle<T>(
        &self,
        path: &Path,
        fill: impl FnOnce(&mut BundleWriter) -> Result<T, Problem>,
    ) -> Result<(PathBuf, T), Problem> {
        let _alone = self.lock_storage()?;
        self.write_bundle_locked(path, fill)
    }

    pub(crate) fn write_bundle_locked<T>(
        &self,
        path: &Path,
        fill: impl FnOnce(&mut BundleWriter) -> Result<T, Problem>,
    ) -> Result<(PathBuf, T), Problem> {
        let path = self.exports_dir().join(path);
        self.disk.ensure_dir(path.parent().unwrap_or(&path))?;
        let filled = self.disk.publish(&self.scratch_dir(), |file| {
            let zip = ZipWriter::new_stream(BufWriter::with_capacity(BUFFER_BYTES, file));
            let mut writer = BundleWriter {
                zip,
                path: path.clone(),
                files: Vec::new(),
            };
            let filled = fill(&mut writer)?;
            let finished = writer.zip.finish().map_err(io::Error::from);
            finished
                .and_then(|mut file| file.flush())
                .or_cannot("write", &path)?;
            Ok((path.clone(), filled))
        })?;
        Ok((path, filled))
    }

    pub(crate) fn exports_dir(&self) -> PathBuf {
        self.data().join("exports")
    }
}

impl BundleWriter<'_> {
    /// `size` is what the content is expected to hold.
    pub fn add(
        &mut self,
        name: &str,
        content: &mut dyn Read,
        size: u64,
        executable: bool,
    ) -> Result<Blob, Problem> {
        let mut write = || {
            let mut sample = Vec::new();
            content.take(1 << 16).read_to_end(&mut sample)?;
            let options = SimpleFileOptions::default()
                .unix_permissions(if executable { 0o755 } else { 0o644 })
                .large_file(size > 1 << 31);
            // Level 1 makes numeric text far larger, and higher levels are far slower.
            let options = match looks_compressed(&sample) {
                true => options.compression_method(CompressionMethod::Stored),
                false => options.compression_level(Some(3)),
            };
            self.zip.start_file(name, options)?;
            Blob::copying(&mut sample.chain(&mut *content), &mut self.zip)
        };
        let blob = write().or_cannot(&format!("add {name} to"), &self.path)?;
        let path = name.to_owned();
        self.files.push(FileDigest {
            path,
            blob,
            executable,
        });
        Ok(blob)
    }

    pub fn add_bytes(&mut self, name: &str, bytes: &[u8]) -> Result<Blob, Problem> {
        self.add(name, &mut &*bytes, bytes.len() as u64, false)
    }

    pub fn add_json(&mut self, name: &str, value: &impl Serialize) -> Result<Blob, Problem> {
        self.add_bytes(
            name,
            &serde_json::to_vec_pretty(value).map_err(Problem::internal)?,
        )
    }
}

impl Bundle {
    pub fn open(path: &Path) -> Result<Self, Problem> {
        let file = File::open(path).map_err(|error| {
            let message = format!("Cannot read {}: {error}.", path.display());
            Problem::new(Code::InvalidInput, message, "Check the path.")
        })?;
        let zip = ZipArchive::new(BufReader::with_capacity(BUFFER_BYTES, file));
        let zip = zip.map_err(|why| damaged(path, format_args!("it is no whole ZIP ({why})")))?;
        Ok(Self {
            zip,
            path: path.to_owned(),
        })
    }

    pub fn has(&self, name: &str) -> bool {
        self.zip.index_for_name(name).is_some()
    }

    pub fn manifest<T: DeserializeOwned>(&mut self, name: &str) -> Result<T, Problem> {
        let unreadable =
            |why: &dyn Display| damaged(&self.path, format_args!("{name} cannot be read ({why})"));
        let entry = self.zip.by_name(name).map_err(|why| unreadable(&why))?;
        if entry.size() > MAX_MANIFEST_BYTES {
            let (zip, limit) = (self.path.display(), MAX_MANIFEST_BYTES >> 20);
            let message = format!("{name} in {zip} is over the limit of {limit} MiB.");
            return Err(Problem::new(
                Code::TooLarge,
                message,
                "Nothing was changed.",
            ));
        }
        let entry = BufReader::new(entry.take(MAX_MANIFEST_BYTES));
        serde_json::from_reader(entry).map_err(|why| unreadable(&why))
    }

    /// Checks that the ZIP holds `manifest`, the listed files under safe names, and nothing else.
    pub fn check_names(&self, manifest: &str, files: &[FileDigest]) -> Result<(), Problem> {
        let mut listed = HashSet::from([manifest]);
        for FileDigest { path, .. } in files {
            let plain = Path::new(path)
                .components()
                .all(|it| matches!(it, Component::Normal(_)));
            if !plain || path.is_empty() || !listed.insert(path) {
                return Err(
                    self.damaged(format_args!("it lists the unsafe or repeated path {path}"))
                );
            }
        }
        let mut names = self.zip.file_names().map(|name| name.unwrap_or_default());
        match names.find(|name| !name.ends_with('/') && !listed.contains(&**name)) {
            Some(name) => Err(self.damaged(format_args!("{name} is not listed in {manifest}"))),
            None if self.zip.has_duplicate_names() => Err(self.damaged("it holds a name twice")),
            None => Ok(()),
        }
    }

    /// Checks a file against its digest, and with `copy` writes it there.
    pub fn check(
        &mut self,
        file: &FileDigest,
        copy: Option<(&(dyn Disk + 'static), &Path)>,
    ) -> Result<(), Problem> {
        let wrong = |how| damaged(&self.path, format_args!("{} {how}", file.path));
        let entry = self
            .zip
            .by_name(&file.path)
            .map_err(|_| wrong("is missing"))?;
        let mut content = UntilFlaw(entry.take(file.blob.size.saturating_add(1)));
        let found = match copy {
            Some((disk, path)) => write_file(disk, path, &mut content, file.executable)?,
            None => Blob::of(&mut content).or_cannot("read", &self.path)?,
        };
        (found == file.blob)
            .then_some(())
            .ok_or_else(|| wrong("does not match its digest"))
    }

    /// Checks a log that the ZIP holds as `file`, and gives it to `look` as a run with no artifacts.
    pub fn with_log<T>(
        &mut self,
        id: sa_record::RunId,
        file: &FileDigest,
        look: impl FnOnce(&RunFolder, crate::Replay) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let scratch = tempfile::tempdir().or_cannot("write in", &std::env::temp_dir())?;
        require_room(scratch.path(), [file.blob.size].into_iter())?;
        let folder = RunFolder {
            id,
            root: scratch.path().to_owned(),
            disk: Arc::new(OsDisk),
        };
        self.check(file, Some((&OsDisk, &folder.log_path())))?;
        let looked = folder.replay().and_then(|replay| look(&folder, replay));
        looked.map_err(|problem| match problem.code {
            Code::Damaged => self.damaged(problem.message.trim_end_matches('.')),
            _ => problem,
        })
    }

    pub fn damaged(&self, how: impl Display) -> Problem {
        damaged(&self.path, how)
    }
}

/// Ends where the ZIP's own data are corrupt, so that this shows as a wrong digest, and an error
/// can only be the disk's.
struct UntilFlaw<R>(R);

impl<R: Read> Read for UntilFlaw<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer) {
            Err(error) if error.raw_os_error().is_none() => Ok(0),
            other => other,
        }
    }
}

fn damaged(path: &Path, how: impl Display) -> Problem {
    let message = format!("{} is damaged: {how}.", path.display());
    Problem::new(
        Code::Damaged,
        message,
        "Use another copy of it. Nothing was changed.",
    )
}

/// Whether the bytes are so evenly spread that deflating would gain a few percent at most.
fn looks_compressed(sample: &[u8]) -> bool {
    let mut counts = [0_u32; 256];
    sample.iter().for_each(|&byte| counts[byte as usize] += 1);
    let shares = counts
        .iter()
        .filter(|&&n| n > 0)
        .map(|&n| f64::from(n) / sample.len() as f64);
    shares.map(|share| -share * share.log2()).sum::<f64>() > 7.9
}
