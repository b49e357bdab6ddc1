//! One run of a program, which ends whatever the program and its descendants do.

use crate::command::{Command, Context};
use crate::error::{Error, Exit};
use crate::sync::lock;
use std::io::{self, Read};
use std::process::{ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{fmt, mem};

const POLL: Duration = Duration::from_millis(2);
/// How long a child that outlives the program, such as a `tee`, gets to finish its output.
const LINGER: Duration = Duration::from_millis(500);

pub(super) struct Limits<'a> {
    /// Zero for none.
    pub(super) time: Duration,
    /// What is kept of each stream. The rest is read and dropped.
    pub(super) bytes: usize,
    pub(super) should_stop: &'a dyn Fn() -> bool,
    /// Whether children may go on after the program has ended.
    pub(super) spare_children: bool,
}

impl Limits<'_> {
    pub(super) const NONE: Self = Self {
        time: Duration::ZERO,
        bytes: usize::MAX,
        should_stop: &|| false,
        spare_children: true,
    };
}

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

/// Runs `command`, which must be the only one made from `cx`.
pub(super) fn run(cx: &Context, command: &mut Command, limits: &Limits) -> io::Result<Ended> {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let stdout = Drain::start(child.stdout.take(), limits.bytes);
    let stderr = Drain::start(child.stderr.take(), limits.bytes);
    let drain_for = |time| {
        let start = Instant::now();
        while !(stdout.is_done() && stderr.is_done()) && start.elapsed() < time {
            thread::sleep(POLL);
        }
    };

    let start = Instant::now();
    let end = loop {
        if let Some(status) = child.try_wait()? {
            drain_for(LINGER);
            break End::Finished(status);
        }
        if (limits.should_stop)() || (!limits.time.is_zero() && start.elapsed() > limits.time) {
            break End::TimedOut;
        }
        thread::sleep(POLL);
    };
    if !limits.spare_children {
        cx.call.children.stop(&mut |time| {
            thread::sleep(time);
            !(limits.should_stop)()
        });
        // Both do nothing if the program has ended by itself.
        let _ = child.kill().and_then(|()| child.wait());
        drain_for(LINGER);
    }
    Ok(Ended { end, stdout: stdout.take(), stderr: stderr.take() })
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

/// Reads a pipe on a thread that can be abandoned, since a stray child may hold it open for good.
struct Drain {
    kept: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl Drain {
    fn start(pipe: Option<impl Read + Send + 'static>, most: usize) -> Self {
        let kept = Arc::new(Mutex::new(Vec::new()));
        let shared = Arc::clone(&kept);
        let reader = thread::spawn(move || {
            let Some(mut pipe) = pipe else { return };
            let mut chunk = vec![0; 1 << 16];
            loop {
                match pipe.read(&mut chunk) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    Ok(0) | Err(_) => return,
                    // Abandoned: keep the writer alive, but hold nothing for it.
                    Ok(_) if Arc::strong_count(&shared) == 1 => {}
                    Ok(count) => {
                        let mut kept = lock(&shared);
                        let room = most - kept.len();
                        kept.extend_from_slice(&chunk[..count.min(room)]);
                    }
                }
            }
        });
        Self { kept, reader }
    }

    fn is_done(&self) -> bool {
        self.reader.is_finished()
    }

    fn take(self) -> Vec<u8> {
        mem::take(&mut lock(&self.kept))
    }
}
