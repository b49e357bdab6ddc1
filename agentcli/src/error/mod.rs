//! An error that an agent can act on.

mod exit;
mod failure;
pub(crate) mod panics;

pub use exit::Exit;
pub use failure::{Failure, Result, report};

use crate::json::Deferred;
use crate::paths::Refusal;
use crate::sys;
use crate::text::upper_snake;
use serde::Serialize;
use std::fmt::{self, Display};
use std::path::Path;
use std::process::ExitStatus;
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
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: Kind,
    message: String,
    /// The underlying errors, outermost first.
    cause: Option<String>,
    suggestion: Option<String>,
    context: Vec<(String, Deferred)>,
    data: Option<Deferred>,
    /// Whether a write to a closed pipe is among the causes.
    broken_pipe: bool,
}

#[derive(Clone)]
enum Kind {
    Chosen { exit: Exit, code: String },
    General,
    Argument,
    Unconfirmed,
    InvalidConfig,
    CwdChanged,
    Panic,
    Crashed,
    CommandFailed,
    Timeout,
    Cancelled { exit_code: u8 },
}

impl Kind {
    fn codes(&self) -> (u8, &str) {
        let (exit, code) = match self {
            Self::Chosen { exit, code } => (*exit, code.as_str()),
            Self::General => (Exit::GeneralError, "GENERAL_ERROR"),
            Self::Argument => (Exit::ArgError, "ARG_ERROR"),
            Self::Unconfirmed => (Exit::ArgError, "CONFIRMATION_REQUIRED"),
            Self::InvalidConfig => (Exit::GeneralError, "CONFIG_INVALID"),
            Self::CwdChanged => (Exit::GeneralError, "CWD_CHANGED"),
            Self::Panic => (Exit::GeneralError, "PANIC"),
            Self::Crashed => (Exit::GeneralError, "CRASHED"),
            Self::CommandFailed => (Exit::GeneralError, "COMMAND_FAILED"),
            Self::Timeout => (Exit::Timeout, "TIMEOUT"),
            Self::Cancelled { exit_code } => return (*exit_code, "CANCELLED"),
        };
        (exit.code(), code)
    }
}

impl Error {
    /// Creates an error. `code` is what callers branch on; it is put in `UPPER_SNAKE_CASE`.
    pub fn new(exit: Exit, code: impl Into<String>, message: impl Display) -> Self {
        Self::of(Kind::Chosen { exit, code: upper_snake(&code.into()) }, &message)
    }

    /// Says what to do next.
    #[must_use]
    pub fn with_suggestion(mut self, suggestion: impl Display) -> Self {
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
        self.0.kind.codes().1
    }

    /// What to do next, if the error says.
    pub fn suggestion(&self) -> Option<&str> {
        self.0.suggestion.as_deref()
    }

    /// The exit code that the error asks for.
    pub fn exit_code(&self) -> u8 {
        self.0.kind.codes().0
    }
}

/// The framework's own errors.
impl Error {
    fn of(kind: Kind, message: &dyn Display) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.to_string(),
            cause: None,
            suggestion: None,
            context: Vec::new(),
            data: None,
            broken_pipe: false,
        }))
    }

    pub(crate) fn general(message: impl Display) -> Self {
        Self::of(Kind::General, &message)
    }

    pub(crate) fn argument(message: impl Display, suggestion: impl Display) -> Self {
        Self::of(Kind::Argument, &message).with_suggestion(suggestion)
    }

    pub(crate) fn unconfirmed(needs: &str, suggestion: &str) -> Self {
        let message =
            format!("this command makes changes that cannot be undone, so it needs {needs}");
        Self::of(Kind::Unconfirmed, &message).with_suggestion(suggestion)
    }

    pub(crate) fn invalid_config(path: &Path, line: Option<usize>, fault: &Refusal) -> Self {
        let place = line.map(|line| format!(", line {line}")).unwrap_or_default();
        let message = format!("invalid config {}{place}: {}", path.display(), fault.message);
        let error = Self::of(Kind::InvalidConfig, &message).with_suggestion(&fault.suggestion);
        error.with_context("path", path).with_context_if_any("line", line)
    }

    pub(crate) fn cwd_changed(to: &Path) -> Self {
        let message = format!(
            "something changed the process's directory to {} during the call",
            to.display()
        );
        Self::of(Kind::CwdChanged, &message).with_suggestion(
            "Check what the command did: a relative path may have named the wrong file. \
             Its author should look for a dependency that changes directory",
        )
    }

    fn panicked(message: &str, location: Option<String>) -> Self {
        let at = location.as_ref().map(|at| format!(" at {at}")).unwrap_or_default();
        Self::of(Kind::Panic, &format!("the command panicked{at}: {message}"))
            .with_suggestion(
                "This is a bug in the program. Check what it had already done, and report it",
            )
            .with_context_if_any("location", location)
    }

    /// A worker ended without an answer.
    pub(crate) fn crashed(status: ExitStatus) -> Self {
        Self::of(Kind::Crashed, &format!("the command ended abruptly ({status})"))
            .with_suggestion("Check what it had already done. Its stderr may say why it ended")
            .with_context_if_any("signal", sys::fatal_signal(status))
            .with_context_if_any("exit_code", status.code())
    }

    /// A command that prints for itself did not exit with 0.
    pub(crate) fn command_failed(exit_code: i32) -> Self {
        Self::of(Kind::CommandFailed, &format!("the command exited with {exit_code}"))
            .with_suggestion("Read `data.stderr` and `data.stdout` for its reason")
    }

    pub(crate) fn timed_out(limit: Duration) -> Self {
        let message = format!("the command did not finish within {} ms", limit.as_millis());
        Self::of(Kind::Timeout, &message)
            .with_suggestion("Check what was already done, then pass a longer --timeout")
    }

    pub(crate) fn cancelled(by: &str, exit_code: u8) -> Self {
        Self::of(Kind::Cancelled { exit_code }, &format!("the command was cancelled by {by}"))
            .with_suggestion("Check what was already done before running it again")
    }
}

/// What the framework reads and adjusts on the way to an envelope.
impl Error {
    pub(crate) fn cause_text(&self) -> Option<&str> {
        self.0.cause.as_deref()
    }

    pub(crate) fn facts(&self) -> &[(String, Deferred)] {
        &self.0.context
    }

    pub(crate) fn data(&self) -> Option<&Deferred> {
        self.0.data.as_ref()
    }

    pub(crate) fn is_broken_pipe(&self) -> bool {
        self.0.broken_pipe
    }

    pub(crate) fn has_exit(&self, exit: Exit) -> bool {
        self.exit_code() == exit.code()
    }

    /// The code, the message and the causes, on one line.
    pub(crate) fn summary(&self) -> String {
        let cause = self.cause_text().map(|cause| format!(": {cause}")).unwrap_or_default();
        format!("{}: {self}{cause}", self.code())
    }

    pub(crate) fn with_cause(mut self, cause: Option<String>) -> Self {
        self.0.cause = cause;
        self
    }

    pub(crate) fn with_context_if_any(self, key: &str, value: Option<impl Serialize>) -> Self {
        value.into_iter().fold(self, |error, value| error.with_context(key, value))
    }

    fn with_message(mut self, message: &dyn Display) -> Self {
        self.0.message = message.to_string();
        self
    }

    fn with_broken_pipe(mut self, is_broken: bool) -> Self {
        self.0.broken_pipe = is_broken;
        self
    }

    /// Whatever `validate` refuses is bad input.
    pub(crate) fn during_validation(mut self) -> Self {
        if self.code() == Kind::General.codes().1 {
            self.0.kind = Kind::Argument;
        }
        self.exiting_with(Exit::ArgError)
    }

    /// Exit 2 promises that nothing has started, which is no longer true.
    pub(crate) fn during_execution(self) -> Self {
        if self.has_exit(Exit::ArgError) { self.exiting_with(Exit::GeneralError) } else { self }
    }

    fn exiting_with(mut self, exit: Exit) -> Self {
        self.0.kind = Kind::Chosen { exit, code: self.code().to_owned() };
        self
    }

    pub(crate) fn refused(refusal: Refusal) -> Self {
        Self::argument(refusal.message, refusal.suggestion)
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

impl std::error::Error for Error {}
