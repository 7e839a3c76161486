//! What a contract lets a program reach.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use sa_process::{Confinement, Launch, Sandbox, resolved};
use sa_record::{Code, Contract, Problem, Visibility};
use walkdir::WalkDir;

const UNCONFINED: Confinement = Confinement {
    method: "none",
    gaps: Vec::new(),
};

/// Prepares a program that no person has vouched for, under the contract's permissions. `sandbox`
/// gives its workspace, its interpreter and the app's directories.
pub fn confine(
    program: &OsStr,
    mut sandbox: Sandbox,
    contract: &Contract,
) -> Result<(Launch, Confinement), Problem> {
    let permissions = &contract.permissions;
    for path in &permissions.read_paths {
        check_read_path(Path::new(path), &sandbox.hidden)?;
        sandbox.readable.push(path.into());
    }
    sandbox.network = permissions.network;
    sandbox.hidden.extend(originals_in_shared_memory(contract));
    match sandbox.launch(program) {
        Ok(Some(confined)) => Ok(confined),
        Ok(None) if permissions.unconfined_code => Ok((Launch::new(program), UNCONFINED)),
        Ok(None) => Err(Problem::new(
            Code::Unauthorised,
            "This system cannot confine code, and the contract does not permit `unconfined_code`.",
            "Start the study again with `permissions.unconfined_code: true`. Its code can then \
             read and change all that you can, the sealed data included.",
        )),
        Err(cause) => Err(Problem::job_failed(
            format!("The code could not be confined, and was not run: {cause}."),
            "Try again.",
        )),
    }
}

pub(crate) fn is_confined(confinement: &Confinement) -> bool {
    *confinement != UNCONFINED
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

/// Some systems have to share /dev/shm with the program, and people do keep data there. A contract
/// does not say where an attachment came from, so any file of a private one's size counts.
fn originals_in_shared_memory(contract: &Contract) -> impl Iterator<Item = PathBuf> {
    let is_private = |size| {
        let mut inputs = contract.inputs.iter();
        inputs.any(|it| it.visibility == Visibility::EvaluatorPrivate && it.size == size)
    };
    let files = WalkDir::new("/dev/shm").into_iter().flatten();
    files
        .filter(move |it| it.metadata().is_ok_and(|it| is_private(it.len())))
        .map(|it| it.into_path())
}
