//! The values of `error.code` that the framework itself gives to an author's command.

use crate::args::Program;
use crate::call::Danger;
use crate::command::RouteFacts;
use crate::error::Code;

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

const REFUSALS: &[Code] = &[
    Code::ArgError,
    Code::CwdRequired,
    Code::NoProjectRoot,
    Code::OtherCheckout,
    Code::StaleWorktree,
    Code::StreamingNotSupported,
];

/// Those that may come with `exit`, beside the ones that `facts` declare.
pub(super) fn with_exit(exit: u8, program: &Program, facts: &RouteFacts) -> Vec<&'static str> {
    let can_be_confirmed = facts.can_be_destructive() && !facts.requires_person;
    let has_cursor = facts.is_list() && facts.danger() == Danger::Safe;
    let codes: &[&[Code]] = match exit {
        1 => &[FAILURES],
        2 if can_be_confirmed => &[REFUSALS, &[Code::ConfirmationRequired]],
        2 => &[REFUSALS],
        4 if can_be_confirmed && program.prompts => &[&[Code::Declined]],
        6 if can_be_confirmed => &[&[Code::PreviewChanged]],
        6 if has_cursor => &[&[Code::ListChanged]],
        10 => &[&[Code::Timeout]],
        _ => &[],
    };
    codes.iter().copied().flatten().map(Code::name).collect()
}
