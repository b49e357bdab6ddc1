//! What rooting found wrong, and the one error that reports it all.

use crate::error::Error;
use crate::paths::{PathFault, Refusal};
use std::collections::BTreeSet;

pub(crate) struct Problem {
    /// The number of subcommands above the field.
    pub(crate) depth: usize,
    /// The field, then the fields inside it.
    pub(crate) fields: Vec<&'static str>,
    pub(super) fault: PathFault,
}

impl Problem {
    /// Names each of `problems` by its `label`. The error has the code that `to_error` gives it,
    /// unless one of them has its own.
    pub(crate) fn report(
        problems: &[Self],
        label: impl Fn(&Self) -> String,
        to_error: impl FnOnce(Refusal) -> Error,
    ) -> Error {
        let mut messages = Vec::new();
        let mut suggestions = Vec::new();
        let mut suggested = BTreeSet::new();
        for problem in problems {
            let Refusal { message, suggestion } = problem.fault.explain(&label(problem));
            messages.push(message);
            if suggested.insert(suggestion.clone()) {
                suggestions.push(suggestion);
            }
        }
        let error = to_error(Refusal::new(messages.join("; "), suggestions.join(". ")));
        problems.iter().rfold(error, |error, problem| error.with_code_of(&problem.fault))
    }
}
