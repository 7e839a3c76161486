//! The commands and their flags.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use clap_complete::Shell;
use sa_record::{Digest, Limits};

use crate::ask::Ask;
use crate::model::ModelCommand;
use crate::plugin::PluginCommand;
use crate::serve::Serve;
use crate::storage::StorageCommand;

/// Ask a question about your data. Get a result scored on sealed rows, a report, and a record
/// that anyone can verify.
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "Exit codes: 0 done or accepted; 1 failed or refused; 2 invalid usage or input; \
                  3 the study ended unaccepted."
)]
pub struct Cli {
    #[command(flatten)]
    pub directories: Directories,
    /// Print exactly one JSON value
    #[arg(long, global = true, help_heading = "Global options")]
    pub json: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub struct Directories {
    /// Where runs and reports are kept [default: ~/Documents/ScientificAgent]
    #[arg(long, global = true, value_name = "DIR")]
    pub data_dir: Option<PathBuf>,
    /// Where files that can be made again are kept
    #[arg(long, global = true, value_name = "DIR")]
    pub cache_dir: Option<PathBuf>,
    /// Where settings are kept
    #[arg(long, global = true, value_name = "DIR")]
    pub config_dir: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Ask a question about a table, and run the study
    Ask(Box<Ask>),
    /// Run a study file, or a built-in example
    Run {
        #[arg(value_name = "STUDY.yaml", required_unless_present = "example")]
        study: Option<PathBuf>,
        /// One of those that `examples` lists
        #[arg(long, value_name = "NAME", conflicts_with = "study")]
        example: Option<String>,
        #[command(flatten)]
        start: Start,
    },
    /// List the built-in example studies
    Examples,
    /// List the runs, newest first
    List,
    /// Show where a run stands
    Status {
        #[command(flatten)]
        run: Run,
        /// Add its events
        #[arg(long)]
        events: bool,
    },
    /// List a run's artifacts, or write one to standard output
    Artifacts {
        #[command(flatten)]
        run: Run,
        /// An artifact's name or id
        name: Option<String>,
    },
    /// Check a run, a backup or an export
    Verify {
        /// A run's id or a unique prefix of it, or a ZIP file
        #[arg(value_name = "RUN_OR_ZIP")]
        subject: PathBuf,
        /// A digest of the log that you kept, or read in the report
        #[arg(long, value_name = "SHA256")]
        digest: Option<Digest>,
    },
    /// Pause a run, in whichever process it runs
    Pause(Run),
    /// Go on with a paused or interrupted run, to its end
    Resume(Run),
    /// End a run for good, with a report of what it had
    Cancel(Run),
    /// Add a note to a run
    Steer {
        #[command(flatten)]
        run: Run,
        note: String,
    },
    /// Answer a waiting run's question, and go on with the run
    Answer {
        #[command(flatten)]
        run: Run,
        answer: String,
    },
    /// Add to an unfinished run's budget
    Extend {
        #[command(flatten)]
        run: Run,
        #[command(flatten)]
        by: Extension,
    },
    /// Repeat a run's recorded actions with no model, and say how alike the results are
    Reproduce(Run),
    /// Show runs side by side
    Compare {
        #[arg(value_name = "RUN", required = true)]
        runs: Vec<String>,
    },
    /// Pack a successful run for reviewers, as an RO-Crate with nothing private
    Export(Run),
    /// Back up all research, private inputs included
    Backup,
    /// Bring back the runs and plugins of a backup
    Restore { zip: PathBuf },
    /// Show where research is kept and how much room it takes, or change that
    Storage {
        #[command(subcommand)]
        command: Option<StorageCommand>,
    },
    /// Manage plugins, or make one
    Plugin {
        #[command(subcommand)]
        command: PluginCommand,
    },
    /// Manage the profiles of language models
    Model {
        #[command(subcommand)]
        command: ModelCommand,
    },
    /// Serve the Control API and the web UI
    Serve(Serve),
    /// Let another agent run studies, over MCP on standard input and output
    Mcp {
        /// A folder that it may attach files from; repeat for more
        #[arg(long, value_name = "DIR")]
        allow_dir: Vec<PathBuf>,
    },
    /// What Slurm runs for each task of a job array
    #[command(hide = true)]
    Node { array: PathBuf, task: usize },
    /// Check the directories, the runs, Python, uv and the plugins
    Doctor,
    /// Print a shell's completion script
    Completions { shell: Shell },
}

#[derive(Args, Clone, Copy)]
pub struct Start {
    /// Show the contract, and start nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Start on the contract that a model proposes without asking
    #[arg(long, short)]
    pub yes: bool,
}

#[derive(Args)]
pub struct Run {
    /// The run's id, or a unique prefix of it
    #[arg(value_name = "RUN")]
    pub id: String,
}

#[derive(Args)]
#[group(required = true)]
pub struct Extension {
    /// More steps
    #[arg(long, value_name = "N")]
    pub steps: Option<u32>,
    /// More seconds
    #[arg(long, value_name = "N")]
    pub seconds: Option<f64>,
    /// More sealed evaluations
    #[arg(long, value_name = "N")]
    pub evaluations: Option<u32>,
    /// More tokens
    #[arg(long, value_name = "N")]
    pub tokens: Option<u64>,
    /// More US dollars
    #[arg(long, value_name = "USD")]
    pub cost: Option<f64>,
}

impl From<Extension> for Limits {
    fn from(by: Extension) -> Self {
        let Extension {
            steps,
            seconds,
            evaluations,
            tokens,
            cost,
        } = by;
        Self {
            steps,
            seconds,
            evaluations,
            tokens,
            cost_usd: cost,
        }
    }
}
