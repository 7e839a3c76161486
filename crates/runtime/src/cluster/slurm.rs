//! Slurm's commands. They get the allow-listed environment of any child, and pass on no more.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sa_process::{Launch, Output, Tail};
use sa_record::{Code, Compute, ComputeKind, Problem};
use sa_store::OrProblem;

use super::Exchange;

/// What finds the cluster, and what makes a node's Python the same as ours.
const VARIABLES: &str = "SLURM_CONF SBATCH_ACCOUNT SBATCH_QOS SBATCH_RESERVATION \
    SCIENTIFIC_AGENT_PYTHON PYENV_* VIRTUAL_ENV CONDA_PREFIX PYTHONPATH";
const SCRIPT: &str = "#!/bin/sh\nexec \"$1\" node \"$2\" \"$SLURM_ARRAY_TASK_ID\"\n";
const PATIENCE: Duration = Duration::from_mins(2);
const ENDED: &str = "COMPLETED FAILED CANCELLED TIMEOUT OUT_OF_MEMORY NODE_FAIL BOOT_FAIL \
    DEADLINE PREEMPTED REVOKED SPECIAL_EXIT";

/// By task.
pub(crate) type Queue = BTreeMap<usize, Standing>;

pub(crate) struct Standing {
    /// Slurm's state and any reason: `PENDING (Resources)`.
    pub words: String,
}

impl Standing {
    pub fn has_ended(&self) -> bool {
        ENDED.split(' ').any(|it| self.words.starts_with(it))
    }

    pub fn is_completed(&self) -> bool {
        self.words.starts_with("COMPLETED")
    }
}

/// The cluster that a contract is to name, if the study asks for one that can be used from here.
pub(crate) fn checked(asked: &Compute) -> Result<Option<Compute>, Problem> {
    let invalid = |message: &str, hint: &str| Problem::new(Code::InvalidStudy, message, hint);
    if asked.kind == ComputeKind::Local {
        let is_bare = *asked == Compute::default();
        return is_bare.then_some(None).ok_or_else(|| {
            invalid(
                "`compute` has a cluster's settings, but is local.",
                "Add `kind: slurm`.",
            )
        });
    }
    let folder = asked.work_dir.as_deref().filter(|it| !it.trim().is_empty());
    let hint = "Name a folder that the nodes see at the same path.";
    let folder = folder.ok_or_else(|| invalid("Slurm needs a `work_dir`.", hint))?;
    let folder = std::path::absolute(folder).or_cannot("use", Path::new(folder))?;
    if which::which("sbatch").is_err() {
        return Err(invalid(
            "`sbatch` is not on the PATH.",
            "Start the study on a machine that can submit to the cluster.",
        ));
    }
    if !command_line()?.is_file() {
        return Err(invalid(
            "Nodes run the `scientific-agent` command, which is not beside this app.",
            "Install the app from its package.",
        ));
    }
    Ok(Some(Compute {
        work_dir: Some(folder.display().to_string()),
        ..asked.clone()
    }))
}

pub(crate) fn submit(name: &str, tasks: &[usize], exchange: &Exchange) -> Result<(), Problem> {
    let tasks = Vec::from_iter(tasks.iter().map(usize::to_string)).join(",");
    let folder = exchange.array(name);
    let script = folder.join("task.sh");
    std::fs::write(&script, SCRIPT).or_cannot("write", &script)?;
    let options = exchange.compute.options().into_iter();
    let sbatch = command("sbatch")
        .args(options.map(|(name, value)| format!("--{name}={value}")))
        .args([format!("--job-name={name}"), format!("--array={tasks}")])
        .args([
            "--export=ALL",
            "--no-requeue",
            "--output=%a/slurm.txt",
            "--chdir",
        ])
        .args([&folder, &script, &command_line()?, &folder]);
    run(sbatch).map(drop).map_err(|reason| {
        Problem::job_failed(
            format!("Slurm rejected the job: {reason}"),
            "Check the study's `compute`.",
        )
    })
}

/// The tasks that Slurm remembers, which includes those that ended in the last few minutes.
pub(crate) fn queue(name: &str) -> Result<Queue, Problem> {
    let flags = [
        "--me",
        "--noheader",
        "--array",
        "--states=all",
        "--format=%K %T %r",
        "--name",
        name,
    ];
    let listing = run(command("squeue").args(flags));
    let listing =
        listing.map_err(|it| Problem::job_failed(format!("Slurm does not answer: {it}"), ""))?;
    let task = |line: &str| {
        let (task, rest) = line.trim().split_once(' ')?;
        let words = match rest.split_once(' ')? {
            (state, "None") => state.to_owned(),
            (state, reason) => format!("{state} ({reason})"),
        };
        Some((task.parse().ok()?, Standing { words }))
    };
    Ok(listing.lines().filter_map(task).collect())
}

/// A run can end even if the cluster cannot be reached.
pub(crate) fn cancel(name: &str) {
    if let Err(reason) = run(command("scancel").args(["--name", name])) {
        tracing::warn!("Cannot cancel {name}: {reason}");
    }
}

fn command(program: &str) -> Launch {
    Launch::new(program).inherit(VARIABLES)
}

/// Gives all that it printed, or else why it failed.
fn run(command: Launch) -> Result<String, String> {
    let mut process = command.start(Tail::BYTES).map_err(|it| it.to_string())?;
    let (began, mut printed, mut errors) = (Instant::now(), Vec::new(), Tail::default());
    while began.elapsed() < PATIENCE {
        match process
            .next(Duration::from_millis(20))
            .map_err(|it| it.to_string())?
        {
            Some(Output::Stdout(line)) => printed.extend(line),
            Some(Output::Stderr(line)) => errors.push(&String::from_utf8_lossy(&line)),
            Some(Output::Ended(status)) if status.success() => {
                return Ok(String::from_utf8_lossy(&printed).into_owned());
            }
            Some(Output::Ended(_)) => return Err(errors.text().to_owned()),
            None => {}
        }
    }
    Err("no answer came in two minutes".to_owned())
}

/// This program, or from the desktop app the command beside it.
fn command_line() -> Result<PathBuf, Problem> {
    let program = env::current_exe().map_err(Problem::internal)?;
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    Ok(program.with_file_name(name.replace("-desktop", "")))
}
