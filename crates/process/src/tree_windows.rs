//! A child and its descendants on Windows: a Job object, which ends them when its handle closes.

use std::io;
use std::process::{ChildStdin, Command, ExitStatus};

use process_wrap::std::{ChildWrapper, CommandWrap, CreationFlags, JobObject, KillOnDrop};

/// No console opens, and the app's Ctrl-C does not reach the child.
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

pub(crate) struct Tree(Box<dyn ChildWrapper>);

impl Tree {
    pub fn start(command: Command) -> io::Result<(Self, Option<ChildStdin>)> {
        let mut child = CommandWrap::from(command)
            .wrap(CreationFlags(CREATE_NO_WINDOW))
            .wrap(KillOnDrop)
            .wrap(JobObject)
            .spawn()?;
        let input = child.stdin().take();
        Ok((Self(child), input))
    }

    pub fn has_exited(&mut self) -> io::Result<bool> {
        // The job's own wait would be for the descendants too.
        Ok(self.0.inner_mut().try_wait()?.is_some())
    }

    pub fn end(&mut self) -> io::Result<ExitStatus> {
        self.0.start_kill()?;
        self.0.wait()
    }
}
