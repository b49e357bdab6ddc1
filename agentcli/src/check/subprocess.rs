//! One run of a program, which ends whatever the program and its descendants do.

use super::{Check, output};
use crate::child::Command;
use crate::command::Context;
use crate::error::{Error, Exit};
use crate::sys::family::FirstSignal;
use std::process::ExitStatus;
use std::time::{Duration, Instant};
use std::{fmt, io};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    Finished(ExitStatus),
    TimedOut,
}

impl End {
    pub(super) fn code(self) -> Option<i32> {
        match self {
            Self::Finished(status) => status.code(),
            Self::TimedOut => None,
        }
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, self.code()) {
            (_, Some(code)) => write!(f, "exited with {code}"),
            (Self::Finished(status), None) => write!(f, "was ended by {status}"),
            (Self::TimedOut, None) => f.write_str("timed out"),
        }
    }
}

pub(super) struct Ended {
    pub(super) end: End,
    pub(super) stdout: Vec<u8>,
    pub(super) stderr: Vec<u8>,
}

/// Runs `command`, which must be the only one made from `cx`. Without a `check` there is no limit on
/// time or output, and children may go on after the program has ended.
pub(super) fn run(cx: &Context, command: &mut Command, check: Option<&Check>) -> io::Result<Ended> {
    let (mut stdout, mut stderr, started) = (Vec::new(), Vec::new(), Instant::now());
    // What is kept of each stream. The rest is read and dropped.
    let most_bytes = if check.is_some() { output::MOST_BYTES } else { usize::MAX };
    let keep = |kept: &mut Vec<u8>, bytes: &[u8]| {
        kept.extend_from_slice(&bytes[..bytes.len().min(most_bytes - kept.len())]);
    };
    let (mut to_stdout, mut to_stderr) =
        (|bytes: &[u8]| keep(&mut stdout, bytes), |bytes: &[u8]| keep(&mut stderr, bytes));
    let mut follower = command.follow([&mut to_stdout, &mut to_stderr])?;
    let is_overdue = |limit: Duration| !limit.is_zero() && started.elapsed() > limit;
    let gives_up = |check: &Check| (check.should_stop)() || is_overdue(check.timeout);
    let status = follower.wait_unless(&|| check.is_some_and(gives_up))?;
    if status.is_some() {
        follower.drain(&|| check.is_some_and(gives_up));
    }
    if let Some(check) = check {
        cx.call.children.stop(FirstSignal::None, &mut |time| {
            follower.pause(time);
            !(check.should_stop)()
        });
        // Both do nothing if the program has ended by itself.
        let _ = follower.child.kill().and_then(|()| follower.child.wait());
        follower.drain(&|| true);
    }
    drop(follower);
    Ok(Ended { end: status.map_or(End::TimedOut, End::Finished), stdout, stderr })
}

pub(super) fn cannot_start(cause: &io::Error) -> Error {
    let (exit, suggestion) = match cause.kind() {
        io::ErrorKind::NotFound => (
            Exit::NotFound,
            "Give the program's absolute path; a relative one is taken from the project",
        ),
        _ => (Exit::Precondition, "Make it executable, or put its interpreter before it"),
    };
    Error::new(exit, "CANNOT_START", cause).with_suggestion(suggestion)
}
