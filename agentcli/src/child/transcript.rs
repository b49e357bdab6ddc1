//! What `Command::tee` returns.

use std::process::ExitStatus;

/// How a child ended, and the last of what it printed. [`Command::tee`](super::Command::tee)
/// returns it.
#[derive(Clone, Debug)]
pub struct Transcript {
    pub(super) status: ExitStatus,
    pub(super) timed_out: bool,
    pub(super) stdout: Vec<u8>,
    pub(super) stderr: Vec<u8>,
}

impl Transcript {
    /// How the child ended. A child that was stopped may still exit with 0, so ask
    /// [`timed_out`](Self::timed_out) too.
    pub fn status(&self) -> ExitStatus {
        self.status
    }

    /// The last 64 KiB of the child's stdout, which may begin inside a character.
    pub fn stdout(&self) -> &[u8] {
        &self.stdout
    }

    /// The last 64 KiB of the child's stderr.
    pub fn stderr(&self) -> &[u8] {
        &self.stderr
    }

    /// Whether the child was stopped at its [`timeout`](super::Command::timeout).
    pub fn timed_out(&self) -> bool {
        self.timed_out
    }
}
