//! An error that an agent can act on.
//!
//! Each error of the framework's has a [`Code`]. One with a code of its own has a constructor that
//! words it: in `refusals` if the call is turned down, and in `run_failures` if the command could
//! not start or did not end well. A plain `Error::argument` or `Error::general`, and an error of a
//! built-in command, is worded where it arises.

mod causes;
mod code;
mod declared;
mod exit;
mod failure;
pub(crate) mod panics;
mod refusals;
mod run_failures;

pub use causes::convert;
pub(crate) use causes::{report, report_among};
pub(crate) use code::Code;
pub use declared::{Coded, DeclaredCode, ErrorType, Registration};
pub use exit::Exit;
pub use failure::{Failure, Result};
pub(crate) use refusals::{ATTESTATION_MISMATCH, PERSON_REQUIRED};

use crate::paths::serialize::DeferredJson;
use serde::Serialize;
use std::fmt::{self, Display};
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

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
pub struct Error(Arc<Details>);

#[derive(Clone)]
struct Details {
    code: Code,
    exit_code: u8,
    message: String,
    /// The text of the underlying errors, outermost first.
    cause: Option<String>,
    suggestion: Option<String>,
    context: Vec<(String, DeferredJson)>,
    data: Option<DeferredJson>,
    /// It is only ever read, so a panic cannot leave it half changed.
    source: Option<Arc<AssertUnwindSafe<Failure>>>,
    /// The failure that this error was converted from, if no code was found in it. It is searched
    /// again when a hook returns it, since only then are the command's declared types known.
    uncoded_failure: Option<Arc<AssertUnwindSafe<Failure>>>,
    retry_after: Option<Duration>,
    /// A list has all the items that it can take. That ends the command, but is no failure.
    is_page_full: bool,
    /// A process ended without saying why.
    is_abrupt_end: bool,
    /// A write to a closed pipe is among the causes.
    is_broken_pipe: bool,
}

impl Error {
    /// Creates an error. `code` is what callers branch on; it is put in `UPPER_SNAKE_CASE`.
    pub fn new(exit: Exit, code: impl Into<String>, message: impl Display) -> Self {
        Self::coded(exit, Code::from_author(&code.into()), &message.to_string())
    }

    /// Says what to do next.
    #[must_use]
    pub fn with_suggestion(mut self, suggestion: impl Display) -> Self {
        self.details_mut().suggestion = Some(suggestion.to_string());
        self
    }

    /// Adds a fact to `error.context`, so that callers need not parse the message.
    #[must_use]
    pub fn with_context(mut self, key: impl Into<String>, value: impl Serialize) -> Self {
        self.set_context(key.into(), DeferredJson::new(&value));
        self
    }

    /// Sets the envelope's `data`, for a failure that has results, such as a linter's findings.
    /// Its paths are made absolute like those of any result.
    #[must_use]
    pub fn with_data(mut self, data: impl Serialize) -> Self {
        self.details_mut().data = Some(DeferredJson::new(&data));
        self
    }

    /// Names the error that led to this one. It is shown as `error.cause`, with its own causes.
    #[must_use]
    pub fn with_source(mut self, source: impl Into<Failure>) -> Self {
        self.details_mut().source = Some(Arc::new(AssertUnwindSafe(source.into())));
        self
    }

    /// Says that the same call may succeed after `wait`. It sets `error.retry_after_ms` and
    /// `error.retryable`.
    #[must_use]
    pub fn with_retry_after(mut self, wait: Duration) -> Self {
        self.details_mut().retry_after = Some(wait);
        self
    }

    /// The code that callers branch on.
    pub fn code(&self) -> &str {
        self.0.code.name()
    }

    /// What to do next, if the error says.
    pub fn suggestion(&self) -> Option<&str> {
        self.0.suggestion.as_deref()
    }

    /// The exit code that the error asks for.
    pub fn exit_code(&self) -> u8 {
        self.0.exit_code
    }
}

/// What the framework reads and adjusts on the way to an envelope.
impl Error {
    pub(crate) fn coded(exit: Exit, code: Code, message: &str) -> Self {
        Self(Arc::new(Details {
            code,
            exit_code: exit.code(),
            message: message.to_owned(),
            cause: None,
            suggestion: None,
            context: Vec::new(),
            data: None,
            source: None,
            uncoded_failure: None,
            retry_after: None,
            is_page_full: false,
            is_abrupt_end: false,
            is_broken_pipe: false,
        }))
    }

    /// Clones share their details until one of them changes.
    fn details_mut(&mut self) -> &mut Details {
        Arc::make_mut(&mut self.0)
    }

    fn set_context(&mut self, key: String, value: DeferredJson) {
        let context = &mut self.details_mut().context;
        context.retain(|(earlier, _)| *earlier != key);
        context.push((key, value));
    }

    pub(crate) fn typed_code(&self) -> &Code {
        &self.0.code
    }

    pub(crate) fn has_exit(&self, exit: Exit) -> bool {
        self.exit_code() == exit.code()
    }

    pub(crate) fn cause_text(&self) -> Option<&str> {
        self.0.cause.as_deref()
    }

    pub(crate) fn context(&self) -> &[(String, DeferredJson)] {
        &self.0.context
    }

    pub(crate) fn data(&self) -> Option<&DeferredJson> {
        self.0.data.as_ref()
    }

    pub(crate) fn retry_after(&self) -> Option<Duration> {
        self.0.retry_after
    }

    pub(crate) fn is_page_full(&self) -> bool {
        self.0.is_page_full
    }

    pub(crate) fn is_abrupt_end(&self) -> bool {
        self.0.is_abrupt_end
    }

    pub(crate) fn is_broken_pipe(&self) -> bool {
        self.0.is_broken_pipe
    }

    /// The code, the message and the causes, on one line.
    pub(crate) fn summary(&self) -> String {
        match self.cause_text() {
            Some(cause) => format!("{}: {self}: {cause}", self.code()),
            None => format!("{}: {self}", self.code()),
        }
    }

    /// Replaces the source, if there is one, with text.
    pub(crate) fn with_cause(mut self, cause: Option<String>) -> Self {
        self.details_mut().cause = cause;
        self.details_mut().source = None;
        self
    }

    pub(crate) fn with_context_if_any(self, key: &str, value: Option<impl Serialize>) -> Self {
        match value {
            Some(value) => self.with_context(key, value),
            None => self,
        }
    }

    /// For the answer of a list command, whose `data` is needed for the items.
    pub(crate) fn with_data_in_context(mut self) -> Self {
        if let Some(data) = self.details_mut().data.take() {
            self.details_mut().context.push(("data".to_owned(), data));
        }
        self
    }

    /// Without advice, a bare "file exists" would seem to be about the call's own arguments.
    pub(crate) fn during_setup(self) -> Self {
        if self.suggestion().is_some() {
            return self;
        }
        self.with_suggestion("The program's `setup` failed, so the command did not run")
    }

    /// Whatever `validate` refuses is bad input, unless its own exit says that nothing was changed.
    pub(crate) fn during_validation(mut self) -> Self {
        if Exit::promises_no_change(self.exit_code()) {
            return self;
        }
        if self.0.code == Code::GeneralError {
            self.details_mut().code = Code::ArgError;
        }
        self.details_mut().exit_code = Exit::ArgError.code();
        self
    }

    /// Exit 2 promises that nothing has started, which is no longer true.
    pub(crate) fn during_execution(mut self) -> Self {
        if self.has_exit(Exit::ArgError) {
            self.details_mut().exit_code = Exit::GeneralError.code();
        }
        self
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Error")
            .field("exit_code", &self.exit_code())
            .field("code", &self.code())
            .field("message", &self.0.message)
            .finish_non_exhaustive()
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_deref().map(|source| source.outermost())
    }
}
