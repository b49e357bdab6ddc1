//! An error that an agent can act on.

pub(crate) mod exit;
pub(crate) mod failure;
pub(crate) mod panics;

use crate::Exit;
use crate::json::Deferred;
use serde::Serialize;
use std::fmt;

/// A failure with an exit code, a stable code for programs and a message for people.
///
/// It sets the exit from anywhere in a chain of causes, so wrapping it in anyhow's context loses
/// nothing.
///
/// ```
/// use agentcli::{Error, Exit};
///
/// let error = Error::new(Exit::NotFound, "NO_SUCH_SESSION", "there is no session named demo")
///     .with_suggestion("Run `tool sessions` to list them")
///     .with_context("session", "demo");
/// assert_eq!((error.exit_code(), error.code()), (5, "NO_SUCH_SESSION"));
/// ```
#[derive(Clone)]
pub struct Error(pub(crate) Box<Details>);

#[derive(Clone, Default)]
pub(crate) struct Details {
    pub(crate) exit_code: u8,
    pub(crate) code: String,
    pub(crate) message: String,
    /// The underlying errors, outermost first.
    pub(crate) cause: Option<String>,
    pub(crate) suggestion: Option<String>,
    pub(crate) context: Vec<(String, Deferred)>,
    pub(crate) data: Option<Deferred>,
    /// Whether a write to a closed pipe is among the causes.
    pub(crate) broken_pipe: bool,
}

impl Error {
    /// Creates an error. `code` is what callers branch on; it is put in `UPPER_SNAKE_CASE`.
    pub fn new(exit: Exit, code: impl Into<String>, message: impl fmt::Display) -> Self {
        Self::with_exit_code(exit.code(), &code.into(), message.to_string())
    }

    /// Says what to do next.
    #[must_use]
    pub fn with_suggestion(mut self, suggestion: impl fmt::Display) -> Self {
        self.0.suggestion = Some(suggestion.to_string());
        self
    }

    /// Adds a fact to `error.context`, so that callers need not parse the message.
    #[must_use]
    pub fn with_context(mut self, key: impl Into<String>, value: impl Serialize) -> Self {
        let key = key.into();
        self.0.context.retain(|(earlier, _)| *earlier != key);
        self.0.context.push((key, Deferred::new(&value)));
        self
    }

    /// Sets the envelope's `data`, for a failure that has results, such as a linter's findings.
    /// Its paths are made absolute like those of any result.
    #[must_use]
    pub fn with_data(mut self, data: impl Serialize) -> Self {
        self.0.data = Some(Deferred::new(&data));
        self
    }

    /// The code that callers branch on.
    pub fn code(&self) -> &str {
        &self.0.code
    }

    /// What to do next, if the error says.
    pub fn suggestion(&self) -> Option<&str> {
        self.0.suggestion.as_deref()
    }

    /// The exit code that the error asks for.
    pub fn exit_code(&self) -> u8 {
        self.0.exit_code
    }

    #[cold]
    pub(crate) fn with_exit_code(exit_code: u8, code: &str, message: String) -> Self {
        Self(Box::new(Details {
            exit_code,
            code: well_formed(code),
            message,
            ..Details::default()
        }))
    }

    pub(crate) fn general(message: String) -> Self {
        Self::with_exit_code(Exit::GeneralError.code(), "GENERAL_ERROR", message)
    }

    pub(crate) fn argument(message: String, suggestion: &str) -> Self {
        Self::with_exit_code(Exit::ArgError.code(), "ARG_ERROR", message).advising(suggestion)
    }

    /// `with_suggestion`, compiled once.
    #[inline(never)]
    pub(crate) fn advising(mut self, suggestion: &str) -> Self {
        self.0.suggestion = Some(suggestion.to_owned());
        self
    }

    /// The code, the message and the causes, on one line.
    pub(crate) fn summary(&self) -> String {
        let Details { code, message, cause, .. } = &*self.0;
        match cause {
            Some(cause) => format!("{code}: {message}: {cause}"),
            None => format!("{code}: {message}"),
        }
    }

    /// Whatever `validate` refuses is bad input.
    pub(crate) fn during_validation(mut self) -> Self {
        self.0.exit_code = Exit::ArgError.code();
        if self.0.code == "GENERAL_ERROR" {
            self.0.code = String::from("ARG_ERROR");
        }
        self
    }

    /// Exit 2 promises that nothing has started, which is no longer true.
    pub(crate) fn during_execution(mut self) -> Self {
        if self.0.exit_code == Exit::ArgError.code() {
            self.0.exit_code = Exit::GeneralError.code();
        }
        self
    }
}

/// Bends `code` to `^[A-Z][A-Z0-9_]+$`: a slip in an error path should not cost the answer.
pub(crate) fn well_formed(code: &str) -> String {
    let bend = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_uppercase() } else { '_' };
    let mut code: String = code.chars().map(bend).collect();
    if code.len() < 2 || !code.as_bytes()[0].is_ascii_uppercase() {
        code.insert_str(0, "CODE_");
    }
    code
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Error")
            .field("exit_code", &self.0.exit_code)
            .field("code", &self.0.code)
            .field("message", &self.0.message)
            .finish_non_exhaustive()
    }
}

impl std::error::Error for Error {}
