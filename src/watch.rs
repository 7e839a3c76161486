//! Following a run to its end: live progress on a terminal, and Ctrl-C as a pause.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{process, thread};

use indicatif::{ProgressBar, ProgressStyle};
use sa_record::{Code, Overview, Problem};
use sa_runtime::{ActiveRun, Bulletin, Runtime};

use crate::layout::inert;
use crate::output::Exit;
use crate::render;

const TICK: Duration = Duration::from_millis(40);

pub fn follow(
    runtime: &Runtime,
    start: impl FnOnce() -> Result<ActiveRun, Problem>,
) -> Result<Overview, Problem> {
    pause_on_interrupt(runtime.clone())?;
    if !io::stderr().is_terminal() {
        return start()?.wait();
    }
    let spinner = spinner("Reading and checking")?;
    let run = start().inspect(|run| narrate(run, &spinner));
    spinner.finish_and_clear();
    run?.wait()
}

/// Does a long task, showing what the Runtime says of it.
pub fn task<T: Send>(
    runtime: &Runtime,
    work: impl FnOnce() -> Result<T, Problem> + Send,
) -> Result<T, Problem> {
    if !io::stderr().is_terminal() {
        return work();
    }
    let spinner = spinner("Starting")?;
    let done = thread::scope(|scope| {
        let worker = scope.spawn(work);
        while !worker.is_finished() {
            if let Some(task) = runtime.tasks().pop() {
                spinner.set_message(inert(&task.message));
            }
            thread::sleep(TICK);
        }
        worker.join()
    });
    spinner.finish_and_clear();
    done.unwrap_or_else(|_| Err(Problem::internal("a task panicked")))
}

/// Shows a contract that a model proposed and, on a terminal, asks whether to go on.
pub fn confirm(contract: &str, already: bool) -> Result<(), Problem> {
    let _ = writeln!(io::stderr(), "The model proposes:\n\n{contract}");
    if already || !io::stdin().is_terminal() {
        return Ok(());
    }
    let _ = write!(io::stderr(), "Start? [Y/n] ");
    let answer = io::stdin().lines().next().and_then(Result::ok);
    match answer.map(|it| it.trim().to_lowercase()).as_deref() {
        Some("" | "y" | "yes") => Ok(()),
        _ => Err(Problem::new(
            Code::Refused,
            "Nothing was started.",
            "A study file lets you set the terms yourself.",
        )),
    }
}

fn spinner(message: &'static str) -> Result<ProgressBar, Problem> {
    let style = ProgressStyle::with_template("{spinner:.blue} {wide_msg}");
    let spinner = ProgressBar::new_spinner().with_message(message);
    spinner.set_style(style.map_err(Problem::internal)?);
    spinner.enable_steady_tick(TICK * 2);
    Ok(spinner)
}

/// The first Ctrl-C pauses. With no run yet, or at the second, the process just stops, and a
/// run that it leaves is recoverable.
fn pause_on_interrupt(runtime: Runtime) -> Result<(), Problem> {
    let asked = Arc::new(AtomicBool::new(false));
    let handler = move || {
        if asked.swap(true, Ordering::Relaxed) || runtime.active_runs().is_empty() {
            process::exit(Exit::Failed as i32);
        }
        let runtime = runtime.clone();
        thread::spawn(move || runtime.pause_all());
    };
    ctrlc::set_handler(handler).map_err(Problem::internal)
}

fn narrate(run: &ActiveRun, spinner: &ProgressBar) {
    let mut narrated = false;
    loop {
        let at_rest = run.is_at_rest();
        let progress = run.progress();
        // So much in one tick is a long plan's, whose steps are counted rather than printed.
        if progress.news.len() < Bulletin::MOST_NEWS {
            for news in &progress.news {
                spinner.println(render::timed(news.elapsed, &news.text));
                narrated = true;
            }
        }
        spinner.set_message(render::activity(progress, run.activity()));
        if at_rest {
            if narrated {
                spinner.println(" ");
            }
            return;
        }
        thread::sleep(TICK);
    }
}
