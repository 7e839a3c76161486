//! A job's workspace and log. Neither is part of the record, so neither is synced.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use sa_record::{JobId, Problem, Visibility};

use crate::RunFolder;
use crate::disk::{OrProblem, if_present};

const MAX_LOG_BYTES: usize = 1 << 20;

/// Makes nothing until it is asked to. Dropping it removes the workspace.
pub struct JobFiles {
    workspace: PathBuf,
    has_workspace: bool,
    log_path: PathBuf,
    log: Option<File>,
    logged: usize,
}

impl RunFolder {
    pub fn job_files(&self, job: JobId, visibility: Visibility) -> JobFiles {
        JobFiles {
            workspace: self.workspaces().join(job.to_string()),
            has_workspace: false,
            log_path: self.job_log_path(job, visibility),
            log: None,
            logged: 0,
        }
    }

    /// What a job printed. An evaluator's is private, and reads as empty.
    pub fn job_log(&self, job: JobId) -> Result<String, Problem> {
        let path = self.job_log_path(job, Visibility::Public);
        let bytes = if_present(fs::read(&path)).or_cannot("read", &path)?;
        Ok(String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned())
    }

    /// Removes what jobs left behind when their process died.
    pub(crate) fn clear_workspaces(&self) {
        let _ = fs::remove_dir_all(self.workspaces());
    }

    fn workspaces(&self) -> PathBuf {
        self.root.join("workspace")
    }

    fn job_log_path(&self, job: JobId, visibility: Visibility) -> PathBuf {
        let logs = self.root.join("logs");
        match visibility {
            Visibility::Public => logs.join(format!("{job}.log")),
            Visibility::EvaluatorPrivate => logs.join("private").join(format!("{job}.log")),
        }
    }
}

impl JobFiles {
    pub fn workspace(&mut self) -> Result<PathBuf, Problem> {
        fs::create_dir_all(&self.workspace).or_cannot("create", &self.workspace)?;
        self.has_workspace = true;
        Ok(self.workspace.clone())
    }

    pub fn log_path(&self) -> &std::path::Path {
        &self.log_path
    }

    /// A log that cannot be written is no reason to fail a job.
    pub fn log(&mut self, text: &str) {
        if text.is_empty() || self.logged >= MAX_LOG_BYTES {
            return;
        }
        if self.log.is_none() {
            let folder = self.log_path.parent().map(fs::create_dir_all);
            self.log = folder.and_then(|_| File::create(&self.log_path).ok());
        }
        let kept = &text[..text.floor_char_boundary(MAX_LOG_BYTES - self.logged)];
        self.logged += text.len();
        let ending = if self.logged >= MAX_LOG_BYTES {
            "\n[The log ends at 1 MiB.]\n"
        } else {
            ""
        };
        if let Some(log) = &mut self.log {
            let _ = write!(log, "{kept}{ending}");
        }
    }
}

impl Drop for JobFiles {
    fn drop(&mut self) {
        if self.has_workspace {
            let _ = fs::remove_dir_all(&self.workspace);
        }
    }
}
