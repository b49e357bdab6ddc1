//! What the end of a worker and its output say of a command that prints for itself.

use super::buffer::Stream;
use super::data::{Ending, Printed};
use crate::args::{FailedExit, Marks};
use crate::call::Call;
use crate::error::Error;
use crate::run::Outcome;
use crate::sys;
use std::process::ExitStatus;

/// Says what clap has against the command line of a worker that has failed, if anything.
pub(super) type FindRefusal<'a> = &'a dyn Fn(&FailedExit<'_>) -> Option<Error>;

/// How a worker ended.
pub(super) enum End {
    Exited(ExitStatus),
    /// It never took its call.
    InMain(ExitStatus, Error),
}

impl End {
    fn status(&self) -> ExitStatus {
        let (Self::Exited(status) | Self::InMain(status, _)) = self;
        *status
    }
}

pub(super) struct Captured {
    pub(super) end: End,
    pub(super) stdout: Stream,
    pub(super) stderr: Stream,
    /// The middle of stdout is lost, though the caller expects all of it.
    pub(super) is_incomplete: bool,
}

impl Captured {
    pub(super) fn into_outcome(
        self,
        call: &Call,
        marks: &Marks,
        refusal: FindRefusal<'_>,
    ) -> Outcome {
        let exit_code = self.exit_code();
        let is_partial = exit_code.is_none() || call.stop_reason().is_some();
        let mut meaning = exit_code.and_then(|code| marks.normal_exits.get(&code).cloned());
        // A tool may give up on a denied write with the exit that it also has for its findings.
        let reports_denial = self.stderr.holds(call.denial_finder());
        let is_normal_exit = meaning.is_some() && !reports_denial;
        // After exit 0, stdout is a result, and may quote anything.
        let hints_at_denial =
            reports_denial || (exit_code != Some(0) && self.stdout.holds(call.denial_finder()));

        let error = match self.failure(call, is_normal_exit, refusal) {
            Some(error) if hints_at_denial => Some(call.blame_protection(error)),
            None if hints_at_denial => {
                call.warn_of_denial();
                None
            }
            error => error,
        };
        meaning.take_if(|_| error.is_some() || is_partial);
        let ending = Ending { is_partial, exit_code, meaning };
        let form = marks.json_flags.as_ref().map(|flags| flags.form);
        let reply = Printed::new(ending, [self.stdout, self.stderr]).into_reply(call, form);
        match error {
            Some(error) => Outcome::FailedWith(reply, error),
            None => Outcome::Ran(reply),
        }
    }

    /// `None` after a crash.
    fn exit_code(&self) -> Option<i32> {
        let status = self.end.status();
        status.code().filter(|_| sys::fatal_signal(status).is_none())
    }

    fn failure(
        &self,
        call: &Call,
        is_normal_exit: bool,
        refusal: FindRefusal<'_>,
    ) -> Option<Error> {
        if let End::InMain(_, error) = &self.end {
            return Some(error.clone());
        }
        let Some(code) = self.exit_code() else { return Some(Error::crashed(self.end.status())) };
        if code != 0 {
            let [stdout, _] = self.stdout.ends();
            let [stderr, _] = self.stderr.ends();
            if let Some(refusal) = refusal(&FailedExit { stdout: &stdout, stderr: &stderr }) {
                return Some(refusal);
            }
            if !is_normal_exit {
                return Some(Error::command_failed(code));
            }
        }
        self.is_incomplete.then(|| Error::output_lost(call.settings.mode.wording()))
    }
}
