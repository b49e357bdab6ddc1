//! Showing one of a child's streams as it comes, and keeping the end of it.

use super::stderr_mirror::StderrMirror;
use crate::text::Tail;

/// How much of the end of the stream is kept.
const KEPT_BYTES: usize = 64 << 10;
/// Beside a progress bar, a longer line is broken rather than held back.
const LONGEST_LINE: usize = 8 << 10;

/// The stdout or the stderr of a child that [`Command::tee`](super::Command::tee) runs.
pub(super) struct TeeStream<'a> {
    mirror: &'a StderrMirror,
    kept: Tail,
    /// The start of a line that is held back until the line is whole.
    unfinished_line: Vec<u8>,
}

impl<'a> TeeStream<'a> {
    pub(super) fn new(mirror: &'a StderrMirror) -> Self {
        Self { mirror, kept: Tail::new(KEPT_BYTES), unfinished_line: Vec::new() }
    }

    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.kept.push(bytes);
        if self.mirror.needs_whole_lines() {
            self.show_whole_lines(bytes);
        } else {
            self.mirror.write(bytes);
        }
    }

    /// Shows what is still held back, and returns the end of the stream.
    pub(super) fn finish(mut self) -> Vec<u8> {
        if !self.unfinished_line.is_empty() {
            self.break_line();
        }
        self.kept.into_bytes()
    }

    fn show_whole_lines(&mut self, bytes: &[u8]) {
        self.unfinished_line.extend_from_slice(bytes);
        if let Some(last_break) = self.unfinished_line.iter().rposition(|byte| *byte == b'\n') {
            self.mirror.write(&self.unfinished_line[..=last_break]);
            self.unfinished_line.drain(..=last_break);
        }
        if self.unfinished_line.len() > LONGEST_LINE {
            self.break_line();
        }
    }

    /// Shows the unfinished line, with a line break added.
    fn break_line(&mut self) {
        self.unfinished_line.push(b'\n');
        self.mirror.write(&self.unfinished_line);
        self.unfinished_line.clear();
    }
}
