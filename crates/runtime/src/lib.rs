//! Runtime Core: every rule of a study, behind one handle that the CLI, the API and the shell share.

mod agent;
mod cluster;
mod comparison;
mod control;
mod copying;
mod credentials;
mod doctor;
mod examples;
mod execution;
mod export;
mod leasing;
mod library;
mod logging;
mod plugins;
mod profiles;
mod reading;
mod reasoner;
mod registry;
mod replays;
mod reproduction;
mod runtime;
mod storage;
mod study_file;
mod tasks;
mod verification;

pub use agent::{Agent, AgentRun, AgentStudy, Excerpt};
pub use cluster::work_on_node;
pub use comparison::Comparison;
pub use control::ActiveRun;
pub use credentials::{Keeping, Keychain};
pub use doctor::{Diagnosis, Health};
pub use examples::Example;
pub use leasing::Preview;
pub use logging::log_to_files;
pub use profiles::ModelProfile;
pub use reading::EventPage;
pub use reproduction::{Likeness, Reproduction};
pub use runtime::{Runtime, Setup};
pub use sa_plugins::{Files, Packed, PluginDetail, PluginState, PluginSummary, new_plugin, pack};
pub use sa_store::{
    Attachment, BackupFile, Bulletin, Directories, DirectoryChoice, MAX_ATTACHMENT_BYTES, Moved,
    Progress, Restored, Usage, Watch,
};
pub use sa_tools::{ExternalBinarySecurityReviewer, Review};
pub use storage::{Storage, ZipKind, ZipVerification};
pub use study_file::{MAX_STUDY_BYTES, parse_study, read_study};
pub use tasks::Task;
pub use verification::Verification;
