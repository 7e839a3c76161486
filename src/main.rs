//! The command line: parse, call the Runtime, print.

mod arguments;
mod ask;
mod commands;
mod compare;
mod layout;
mod model;
mod outcome;
mod output;
mod plugin;
mod render;
mod serve;
mod storage;
mod watch;

use std::env;
use std::process::ExitCode;

use clap::Parser;
use sa_record::{Code, Problem};

use crate::arguments::Cli;
use crate::output::Output;

fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() && env::args_os().any(|word| word == "--json") => {
            return Output { json: true }.fail(&usage_problem(&error)).into();
        }
        Err(error) => error.exit(),
    };
    let output = Output { json: cli.json };
    let exit = commands::run(cli, output);
    exit.unwrap_or_else(|problem| output.fail(&problem)).into()
}

fn usage_problem(error: &clap::Error) -> Problem {
    let text = error.render().to_string();
    let cause = text.split("\n\n").next().unwrap_or_default();
    let message = cause.trim_start_matches("error: ");
    Problem::new(
        Code::InvalidInput,
        message,
        "See `scientific-agent --help`.",
    )
}
