//! What each exit code tells the caller.

use super::framework_codes;
use crate::args::Program;
use crate::call::Danger;
use crate::command::RouteFacts;
use crate::error::ErrorCode;
use serde::Serialize;
use std::collections::BTreeMap;

pub(super) type ExitCodes = BTreeMap<u8, ExitCodeEntry>;

/// The spec's limit.
const MAX_DESCRIPTION: usize = 120;

#[derive(Serialize)]
pub(super) struct ExitCodeEntry {
    name: String,
    description: String,
    retryable: bool,
    side_effects: SideEffects,
    /// Only for an exit that has a declared code.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    error_codes: Vec<&'static str>,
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

/// The codes that the framework gives, whose meaning depends on what the command can change, and
/// those that the author has declared.
pub(super) fn of_command(program: &Program, danger: Danger, facts: &RouteFacts) -> ExitCodes {
    use SideEffects::{Complete, None, Partial};
    let is_safe = danger == Danger::Safe;
    let (finished, broken_off) = if is_safe { (None, None) } else { (Complete, Partial) };
    let can_be_confirmed =
        (danger == Danger::Destructive || facts.has_destructive_switch) && !facts.requires_person;
    let refused = if can_be_confirmed {
        "The input is bad, or --confirm-destructive is missing"
    } else {
        "The input is bad"
    };
    let rows = [
        (0, "SUCCESS", "The command succeeds", finished),
        (1, "GENERAL_ERROR", "The command fails", broken_off),
        (2, "ARG_ERROR", refused, None),
        (10, "TIMEOUT", "Time runs out", broken_off),
    ];
    let mut codes = table(&rows, if is_safe { &[10] } else { &[] });
    for same_exit in facts.error_codes().chunk_by(|one, next| one.exit == next.exit) {
        let exit = same_exit[0].exit.code();
        let known = codes.remove(&exit).or_else(|| shared(program).remove(&exit));
        let mut entry = known.unwrap_or_else(|| authors(same_exit));
        let declared = same_exit.iter().map(|declared| declared.code);
        // The spec has an agent take a list to be complete.
        for code in declared.chain(framework_codes::with_exit(exit, program, facts)) {
            if !entry.error_codes.contains(&code) {
                entry.error_codes.push(code);
            }
        }
        codes.insert(exit, entry);
    }
    codes
}

/// An exit from 79 to 125, which promises nothing.
fn authors(codes: &[&ErrorCode]) -> ExitCodeEntry {
    let (name, description) = match codes {
        [only] => (only.code.to_owned(), only.description.trim_end_matches('.')),
        _ => (format!("EXIT_{}", codes[0].exit.code()), ""),
    };
    let description = if description.is_empty() { "The command fails" } else { description };
    ExitCodeEntry {
        name,
        description: within_limit(description),
        retryable: false,
        side_effects: SideEffects::Partial,
        error_codes: Vec::new(),
    }
}

/// `--schema` has the whole text.
fn within_limit(description: &str) -> String {
    const CUT: &str = "...";
    if description.chars().count() <= MAX_DESCRIPTION {
        return description.to_owned();
    }
    description.chars().take(MAX_DESCRIPTION - CUT.len()).chain(CUT.chars()).collect()
}

fn table(rows: &[Row], retryable: &[u8]) -> ExitCodes {
    let mut codes = ExitCodes::new();
    for &(code, name, description, side_effects) in rows {
        let retryable = retryable.contains(&code);
        let (name, description) = (name.to_owned(), description.to_owned());
        codes.insert(
            code,
            ExitCodeEntry { name, description, retryable, side_effects, error_codes: Vec::new() },
        );
    }
    codes
}
