//! The only code that knows where things are on disk, and in what order they get there.

mod attachments;
mod blobs;
mod chain;
mod directories;
mod disk;
mod inbox;
mod lock;
mod replay;
mod run_folder;
mod store;
mod summaries;
mod writer;

pub use attachments::{Attachment, MAX_ATTACHMENT_BYTES};
pub use blobs::Blob;
pub use directories::{Directories, DirectoryChoice};
pub use disk::{Disk, DiskFile, OrProblem, OsDisk, if_present, names_in};
pub use lock::Lock;
pub use replay::Replay;
pub use run_folder::RunFolder;
pub use store::Store;
pub use writer::{NewRun, RunWriter};
