//! A bad path together with its field, and the one error that reports all of them.

use crate::error::Error;
use crate::paths::{Explanation, PathFault};
use std::collections::HashSet;

/// A path that rooting has refused, and the field that holds it.
pub(crate) struct FieldFault {
    /// The number of subcommands above the field.
    pub(crate) depth: usize,
    /// The id of the outermost field, and then those of the nested fields that lead to the path.
    pub(crate) field_ids: Vec<&'static str>,
    pub(super) fault: PathFault,
}

impl FieldFault {
    /// One error for all of `faults`, each of which is named by its `label`.
    ///
    /// The error has the code of the first fault that has a code of its own. If none has, it has the
    /// code that `to_error` gives it.
    pub(crate) fn report(
        faults: &[Self],
        label: impl Fn(&Self) -> String,
        to_error: impl FnOnce(Explanation) -> Error,
    ) -> Error {
        let mut messages = Vec::new();
        let mut suggestions = Vec::new();
        let mut already_said = HashSet::new();
        let mut already_suggested = HashSet::new();
        for field_fault in faults {
            let Explanation { message, suggestion } =
                field_fault.fault.explain(&label(field_fault));
            // A global option is in two fields if a subcommand reads it with `from_global`.
            if already_said.insert(message.clone()) {
                messages.push(message);
            }
            if already_suggested.insert(suggestion.clone()) {
                suggestions.push(suggestion);
            }
        }

        let mut error = to_error(Explanation::new(messages.join("; "), suggestions.join(". ")));
        // Each code replaces the one before, so the first fault is applied last.
        for field_fault in faults.iter().rev() {
            error = error.with_code_of(&field_fault.fault);
        }
        error
    }
}
