//! A running child: its input, and its output line by line in bounded memory.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use crate::tree::Tree;

/// Lines that wait to be read. A child that writes more is held up.
const QUEUED_LINES: usize = 16;
/// What an empty pipe takes without blocking, on every system.
const PIPE_BYTES: usize = 4096;
/// A descendant may hold the pipes open, so the child's exit is also looked for this often.
const EXIT_CHECKS: Duration = Duration::from_millis(20);
/// How long the pipes are read after the exit.
const LAST_WORDS: Duration = Duration::from_secs(1);

/// Dropping it ends the child and all that the child started.
pub struct Process {
    tree: Tree,
    input: Option<Arc<ChildStdin>>,
    lines: Receiver<Output>,
    checked: Instant,
    ended: Option<(ExitStatus, Instant)>,
}

/// A line keeps its line break, so one without is a piece of a longer line, or the last.
pub enum Output {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
    /// Comes after the last line. The child's descendants are gone too.
    Ended(ExitStatus),
}

/// The end of a text of any length.
#[derive(Default)]
pub struct Tail(String);

impl Process {
    pub(crate) fn start(mut command: Command, max_line: usize) -> io::Result<Self> {
        let (stdout, stdout_end) = io::pipe()?;
        let (stderr, stderr_end) = io::pipe()?;
        command.stdin(Stdio::piped());
        command.stdout(stdout_end).stderr(stderr_end);
        let (tree, input) = Tree::start(command)?;
        let (sender, lines) = mpsc::sync_channel(QUEUED_LINES);
        forward(stdout, max_line, Output::Stdout, sender.clone())?;
        forward(stderr, Tail::BYTES, Output::Stderr, sender)?;
        Ok(Self {
            tree,
            input: input.map(Arc::new),
            lines,
            checked: Instant::now(),
            ended: None,
        })
    }

    /// Writes without blocking, provided that the child has read all that was sent before.
    /// A child that is gone shows in [`Self::next`].
    pub fn send(&mut self, bytes: Vec<u8>) -> io::Result<()> {
        let Some(input) = self.input.clone() else {
            return Ok(());
        };
        let small = bytes.len() <= PIPE_BYTES;
        let write = move || drop((&*input).write_all(&bytes));
        if small {
            write();
            return Ok(());
        }
        thread::Builder::new().spawn(write).map(drop)
    }

    /// The child reads to the end of what was sent, and no further.
    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// `None` if nothing came within `wait`.
    pub fn next(&mut self, wait: Duration) -> io::Result<Option<Output>> {
        if self.checked.elapsed() >= EXIT_CHECKS {
            self.has_ended()?;
        }
        let received = match self.ended {
            Some((_, at)) if at.elapsed() > LAST_WORDS => Err(RecvTimeoutError::Disconnected),
            _ => self.lines.recv_timeout(wait),
        };
        match received {
            Ok(line) => Ok(Some(line)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => {
                if !self.has_ended()? {
                    thread::sleep(wait.min(Duration::from_millis(1)));
                }
                Ok(self.ended.map(|(status, _)| Output::Ended(status)))
            }
        }
    }

    pub fn has_ended(&mut self) -> io::Result<bool> {
        self.checked = Instant::now();
        if self.ended.is_none() && self.tree.has_exited()? {
            self.end()?;
        }
        Ok(self.ended.is_some())
    }

    /// Ends the whole tree. What it had written can still be read.
    pub fn end(&mut self) -> io::Result<()> {
        if self.ended.is_none() {
            self.ended = Some((self.tree.end()?, Instant::now()));
        }
        Ok(())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.end();
    }
}

impl Tail {
    /// At least this much is kept, and at most twice as much.
    pub const BYTES: usize = 16 << 10;

    pub fn push(&mut self, text: &str) {
        self.0.push_str(text);
        if self.0.len() > 2 * Self::BYTES {
            let cut = self.0.floor_char_boundary(self.0.len() - Self::BYTES);
            self.0.drain(..cut);
        }
    }

    pub fn text(&self) -> &str {
        self.0.trim()
    }
}

fn forward(
    pipe: impl Read + Send + 'static,
    max_line: usize,
    wrap: fn(Vec<u8>) -> Output,
    sender: SyncSender<Output>,
) -> io::Result<()> {
    let mut pipe = BufReader::new(pipe);
    let read = move || {
        loop {
            let mut line = Vec::new();
            let read = (&mut pipe)
                .take(max_line as u64)
                .read_until(b'\n', &mut line);
            if !matches!(read, Ok(1..)) || sender.send(wrap(line)).is_err() {
                return;
            }
        }
    };
    thread::Builder::new().spawn(read).map(drop)
}
