//! Deciding from a worker's exit and its output whether the command has failed.

use super::buffer::OutputBuffer;
use super::data::{CapturedData, ExitFields};
use crate::args::{CommandDeclarations, FailedExit};
use crate::call::Call;
use crate::error::Error;
use crate::run::Outcome;
use crate::run::worker::follow::WorkerExit;
use crate::sys;

/// Given the output of a worker that exited with a failure, says what clap has against the worker's
/// command line, if anything.
pub(super) type FindUsageError<'a> = &'a dyn Fn(&FailedExit<'_>) -> Option<Error>;

/// A worker that has ended, and what it printed.
pub(super) struct CapturedRun {
    pub(super) exit: WorkerExit,
    pub(super) stdout: OutputBuffer,
    pub(super) stderr: OutputBuffer,
    /// The middle of stdout was dropped, though the caller has set no cap and expects all of it.
    pub(super) has_lost_output: bool,
}

impl CapturedRun {
    pub(super) fn into_outcome(
        self,
        call: &Call,
        declarations: &CommandDeclarations,
        find_usage_error: FindUsageError<'_>,
    ) -> Outcome {
        let exit_code = self.exit_code();
        let is_partial = exit_code.is_none() || call.stop_reason().is_some();
        let declared_meaning = exit_code.and_then(|code| declarations.normal_exits.get(&code));

        let stderr_reports_denial = reports_denied_write(&self.stderr, call);
        // After exit 0, stdout is a result, and may quote anything.
        let stdout_may_report_failure = exit_code != Some(0);
        let may_be_denied = stderr_reports_denial
            || (stdout_may_report_failure && reports_denied_write(&self.stdout, call));

        // A tool may give up on a denied write with the exit code that it also uses for findings.
        let is_normal_exit = declared_meaning.is_some() && !stderr_reports_denial;
        let mut error = self.find_error(call, is_normal_exit, find_usage_error);
        if may_be_denied {
            match error {
                Some(unexplained) => error = Some(call.blame_protection(unexplained)),
                None => call.warn_of_denial(),
            }
        }

        let meaning = if error.is_some() || is_partial { None } else { declared_meaning.cloned() };
        let exit = ExitFields { is_partial, exit_code, meaning };
        let json_form = declarations.json_flags.as_ref().map(|flags| flags.form);
        let reply = CapturedData::new(exit, self.stdout, self.stderr, call).into_reply(json_form);
        match error {
            Some(error) => Outcome::FailedWith(reply, error),
            None => Outcome::Ran(reply),
        }
    }

    /// `None` after a crash.
    fn exit_code(&self) -> Option<i32> {
        if sys::fatal_signal(self.exit.status).is_some() {
            return None;
        }
        self.exit.status.code()
    }

    /// Why the call has failed, if it has. With `is_normal_exit`, a code other than 0 is no reason.
    fn find_error(
        &self,
        call: &Call,
        is_normal_exit: bool,
        find_usage_error: FindUsageError<'_>,
    ) -> Option<Error> {
        if let Some(error) = &self.exit.startup_error {
            return Some(error.clone());
        }
        let Some(code) = self.exit_code() else { return Some(Error::crashed(self.exit.status)) };
        if code != 0 {
            let stdout = self.stdout.head_text();
            let stderr = self.stderr.head_text();
            if let Some(error) = find_usage_error(&FailedExit { stdout: &stdout, stderr: &stderr })
            {
                return Some(error);
            }
            if !is_normal_exit {
                return Some(Error::command_failed(code));
            }
        }
        if self.has_lost_output {
            return Some(Error::output_lost(call.settings.mode.wording()));
        }
        None
    }
}

/// Whether the call has write protection, and `output` reads as if that has denied a write.
fn reports_denied_write(output: &OutputBuffer, call: &Call) -> bool {
    call.denial_finder().is_some_and(|finder| output.contains(finder))
}
