//! The errors that the framework itself reports, apart from those about a place.

use super::{Error, ErrorCode, Exit, Kind};
use crate::paths::Refusal;
use crate::sys;
use crate::text::Wording;
use std::fmt::Display;
use std::io;
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

/// The manifest and the skill list these two with each command that requires a person.
pub(crate) static PERSON_REQUIRED: ErrorCode = ErrorCode {
    code: "PERSON_REQUIRED",
    exit: Exit::Precondition,
    description: "Only a person at a terminal can run this command.",
};
pub(crate) static ATTESTATION_MISMATCH: ErrorCode = ErrorCode {
    code: "ATTESTATION_MISMATCH",
    exit: Exit::Precondition,
    description: "The person did not type the word that was asked for.",
};

impl Error {
    pub(crate) fn general(message: impl Display) -> Self {
        Self::of(Kind::General, &message)
    }

    pub(crate) fn argument(message: impl Display, suggestion: impl Display) -> Self {
        Self::of(Kind::Argument, &message).with_suggestion(suggestion)
    }

    pub(crate) fn confirmation_required(needs: &str, suggestion: &str) -> Self {
        let message =
            format!("this command makes changes that cannot be undone, so it needs {needs}");
        Self::of(Kind::Unconfirmed, &message).with_suggestion(suggestion)
    }

    pub(crate) fn preview_changed(suggestion: &str) -> Self {
        let message = "the token is not for what this call would do now, so nothing was run: \
            check the new preview before you confirm it";
        Self::of(Kind::PreviewChanged, &message).with_suggestion(suggestion)
    }

    pub(crate) fn preview_keeps_changing() -> Self {
        let message = "what this would do keeps changing, so nothing was run";
        Self::of(Kind::PreviewChanged, &message).with_suggestion(
            "Try again when nothing else is at work. If the preview holds a time or the like, \
             the program's author must declare `identity`",
        )
    }

    pub(crate) fn input_read_once() -> Self {
        Self::argument(
            "this call's input can be read only once, so its token cannot be checked",
            "Put the input in a file, and name that",
        )
    }

    pub(crate) fn input_not_kept(cause: &io::Error) -> Self {
        Self::general(format!("cannot keep stdin for the run while the token is checked: {cause}"))
            .with_suggestion(
                "Nothing was run. Put the input in a file, or mend the temporary directory",
            )
    }

    pub(crate) fn input_not_named() -> Self {
        Self::general("this command reads stdin only once, so its token cannot be checked")
            .with_suggestion(
                "Nothing was run. The program's author must name stdin in a #[rooted(stdin)] field",
            )
    }

    pub(crate) fn person_required(suggestion: &str) -> Self {
        let message = "only a person at a terminal can run this command, so nothing was changed";
        Self::of(Kind::PersonRequired, &message).with_suggestion(suggestion)
    }

    pub(crate) fn attestation_mismatch(word: &str) -> Self {
        Self::of(Kind::WrongWord, &format!("you did not type `{word}`, so nothing was changed"))
            .with_suggestion("To go ahead, run it again and type that word")
    }

    pub(crate) fn declined() -> Self {
        Self::of(Kind::Declined, &"you did not confirm, so nothing was changed")
            .with_suggestion("To go ahead, run it again and answer y")
    }

    pub(crate) fn streaming_not_supported() -> Self {
        Self::of(Kind::NoStream, &"this command does not return a list, so it cannot stream")
            .with_suggestion("Ask for its one answer with --json")
    }

    pub(crate) fn list_changed(wording: Wording) -> Self {
        let message =
            "the items before this cursor have changed, so its page would miss or repeat some";
        Self::of(Kind::ListChanged, &message).with_suggestion(format!(
            "Start again without {}. If the list keeps changing, raise {} to get it in one answer",
            wording.name("cursor"),
            wording.name("limit"),
        ))
    }

    pub(crate) fn page_full() -> Self {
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

    /// The command called `process::exit(0)`.
    pub(crate) fn exited_early() -> Self {
        Self::of(Kind::ExitedEarly, &"the command ended the process without a result").with_suggestion(
            "Check what it had done, and see stderr. For the program's author: return from the hook",
        )
    }

    /// The command called `process::exit` with another `status`, or with one that is not known. That
    /// is not passed on: it could promise things, such as "nothing was changed", that it did not mean.
    pub(crate) fn exited_with_failure(status: Option<i32>) -> Self {
        let status = status.map(|status| format!(" with status {status}")).unwrap_or_default();
        let message = format!("the command ended the process{status} instead of returning");
        Self::of(Kind::GaveUp, &message).with_suggestion("See stderr for its reason")
    }

    pub(crate) fn not_watched(cause: &io::Error) -> Self {
        let message = format!("the thread that would keep the timeout cannot be started: {cause}");
        Self::of(Kind::NotWatched, &message).with_suggestion(
            "Nothing was run. End some processes or raise `ulimit -u`, or give a timeout of 0",
        )
    }

    /// Captured stdout has passed its ceiling.
    pub(crate) fn output_lost(wording: Wording) -> Self {
        let message =
            "the command succeeded, but printed so much that the middle of stdout is lost";
        Self::of(Kind::OutputLimit, &message).with_suggestion(format!(
            "If it is safe to run again, give {} 0 to keep all of it",
            wording.name("max-output")
        ))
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

    /// Whether a process ended without telling us why.
    pub(crate) fn is_abrupt_end(&self) -> bool {
        matches!(self.0.kind, Kind::WorkerNotStarted | Kind::Crashed | Kind::GaveUp)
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
