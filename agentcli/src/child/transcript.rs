//! Showing a child's output as it comes, and keeping the end of it.

use super::stderr_mirror::Mirror;
use crate::text::Tail;
use std::process::ExitStatus;

const KEPT: usize = 64 << 10;
/// A longer line is broken, if it is shown beside a progress bar.
const LONGEST_LINE: usize = 8 << 10;

/// How a child ended, and the last of what it printed. [`Command::tee`](super::Command::tee)
/// returns it.
#[derive(Clone, Debug)]
pub struct Transcript {
    pub(super) end: End,
    pub(super) stdout: Vec<u8>,
    pub(super) stderr: Vec<u8>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct End {
    pub(super) status: ExitStatus,
    pub(super) timed_out: bool,
}

impl Transcript {
    /// How the child ended. One that was stopped may still exit with 0, so ask
    /// [`timed_out`](Self::timed_out) too.
    pub fn status(&self) -> ExitStatus {
        self.end.status
    }

    /// The last 64 KiB of its stdout, which may begin inside a character.
    pub fn stdout(&self) -> &[u8] {
        &self.stdout
    }

    /// The last 64 KiB of its stderr.
    pub fn stderr(&self) -> &[u8] {
        &self.stderr
    }

    /// Whether it was stopped at its [`timeout`](super::Command::timeout).
    pub fn timed_out(&self) -> bool {
        self.end.timed_out
    }
}

/// One of the child's streams.
pub(super) struct Echo<'a> {
    mirror: &'a Mirror,
    kept: Tail,
    /// A line that is held back until it is whole.
    unfinished: Vec<u8>,
}

impl<'a> Echo<'a> {
    pub(super) fn new(mirror: &'a Mirror) -> Self {
        Self { mirror, kept: Tail::new(KEPT), unfinished: Vec::new() }
    }

    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.kept.push(bytes);
        if !self.mirror.needs_whole_lines() {
            return self.mirror.show(bytes);
        }
        self.unfinished.extend_from_slice(bytes);
        if let Some(end) = self.unfinished.iter().rposition(|byte| *byte == b'\n') {
            self.mirror.show(&self.unfinished[..=end]);
            self.unfinished.drain(..=end);
        }
        if self.unfinished.len() > LONGEST_LINE {
            self.end_line();
        }
    }

    pub(super) fn finish(mut self) -> Vec<u8> {
        if !self.unfinished.is_empty() {
            self.end_line();
        }
        self.kept.into_bytes()
    }

    fn end_line(&mut self) {
        self.unfinished.push(b'\n');
        self.mirror.show(&self.unfinished);
        self.unfinished.clear();
    }
}
