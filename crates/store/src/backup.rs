//! Backups: the research in a data directory as one ZIP, consistent even while runs are active.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use sa_record::{APP_VERSION, Code, Digest, FORMAT, Problem, RunId, RunSummary, Watcher};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::disk::{OrProblem, if_present, names_in};
use crate::files::{DataFile, RESEARCH};
use crate::place::newer_format;
use crate::{Bundle, BundleWriter, FileDigest, RunFolder, Store};

const NOTICE: &str = "This backup holds sealed rows and other private inputs. Keep it as you \
                      would the data directory; to hand a result over, use an export.";

/// `backup.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Backup {
    pub format: u32,
    pub app_version: String,
    pub created_at: Timestamp,
    pub notice: String,
    pub runs: Vec<BackedUpRun>,
    pub files: Vec<FileDigest>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BackedUpRun {
    pub run_id: RunId,
    /// None for a run that was damaged already, and is kept as it was.
    pub log_digest: Option<Digest>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct BackupFile {
    #[schema(value_type = String)]
    pub path: PathBuf,
    pub name: String,
    pub size: u64,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
}

impl Store {
    /// Backs up every run, attachment, model, report and installed plugin.
    pub fn back_up(&self, watcher: &dyn Watcher) -> Result<(PathBuf, Backup), Problem> {
        let _alone = self.lock_storage()?;
        let runs = self.runs()?;
        self.write_backup("backup", &runs, watcher, |zip| {
            for folder in RESEARCH
                .iter()
                .filter(|&&it| it != "runs" && it != "reports")
            {
                watcher.say(&format!("Copying {folder}"));
                let _settled = (*folder == "plugins")
                    .then(|| self.lock_changes())
                    .transpose()?;
                self.add_folder(zip, &self.data().join(folder))?;
            }
            Ok(())
        })
    }

    /// Backs up one run that has ended, checks the backup, and only then removes the run.
    pub fn archive(&self, summary: &RunSummary, watcher: &dyn Watcher) -> Result<PathBuf, Problem> {
        let _alone = self.lock_storage()?;
        let run = &self.folder(summary.run_id);
        let runs = std::slice::from_ref(run);
        let (path, _) = self.write_backup(&format!("run-{}", run.id), runs, watcher, |_| Ok(()))?;
        watcher.say("Checking the archive");
        Backup::verify(&mut Bundle::open(&path)?, watcher)?;
        self.note_archived(summary)?;
        // Renamed first, so that no crash leaves part of a run behind.
        let scratch = self.scratch_dir();
        self.disk.relocate(&run.root, &scratch.join("archived"))?;
        for gone in [scratch, self.report_dir(run.id)] {
            if_present(self.disk.remove(&gone)).or_cannot("remove", &gone)?;
        }
        self.forget_summary(run);
        Ok(path)
    }

    /// Newest first.
    pub fn backups(&self) -> Result<Vec<BackupFile>, Problem> {
        let folder = self.exports_dir().join("backups");
        let describe = |name: String| {
            let path = folder.join(&name);
            let metadata = path.metadata().ok().filter(|_| name.ends_with(".zip"))?;
            let created_at = metadata.modified().ok()?.try_into().ok()?;
            Some(BackupFile {
                path,
                name,
                size: metadata.len(),
                created_at,
            })
        };
        let mut backups: Vec<_> = names_in(&folder)?
            .into_iter()
            .filter_map(describe)
            .collect();
        backups.sort_by_key(|it| Reverse(it.created_at));
        Ok(backups)
    }

    fn write_backup(
        &self,
        stem: &str,
        runs: &[RunFolder],
        watcher: &dyn Watcher,
        add_the_rest: impl FnOnce(&mut BundleWriter) -> Result<(), Problem>,
    ) -> Result<(PathBuf, Backup), Problem> {
        let created_at = Timestamp::now();
        let when = created_at
            .strftime("%Y%m%d-%H%M%S%.3f")
            .to_string()
            .replace('.', "-");
        self.write_bundle_locked(
            &Path::new("backups").join(format!("{stem}-{when}.zip")),
            |zip| {
                let mut kept = Vec::new();
                for (run, n) in runs.iter().zip(1..) {
                    watcher.say(&format!("Copying run {n} of {}", runs.len()));
                    let log_digest = self.add_run(zip, run)?;
                    kept.push(BackedUpRun {
                        run_id: run.id,
                        log_digest,
                    });
                    self.add_folder(zip, &self.report_dir(run.id))?;
                }
                add_the_rest(zip)?;
                let backup = Backup {
                    format: FORMAT,
                    app_version: APP_VERSION.to_owned(),
                    created_at,
                    notice: NOTICE.to_owned(),
                    runs: kept,
                    files: std::mem::take(&mut zip.files),
                };
                zip.add_json(Backup::MANIFEST, &backup)?;
                Ok(backup)
            },
        )
    }

    /// Takes the head, then the log as far as it is whole, then the artifacts: each only ever
    /// names what was on disk before it. Gives the log's digest if the run is whole.
    fn add_run(&self, zip: &mut BundleWriter, run: &RunFolder) -> Result<Option<Digest>, Problem> {
        let (head_path, log_path) = (run.head_path(), run.log_path());
        let head = if_present(fs::read(&head_path)).or_cannot("read", &head_path)?;
        let replay = match run.replay() {
            Err(problem) if problem.code == Code::Storage => return Err(problem),
            replay => replay.ok(),
        };
        let first = zip.files.len();
        let inbox = run.root.join("interactions");
        for file in self.directories().files_under(&run.root)? {
            match (&head, &replay) {
                (Some(head), _) if file.path == head_path => {
                    _ = zip.add_bytes(&file.name(), head)?
                }
                (_, Some(replay)) if file.path == log_path => add_file(zip, &file, replay.end())?,
                _ if file.path == head_path || file.path.starts_with(&inbox) => {}
                _ => add_file(zip, &file, file.size)?,
            }
        }
        let whole =
            replay.filter(|it| lacking(run, &it.state, &by_path(&zip.files[first..])).is_none());
        Ok(whole.map(|replay| replay.state.log_digest))
    }

    fn add_folder(&self, zip: &mut BundleWriter, folder: &Path) -> Result<(), Problem> {
        let files = self.directories().files_under(folder)?;
        files
            .iter()
            .try_for_each(|file| add_file(zip, file, file.size))
    }
}

impl Backup {
    pub const MANIFEST: &str = "backup.json";

    /// Checks every file's digest, and that each run's chain and artifacts are whole.
    pub fn verify(bundle: &mut Bundle, watcher: &dyn Watcher) -> Result<Self, Problem> {
        let backup = Self::read(bundle)?;
        for (file, n) in backup.files.iter().zip(1..) {
            watcher.say(&format!("Checking file {n} of {}", backup.files.len()));
            bundle.check(file, None)?;
        }
        backup.check_runs(bundle)?;
        Ok(backup)
    }

    /// The manifest, if it lists exactly what the ZIP holds.
    pub(crate) fn read(bundle: &mut Bundle) -> Result<Self, Problem> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        if !bundle.has(Self::MANIFEST) {
            let message = "The ZIP is not a backup: it has no backup.json.";
            return Err(Problem::new(
                Code::InvalidInput,
                message,
                "Backups are in exports/backups.",
            ));
        }
        let Versioned { format } = bundle.manifest(Self::MANIFEST)?;
        if format > FORMAT {
            return Err(newer_format("The backup", format));
        }
        let backup: Self = bundle.manifest(Self::MANIFEST)?;
        bundle.check_names(Self::MANIFEST, &backup.files)?;
        let is_research = |path: &str| {
            path.split_once('/')
                .is_some_and(|(top, _)| RESEARCH.contains(&top))
        };
        match backup.files.iter().find(|file| !is_research(&file.path)) {
            Some(file) => {
                Err(bundle.damaged(format_args!("{} has no place in a backup", file.path)))
            }
            None => Ok(backup),
        }
    }

    pub(crate) fn check_runs(&self, bundle: &mut Bundle) -> Result<(), Problem> {
        let files = by_path(&self.files);
        for BackedUpRun { run_id, log_digest } in
            self.runs.iter().filter(|it| it.log_digest.is_some())
        {
            let log = files.get(&*format!("runs/{run_id}/events/events.jsonl"));
            let log = log.ok_or_else(|| bundle.damaged(format_args!("run {run_id} has no log")))?;
            bundle.with_log(*run_id, log, |run, replay| {
                if Some(replay.state.log_digest) != *log_digest {
                    return Err(run.damaged("its log is not the one that was backed up"));
                }
                let lacking = lacking(run, &replay.state, &files);
                lacking.map_or(Ok(()), |name| {
                    Err(run.damaged(format_args!("{name} is missing or changed")))
                })
            })?;
        }
        Ok(())
    }
}

fn add_file(zip: &mut BundleWriter, file: &DataFile, size: u64) -> Result<(), Problem> {
    // An attachment may expire, or a workspace's file go, between listing and reading.
    let Some(content) = if_present(File::open(&file.path)).or_cannot("read", &file.path)? else {
        return Ok(());
    };
    zip.add(&file.name(), &mut content.take(size), size, file.executable)
        .map(drop)
}

fn by_path(files: &[FileDigest]) -> HashMap<&str, &FileDigest> {
    files.iter().map(|file| (&*file.path, file)).collect()
}

/// The first of a run's artifacts that is not among `files` with the right digest.
fn lacking(
    run: &RunFolder,
    state: &sa_record::RunState,
    files: &HashMap<&str, &FileDigest>,
) -> Option<String> {
    state.artifacts.iter().find_map(|artifact| {
        let folder = if artifact.is_public() { "" } else { "private/" };
        let name = format!("runs/{}/artifacts/{folder}{}", run.id, artifact.sha256);
        let kept = files
            .get(&*name)
            .is_some_and(|file| file.blob.sha256 == artifact.sha256);
        (!kept).then_some(name)
    })
}
