//! What each exit code tells the caller.

use super::framework_codes;
use crate::args::Program;
use crate::call::Danger;
use crate::command::RouteFacts;
use crate::error::{Code, DeclaredCode, Exit};
use serde::Serialize;
use std::collections::BTreeMap;

/// Exits by their numbers.
pub(super) type ExitTable = BTreeMap<u8, ManifestExit>;

/// The spec's limit on the description of an exit, in characters.
const MAX_DESCRIPTION: usize = 120;
const GENERAL_FAILURE: &str = "The command fails";

#[derive(Serialize)]
pub(super) struct ManifestExit {
    /// The exit's key in its table.
    #[serde(skip)]
    number: u8,
    name: String,
    description: String,
    retryable: bool,
    side_effects: SideEffects,
    /// Every `error.code` that can come with this exit. Filled only if the author declares one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    error_codes: Vec<&'static str>,
}

/// How much of the command's changes may have been made.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum SideEffects {
    None,
    Partial,
    Complete,
}

/// The exits that mean the same for every command.
pub(super) fn shared(program: &Program) -> ExitTable {
    let mut exits = vec![
        ManifestExit::numbered(130, "SIGINT", "The call is cancelled by SIGINT")
            .with_side_effects(SideEffects::Partial),
        ManifestExit::numbered(143, "SIGTERM", "The call is cancelled by SIGTERM")
            .with_side_effects(SideEffects::Partial),
    ];
    // Whatever exit an adopted program fails with, its envelope says 1.
    if program.adopted().is_none() {
        exits.extend(specific_failures());
    }
    into_table(exits)
}

/// The exits with which a derived command can say why it has failed.
fn specific_failures() -> Vec<ManifestExit> {
    let new = ManifestExit::new;
    vec![
        new(Exit::PartialFailure, "PARTIAL_FAILURE", "Some of the work is done, and some failed")
            .with_side_effects(SideEffects::Partial),
        new(Exit::Precondition, "PRECONDITION", "Something that must hold first does not"),
        new(Exit::NotFound, "NOT_FOUND", "The thing named does not exist"),
        new(Exit::Conflict, "CONFLICT", "The thing already exists, or has changed meanwhile"),
        new(
            Exit::PermissionDenied,
            Code::PermissionDenied.name(),
            "The caller is known, but not allowed",
        ),
        new(Exit::AuthRequired, "AUTH_REQUIRED", "Credentials are missing or have expired"),
        new(Exit::PaymentRequired, "PAYMENT_REQUIRED", "Payment is needed first"),
        new(Exit::RateLimited, "RATE_LIMITED", "There are too many calls for now").retryable(),
        new(Exit::Unavailable, "UNAVAILABLE", "A service is down for now").retryable(),
        new(Exit::Redirected, "REDIRECTED", "The command has moved"),
    ]
}

/// The exits whose meaning depends on the command's `danger`, and the exits for which the author
/// has declared an error.
pub(super) fn for_command(program: &Program, danger: Danger, facts: &RouteFacts) -> ExitTable {
    let mut table = into_table(basic_exits(danger, facts));
    for errors in facts.error_codes().chunk_by(|error, next| error.exit == next.exit) {
        let exit = errors[0].exit;
        let mut row = if let Some(row) = table.remove(&exit.code()) {
            row
        } else if let Some(row) = shared(program).remove(&exit.code()) {
            row
        } else {
            ManifestExit::custom(exit, errors)
        };

        for error in errors {
            row.add_error_code(error.code);
        }
        // The spec lets an agent assume that a list of codes is complete.
        for code in framework_codes::for_exit(exit, program, facts) {
            row.add_error_code(code.name());
        }
        table.insert(row.number, row);
    }
    table
}

/// The exits that every command has.
fn basic_exits(danger: Danger, facts: &RouteFacts) -> Vec<ManifestExit> {
    let can_be_destructive = danger == Danger::Destructive || facts.has_destructive_switch;
    let refusal_description = if can_be_destructive && !facts.requires_person {
        "The input is bad, or --confirm-destructive is missing"
    } else {
        "The input is bad"
    };

    let success = ManifestExit::numbered(0, "SUCCESS", "The command succeeds");
    let failure = ManifestExit::new(Exit::GeneralError, Code::GeneralError.name(), GENERAL_FAILURE);
    let refusal = ManifestExit::new(Exit::ArgError, Code::ArgError.name(), refusal_description);
    let timeout = ManifestExit::new(Exit::Timeout, Code::Timeout.name(), "Time runs out");
    if danger == Danger::Safe {
        return vec![success, failure, refusal, timeout.retryable()];
    }
    vec![
        success.with_side_effects(SideEffects::Complete),
        failure.with_side_effects(SideEffects::Partial),
        refusal,
        timeout.with_side_effects(SideEffects::Partial),
    ]
}

fn into_table(exits: Vec<ManifestExit>) -> ExitTable {
    let mut table = ExitTable::new();
    for exit in exits {
        table.insert(exit.number, exit);
    }
    table
}

impl ManifestExit {
    /// An exit that has no side effects, and is not retryable.
    fn new(exit: Exit, name: &str, description: &str) -> Self {
        Self::numbered(exit.code(), name, description)
    }

    /// Like [`new`](Self::new), for success and the signals, which have no [`Exit`].
    fn numbered(number: u8, name: &str, description: &str) -> Self {
        Self {
            number,
            name: name.to_owned(),
            description: description.to_owned(),
            retryable: false,
            side_effects: SideEffects::None,
            error_codes: Vec::new(),
        }
    }

    /// An exit of the author's, from 79 to 125, for which `errors` are declared. A single error
    /// gives the exit its name and description.
    fn custom(exit: Exit, errors: &[&DeclaredCode]) -> Self {
        let row = match errors {
            [error] => Self::new(exit, error.code, &short_description(error)),
            _ => Self::new(exit, &format!("EXIT_{}", exit.code()), GENERAL_FAILURE),
        };
        // A custom exit does not promise that nothing was changed.
        row.with_side_effects(SideEffects::Partial)
    }

    fn with_side_effects(self, side_effects: SideEffects) -> Self {
        Self { side_effects, ..self }
    }

    fn retryable(self) -> Self {
        Self { retryable: true, ..self }
    }

    fn add_error_code(&mut self, code: &'static str) {
        if !self.error_codes.contains(&code) {
            self.error_codes.push(code);
        }
    }
}

/// The description of `error`, cut to the spec's limit. `--schema` has the whole text in `errors`.
fn short_description(error: &DeclaredCode) -> String {
    const ELLIPSIS: &str = "...";

    let description = error.description.trim_end_matches('.');
    if description.is_empty() {
        return GENERAL_FAILURE.to_owned();
    }
    if description.chars().count() <= MAX_DESCRIPTION {
        return description.to_owned();
    }
    let start: String = description.chars().take(MAX_DESCRIPTION - ELLIPSIS.len()).collect();
    start + ELLIPSIS
}
