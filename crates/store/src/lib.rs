//! The only code that knows where things are on disk, and in what order they get there.

mod attachments;
mod backup;
mod blobs;
mod bundle;
mod chain;
mod directories;
mod disk;
mod files;
mod housekeeping;
mod inbox;
mod job_files;
mod lock;
mod place;
mod relocation;
mod replay;
mod restore;
mod run_folder;
mod settings;
mod store;
mod summaries;
mod writer;

pub use attachments::{Attachment, MAX_ATTACHMENT_BYTES};
pub use backup::{BackedUpRun, Backup, BackupFile};
pub use blobs::Blob;
pub use bundle::{Bundle, BundleWriter, FileDigest};
pub use directories::{Directories, DirectoryChoice};
pub use disk::{Disk, DiskFile, OrProblem, OsDisk, if_present, is_reserved_name, names_in};
pub use housekeeping::Usage;
pub use job_files::JobFiles;
pub use lock::Lock;
pub use relocation::Moved;
pub use replay::Replay;
pub use restore::Restored;
pub use run_folder::RunFolder;
pub use store::Store;
pub use writer::{NewRun, RunWriter};
