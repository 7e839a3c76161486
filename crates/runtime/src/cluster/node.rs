//! One job on a cluster's node: the same capability as here, with a ticket in place of a run.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use sa_record::{
    Artifact, Contract, Fields, JobContext, JobOutput, Problem, RunState, Stop, Workspace,
};
use sa_store::{Blob, OrProblem};

use super::exchange::{
    Receipt, Task, Ticket, directories, note_submitted, open_checked, write_whole,
};
use crate::Runtime;
use crate::execution::hand_over;
use crate::runtime::lock;

const MOST_LOG_BYTES: u64 = 1 << 20;

struct Node<'a> {
    task: &'a Task,
    ticket: Ticket,
    log: File,
    made: Mutex<Vec<(String, String, Blob)>>,
}

/// Does one task of the job array whose folder this is, and leaves its result there.
pub fn work_on_node(array: &Path, task: usize) -> Result<(), Problem> {
    let task = Task::at(array.to_owned(), task);
    note_submitted(array)?;
    // Made only once, so that no task is ever done twice.
    let log = File::create_new(task.file("log.txt")).or_cannot("create", &task.file("log.txt"))?;
    let result = work(array, &task, log);
    let _ = fs::remove_dir_all(task.file("workspace"));
    let result = serde_json::to_vec(&result).map_err(Problem::internal)?;
    write_whole(&task.result(), &mut &result[..])
}

fn work(array: &Path, task: &Task, log: File) -> Result<Receipt, Problem> {
    let ticket = fs::read(task.file("ticket.json")).or_cannot("read", &task.file("ticket.json"))?;
    let ticket: Ticket = serde_json::from_slice(&ticket).map_err(Problem::internal)?;
    let runtime = Runtime::open(directories(array.parent().unwrap_or(array)))?;
    let registry = runtime.registry_of(&ticket.contract)?;
    let lease = ticket.contract.capabilities.first();
    let offer =
        registry.leased(lease.ok_or_else(|| Problem::internal("a ticket has no lease"))?)?;
    let node = Node {
        task,
        ticket,
        log,
        made: Mutex::default(),
    };
    let JobOutput { outputs, metrics } = offer.capability().execute(&node)?;
    let artifacts = std::mem::take(&mut *lock(&node.made));
    Ok(Receipt {
        outputs,
        metrics,
        artifacts,
    })
}

impl Node<'_> {
    fn open(&self, artifact: &Artifact) -> Result<File, Problem> {
        let (sha256, size) = (artifact.sha256, artifact.size);
        open_checked(
            &self.task.input(artifact),
            Blob { sha256, size },
            &artifact.name,
        )
    }
}

impl JobContext for Node<'_> {
    fn contract(&self) -> &Contract {
        &self.ticket.contract
    }

    fn inputs(&self) -> &Fields {
        &self.ticket.inputs
    }

    fn has(&self, input: &str) -> bool {
        self.ticket.artifacts.contains_key(input)
    }

    fn read(&self, _input: &str) -> Result<Vec<u8>, Problem> {
        Err(only_programs())
    }

    fn create(&self, name: &str, kind: &str, content: &mut dyn Read) -> Result<(), Problem> {
        let new = self.task.file("outputs/new");
        write_whole(&new, content)?;
        let blob = File::open(&new)
            .and_then(|mut it| Blob::of(&mut it))
            .or_cannot("read", &new)?;
        fs::rename(&new, self.task.output(&blob)).or_cannot("move", &new)?;
        lock(&self.made).push((name.to_owned(), kind.to_owned(), blob));
        Ok(())
    }

    fn progress(&self, _fraction: f64, _message: &str) {}

    /// Slurm ends the whole process instead.
    fn stop(&self) -> Option<Stop> {
        None
    }

    fn record(&self) -> Result<RunState, Problem> {
        Err(only_programs())
    }

    fn workspace(&self) -> Option<&dyn Workspace> {
        Some(self)
    }
}

impl Workspace for Node<'_> {
    fn path(&self) -> Result<PathBuf, Problem> {
        let path = self.task.file("workspace");
        fs::create_dir_all(&path)
            .or_cannot("create", &path)
            .map(|()| path)
    }

    fn copy_inputs(&self, folder: &Path) -> Result<BTreeMap<String, PathBuf>, Problem> {
        let copy = |(input, artifact): (&String, &Artifact)| {
            let path = hand_over(folder, input, &artifact.kind, &mut self.open(artifact)?)?;
            Ok((input.clone(), path))
        };
        self.ticket.artifacts.iter().map(copy).collect()
    }

    fn log(&self, text: &str) {
        if self
            .log
            .metadata()
            .is_ok_and(|it| it.len() < MOST_LOG_BYTES)
        {
            let _ = (&self.log).write_all(text.as_bytes());
        }
    }
}

fn only_programs() -> Problem {
    Problem::internal("a job on a node asked for more than its files")
}
