//! Runtime Core: every rule of a study, behind one handle that the CLI, the API and the shell share.

mod control;
mod examples;
mod execution;
mod leasing;
mod logging;
mod reading;
mod reasoner;
mod registry;
mod runtime;
mod study_file;
mod verification;

pub use control::ActiveRun;
pub use examples::Example;
pub use leasing::Preview;
pub use logging::log_to_files;
pub use reading::EventPage;
pub use runtime::Runtime;
pub use sa_store::{Attachment, Directories, DirectoryChoice, MAX_ATTACHMENT_BYTES};
pub use study_file::read_study;
pub use verification::Verification;
