//! What each exit code tells the caller.

use crate::args::Program;
use crate::call::Danger;
use serde::Serialize;
use std::collections::BTreeMap;

pub(super) type ExitCodes = BTreeMap<u8, ExitCodeEntry>;

#[derive(Serialize)]
pub(super) struct ExitCodeEntry {
    name: &'static str,
    description: &'static str,
    retryable: bool,
    side_effects: SideEffects,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum SideEffects {
    None,
    Partial,
    Complete,
}

type Row = (u8, &'static str, &'static str, SideEffects);

/// The codes that mean the same for every command.
pub(super) fn shared(program: &Program) -> ExitCodes {
    use SideEffects::{None, Partial};
    let rows = [
        (3, "PARTIAL_FAILURE", "Some of the work is done, and some failed", Partial),
        (4, "PRECONDITION", "Something that must hold first does not", None),
        (5, "NOT_FOUND", "The thing named does not exist", None),
        (6, "CONFLICT", "The thing already exists, or has changed meanwhile", None),
        (7, "PERMISSION_DENIED", "The caller is known, but not allowed", None),
        (8, "AUTH_REQUIRED", "Credentials are missing or have expired", None),
        (9, "PAYMENT_REQUIRED", "Payment is needed first", None),
        (11, "RATE_LIMITED", "There are too many calls for now", None),
        (12, "UNAVAILABLE", "A service is down for now", None),
        (13, "REDIRECTED", "The command has moved", None),
        (130, "SIGINT", "The call is cancelled by SIGINT", Partial),
        (143, "SIGTERM", "The call is cancelled by SIGTERM", Partial),
    ];
    let mut codes = table(&rows, &[11, 12]);
    // Whatever an adopted tool exits with, its envelope says 1.
    codes.retain(|code, _| program.adopted().is_none() || *code > 128);
    codes
}

/// The codes that the framework gives, whose meaning depends on what the command can change.
pub(super) fn of_command(program: &Program, danger: Danger) -> ExitCodes {
    use SideEffects::{Complete, None, Partial};
    let is_safe = danger == Danger::Safe;
    let (finished, broken_off) = if is_safe { (None, None) } else { (Complete, Partial) };
    let refused = match danger {
        Danger::Destructive if program.adopted().is_none() => {
            "The input is bad, or --confirm-destructive is missing"
        }
        _ => "The input is bad",
    };
    let rows = [
        (0, "SUCCESS", "The command succeeds", finished),
        (1, "GENERAL_ERROR", "The command fails", broken_off),
        (2, "ARG_ERROR", refused, None),
        (10, "TIMEOUT", "Time runs out", broken_off),
    ];
    table(&rows, if is_safe { &[10] } else { &[] })
}

fn table(rows: &[Row], retryable: &[u8]) -> ExitCodes {
    let entry = |&(code, name, description, side_effects): &Row| {
        let retryable = retryable.contains(&code);
        (code, ExitCodeEntry { name, description, retryable, side_effects })
    };
    rows.iter().map(entry).collect()
}
