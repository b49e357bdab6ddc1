//! What a worker has told its supervisor so far.

use super::link::{LINK_CLOSED, Note};
use crate::call::Call;
use crate::error::Error;
use crate::output::Envelope;
use crate::run::Outcome;
use crate::sys;
use std::mem;
use std::process::ExitStatus;
use std::time::Duration;

/// How long a worker's `main` may take to reach `App::run`.
pub(super) const START_LIMIT: Duration = Duration::from_secs(10);

#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is an independent fact")]
pub(super) struct Notes {
    /// How many of the call's warnings the worker was sent.
    warnings_sent: usize,
    unfinished_line: Vec<u8>,
    has_left_early: bool,
    pub(super) is_watching: bool,
    pub(super) is_answering: bool,
    pub(super) keeps_temp_dir: bool,
    pub(super) answer: Option<Box<Envelope>>,
}

impl Notes {
    pub(super) fn new(call: &Call) -> Self {
        Self { warnings_sent: call.notes().warnings.len(), ..Self::default() }
    }

    pub(super) fn read(&mut self, bytes: &[u8], call: &Call) {
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            self.unfinished_line.extend_from_slice(piece);
            // A line that a crash has cut short counts for nothing.
            if !piece.ends_with(b"\n") {
                continue;
            }
            let line = mem::take(&mut self.unfinished_line);
            if line == sys::LEFT_EARLY {
                self.has_left_early = true;
            } else if let Ok(note) = serde_json::from_slice(&line) {
                self.take(note, call);
            }
        }
    }

    /// For a worker that has ended before `App::run`: whether it did so after an `exec`, which
    /// skips the exit hook.
    pub(super) fn has_turned_into_another_program(&self) -> bool {
        sys::HAS_EXIT_HOOK && !self.has_left_early
    }

    fn take(&mut self, note: Note, call: &Call) {
        match note {
            Note::Arrived => call.past_validation.set(),
            Note::Watching => self.is_watching = true,
            Note::Progress(report) => {
                call.progress.report(report.done, report.total, &report.message);
            }
            Note::Secrets(spellings) => call.secrets.add_spellings(spellings),
            Note::Answering => self.is_answering = true,
            Note::KeepTempDir => self.keeps_temp_dir = true,
            Note::Ending => call.clock.start_answering(),
            Note::Answer(envelope) => {
                // They are part of that answer now.
                let warnings = &mut call.notes().warnings;
                warnings.drain(..self.warnings_sent.min(warnings.len()));
                self.answer = Some(envelope);
            }
        }
    }
}

/// For a worker that is past the [`START_LIMIT`].
pub(super) fn stuck_in_main() -> Error {
    Error::worker_not_started(format_args!(
        "did not reach `App::run` within {} s. It may be waiting for a lock that the first process \
         holds, or for input that the first process has read from stdin",
        START_LIMIT.as_secs()
    ))
}

/// For a worker that has ended before it reached `App::run`.
pub(super) fn ended_in_main(status: ExitStatus) -> Error {
    if status.code() == Some(LINK_CLOSED.into()) {
        return Error::worker_not_started("closed the descriptors that bring it the call");
    }
    Error::worker_not_started(format_args!("ended before it reached `App::run` ({status})"))
}

/// For a worker that has taken its call, and ended without an answer.
pub(super) fn unanswered(status: ExitStatus) -> Outcome {
    if sys::HAS_EXIT_HOOK || sys::fatal_signal(status).is_some() {
        return Outcome::Failed(Error::crashed(status));
    }
    Outcome::of_exit(status.code())
}
