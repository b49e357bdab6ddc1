//! Why the records cannot be used, and what to do about it.

use agentcli::{Error, Exit};
use rusqlite::ErrorCode;
use std::fmt::Display;
use std::path::Path;

pub(super) fn too_new(file: &Path, found: u32, known: u32) -> Error {
    let message = format!(
        "{} has format version {found}, and this factory reads only up to {known}",
        file.display()
    );
    Error::new(Exit::Precondition, "FORMAT_TOO_NEW", message)
        .with_suggestion("Upgrade factory; the file has not been changed")
}

pub(super) fn unusable(database: &Path, cause: impl Display) -> Error {
    let message = format!("cannot use the database {}: {cause}", database.display());
    Error::new(Exit::GeneralError, "DATABASE_UNUSABLE", message)
        .with_suggestion("Check its permissions, move it aside, or set `database` in factory.yaml")
}

/// The database's refusal, while no run has begun.
pub(super) fn refused(database: &Path, cause: &rusqlite::Error) -> Error {
    if !is_busy(cause) {
        return unusable(database, cause);
    }
    busy(database, Exit::Unavailable)
        .with_suggestion("Try again, or raise `database_wait_seconds` in factory.yaml")
}

/// Not exit 12, which would invite the caller to run the agent a second time.
pub(super) fn busy_during_run(database: &Path) -> Error {
    busy(database, Exit::GeneralError)
        .with_suggestion("Do not simply run it again: `data` and the event log say what was done")
}

pub(super) fn is_busy(cause: &rusqlite::Error) -> bool {
    matches!(cause.sqlite_error_code(), Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked))
}

fn busy(database: &Path, exit: Exit) -> Error {
    let message = format!("another program keeps the database {} locked", database.display());
    Error::new(exit, "DATABASE_BUSY", message)
}
