//! What the caller is told when a worker does not start, or ends without an answer.

use super::link::EXIT_LINK_CLOSED;
use super::state::STARTUP_TIMEOUT;
use crate::error::Error;
use crate::run::Outcome;
use crate::sys::{self, WriteRules};
use std::io;
use std::process::ExitStatus;

/// The worker's process could not be created.
pub(super) fn cannot_start(cause: &io::Error) -> Error {
    if WriteRules::is_nesting_limit_error(cause) {
        let message = "write protection cannot be turned on, as this process is under 16 layers of \
            Landlock rules already, and Linux allows no more";
        return Error::general(message).with_suggestion("Start the program inside fewer sandboxes");
    }
    if cause.kind() == io::ErrorKind::ArgumentListTooLong {
        let message = "the arguments are too long for a command line";
        return Error::argument(message, "Pass long text in a file, or on stdin");
    }

    let advice = match cause.kind() {
        io::ErrorKind::Unsupported => "Mount /proc, and run the program by its own path",
        io::ErrorKind::WouldBlock | io::ErrorKind::OutOfMemory => {
            "The system is out of processes or memory: end some, or raise `ulimit -u`"
        }
        _ if sys::is_out_of_descriptors(cause) => "Raise `ulimit -n`, or make fewer calls at once",
        _ => "Check that its file is still there, and that the directory can be entered",
    };
    let message =
        format!("the program cannot start a copy of itself in the directory to work in: {cause}");
    Error::general(message).with_suggestion(advice)
}

/// The worker has started, but waiting for it or reading its output has failed.
pub(super) fn cannot_follow(cause: &io::Error) -> Error {
    Error::general(format!("the command was started, but could not be followed: {cause}"))
        .with_suggestion("Check what it did before running it again")
}

/// The worker has not reached `App::run` within the [`STARTUP_TIMEOUT`].
pub(super) fn stuck_in_main() -> Error {
    Error::worker_not_started(format_args!(
        "did not reach `App::run` within {} s. It may be waiting for a lock that the first process \
         holds, or for input that the first process has read from stdin",
        STARTUP_TIMEOUT.as_secs()
    ))
}

/// The worker has ended before it reached `App::run`.
pub(super) fn ended_in_main(status: ExitStatus) -> Error {
    if status.code() == Some(EXIT_LINK_CLOSED.into()) {
        return Error::worker_not_started("closed the descriptors that bring it the call");
    }
    Error::worker_not_started(format_args!("ended before it reached `App::run` ({status})"))
}

/// The worker has reached `App::run`, and then ended without an answer.
pub(super) fn ended_without_answer(status: ExitStatus) -> Outcome {
    // Where there is an exit hook, the hook answers for a command that calls `process::exit`.
    if sys::HAS_EXIT_HOOK || sys::fatal_signal(status).is_some() {
        return Outcome::Failed(Error::crashed(status));
    }
    Outcome::from_process_exit(status.code())
}
