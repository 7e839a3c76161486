//! Uploaded files that no run holds yet. A run keeps its own copy, so these can expire.

use std::io::Read;
use std::path::PathBuf;
use std::time::Duration;

use sa_record::{Code, Digest, Problem};

use crate::disk::names_in;
use crate::{Blob, Store};

pub const MAX_ATTACHMENT_BYTES: u64 = 16 << 30;
const KEPT_FOR: Duration = Duration::from_hours(7 * 24);

pub struct Attachment {
    /// `<sha256>:<file name>`
    pub id: String,
    pub name: String,
    pub blob: Blob,
}

impl Store {
    pub fn attach(&self, name: &str, content: &mut dyn Read) -> Result<Attachment, Problem> {
        let folder = self.attachments_dir();
        self.expire_attachments()?;
        let mut bounded = content.take(MAX_ATTACHMENT_BYTES + 1);
        let blob = Blob::store(&*self.disk, &folder, &mut bounded)?;
        if blob.size > MAX_ATTACHMENT_BYTES {
            let _ = self.disk.remove(&folder.join(blob.sha256.to_string()));
            return Err(Attachment::too_large(name));
        }
        Ok(Attachment {
            id: format!("{}:{name}", blob.sha256),
            name: name.to_owned(),
            blob,
        })
    }

    /// An attachment's file name, and where its content is.
    pub fn attachment<'a>(&self, id: &'a str) -> Result<(&'a str, PathBuf), Problem> {
        let found = id.split_once(':').and_then(|(digest, name)| {
            let digest: Digest = digest.parse().ok()?;
            Some((name, self.attachments_dir().join(digest.to_string())))
        });
        found.filter(|(_, path)| path.is_file()).ok_or_else(|| {
            let message = format!("There is no attachment `{id}`.");
            let hint = "Attach the file again; uploads are kept for a week.";
            Problem::new(Code::NotFound, message, hint)
        })
    }

    fn attachments_dir(&self) -> PathBuf {
        self.directories().data.join("artifacts")
    }

    /// Touches only files that are named as this module names them.
    fn expire_attachments(&self) -> Result<(), Problem> {
        let folder = self.attachments_dir();
        let names = names_in(&folder)?;
        for name in names.iter().filter(|name| name.parse::<Digest>().is_ok()) {
            let path = folder.join(name);
            let modified = path.metadata().and_then(|it| it.modified());
            if modified.is_ok_and(|at| at.elapsed().is_ok_and(|age| age > KEPT_FOR)) {
                let _ = self.disk.remove(&path);
            }
        }
        Ok(())
    }
}

impl Attachment {
    pub fn too_large(name: &str) -> Problem {
        let message = format!("{name} is over {} GiB.", MAX_ATTACHMENT_BYTES >> 30);
        Problem::new(Code::TooLarge, message, "Attach a smaller file.")
    }
}
