//! Artifacts' bytes: named by their digest, streamed, and checked on every read.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use sa_record::{Artifact, Clearance, Code, Digest, Problem, Visibility};
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use crate::disk::{OrProblem, if_present};
use crate::{Attachment, Disk, RunFolder, Store};

/// The identity of some content.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blob {
    pub sha256: Digest,
    pub size: u64,
}

/// Content in memory, whose digest is taken once.
pub struct Hashed {
    bytes: Vec<u8>,
    sha256: Digest,
}

/// Takes the digest of what is written through it.
struct Hashing<'a> {
    to: &'a mut dyn Write,
    hasher: Sha256,
    size: u64,
}

impl Blob {
    /// Reads `content` to its end.
    pub fn of(content: &mut dyn Read) -> io::Result<Self> {
        Self::copying(content, &mut io::sink())
    }

    pub(crate) fn copying(from: &mut dyn Read, to: &mut dyn Write) -> io::Result<Self> {
        Self::written(to, |to| copy(from, to))
    }

    fn written(
        to: &mut dyn Write,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Self> {
        let (hasher, size) = (Sha256::new(), 0);
        let mut to = Hashing { to, hasher, size };
        write(&mut to)?;
        let (sha256, size) = (Digest(to.hasher.finalize().into()), to.size);
        Ok(Self { sha256, size })
    }

    /// Stores `content` in `folder`, durably, under its digest.
    pub(crate) fn store(
        disk: &(dyn Disk + 'static),
        folder: &Path,
        content: &mut dyn Read,
    ) -> Result<Self, Problem> {
        Self::publish(disk, folder, |file| Self::copying(content, file))
    }

    fn publish(
        disk: &(dyn Disk + 'static),
        folder: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<Self>,
    ) -> Result<Self, Problem> {
        disk.publish(folder, |file| {
            let blob = write(file).or_cannot("store a file in", folder)?;
            Ok((folder.join(blob.sha256.to_string()), blob))
        })
    }
}

impl Hashed {
    pub fn new(bytes: Vec<u8>) -> Self {
        let sha256 = Digest::of(&bytes);
        Self { bytes, sha256 }
    }

    pub fn blob(&self) -> Blob {
        let (sha256, size) = (self.sha256, self.bytes.len() as u64);
        Blob { sha256, size }
    }
}

impl Write for Hashing<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let length = self.to.write(bytes)?;
        self.hasher.update(&bytes[..length]);
        self.size += length as u64;
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.to.flush()
    }
}

impl RunFolder {
    /// Stores content for an artifact that a later event will name.
    pub fn put(&self, visibility: Visibility, content: &mut dyn Read) -> Result<Blob, Problem> {
        Blob::store(&*self.disk, &self.blob_dir(visibility), content)
    }

    pub fn put_hashed(&self, visibility: Visibility, content: &Hashed) -> Result<Blob, Problem> {
        Blob::publish(&*self.disk, &self.blob_dir(visibility), |file| {
            file.write_all(&content.bytes).map(|()| content.blob())
        })
    }

    /// Stores content as it is made.
    pub fn put_written(
        &self,
        visibility: Visibility,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Blob, Problem> {
        Blob::publish(&*self.disk, &self.blob_dir(visibility), |file| {
            Blob::written(file, write)
        })
    }

    pub fn read(&self, artifact: &Artifact, clearance: Clearance) -> Result<Vec<u8>, Problem> {
        let mut bytes = Vec::with_capacity(artifact.size.min(1 << 30) as usize);
        self.copy_checked(permit(artifact, clearance)?, &mut bytes)?;
        Ok(bytes)
    }

    /// Opens an artifact that has just been checked, so that no wrong byte is ever passed on.
    pub fn open(&self, artifact: &Artifact, clearance: Clearance) -> Result<File, Problem> {
        self.open_checked(permit(artifact, clearance)?)
    }

    /// Gives another run a copy of an artifact, as private as it is here.
    pub fn copy_to(&self, artifact: &Artifact, other: &Self) -> Result<(), Problem> {
        other
            .put(artifact.visibility, &mut self.open_checked(artifact)?)
            .map(drop)
    }

    /// The same for an upload, which no route reads back.
    pub fn reattach(
        &self,
        artifact: &Artifact,
        name: &str,
        store: &Store,
    ) -> Result<Attachment, Problem> {
        store.attach(name, &mut self.open_checked(artifact)?)
    }

    fn open_checked(&self, artifact: &Artifact) -> Result<File, Problem> {
        let mut file = self.copy_checked(artifact, &mut io::sink())?;
        file.rewind().or_cannot("read", &self.blob_path(artifact))?;
        Ok(file)
    }

    /// Checks an artifact against its digest, showing nothing of it.
    fn check(&self, artifact: &Artifact) -> Result<(), Problem> {
        self.copy_checked(artifact, &mut io::sink()).map(drop)
    }

    /// Checks every artifact, and names the first that is wrong.
    pub fn check_all(&self, artifacts: &[Artifact]) -> Result<(), Problem> {
        let first = artifacts
            .par_iter()
            .find_map_first(|it| self.check(it).err());
        first.map_or(Ok(()), Err)
    }

    /// The cheap check: reads only artifacts whose size is wrong or that are newer than the log.
    pub fn check_touched(&self, artifacts: &[Artifact]) -> Result<(), Problem> {
        let logged = self.stamp()?.modified;
        let untouched = |artifact: &Artifact| {
            self.blob_path(artifact).metadata().is_ok_and(|file| {
                file.len() == artifact.size && file.modified().is_ok_and(|at| at < logged)
            })
        };
        let mut touched = artifacts.iter().filter(|artifact| !untouched(artifact));
        touched.try_for_each(|artifact| self.check(artifact))
    }

    fn copy_checked(&self, artifact: &Artifact, to: &mut dyn Write) -> Result<File, Problem> {
        let path = self.blob_path(artifact);
        let damaged = |how: &str| {
            let place = path.strip_prefix(&self.root).unwrap_or(&path).display();
            self.damaged(format_args!("artifact {} ({place}) {how}", artifact.id))
        };
        let file = if_present(File::open(&path)).or_cannot("read", &path)?;
        let mut file = file.ok_or_else(|| damaged("is missing"))?;
        let mut bounded = (&mut file).take(artifact.size.saturating_add(1));
        let found = Blob::copying(&mut bounded, to).or_cannot("read", &path)?;
        if (found.sha256, found.size) != (artifact.sha256, artifact.size) {
            return Err(damaged("does not match its digest"));
        }
        Ok(file)
    }

    fn blob_dir(&self, visibility: Visibility) -> PathBuf {
        let artifacts = self.root.join("artifacts");
        match visibility {
            Visibility::Public => artifacts,
            Visibility::EvaluatorPrivate => artifacts.join("private"),
        }
    }

    pub(crate) fn blob_path(&self, artifact: &Artifact) -> PathBuf {
        let folder = self.blob_dir(artifact.visibility);
        folder.join(artifact.sha256.to_string())
    }
}

fn copy(from: &mut dyn Read, to: &mut dyn Write) -> io::Result<()> {
    io::copy(&mut BufReader::with_capacity(1 << 18, from), to).map(drop)
}

fn permit(artifact: &Artifact, clearance: Clearance) -> Result<&Artifact, Problem> {
    clearance
        .covers(artifact)
        .then_some(artifact)
        .ok_or_else(|| {
            let message = format!("Artifact {} is private.", artifact.id);
            let hint = "Only a trusted evaluator may read it.";
            Problem::new(Code::Unauthorised, message, hint)
        })
}
