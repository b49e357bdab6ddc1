//! What a command could not read. It goes on with the rest, and then fails, as grep does.

use agentcli::{Error, Exit};
use serde::Serialize;
use std::cell::RefCell;
use std::io;
use std::path::Path;

#[derive(Default)]
pub(crate) struct Unreadable(RefCell<Vec<String>>);

impl Unreadable {
    pub(crate) fn note(&self, reason: String) {
        self.0.borrow_mut().push(reason);
    }

    pub(crate) fn note_file(&self, path: &Path, cause: &io::Error) {
        self.note(format!("{}: {cause}", path.display()));
    }

    /// Passes `result` on if everything was read. Otherwise it is the data of the failure.
    pub(crate) fn check<T: Serialize>(&self, result: T) -> Result<T, Error> {
        match self.error(Exit::PartialFailure) {
            Some(error) => Err(error.with_data(result)),
            None => Ok(result),
        }
    }

    /// `None` if everything was read.
    pub(crate) fn error(&self, exit: Exit) -> Option<Error> {
        let reasons = self.0.borrow();
        let message = format!("cannot read {}", reasons.first()?);
        let advice = "Make it readable, add it to .gitignore, or name only the other paths";
        let error = Error::new(exit, "UNREADABLE", message).with_suggestion(advice);
        Some(error.with_context("reasons", &*reasons))
    }
}
