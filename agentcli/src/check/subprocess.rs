//! Starting a program once, and collecting its exit status and its output.

use super::options::CheckOptions;
use crate::child::Command;
use crate::command::Context;
use crate::error::{Error, Exit};
use crate::sys::process_tree::FirstSignal;
use std::process::ExitStatus;
use std::time::Instant;
use std::{fmt, io};

/// How much of stdout, and of stderr, a check keeps. The rest is read and dropped.
pub(super) const MAX_STREAM_BYTES: usize = 16 << 20;

/// How a run ended. `Display` gives the end of a sentence, such as "exited with 1".
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RunExit {
    Finished(ExitStatus),
    TimedOut,
}

impl RunExit {
    /// `None` after a timeout or a fatal signal.
    pub(super) fn code(self) -> Option<i32> {
        match self {
            Self::Finished(status) => status.code(),
            Self::TimedOut => None,
        }
    }

    pub(super) fn has_code(self, code: i32) -> bool {
        self.code() == Some(code)
    }
}

impl fmt::Display for RunExit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finished(status) => match status.code() {
                Some(code) => write!(f, "exited with {code}"),
                None => write!(f, "was ended by {status}"),
            },
            Self::TimedOut => f.write_str("timed out"),
        }
    }
}

pub(super) struct RawRunOutput {
    pub(super) exit: RunExit,
    pub(super) stdout: Vec<u8>,
    pub(super) stderr: Vec<u8>,
}

/// Runs `command` with no limit on time or output. Its children may go on after it has ended.
pub(super) fn run_unlimited(command: &mut Command) -> io::Result<RawRunOutput> {
    let mut stdout = Vec::new();
    let mut stderr = Vec::new();
    let mut on_stdout = |bytes: &[u8]| stdout.extend_from_slice(bytes);
    let mut on_stderr = |bytes: &[u8]| stderr.extend_from_slice(bytes);
    let mut piped_child = command.spawn_with_sinks([&mut on_stdout, &mut on_stderr])?;

    let status = piped_child.wait()?;
    piped_child.drain(&|| false);
    drop(piped_child);
    Ok(RawRunOutput { exit: RunExit::Finished(status), stdout, stderr })
}

/// Runs `command` until it ends, times out or is stopped, and then ends its descendants.
///
/// `command` must be the only one made from `cx`, since all of the children of `cx` are ended.
pub(super) fn run_with_limits(
    cx: &Context,
    command: &mut Command,
    options: &CheckOptions,
) -> io::Result<RawRunOutput> {
    let started = Instant::now();
    let is_overdue = || !options.timeout.is_zero() && started.elapsed() > options.timeout;
    let should_give_up = || (options.should_stop)() || is_overdue();

    let mut stdout = Vec::new();
    let mut stderr = Vec::new();
    let mut on_stdout = |bytes: &[u8]| append_up_to_limit(&mut stdout, bytes);
    let mut on_stderr = |bytes: &[u8]| append_up_to_limit(&mut stderr, bytes);
    let mut piped_child = command.spawn_with_sinks([&mut on_stdout, &mut on_stderr])?;

    let exit = match piped_child.wait_unless(&should_give_up)? {
        Some(status) => {
            piped_child.drain(&should_give_up);
            RunExit::Finished(status)
        }
        None => RunExit::TimedOut,
    };

    // The descendants get some time to clean up, unless the check is being stopped.
    cx.call.children.stop(FirstSignal::Terminate, &mut |time| {
        piped_child.pause(time);
        !(options.should_stop)()
    });
    // Killing and waiting do nothing if the program has ended by itself.
    if piped_child.child.kill().is_ok() {
        let _ = piped_child.child.wait();
    }
    // Take what is left in the pipes, without waiting for more.
    piped_child.drain(&|| true);
    drop(piped_child);
    Ok(RawRunOutput { exit, stdout, stderr })
}

fn append_up_to_limit(stream: &mut Vec<u8>, bytes: &[u8]) {
    let room = MAX_STREAM_BYTES - stream.len();
    stream.extend_from_slice(&bytes[..bytes.len().min(room)]);
}

pub(super) fn cannot_start(cause: &io::Error) -> Error {
    if cause.kind() == io::ErrorKind::NotFound {
        Error::new(Exit::NotFound, "CANNOT_START", cause).with_suggestion(
            "Give the program's absolute path; a relative one is taken from the project",
        )
    } else {
        Error::new(Exit::Precondition, "CANNOT_START", cause)
            .with_suggestion("Make it executable, or put its interpreter before it")
    }
}
