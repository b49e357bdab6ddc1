//! One call: the [`Settings`] that are decided before it runs, and the state that it gathers.
//!
//! A [`Call`] is shared by the command, the command's threads, and whatever may stop it.

mod audience;
mod clock;
mod mode;
mod notes;
mod progress;
mod protection;
mod relative_paths;
mod settings;
mod stop_reason;
mod stopping;

pub(crate) use audience::Audience;
pub(crate) use mode::Mode;
pub(crate) use progress::{Progress, ProgressReport};
pub(crate) use protection::ProtectionState;
pub use settings::Danger;
pub(crate) use settings::{Goal, ListRequest, Settings};
pub(crate) use stop_reason::StopReason;

use crate::output::Secrets;
use crate::output::list::Listing;
use crate::sys::OriginalStream;
use crate::sys::process_tree::{ProcessTree, ReapedBy};
use crate::sys::sync::Latch;
use clock::Clock;
use notes::Notes;
use std::io::{self, Write};
use std::path::Path;
use std::process::Child;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;
use stopping::Stopping;

pub(crate) struct Call {
    pub(crate) settings: Settings,
    pub(crate) clock: Clock,
    /// Validation is over, so side effects are possible.
    pub(crate) past_validation: Latch,
    /// This process has started a worker for the call.
    pub(crate) has_worker: Latch,
    /// An argument names the caller's stdin, which may never end.
    pub(crate) reads_stdin: Latch,
    pub(crate) is_previewing: AtomicBool,
    /// Set if the call should have write protection.
    pub(crate) protection: OnceLock<ProtectionState>,
    pub(crate) stdout: Stdout,
    pub(crate) children: ProcessTree,
    pub(crate) progress: Arc<Progress>,
    pub(crate) secrets: Secrets,
    /// Set when the `run` of a list command starts.
    pub(crate) list: OnceLock<Listing>,
    stopping: Stopping,
    notes: Mutex<Notes>,
}

/// The caller's stdout.
#[derive(Default)]
pub(crate) struct Stdout {
    /// A handle to it, set once descriptor 1 has been diverted to stderr. Children do not inherit it.
    pub(crate) real: OnceLock<OriginalStream>,
    /// The command prints for itself, so there will be no envelope.
    pub(crate) given_to_command: Latch,
}

impl Call {
    pub(crate) fn new(settings: Settings, started: Instant) -> Self {
        let secrets = Secrets::default();
        Self {
            progress: Arc::new(Progress::new(&settings, started, secrets.clone())),
            settings,
            clock: Clock::new(started),
            past_validation: Latch::default(),
            has_worker: Latch::default(),
            reads_stdin: Latch::default(),
            is_previewing: AtomicBool::new(false),
            protection: OnceLock::new(),
            stdout: Stdout::default(),
            children: ProcessTree::default(),
            secrets,
            list: OnceLock::new(),
            stopping: Stopping::default(),
            notes: Mutex::default(),
        }
    }

    pub(crate) fn base(&self) -> Option<&Path> {
        self.settings.base_path()
    }

    pub(crate) fn command_owns_stdout(&self) -> bool {
        self.stdout.given_to_command.is_set()
    }

    /// Has `start` start a child, which is then stopped with the call.
    pub(crate) fn spawn(
        &self,
        reaped_by: ReapedBy,
        start: impl FnOnce() -> io::Result<Child>,
    ) -> io::Result<Child> {
        self.children.spawn_member(reaped_by, || match self.stop_reason() {
            // Not `Interrupted`, which callers retry.
            Some(_) => Err(io::Error::other("the call has been cancelled")),
            None => start(),
        })
    }

    /// Whether the call has a worker that has yet to reach `App::run`.
    pub(crate) fn awaits_worker(&self) -> bool {
        self.has_worker.is_set() && !self.past_validation.is_set()
    }

    /// Writes to the caller's stdout ahead of the answer.
    pub(crate) fn write_to_caller(&self, bytes: &[u8]) -> io::Result<()> {
        self.progress.without_bar(|| {
            if let Some(mut real) = self.stdout.real.get() {
                return real.write_all(bytes);
            }
            io::stdout().write_all(bytes)?;
            io::stdout().flush()
        })
    }
}
