//! The framework's error codes that the manifest lists for each exit.
//!
//! Where the author declares an error, the manifest lists every code that can come with that exit.
//! So add a new [`Code`] here if a call of an author's command can end with it.

use crate::args::Program;
use crate::call::Danger;
use crate::command::RouteFacts;
use crate::error::{Code, Exit};

/// The codes with exit 1 that any command can have.
const FAILURES: &[Code] = &[
    Code::GeneralError,
    Code::CommandFailed,
    Code::ConfigInvalid,
    Code::Crashed,
    Code::CwdChanged,
    Code::EnoughItems,
    Code::ExitedEarly,
    Code::NotWatched,
    Code::NoProjectRoot,
    Code::OutputLimit,
    Code::Panic,
    Code::PathInLaunchDir,
    Code::PathInProjectRoot,
    Code::StaleWorktree,
    Code::WorkerNotStarted,
];

/// The codes with exit 2 that any command can have.
const REFUSALS: &[Code] = &[
    Code::ArgError,
    Code::CwdRequired,
    Code::NoProjectRoot,
    Code::OtherCheckout,
    Code::StaleWorktree,
    Code::StreamingNotSupported,
];

/// The framework's codes that can come with `exit`, for the command that `facts` describe.
///
/// The codes of `requires_person` are not here, as they are among [`RouteFacts::error_codes`].
pub(super) fn for_exit(exit: Exit, program: &Program, facts: &RouteFacts) -> Vec<&'static Code> {
    let can_be_confirmed = facts.can_be_destructive() && !facts.requires_person;
    let has_cursor = facts.is_list() && facts.danger() == Danger::Safe;
    match exit {
        Exit::GeneralError => FAILURES.iter().collect(),
        Exit::ArgError => {
            let mut codes: Vec<_> = REFUSALS.iter().collect();
            if can_be_confirmed {
                codes.push(&Code::ConfirmationRequired);
            }
            codes
        }
        Exit::Precondition if can_be_confirmed && program.prompts => vec![&Code::Declined],
        Exit::Conflict if can_be_confirmed => vec![&Code::PreviewChanged],
        Exit::Conflict if has_cursor => vec![&Code::ListChanged],
        Exit::Timeout => vec![&Code::Timeout],
        _ => Vec::new(),
    }
}
