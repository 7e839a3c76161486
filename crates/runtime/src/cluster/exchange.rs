//! A run's folder on the shared file system. Only public artifacts can be put in it.
//!
//! ```text
//! cache/                          environments, which runs share
//! <run>/data/                     the leased plugins, with their locks
//! <run>/inputs/<sha256>
//! <run>/<array>/submitted
//! <run>/<array>/results/<task>    written last, in one rename
//! <run>/<array>/<task>/           ticket.json, log.txt, slurm.txt, outputs/<sha256>
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, DirBuilder, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use sa_record::{
    Artifact, Capability, Clearance, Compute, Contract, Fields, JobContext, JobOutput, Metrics,
    Problem, RunState, Watcher,
};
use sa_store::{Blob, Directories, OrProblem, RunFolder, names_in};
use serde::{Deserialize, Serialize};

use crate::Runtime;

pub(crate) struct Exchange {
    pub compute: Compute,
    root: PathBuf,
}

/// All that a node is told of one job.
#[derive(Serialize, Deserialize)]
pub(crate) struct Ticket {
    /// With the job's own lease, and nothing of the request or the Reasoner.
    pub contract: Contract,
    pub inputs: Fields,
    pub artifacts: BTreeMap<String, Artifact>,
}

/// What a node reports of a job that succeeded.
#[derive(Serialize, Deserialize)]
pub(super) struct Receipt {
    pub outputs: Fields,
    pub metrics: Metrics,
    /// Each one's name, type and content.
    pub artifacts: Vec<(String, String, Blob)>,
}

/// One task's files. As a capability, it hands in what the node left there.
pub(crate) struct Task {
    array: PathBuf,
    number: usize,
}

impl Ticket {
    pub fn new(
        contract: &Contract,
        capability: &str,
        inputs: Fields,
        artifacts: BTreeMap<String, Artifact>,
    ) -> Self {
        let contract = Contract {
            goal: String::new(),
            inputs: contract.inputs.clone(),
            table: contract.table.clone(),
            tool: None,
            capabilities: Vec::from_iter(contract.lease(capability).cloned()),
            acceptance: Vec::new(),
            permissions: contract.permissions.clone(),
            reasoner: Default::default(),
            proposal: None,
            compute: None,
            asked: None,
            ..*contract
        };
        Self {
            contract,
            inputs,
            artifacts,
        }
    }
}

impl Exchange {
    /// `None` for a run with no cluster.
    pub fn of(run: &RunState) -> Option<Self> {
        let compute = run.contract.compute.clone()?;
        let root = Path::new(compute.work_dir.as_ref()?).join(run.id.to_string());
        Some(Self { compute, root })
    }

    pub fn array(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub fn task(&self, array: &str, number: usize) -> Task {
        Task::at(self.array(array), number)
    }

    pub fn post(
        &self,
        array: &str,
        task: usize,
        ticket: &Ticket,
        from: &RunFolder,
    ) -> Result<(), Problem> {
        let task = self.task(array, task);
        for folder in [
            self.root.join("inputs"),
            task.array.join("results"),
            task.file("outputs"),
        ] {
            let mut builder = DirBuilder::new();
            // Others use the cluster too.
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
            builder
                .recursive(true)
                .create(&folder)
                .or_cannot("create", &folder)?;
        }
        for artifact in ticket
            .artifacts
            .values()
            .filter(|it| !task.input(it).exists())
        {
            write_whole(
                &task.input(artifact),
                &mut from.open(artifact, Clearance::PUBLIC)?,
            )?;
        }
        let ticket = serde_json::to_vec(ticket).map_err(Problem::internal)?;
        write_whole(&task.file("ticket.json"), &mut &ticket[..])
    }

    /// Installs what these jobs need where the nodes can see it, since they may have no network.
    pub fn equip(
        &self,
        runtime: &Runtime,
        tickets: &[Ticket],
        watcher: &dyn Watcher,
    ) -> Result<(), Problem> {
        let config = runtime.directories().config;
        let there = Runtime::open(Directories {
            config,
            ..directories(&self.root)
        })?
        .plugins;
        let leases = tickets.iter().flat_map(|it| &it.contract.capabilities);
        let packaged = leases.filter(|it| it.directory.is_none());
        let packages: BTreeSet<_> = packaged
            .map(|it| (&it.provider, it.package_sha256))
            .collect();
        for (id, package) in packages {
            let Some(package) = package else {
                let lists = tickets
                    .iter()
                    .map(|it| it.inputs.get("requirements").map(Vec::deserialize));
                for list in
                    BTreeSet::from_iter(lists.map(|it| it.and_then(Result::ok).unwrap_or_default()))
                {
                    // It is for the job that needs it to say that it is lacking.
                    drop(there.script_environment(&list, watcher));
                }
                continue;
            };
            runtime.plugins.lend(id, package, &there, watcher)?;
        }
        Ok(())
    }

    pub fn note_submitted(&self, array: &str) -> Result<(), Problem> {
        note_submitted(&self.array(array))
    }

    pub fn was_submitted(&self, array: &str) -> bool {
        self.array(array)
            .join("submitted")
            .try_exists()
            .unwrap_or(true)
    }

    pub fn finished_tasks(&self, array: &str) -> BTreeSet<usize> {
        let names = names_in(&self.array(array).join("results")).unwrap_or_default();
        names.iter().filter_map(|it| it.parse().ok()).collect()
    }

    /// All of it is in the record by now.
    pub fn remove(&self) {
        let _ = fs::remove_dir_all(&self.root);
    }
}

impl Task {
    pub(super) fn at(array: PathBuf, number: usize) -> Self {
        Self { array, number }
    }

    pub(super) fn file(&self, name: &str) -> PathBuf {
        self.array.join(self.number.to_string()).join(name)
    }

    pub(super) fn input(&self, artifact: &Artifact) -> PathBuf {
        self.array
            .with_file_name("inputs")
            .join(artifact.sha256.to_string())
    }

    pub(super) fn output(&self, blob: &Blob) -> PathBuf {
        self.file("outputs").join(blob.sha256.to_string())
    }

    pub(super) fn result(&self) -> PathBuf {
        self.array.join("results").join(self.number.to_string())
    }

    /// Why it has no result, from what Slurm says of it and what it printed last.
    pub fn loss(&self, standing: Option<&str>) -> Problem {
        let printed = fs::read_to_string(self.file("slurm.txt")).unwrap_or_default();
        let last = printed.lines().rfind(|it| !it.trim().is_empty());
        let last = last.map(|it| format!("\n{it:.500}")).unwrap_or_default();
        let how = standing.map_or("Slurm no longer knows the job".to_owned(), |it| {
            format!("Slurm ended the job as {it}")
        });
        let hint = "Check `time` and `memory` under `compute`, and that the nodes see `work_dir` and this program.";
        Problem::job_failed(format!("{how}, and it left no result.{last}"), hint)
    }
}

impl Capability for Task {
    fn execute(&self, job: &dyn JobContext) -> Result<JobOutput, Problem> {
        let log = fs::read_to_string(self.file("log.txt")).unwrap_or_default();
        job.workspace().inspect(|it| it.log(&log));
        let result = fs::read(self.result()).or_cannot("read", &self.result())?;
        let result: Result<Receipt, Problem> =
            serde_json::from_slice(&result).map_err(|_| altered("Its result"))?;
        let Receipt {
            outputs,
            metrics,
            artifacts,
        } = result?;
        for (name, kind, blob) in artifacts {
            job.create(
                &name,
                &kind,
                &mut open_checked(&self.output(&blob), blob, &name)?,
            )?;
        }
        Ok(JobOutput { outputs, metrics })
    }
}

/// The app's directories, as the nodes of the run at `root` have them.
pub(super) fn directories(root: &Path) -> Directories {
    Directories {
        cache: root.with_file_name("cache"),
        ..Directories::under(root)
    }
}

/// A node notes it too, in case the submitter was killed before it could.
pub(super) fn note_submitted(array: &Path) -> Result<(), Problem> {
    fs::write(array.join("submitted"), "").or_cannot("write in", array)
}

pub(super) fn open_checked(path: &Path, expected: Blob, name: &str) -> Result<File, Problem> {
    let open = || -> io::Result<(Blob, File)> {
        let mut file = File::open(path)?;
        let found = Blob::of(&mut file)?;
        file.rewind().map(|()| (found, file))
    };
    let whole = open().ok().filter(|it| it.0 == expected);
    whole
        .map(|it| it.1)
        .ok_or_else(|| altered(&format!("`{name}`")))
}

/// Whoever sees the file sees all of it.
pub(super) fn write_whole(path: &Path, content: &mut dyn Read) -> Result<(), Problem> {
    let mut write = || -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        io::copy(content, &mut file)?;
        file.as_file().sync_all()?;
        Ok(file.into_temp_path().persist(path)?)
    };
    write().or_cannot("write", path)
}

fn altered(what: &str) -> Problem {
    let message =
        format!("{what} is missing from the shared folder, or does not match its digest there.");
    Problem::job_failed(message, "Nothing else may change `work_dir`.")
}
