//! The errors that the framework itself reports.

use super::{Error, Kind};
use crate::paths::Refusal;
use crate::sys;
use std::fmt::Display;
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

impl Error {
    pub(crate) fn general(message: impl Display) -> Self {
        Self::of(Kind::General, &message)
    }

    pub(crate) fn argument(message: impl Display, suggestion: impl Display) -> Self {
        Self::of(Kind::Argument, &message).with_suggestion(suggestion)
    }

    pub(crate) fn unconfirmed(needs: &str, suggestion: &str) -> Self {
        let message =
            format!("this command makes changes that cannot be undone, so it needs {needs}");
        Self::of(Kind::Unconfirmed, &message).with_suggestion(suggestion)
    }

    pub(crate) fn declined() -> Self {
        Self::of(Kind::Declined, &"you did not confirm, so nothing was changed")
            .with_suggestion("To go ahead, run it again and answer y")
    }

    /// `name` is how the caller would give the directory.
    pub(crate) fn cwd_required(name: &str) -> Self {
        Self::of(Kind::CwdRequired, &"this command must be told which directory to work in")
            .with_suggestion(format!("Pass {name} with the absolute path of that directory"))
    }

    pub(crate) fn checkout_required(checkouts: &str) -> Self {
        let message = format!(
            "the repository has several checkouts, and this call does not say which it means: {checkouts}"
        );
        Self::of(Kind::CwdRequired, &message).with_suggestion(
            "Call again with `cwd`: the absolute path of the directory that you are working in",
        )
    }

    pub(crate) fn no_stream() -> Self {
        Self::of(Kind::NoStream, &"this command does not return a list, so it cannot stream")
            .with_suggestion("Ask for its one answer with --json")
    }

    pub(crate) fn enough() -> Self {
        Self::of(Kind::Enough, &"the caller wants no more items")
    }

    pub(crate) fn unserializable(cause: &serde_json::Error) -> Self {
        Self::general(format!("the command ran, but its result could not be serialized: {cause}"))
            .with_suggestion(
                "This is a bug in the program. Check what it did before running it again",
            )
    }

    pub(crate) fn invalid_config(path: &Path, line: Option<usize>, fault: &Refusal) -> Self {
        let place = line.map(|line| format!(", line {line}")).unwrap_or_default();
        let message = format!("invalid config {}{place}: {}", path.display(), fault.message);
        let error = Self::of(Kind::InvalidConfig, &message).with_suggestion(&fault.suggestion);
        error.with_context("path", path).with_context_if_any("line", line)
    }

    pub(crate) fn cwd_changed(to: &Path) -> Self {
        let message = format!(
            "something changed the process's directory to {} during the call",
            to.display()
        );
        Self::of(Kind::CwdChanged, &message).with_suggestion(
            "Check what the command did: a relative path may have named the wrong file. \
             Its author should look for a dependency that changes directory",
        )
    }

    /// A worker was born in `base`, and is elsewhere when it reaches `App::run`.
    pub(crate) fn main_left(base: &Path) -> Self {
        let message =
            format!("the program is no longer in {}, where it was to work", base.display());
        Self::of(Kind::CwdChanged, &message).with_suggestion(
            "Nothing was run. Unless that directory has just been moved, this is for the program's \
             author: `main` must not change directory",
        )
    }

    /// A worker never took its call. `what` says what its `main` did instead.
    pub(crate) fn worker_not_started(what: impl Display) -> Self {
        let message = format!(
            "the program started itself again in the directory to work in, where its `main` {what}"
        );
        Self::of(Kind::WorkerNotStarted, &message).with_suggestion(
            "No command was started, and stderr may say why. For the program's author: what \
             `main` does before `App::run` happens in both processes, so move it into `App::setup`",
        )
    }

    pub(super) fn panicked(message: &str, location: Option<String>) -> Self {
        let at = location.as_ref().map(|at| format!(" at {at}")).unwrap_or_default();
        Self::of(Kind::Panic, &format!("the command panicked{at}: {message}"))
            .with_suggestion(
                "This is a bug in the program. Check what it had already done, and report it",
            )
            .with_context_if_any("location", location)
    }

    /// A worker ended without an answer.
    pub(crate) fn crashed(status: ExitStatus) -> Self {
        Self::of(Kind::Crashed, &format!("the command ended abruptly ({status})"))
            .with_suggestion("Check what it had already done. Its stderr may say why it ended")
            .with_context_if_any("signal", sys::fatal_signal(status))
            .with_context_if_any("exit_code", status.code())
    }

    /// A command that prints for itself did not exit with 0.
    pub(crate) fn command_failed(exit_code: i32) -> Self {
        Self::of(Kind::CommandFailed, &format!("the command exited with {exit_code}"))
            .with_suggestion("Read `data.stderr` and `data.stdout` for its reason")
    }

    /// A bare "file exists" would seem to be about the call's own arguments.
    pub(crate) fn during_setup(self) -> Self {
        if self.suggestion().is_some() {
            return self;
        }
        self.with_suggestion("The program's `setup` failed, so the command did not run")
    }

    pub(crate) fn under_protection(self) -> Self {
        let own = self.suggestion().map(|own| format!("{}. ", own.trim_end_matches('.')));
        self.with_suggestion(format!(
            "{}This call ran under write protection, which denies a write that it was not meant to \
             make. If the command needs that path, its author can name it in `writable`",
            own.unwrap_or_default()
        ))
    }

    pub(crate) fn timed_out(limit: Duration) -> Self {
        let message = format!("the command did not finish within {} ms", limit.as_millis());
        Self::of(Kind::Timeout, &message)
    }

    pub(crate) fn cancelled(by: &str, exit_code: u8) -> Self {
        Self::of(Kind::Cancelled { exit_code }, &format!("the command was cancelled by {by}"))
            .with_suggestion("Check what was already done before running it again")
    }
}
