//! The commands that back up, restore, export and move research.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use console::style;
use indicatif::HumanBytes;
use sa_record::{Digest, Problem, count};
use sa_runtime::{Moved, Restored, Storage, ZipKind, ZipVerification};
use serde_json::json;

use crate::arguments::Run;
use crate::commands::Session;
use crate::layout::sections;
use crate::output::Exit;
use crate::watch::task;

#[derive(Subcommand)]
pub enum StorageCommand {
    /// Copy the data directory, check the copy, and switch to it
    Move {
        /// An empty or new folder
        dir: PathBuf,
        /// Then remove the old directory
        #[arg(long)]
        remove_old: bool,
    },
    /// Remove plugins' environments and indexes; they are made again when needed
    ClearCache,
    /// Replace a run that has ended by a checked backup of it alone
    Archive(Run),
}

impl Session {
    pub fn storage(&self, command: Option<StorageCommand>) -> Result<Exit, Problem> {
        let Self { runtime, output } = self;
        match command {
            None => output.show(&runtime.storage()?, usage),
            Some(StorageCommand::Move { dir, remove_old }) => {
                let given = runtime.directories().data_is_given;
                let moved = task(runtime, || runtime.move_data(&dir, remove_old))?;
                output.show(&moved, |it| after_move(it, given))
            }
            Some(StorageCommand::ClearCache) => {
                let freed = task(runtime, || runtime.clear_cache())?;
                let text = format!("Freed {}. No research was touched.", HumanBytes(freed));
                output.show(&json!({ "freed_bytes": freed }), |_| text)
            }
            Some(StorageCommand::Archive(run)) => {
                let path = task(runtime, || runtime.archive(&run.id))?;
                output.path(
                    &path,
                    "The run is now only in this ZIP; `restore` brings it back.",
                )
            }
        }
    }

    pub fn back_up(&self) -> Result<Exit, Problem> {
        let path = task(&self.runtime, || self.runtime.back_up())?;
        let note = "It holds sealed rows and other private inputs. Copy it to another disk.";
        self.output.path(&path, note)
    }

    pub fn export(&self, run: &str) -> Result<Exit, Problem> {
        let path = task(&self.runtime, || self.runtime.export(run))?;
        self.output.path(
            &path,
            "It holds the report, the result and the record; nothing private.",
        )
    }

    pub fn restore(&self, zip: &Path) -> Result<Exit, Problem> {
        let restored = task(&self.runtime, || self.runtime.restore(zip))?;
        self.output.show(&restored, after_restore)?;
        Ok(if restored.conflicts.is_empty() {
            Exit::Done
        } else {
            Exit::Failed
        })
    }

    pub fn verify_zip(&self, zip: &Path, kept: Option<Digest>) -> Result<Exit, Problem> {
        let checked = task(&self.runtime, || self.runtime.verify_zip(zip, kept))?;
        self.output.show(&checked, verified)
    }
}

fn usage(storage: &Storage) -> String {
    let bytes = &storage.bytes;
    let size = |n| vec![HumanBytes(n).to_string()];
    let folder = |path: &Path, n| vec![format!("{} ({})", path.display(), HumanBytes(n))];
    sections(vec![
        ("Data", folder(&storage.data_dir, bytes.total)),
        ("  Runs", size(bytes.runs)),
        ("  Reports", size(bytes.reports)),
        ("  Models", size(bytes.models)),
        ("  Attachments", size(bytes.attachments)),
        ("  Plugins", size(bytes.plugins)),
        ("  Exports", size(bytes.exports)),
        ("  Backups", size(bytes.backups)),
        ("  Free", size(bytes.free)),
        ("Cache", folder(&storage.cache_dir, bytes.cache)),
        ("Settings", vec![storage.config_dir.display().to_string()]),
    ])
}

fn after_move(moved: &Moved, given: bool) -> String {
    let fate = if moved.old_removed {
        "removed"
    } else {
        "kept, and no longer used"
    };
    let reminder =
        "Change --data-dir or SCIENTIFIC_AGENT_DATA_DIR, which still name the old place.";
    sections(vec![
        (
            "Moved",
            vec![format!("{}, each checked", count(moved.files, "file"))],
        ),
        ("To", vec![moved.path.display().to_string()]),
        ("From", vec![format!("{} ({fate})", moved.from.display())]),
        ("Next", Vec::from_iter(given.then(|| reminder.to_owned()))),
    ])
}

fn after_restore(restored: &Restored) -> String {
    let conflicts = restored.conflicts.iter();
    let conflicts = conflicts.map(|id| {
        format!("{id} differs from the backup's; restore that into another data directory")
    });
    let plugins = restored
        .plugins
        .iter()
        .map(|id| format!("{id}, Installed; enable it to use it"));
    let present = (!restored.present.is_empty()).then(|| count(restored.present.len(), "run"));
    sections(vec![
        ("Restored", vec![count(restored.restored.len(), "run")]),
        ("Already here", Vec::from_iter(present)),
        ("Left alone", conflicts.collect()),
        (
            "Set aside",
            restored
                .set_aside
                .iter()
                .map(|it| it.display().to_string())
                .collect(),
        ),
        ("Plugins", plugins.collect()),
    ])
}

fn verified(checked: &ZipVerification) -> String {
    let what = match checked.kind {
        ZipKind::Backup => "Verified backup",
        ZipKind::Export => "Verified export",
    };
    let damaged = checked
        .damaged_runs
        .iter()
        .map(|id| format!("{id} was damaged before it was backed up"));
    let parts = vec![
        (
            "Checked",
            vec![format!(
                "{} and {}",
                count(checked.files, "file"),
                count(checked.runs.len(), "run")
            )],
        ),
        (
            "Digest",
            checked.log_digest.iter().map(Digest::to_string).collect(),
        ),
        ("Note", damaged.collect()),
    ];
    format!("{}\n\n{}", style(what).green().bold(), sections(parts))
}
