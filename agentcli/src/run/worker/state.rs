//! What a supervisor knows of its worker, from the messages that it has read so far.

use super::link::WorkerMessage;
use crate::call::Call;
use crate::output::Envelope;
use crate::sys;
use serde::de::{DeserializeOwned, IgnoredAny};
use std::mem;
use std::time::Duration;

/// How long a worker's `main` may take to reach `App::run`.
pub(super) const STARTUP_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is an independent fact")]
pub(super) struct WorkerState {
    /// How many of the call's warnings were sent to the worker.
    warnings_sent: usize,
    /// The start of a message whose end has not come. If the worker crashes, it is never used.
    unfinished_line: Vec<u8>,
    /// The worker's exit hook has reported an exit before `App::run`.
    has_exited_in_main: bool,
    /// The worker handles signals and the timeout itself.
    pub(super) handles_stops: bool,
    /// The worker has begun to write to stdout.
    pub(super) is_answering: bool,
    /// The private temporary directory must outlive the call.
    pub(super) keeps_temp_dir: bool,
    pub(super) answer: Option<Box<Envelope>>,
}

impl WorkerState {
    pub(super) fn new(call: &Call) -> Self {
        Self { warnings_sent: call.notes().warnings.len(), ..Self::default() }
    }

    /// Takes the next `bytes` from the message pipe, and acts on each message that they complete.
    pub(super) fn read_messages(&mut self, bytes: &[u8], call: &Call) {
        if let Some(envelope) = self.handle_messages(bytes, call) {
            // The warnings that were sent to the worker have come back in its answer.
            let warnings = &mut call.notes().warnings;
            warnings.drain(..self.warnings_sent.min(warnings.len()));
            self.answer = Some(envelope);
        }
    }

    /// As [`read_messages`](Self::read_messages), for a worker that answers the caller itself. A
    /// program that has only such workers then links no code to deserialize an envelope.
    pub(super) fn read_relayed_messages(&mut self, bytes: &[u8], call: &Call) {
        self.handle_messages::<IgnoredAny>(bytes, call);
    }

    /// Returns the worker's answer, if that is among the messages.
    fn handle_messages<Answer: DeserializeOwned>(
        &mut self,
        bytes: &[u8],
        call: &Call,
    ) -> Option<Answer> {
        let mut answer = None;
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            self.unfinished_line.extend_from_slice(piece);
            if !piece.ends_with(b"\n") {
                continue;
            }
            let line = mem::take(&mut self.unfinished_line);
            if line == sys::EARLY_EXIT_LINE {
                self.has_exited_in_main = true;
                continue;
            }
            let Ok(line) = str::from_utf8(&line) else { continue };
            let Ok(message) = serde_json::from_str(line) else { continue };
            if let Some(sent) = self.handle_message(message, call) {
                answer = Some(sent);
            }
        }
        answer
    }

    /// Returns the worker's answer, if that is what `message` is.
    fn handle_message<Answer>(
        &mut self,
        message: WorkerMessage<Answer>,
        call: &Call,
    ) -> Option<Answer> {
        match message {
            WorkerMessage::ReachedRun => call.past_validation.set(),
            WorkerMessage::HandlingStops => self.handles_stops = true,
            WorkerMessage::Progress(report) => {
                call.progress.report(report.done, report.total, &report.message);
            }
            WorkerMessage::Secrets(spellings) => call.secrets.add_spellings(spellings),
            WorkerMessage::Answering => self.is_answering = true,
            WorkerMessage::KeepTempDir => self.keeps_temp_dir = true,
            WorkerMessage::Exiting => call.clock.start_answering(),
            WorkerMessage::Answer(answer) => return Some(answer),
        }
        None
    }

    /// Whether a worker that has ended before `App::run` had turned into another program. An `exec`
    /// skips the exit hook, which would otherwise have reported the exit.
    pub(super) fn has_called_exec(&self) -> bool {
        sys::HAS_EXIT_HOOK && !self.has_exited_in_main
    }
}
