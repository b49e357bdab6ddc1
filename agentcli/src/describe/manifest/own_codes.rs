//! The values of `error.code` that the framework itself gives to an author's command.

use crate::args::Program;
use crate::call::Danger;
use crate::command::RouteFacts;

const FAILURES: &[&str] = &[
    "GENERAL_ERROR",
    "COMMAND_FAILED",
    "CONFIG_INVALID",
    "CRASHED",
    "CWD_CHANGED",
    "ENOUGH_ITEMS",
    "EXITED_EARLY",
    "NOT_WATCHED",
    "NO_PROJECT_ROOT",
    "OUTPUT_LIMIT",
    "PANIC",
    "PATH_IN_LAUNCH_DIR",
    "PATH_IN_PROJECT_ROOT",
    "STALE_WORKTREE",
    "WORKER_NOT_STARTED",
];

const REFUSALS: &[&str] = &[
    "ARG_ERROR",
    "CWD_REQUIRED",
    "NO_PROJECT_ROOT",
    "OTHER_CHECKOUT",
    "STALE_WORKTREE",
    "STREAMING_NOT_SUPPORTED",
];

/// Those that may come with `exit`, beside the ones that `facts` declare.
pub(super) fn with_exit(exit: u8, program: &Program, facts: &RouteFacts) -> Vec<&'static str> {
    let can_be_confirmed = facts.can_be_destructive() && !facts.requires_person;
    let has_cursor = facts.is_list() && facts.danger() == Danger::Safe;
    match exit {
        1 => FAILURES.to_vec(),
        2 if can_be_confirmed => [REFUSALS, &["CONFIRMATION_REQUIRED"]].concat(),
        2 => REFUSALS.to_vec(),
        4 if can_be_confirmed && program.prompts => vec!["DECLINED"],
        6 if can_be_confirmed => vec!["PREVIEW_CHANGED"],
        6 if has_cursor => vec!["LIST_CHANGED"],
        10 => vec!["TIMEOUT"],
        _ => Vec::new(),
    }
}
