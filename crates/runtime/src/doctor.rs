//! Checks of the set-up, each with what to do if it fails.

use std::env;

use sa_plugins::PluginState;
use sa_process::Sandbox;
use sa_record::{Code, Problem, State, count};
use serde::Serialize;

use crate::Runtime;

const LOW_SPACE_BYTES: u64 = 512 << 20;

#[derive(Clone, Debug, Serialize)]
pub struct Diagnosis {
    pub name: &'static str,
    pub status: Health,
    pub message: String,
    pub hint: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    Ok,
    /// Table studies work, and something else may not.
    Warning,
    Error,
}

impl Runtime {
    pub fn doctor(&self) -> Vec<Diagnosis> {
        use Health::{Error, Warning};
        let directories = self.directories();
        let python = self
            .plugins
            .script_environment(&[], &self.tasks.begin("doctor"));
        let checks = [
            ("data", Error, self.store.probe(&directories.data)),
            ("cache", Error, self.store.probe(&directories.cache)),
            ("settings", Error, self.store.probe(&directories.config)),
            ("space", Warning, self.check_space()),
            ("runs", Error, self.check_runs()),
            ("unfinished", Warning, self.check_interrupted()),
            ("python", Warning, python.map(|it| it.version)),
            (
                "uv",
                Warning,
                self.plugins.uv().map(|it| it.display().to_string()),
            ),
            ("confinement", Warning, check_confinement()),
            ("plugins", Warning, self.check_plugins()),
            (
                "models",
                Warning,
                self.model_profiles().map(|it| count(it.len(), "profile")),
            ),
        ];
        let diagnose = |(name, if_failed, checked)| match checked {
            Ok(message) => Diagnosis {
                name,
                status: Health::Ok,
                message,
                hint: None,
            },
            Err(Problem { message, hint, .. }) => Diagnosis {
                name,
                status: if_failed,
                message,
                hint: Some(hint),
            },
        };
        checks.into_iter().map(diagnose).collect()
    }

    fn check_space(&self) -> Result<String, Problem> {
        let free = self.store.usage()?.free;
        let text = format!("{} MiB free", free >> 20);
        if free < LOW_SPACE_BYTES {
            let hint = "Make room, archive old runs, or move the data directory.";
            return Err(Problem::new(Code::Storage, format!("Only {text}."), hint));
        }
        Ok(text)
    }

    fn check_runs(&self) -> Result<String, Problem> {
        let runs = self.list()?;
        let mut damaged = runs.iter().filter(|run| run.state == State::Damaged);
        match damaged.next().and_then(|run| run.problem.clone()) {
            None => Ok(format!("{}, none damaged", count(runs.len(), "run"))),
            Some(mut problem) => {
                problem.message += &format!(" {} in all.", count(damaged.count() + 1, "such run"));
                Err(problem)
            }
        }
    }

    fn check_interrupted(&self) -> Result<String, Problem> {
        let interrupted = self
            .list()?
            .into_iter()
            .filter(|run| run.state == State::Interrupted);
        let ids: Vec<String> = interrupted.map(|run| run.run_id.to_string()).collect();
        if ids.is_empty() {
            return Ok("no run was interrupted".to_owned());
        }
        let message = format!("Interrupted: {}.", ids.join(", "));
        Err(Problem::new(
            Code::Refused,
            message,
            "`resume` recovers a run, and `cancel` ends it.",
        ))
    }

    fn check_plugins(&self) -> Result<String, Problem> {
        let plugins = self.plugins()?;
        if let Some(failed) = plugins.iter().find(|it| it.state == PluginState::Error) {
            let message = format!("{} is in error.", failed.id);
            return Err(Problem::new(
                Code::Refused,
                message,
                format!("`plugin show {}` says why.", failed.id),
            ));
        }
        let enabled = plugins.iter().filter(|it| it.state == PluginState::Enabled);
        Ok(format!("{} enabled", enabled.count()))
    }
}

/// Builds a sandbox, and starts nothing in it.
fn check_confinement() -> Result<String, Problem> {
    let sandbox = Sandbox {
        workspace: env::temp_dir(),
        ..Sandbox::default()
    };
    match sandbox.launch("true").map_err(Problem::internal)? {
        Some(_) => Ok("available".to_owned()),
        None => Err(Problem::new(
            Code::Refused,
            "This system cannot confine a study's own code.",
            "Such code then runs only with the permission `unconfined_code`.",
        )),
    }
}
