//! What a program that no person has vouched for may reach.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use sa_process::{Confinement, Launch, Sandbox, resolved};
use sa_record::{Code, Contract, Permissions, Problem, Visibility};
use sa_store::Directories;
use walkdir::WalkDir;

use crate::{Enclosure, Plugins};

#[derive(Default)]
pub struct Access {
    pub permissions: Permissions,
    /// The sizes of the private attachments.
    private_sizes: Vec<u64>,
}

impl Access {
    pub fn of(contract: &Contract) -> Self {
        let inputs = contract.inputs.iter();
        let private = inputs.filter(|it| it.visibility == Visibility::EvaluatorPrivate);
        Self {
            permissions: contract.permissions.clone(),
            private_sizes: private.map(|it| it.size).collect(),
        }
    }

    /// No more than `needed`. Our own templates may run where nothing can confine them.
    pub fn narrowed(mut self, needed: &Permissions, has_study_code: bool) -> Self {
        let allowed = &mut self.permissions;
        allowed.network &= needed.network;
        allowed
            .read_paths
            .retain(|it| needed.read_paths.contains(it));
        allowed.unconfined_code |= !has_study_code;
        self
    }

    /// Some systems have to share /dev/shm with the program, and people do keep data there. A
    /// contract does not say where an attachment came from, so any file of a private one's size counts.
    fn originals_in_shared_memory(&self) -> impl Iterator<Item = PathBuf> {
        let is_private = |size| self.private_sizes.contains(&size);
        let files = WalkDir::new("/dev/shm").into_iter().flatten();
        files
            .filter(move |it| it.metadata().is_ok_and(|it| is_private(it.len())))
            .map(|it| it.into_path())
    }
}

impl Plugins {
    /// Prepares `program` to run in `enclosure`. No permission opens the app's own directories,
    /// but `readable` may lie inside them.
    pub fn confine(
        &self,
        program: &OsStr,
        enclosure: &Enclosure,
        mut readable: Vec<PathBuf>,
        access: &Access,
    ) -> Result<(Launch, Confinement), Problem> {
        let permissions = &access.permissions;
        let Directories {
            data,
            cache,
            config,
            ..
        } = self.0.store.directories();
        let mut hidden = vec![data, cache, config];
        for path in &permissions.read_paths {
            check_read_path(Path::new(path), &hidden)?;
            readable.push(path.into());
        }
        hidden.extend(access.originals_in_shared_memory());
        let sandbox = Sandbox {
            workspace: enclosure.root.clone(),
            readable,
            hidden,
            network: permissions.network,
        };
        let (launch, confinement) = match sandbox.launch(program) {
            Ok(Some(confined)) => confined,
            Ok(None) if permissions.unconfined_code => (Launch::new(program), Confinement::NONE),
            Ok(None) => {
                return Err(Problem::new(
                    Code::Unauthorised,
                    "This system cannot confine code, and the contract does not permit `unconfined_code`.",
                    "Start the study again with `permissions.unconfined_code: true`. Its code can then \
                     read and change all that you can, the sealed data included.",
                ));
            }
            Err(cause) => {
                let message = format!("The code could not be confined, and was not run: {cause}.");
                return Err(Problem::job_failed(message, "Try again."));
            }
        };
        Ok((enclosure.house(launch), confinement))
    }
}

fn check_read_path(path: &Path, hidden: &[PathBuf]) -> Result<(), Problem> {
    let real = resolved(path);
    let overlaps = |it: &PathBuf| it.starts_with(&real) || real.starts_with(it);
    let flaw = match hidden.iter().map(|it| resolved(it)).find(overlaps) {
        Some(own) => format!("would open {}, which stays hidden", own.display()),
        None if real.starts_with("/proc") => "would open other processes".to_owned(),
        None if !real.exists() => "does not exist".to_owned(),
        None => return Ok(()),
    };
    Err(Problem::new(
        Code::Unauthorised,
        format!("{} in `read_paths` {flaw}.", path.display()),
        "Start the study again, and name only the files or folders that its code needs.",
    ))
}
