//! Moving the data directory: copy, verify, switch, and only then remove the old one.
//! Killed at any point, the settings name a whole copy.

use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use std::sync::PoisonError;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use sa_record::{Code, Problem, Watcher};
use serde::Serialize;
use utoipa::ToSchema;
use walkdir::WalkDir;

use crate::directories::Location;
use crate::disk::{OrProblem, if_present, names_in};
use crate::files::{DataFile, RESEARCH, require_room, resolved, write_file};
use crate::lock::Lock;
use crate::place::{FORMAT_FILE, LOCK_FILE, PARTIAL_FILE, Place};
use crate::{Blob, Directories, Store};

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Moved {
    #[schema(value_type = String)]
    pub from: PathBuf,
    #[schema(value_type = String)]
    pub path: PathBuf,
    pub files: usize,
    pub old_removed: bool,
    /// Whether the settings now name the new place. They are left alone if they name a third
    /// directory, which this process was told not to use.
    pub remembered: bool,
}

impl Store {
    /// The caller sees to it that nothing in this process writes meanwhile.
    pub fn move_to(
        &self,
        to: &Path,
        remove_old: bool,
        watcher: &dyn Watcher,
    ) -> Result<Moved, Problem> {
        let old = self.directories();
        let to = path::absolute(to).or_cannot("use", to)?;
        check_destination(&old, &to)?;
        if !self.with_lock(Lock::try_alone)? {
            let message = "Another process is using the data directory.";
            return Err(refusal(
                message,
                "Close the app, and stop `serve` and any running study.",
            ));
        }
        let switched = self.copy_and_switch(&old, &to, watcher);
        let (place, files, remembered) =
            switched.inspect_err(|_| drop(self.with_lock(Lock::share)))?;
        let mut current = self.place.write().unwrap_or_else(PoisonError::into_inner);
        let left = std::mem::replace(&mut *current, place);
        drop(current);
        if remove_old {
            watcher.say("Removing the old copy");
            self.remove_copy(left, &files)?;
        }
        Ok(Moved {
            from: old.data,
            path: to,
            files: files.len(),
            old_removed: remove_old,
            remembered,
        })
    }

    fn with_lock<T>(&self, change: impl FnOnce(&Lock) -> std::io::Result<T>) -> Result<T, Problem> {
        let place = self.place.read().unwrap_or_else(PoisonError::into_inner);
        change(&place.lock).or_cannot("lock", &place.directories.data)
    }

    fn copy_and_switch(
        &self,
        old: &Directories,
        to: &Path,
        watcher: &dyn Watcher,
    ) -> Result<(Place, Vec<DataFile>, bool), Problem> {
        let files = old.files_under(&old.data)?;
        let partial = to.join(PARTIAL_FILE);
        if partial.exists() {
            for name in RESEARCH.iter().chain(&["exports"]) {
                if_present(self.disk.remove(&to.join(name))).or_cannot("clear", to)?;
            }
        }
        require_room(to, files.iter().map(|file| file.size))?;
        self.disk.ensure_dir(to)?;
        self.disk.replace(&partial, b"")?;
        let done = AtomicUsize::new(0);
        files.par_iter().try_for_each(|file| {
            let n = done.fetch_add(1, Ordering::Relaxed) + 1;
            watcher.say(&format!("Copying and checking file {n} of {}", files.len()));
            self.copy_checked(file, &to.join(&file.relative))
        })?;
        let usual = old.usual_data()?;
        let names_another = resolved(&usual) != resolved(&old.data)
            && (usual.join(FORMAT_FILE).exists() || old.configured_data()?.is_some());
        let new = Directories {
            data: to.to_owned(),
            ..old.clone()
        };
        let lock = Lock::shared(&to.join(LOCK_FILE))?;
        if !names_another {
            let location = serde_json::to_vec_pretty(&Location {
                data_dir: to.to_owned(),
            });
            self.disk
                .replace(&old.location_file(), &location.map_err(Problem::internal)?)?;
        }
        let unmarked = if_present(self.disk.remove(&partial)).and_then(|_| self.disk.sync_dir(to));
        // Once the settings name the copy the move has happened, and opening it clears the mark.
        if names_another {
            unmarked.or_cannot("remove", &partial)?;
        }
        Ok((
            Place {
                directories: new,
                lock,
            },
            files,
            !names_another,
        ))
    }

    fn copy_checked(&self, file: &DataFile, to: &Path) -> Result<(), Problem> {
        let mut original = File::open(&file.path).or_cannot("read", &file.path)?;
        let written = write_file(self.disk(), to, &mut original, file.executable)?;
        let found = File::open(to).and_then(|mut copy| Blob::of(&mut copy));
        if found.or_cannot("read", to)? != written {
            let message = format!("The copy {} differs from its original.", to.display());
            return Err(Problem::new(
                Code::Storage,
                message,
                "Choose another disk. The old directory is still in use.",
            ));
        }
        Ok(())
    }

    /// Removes what was copied, and the folders that this empties. Anything else stays.
    fn remove_copy(&self, old: Place, files: &[DataFile]) -> Result<(), Problem> {
        let data = old.directories.data.clone();
        self.disk.replace(&data.join(PARTIAL_FILE), b"")?;
        let real = resolved(&data);
        // What a link leads to is not this directory's to remove.
        let own = files
            .iter()
            .filter(|file| resolved(&file.path) == real.join(&file.relative));
        for DataFile { path, .. } in own {
            if_present(self.disk.remove(path)).or_cannot("remove", path)?;
        }
        drop(old);
        let runs = names_in(&data.join("runs"))?
            .into_iter()
            .map(|id| data.join("runs").join(id));
        let of_runs = runs.flat_map(|run| [run.join("workspace"), run.join("state").join("lock")]);
        let marks = [
            ".scratch",
            ".changes.lock",
            ".storage.lock",
            LOCK_FILE,
            PARTIAL_FILE,
        ];
        for path in of_runs.chain(marks.map(|name| data.join(name))) {
            let _ = self.disk.remove(&path);
        }
        for entry in WalkDir::new(&data)
            .contents_first(true)
            .into_iter()
            .flatten()
        {
            let _ = fs::remove_dir(entry.path());
        }
        Ok(())
    }
}

fn check_destination(old: &Directories, to: &Path) -> Result<(), Problem> {
    let (from, real) = (resolved(&old.data), resolved(to));
    let shown = to.display();
    if real.starts_with(&from) || from.starts_with(&real) {
        let message = format!("{shown} is the data directory, is inside it, or holds it.");
        return Err(refusal(message, "Choose a folder apart from it."));
    }
    if real.starts_with(resolved(&old.rebuildable())) {
        return Err(refusal(
            format!("{shown} is in the cache."),
            "Choose a lasting folder.",
        ));
    }
    // File managers and file systems put these in any folder.
    let litter = [
        ".DS_Store",
        "desktop.ini",
        "Thumbs.db",
        "lost+found",
        LOCK_FILE,
    ];
    let names = names_in(to)?;
    let is_ours = names.iter().any(|name| name == PARTIAL_FILE);
    let in_the_way = |name: &String| !litter.contains(&&**name) && !name.ends_with(".tmp");
    if !is_ours && names.iter().any(in_the_way) {
        return Err(refusal(
            format!("{shown} is not empty."),
            "Choose an empty or new folder.",
        ));
    }
    Ok(())
}

fn refusal(message: impl Into<String>, hint: &str) -> Problem {
    Problem::new(Code::Refused, message, hint)
}
