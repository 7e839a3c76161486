//! Each command: one call of the Runtime, and its result.

use std::io;
use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;
use sa_record::{EventView, Intervention, Overview, Problem, RunSummary, State, Study};
use sa_runtime::{ActiveRun, DirectoryChoice, Health, Runtime, Setup};
use serde::Serialize;

use crate::arguments::{Cli, Command, Start};
use crate::output::{Exit, Output};
use crate::{outcome, render, serve, watch};

pub struct Session {
    pub runtime: Runtime,
    pub output: Output,
}

pub fn run(cli: Cli, output: Output) -> Result<Exit, Problem> {
    let open = |setup| {
        let choice = DirectoryChoice {
            data: cli.directories.data_dir,
            cache: cli.directories.cache_dir,
            config: cli.directories.config_dir,
        };
        let directories = choice.resolve()?;
        sa_runtime::log_to_files(&directories);
        Runtime::open_with(directories, setup)
    };
    match cli.command {
        Command::Completions { shell } => completions(shell, output),
        Command::Node { array, task } => {
            sa_runtime::work_on_node(&array, task).map(|()| Exit::Done)
        }
        Command::Serve(serve) => serve.run(open, output),
        command => Session {
            runtime: open(Setup::default())?,
            output,
        }
        .run(command),
    }
}

impl Session {
    fn run(&self, command: Command) -> Result<Exit, Problem> {
        let Self { runtime, output } = self;
        match command {
            Command::Ask(ask) => {
                let start = ask.how;
                self.study(&ask.into_study(), start)
            }
            Command::Run {
                study,
                example,
                start,
            } => {
                let study = match study {
                    Some(path) => sa_runtime::read_study(&path)?,
                    None => runtime.example(&example.unwrap_or_default())?,
                };
                self.study(&study, start)
            }
            Command::Examples => output.show(&runtime.examples()?, |it| render::examples(it)),
            Command::List => output.show(&runtime.list()?, |it| render::runs(it)),
            Command::Status { run, events } => self.status(&run.id, events),
            Command::Artifacts { run, name: None } => {
                output.show(&runtime.artifacts(&run.id)?, |it| render::artifacts(it))
            }
            Command::Artifacts {
                run,
                name: Some(name),
            } => {
                let (artifact, mut file) = runtime.open_artifact(&run.id, &name)?;
                output.content(&artifact, &mut file)
            }
            Command::Verify { subject, digest } if is_zip(&subject) => {
                self.verify_zip(&subject, digest)
            }
            Command::Verify { subject, digest } => {
                let checked = runtime.verify(&subject.to_string_lossy(), digest)?;
                output.show(&checked, render::verification)
            }
            Command::Export(run) => self.export(&run.id),
            Command::Reproduce(run) => self.reproduce(&run.id),
            Command::Compare { runs } => self.compare(&runs),
            Command::Mcp { allow_dir } => serve::mcp(runtime, &allow_dir),
            Command::Backup => self.back_up(),
            Command::Restore { zip } => self.restore(&zip),
            Command::Storage { command } => self.storage(command),
            Command::Resume(run) => self.follow(|| runtime.resume(&run.id)),
            Command::Pause(run) => self.intervene(&run.id, Intervention::Pause),
            Command::Cancel(run) => self.intervene(&run.id, Intervention::Cancel),
            Command::Steer { run, note } => {
                self.intervene(&run.id, Intervention::Note { text: note })
            }
            Command::Answer { run, answer } => {
                runtime.intervene(&run.id, &Intervention::Answer { text: answer })?;
                self.follow(|| runtime.resume(&run.id))
            }
            Command::Extend { run, by } => {
                self.intervene(&run.id, Intervention::Extend { by: by.into() })
            }
            Command::Plugin { command } => self.plugin(command),
            Command::Doctor => {
                let checks = runtime.doctor();
                output.show(&checks, |it| render::diagnoses(it))?;
                let failed = checks.iter().any(|it| it.status == Health::Error);
                Ok(if failed { Exit::Failed } else { Exit::Done })
            }
            Command::Model { command } => self.model(command),
            Command::Serve(_) | Command::Node { .. } | Command::Completions { .. } => {
                Err(Problem::internal("this command opens no session"))
            }
        }
    }

    fn study(&self, asked: &Study, start: Start) -> Result<Exit, Problem> {
        let runtime = &self.runtime;
        let may_propose = asked.reasoner.provider.is_model() || asked.reasoner.profile.is_some();
        let proposed = may_propose
            .then(|| watch::task(runtime, || runtime.propose(asked)))
            .transpose()?;
        let study = proposed.as_ref().unwrap_or(asked);
        if start.dry_run || study.proposal != asked.proposal {
            let mut preview = runtime.preview(study)?;
            preview.problem.take().map_or(Ok(()), Err)?;
            if start.dry_run {
                return self.output.show(&preview, render::preview);
            }
            watch::confirm(&render::preview(&preview), start.yes)?;
        }
        self.follow(|| runtime.start(study))
    }

    fn follow(&self, start: impl FnOnce() -> Result<ActiveRun, Problem>) -> Result<Exit, Problem> {
        let overview = watch::follow(&self.runtime, start)?;
        self.show(&overview)?;
        Ok(Exit::of_study(&overview.summary))
    }

    fn intervene(&self, run: &str, intervention: Intervention) -> Result<Exit, Problem> {
        self.show(&self.runtime.intervene(run, &intervention)?)
    }

    pub fn show(&self, overview: &Overview) -> Result<Exit, Problem> {
        self.output
            .show(&overview.summary, |_| outcome::describe(overview))
    }

    fn status(&self, run: &str, with_events: bool) -> Result<Exit, Problem> {
        #[derive(Serialize)]
        struct Status<'a> {
            #[serde(flatten)]
            summary: &'a RunSummary,
            #[serde(skip_serializing_if = "Option::is_none")]
            events: Option<Vec<EventView>>,
        }

        let overview = self.runtime.overview(run)?;
        let summary = &overview.summary;
        let damaged = summary.state == State::Damaged;
        let events = match (with_events, damaged) {
            (false, _) => None,
            (true, true) => Some(Vec::new()),
            (true, false) => Some(self.runtime.events(run, 0, summary.seq)?.events),
        };
        self.output.show(&Status { summary, events }, |status| {
            let events = status
                .events
                .iter()
                .flatten()
                .map(|it| render::event(it) + "\n");
            let gap = if with_events { "\n" } else { "" };
            events.collect::<String>() + gap + &outcome::describe(&overview)
        })?;
        Ok(if damaged { Exit::Failed } else { Exit::Done })
    }
}

/// Whether an argument that may be an id is meant as a file.
pub fn is_zip(subject: &Path) -> bool {
    subject.is_file()
        || subject
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("zip"))
}

fn completions(shell: Shell, output: Output) -> Result<Exit, Problem> {
    let mut script = Vec::new();
    clap_complete::generate(
        shell,
        &mut Cli::command(),
        env!("CARGO_BIN_NAME"),
        &mut script,
    );
    let script = io::read_to_string(&script[..]).map_err(Problem::internal)?;
    output.show(&serde_json::json!({ "script": script }), |_| script.clone())
}
