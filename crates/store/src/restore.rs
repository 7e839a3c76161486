//! Restoring a backup. Everything is checked before anything is put in place, and nothing that
//! is here already is lost.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use sa_record::{Code, Problem, RunId, Watcher};
use serde::Serialize;
use utoipa::ToSchema;
use walkdir::WalkDir;

use crate::disk::{OrProblem, if_present, is_reserved_name, names_in};
use crate::files::require_room;
use crate::{BackedUpRun, Backup, Bundle, Replay, RunFolder, Store};

#[derive(Clone, Debug, Default, Serialize, ToSchema)]
pub struct Restored {
    pub restored: Vec<RunId>,
    /// Runs that are here already, as far along as in the backup or further.
    pub present: Vec<RunId>,
    /// Runs whose copy here has gone another way than the backup's. They were left alone.
    pub conflicts: Vec<RunId>,
    /// Where damaged or earlier copies of restored runs were put.
    #[schema(value_type = Vec<String>)]
    pub set_aside: Vec<PathBuf>,
    /// Plugins that were brought back, as Installed.
    pub plugins: Vec<String>,
}

enum Comparison {
    Absent,
    Superseded,
    Present,
    Conflict,
}

impl Store {
    /// `reviewed` names the plugins that a study can enable just by leasing them.
    pub fn restore(
        &self,
        zip: &Path,
        reviewed: &[&str],
        watcher: &dyn Watcher,
    ) -> Result<Restored, Problem> {
        let _alone = self.lock_storage()?;
        let scratch = self.scratch_dir();
        let restored = self.stage(zip, &scratch, watcher).and_then(|backup| {
            watcher.say("Putting everything in place");
            let plugins = scratch.join("plugins");
            reviewed
                .iter()
                .try_for_each(|id| self.drop_locks(&plugins.join(id)))?;
            self.put_in_place(&backup, &scratch)
        });
        if_present(self.disk.remove(&scratch)).or_cannot("remove", &scratch)?;
        restored
    }

    fn stage(&self, zip: &Path, scratch: &Path, watcher: &dyn Watcher) -> Result<Backup, Problem> {
        let mut bundle = Bundle::open(zip)?;
        let backup = Backup::read(&mut bundle)?;
        let mut paths = backup.files.iter().map(|file| &file.path);
        if let Some(path) = paths.find(|it| it.split(['/', '\\']).any(is_reserved_name)) {
            let message = format!("The backup holds {path}, a name that Windows does not allow.");
            let hint = "Restore it on Linux or macOS. Nothing was changed.";
            return Err(Problem::new(Code::Refused, message, hint));
        }
        require_room(&self.data(), backup.files.iter().map(|file| file.blob.size))?;
        for (file, n) in backup.files.iter().zip(1..) {
            watcher.say(&format!("Checking file {n} of {}", backup.files.len()));
            bundle.check(file, Some((self.disk(), &scratch.join(&file.path))))?;
        }
        backup.check_runs(&mut bundle)?;
        Ok(backup)
    }

    fn put_in_place(&self, backup: &Backup, scratch: &Path) -> Result<Restored, Problem> {
        // Plugins first, since unfinished runs need theirs.
        let plugins = self.restore_plugins(&scratch.join("plugins"))?;
        let mut outcome = Restored {
            plugins,
            ..Restored::default()
        };
        for folder in ["artifacts", "models"] {
            self.add_missing(&scratch.join(folder), &self.data().join(folder))?;
        }
        for run in &backup.runs {
            let (id, here) = (run.run_id, self.folder(run.run_id));
            let root = scratch.join("runs").join(id.to_string());
            let staged = RunFolder {
                root,
                ..here.clone()
            };
            let reports = scratch.join("reports").join(id.to_string());
            let comparison = compare(&here, &staged, run)?;
            if !matches!(comparison, Comparison::Conflict) {
                self.add_missing(&reports, &self.report_dir(id))?;
            }
            match comparison {
                Comparison::Present => outcome.present.push(id),
                Comparison::Conflict => outcome.conflicts.push(id),
                Comparison::Absent | Comparison::Superseded => {
                    if here.root.exists() {
                        let name = format!("{id}-{}", Timestamp::now().as_millisecond());
                        let aside = self.data().join("set-aside").join(name);
                        self.disk.relocate(&here.root, &aside)?;
                        outcome.set_aside.push(aside);
                    }
                    self.disk.relocate(&staged.root, &here.root)?;
                    self.forget_summary(&here);
                    outcome.restored.push(id);
                }
            }
        }
        Ok(outcome)
    }

    /// A lock says what code to install, and nobody would be asked before that ran.
    fn drop_locks(&self, plugin: &Path) -> Result<(), Problem> {
        let files = WalkDir::new(plugin)
            .min_depth(2)
            .max_depth(2)
            .into_iter()
            .flatten();
        let mut locks = files.filter(|it| {
            it.path()
                .extension()
                .is_some_and(|it| it.eq_ignore_ascii_case("txt"))
        });
        locks.try_for_each(|it| self.disk.remove(it.path()).or_cannot("remove", it.path()))
    }

    /// A package comes back without its state, so that none of its code runs until it is enabled.
    fn restore_plugins(&self, staged: &Path) -> Result<Vec<String>, Problem> {
        let _settled = self.lock_changes()?;
        for id in names_in(staged)? {
            let state = staged.join(id).join(Self::PLUGIN_STATE_FILE);
            if state.is_file() {
                self.disk.remove(&state).or_cannot("remove", &state)?;
            }
        }
        self.add_missing(staged, &self.plugins_dir())
    }

    /// Moves over whatever `to` has nothing of that name, and gives those names.
    fn add_missing(&self, from: &Path, to: &Path) -> Result<Vec<String>, Problem> {
        let mut names = names_in(from)?;
        names.retain(|name| !to.join(name).exists());
        for name in &names {
            self.disk.relocate(&from.join(name), &to.join(name))?;
        }
        Ok(names)
    }
}

fn compare(here: &RunFolder, staged: &RunFolder, run: &BackedUpRun) -> Result<Comparison, Problem> {
    if !here.exists() {
        return Ok(Comparison::Absent);
    }
    let Some(backed_up) = run.log_digest else {
        return Ok(Comparison::Present);
    };
    let whole = |replay: Replay| here.check_all(&replay.state.artifacts).map(|()| replay);
    let held = here.is_held()?;
    Ok(match here.replay().and_then(whole) {
        Ok(replay) if replay.seq_of(backed_up).is_some() => Comparison::Present,
        _ if held => Comparison::Conflict,
        Ok(replay) if staged.replay()?.seq_of(replay.state.log_digest).is_some() => {
            Comparison::Superseded
        }
        Ok(_) => Comparison::Conflict,
        Err(problem) if problem.code == Code::Damaged => Comparison::Superseded,
        Err(problem) => return Err(problem),
    })
}
