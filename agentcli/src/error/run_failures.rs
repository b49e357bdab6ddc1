//! The errors with which the framework reports that a command could not start, or did not end well.

use super::{Code, Error, Exit};
use crate::paths::Explanation;
use crate::sys;
use crate::text::Wording;
use std::fmt::Display;
use std::io;
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

/// Before the command starts.
impl Error {
    /// A worker never took its call. `what` says what its `main` did instead.
    pub(crate) fn worker_not_started(what: impl Display) -> Self {
        let message = format!(
            "the program started itself again in the directory to work in, where its `main` {what}"
        );
        Self::coded(Exit::GeneralError, Code::WorkerNotStarted, &message)
            .with_suggestion(
                "No command was started, and stderr may say why. For the program's author: what \
             `main` does before `App::run` happens in both processes, so move it into `App::setup`",
            )
            .ended_abruptly()
    }

    /// A worker was started in `base`, and is elsewhere when it reaches `App::run`.
    pub(crate) fn main_changed_directory(base: &Path) -> Self {
        let message =
            format!("the program is no longer in {}, where it was to work", base.display());
        Self::coded(Exit::GeneralError, Code::CwdChanged, &message).with_suggestion(
            "Nothing was run. Unless that directory has just been moved, this is for the program's \
             author: `main` must not change directory",
        )
    }

    pub(crate) fn commands_changed() -> Self {
        Self::general("the program's commands changed after it had read the call").with_suggestion(
            "Nothing was run. If the program has just been replaced, start it again. Otherwise \
             this is for its author: its commands must not depend on the directory or on `setup`",
        )
    }

    pub(crate) fn not_watched(cause: &io::Error) -> Self {
        let message = format!("the thread that would keep the timeout cannot be started: {cause}");
        Self::coded(Exit::GeneralError, Code::NotWatched, &message).with_suggestion(
            "Nothing was run. End some processes or raise `ulimit -u`, or give a timeout of 0",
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
}

/// While the command runs.
impl Error {
    pub(crate) fn general(message: impl Display) -> Self {
        Self::coded(Exit::GeneralError, Code::GeneralError, &message.to_string())
    }

    /// What `Items::push` returns to end a safe command early.
    pub(crate) fn page_full() -> Self {
        let message = "the caller wants no more items";
        let mut error = Self::coded(Exit::GeneralError, Code::EnoughItems, message);
        error.details_mut().is_page_full = true;
        error
    }

    pub(crate) fn invalid_config(path: &Path, line: Option<usize>, fault: &Explanation) -> Self {
        let message = match line {
            Some(line) => {
                format!("invalid config {}, line {line}: {}", path.display(), fault.message)
            }
            None => format!("invalid config {}: {}", path.display(), fault.message),
        };
        Self::coded(Exit::GeneralError, Code::ConfigInvalid, &message)
            .with_suggestion(&fault.suggestion)
            .with_context("path", path)
            .with_context_if_any("line", line)
    }

    pub(crate) fn base_vanished(base: &Path) -> Self {
        let message =
            format!("{} no longer exists, so what lies above it was not used", base.display());
        Self::general(message).with_suggestion("Work in a directory that exists")
    }

    /// `to` is the new directory, unless that has no path any more.
    pub(crate) fn cwd_changed(to: Option<&Path>) -> Self {
        let message = match to {
            Some(to) => format!(
                "something changed the process's directory to {} during the call",
                to.display()
            ),
            None => "something changed the process's directory during the call".to_owned(),
        };
        Self::coded(Exit::GeneralError, Code::CwdChanged, &message).with_suggestion(
            "Check what the command did: a relative path may have named the wrong file. \
             Its author should look for a dependency that changes directory",
        )
    }
}

/// A result that cannot be given.
impl Error {
    pub(crate) fn unserializable(cause: &serde_json::Error) -> Self {
        Self::general(format!("the command ran, but its result could not be serialized: {cause}"))
            .with_suggestion(
                "This is a bug in the program. Check what it did before running it again",
            )
    }

    /// The relative `path` is part of a result.
    pub(crate) fn path_in_launch_dir(path: &Path) -> Self {
        let path = path.to_string_lossy();
        let message = format!(
            "the result's path {path} exists only where the program was launched, so the command may have worked there"
        );
        let advice =
            "Check what it did. For the program's author: pass such a path through `cx.resolve`";
        Self::coded(Exit::GeneralError, Code::PathInLaunchDir, &message)
            .with_suggestion(advice)
            .with_context("path", path)
    }

    pub(crate) fn path_in_project_root(path: &Path, root: &Path, wording: Wording) -> Self {
        let path = path.to_string_lossy();
        let message = format!(
            "the result's path {path} exists under {}, but not where the result would put it",
            root.display()
        );
        let advice = format!(
            "Pass `{}`. For the program's author: join such a path to that root, or pass it through `cx.resolve`",
            wording.cwd_argument(root)
        );
        Self::coded(Exit::GeneralError, Code::PathInProjectRoot, &message)
            .with_suggestion(advice)
            .with_context("path", path)
            .with_context("project_root", root)
    }

    /// Captured stdout is longer than all that may be kept.
    pub(crate) fn output_lost(wording: Wording) -> Self {
        let message =
            "the command succeeded, but printed so much that the middle of stdout is lost";
        Self::coded(Exit::GeneralError, Code::OutputLimit, message).with_suggestion(format!(
            "If it is safe to run again, give {} 0 to keep all of it",
            wording.flag_name("max-output")
        ))
    }
}

/// A command that did not return.
impl Error {
    pub(super) fn panicked(message: &str, location: Option<&str>) -> Self {
        let message = match location {
            Some(location) => format!("the command panicked at {location}: {message}"),
            None => format!("the command panicked: {message}"),
        };
        Self::coded(Exit::GeneralError, Code::Panic, &message)
            .with_suggestion(
                "This is a bug in the program. Check what it had already done, and report it",
            )
            .with_context_if_any("location", location)
    }

    /// The command called `process::exit(0)`.
    pub(crate) fn exited_early() -> Self {
        Self::coded(Exit::GeneralError, Code::ExitedEarly, "the command ended the process without a result").with_suggestion(
            "Check what it had done, and see stderr. For the program's author: return from the hook",
        )
    }

    /// The command called `process::exit` with a `status` that is not 0, or is not known. The status
    /// is not passed on, since it could promise what the command did not mean, such as no change.
    pub(crate) fn exited_with_failure(status: Option<i32>) -> Self {
        let message = match status {
            Some(status) => {
                format!("the command ended the process with status {status} instead of returning")
            }
            None => "the command ended the process instead of returning".to_owned(),
        };
        Self::general(message).with_suggestion("See stderr for its reason").ended_abruptly()
    }

    /// A worker ended without an answer.
    pub(crate) fn crashed(status: ExitStatus) -> Self {
        Self::coded(
            Exit::GeneralError,
            Code::Crashed,
            &format!("the command ended abruptly ({status})"),
        )
        .with_suggestion("Check what it had already done. Its stderr may say why it ended")
        .with_context_if_any("signal", sys::fatal_signal(status))
        .with_context_if_any("exit_code", status.code())
        .ended_abruptly()
    }

    /// A command that prints for itself did not exit with 0.
    pub(crate) fn command_failed(exit_code: i32) -> Self {
        Self::coded(
            Exit::GeneralError,
            Code::CommandFailed,
            &format!("the command exited with {exit_code}"),
        )
        .with_suggestion("Read `data.stderr` and `data.stdout` for its reason")
    }

    pub(crate) fn timed_out(limit: Duration) -> Self {
        let message = format!("the command did not finish within {} ms", limit.as_millis());
        Self::coded(Exit::Timeout, Code::Timeout, &message)
    }

    /// `exit_code` is the one that shells give for the signal.
    pub(crate) fn cancelled(by: &str, exit_code: u8) -> Self {
        let message = format!("the command was cancelled by {by}");
        let mut error = Self::coded(Exit::GeneralError, Code::Cancelled, &message);
        error.details_mut().exit_code = exit_code;
        error.with_suggestion("Check what was already done before running it again")
    }

    fn ended_abruptly(mut self) -> Self {
        self.details_mut().is_abrupt_end = true;
        self
    }
}
