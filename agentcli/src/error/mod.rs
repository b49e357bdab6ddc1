//! An error that an agent can act on.

mod declared;
mod exit;
mod failure;
pub(crate) mod panics;
mod refusals;
mod run_failures;

pub use declared::{Coded, ErrorCode, ErrorType, Registration};
pub use exit::Exit;
pub use failure::{Failure, Result, convert};
pub(crate) use failure::{report, report_among};
pub(crate) use run_failures::{ATTESTATION_MISMATCH, PERSON_REQUIRED};

use crate::paths::serialize::Deferred;
use crate::text::upper_snake;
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
    /// It is only ever read, so a panic cannot leave it half changed.
    source: Option<Arc<AssertUnwindSafe<Failure>>>,
    /// The failure that this was made from, if that had no code. A hook's call may know its type.
    origin: Option<Arc<AssertUnwindSafe<Failure>>>,
    retry_after: Option<Duration>,
    /// Whether a write to a closed pipe is among the causes.
    broken_pipe: bool,
}

#[derive(Clone)]
enum Kind {
    Chosen {
        exit: Exit,
        code: String,
    },
    General,
    Argument,
    Unconfirmed,
    PreviewChanged,
    Declined,
    PersonRequired,
    WrongWord,
    CwdRequired,
    OtherCheckout,
    StaleWorktree,
    NoProjectRoot,
    NoStream,
    ListChanged,
    /// A list has all the items that it can take, which is no failure.
    Enough,
    InvalidConfig,
    CwdChanged,
    PathInLaunchDir,
    PathInProjectRoot,
    ExitedEarly,
    /// The command ended the process with a status other than 0.
    GaveUp,
    NotWatched,
    OutputLimit,
    Panic,
    Crashed,
    WorkerNotStarted,
    CommandFailed,
    Timeout,
    Cancelled {
        exit_code: u8,
    },
}

impl Kind {
    fn codes(&self) -> (u8, &str) {
        let (exit, code) = match self {
            Self::Chosen { exit, code } => (*exit, code.as_str()),
            Self::General | Self::GaveUp => (Exit::GeneralError, "GENERAL_ERROR"),
            Self::Argument => (Exit::ArgError, "ARG_ERROR"),
            Self::Unconfirmed => (Exit::ArgError, "CONFIRMATION_REQUIRED"),
            Self::PreviewChanged => (Exit::Conflict, "PREVIEW_CHANGED"),
            Self::Declined => (Exit::Precondition, "DECLINED"),
            Self::PersonRequired => (PERSON_REQUIRED.exit, PERSON_REQUIRED.code),
            Self::WrongWord => (ATTESTATION_MISMATCH.exit, ATTESTATION_MISMATCH.code),
            Self::CwdRequired => (Exit::ArgError, "CWD_REQUIRED"),
            Self::OtherCheckout => (Exit::ArgError, "OTHER_CHECKOUT"),
            Self::StaleWorktree => (Exit::ArgError, "STALE_WORKTREE"),
            Self::NoProjectRoot => (Exit::ArgError, "NO_PROJECT_ROOT"),
            Self::NoStream => (Exit::ArgError, "STREAMING_NOT_SUPPORTED"),
            Self::ListChanged => (Exit::Conflict, "LIST_CHANGED"),
            Self::Enough => (Exit::GeneralError, "ENOUGH_ITEMS"),
            Self::InvalidConfig => (Exit::GeneralError, "CONFIG_INVALID"),
            Self::CwdChanged => (Exit::GeneralError, "CWD_CHANGED"),
            Self::PathInLaunchDir => (Exit::GeneralError, "PATH_IN_LAUNCH_DIR"),
            Self::PathInProjectRoot => (Exit::GeneralError, "PATH_IN_PROJECT_ROOT"),
            Self::ExitedEarly => (Exit::GeneralError, "EXITED_EARLY"),
            Self::NotWatched => (Exit::GeneralError, "NOT_WATCHED"),
            Self::OutputLimit => (Exit::GeneralError, "OUTPUT_LIMIT"),
            Self::Panic => (Exit::GeneralError, "PANIC"),
            Self::Crashed => (Exit::GeneralError, "CRASHED"),
            Self::WorkerNotStarted => (Exit::GeneralError, "WORKER_NOT_STARTED"),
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

    /// Names the error that led to this one. It is shown as `error.cause`, with its own causes.
    #[must_use]
    pub fn with_source(mut self, source: impl Into<Failure>) -> Self {
        self.0.source = Some(Arc::new(AssertUnwindSafe(source.into())));
        self
    }

    /// Says that the same call may succeed after `wait`. It sets `error.retry_after_ms` and
    /// `error.retryable`.
    #[must_use]
    pub fn with_retry_after(mut self, wait: Duration) -> Self {
        self.0.retry_after = Some(wait);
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

/// What the framework reads and adjusts on the way to an envelope.
impl Error {
    fn of(kind: Kind, message: &dyn Display) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.to_string(),
            cause: None,
            suggestion: None,
            context: Vec::new(),
            data: None,
            source: None,
            origin: None,
            retry_after: None,
            broken_pipe: false,
        }))
    }

    pub(crate) fn cause_text(&self) -> Option<&str> {
        self.0.cause.as_deref()
    }

    pub(crate) fn context(&self) -> &[(String, Deferred)] {
        &self.0.context
    }

    pub(crate) fn data(&self) -> Option<&Deferred> {
        self.0.data.as_ref()
    }

    pub(crate) fn retry_after(&self) -> Option<Duration> {
        self.0.retry_after
    }

    pub(crate) fn is_page_full(&self) -> bool {
        matches!(self.0.kind, Kind::Enough)
    }

    /// For an answer whose `data` is taken.
    pub(crate) fn with_data_in_context(mut self) -> Self {
        let data = self.0.data.take();
        self.0.context.extend(data.map(|data| ("data".to_owned(), data)));
        self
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

    /// The text stands in for any source.
    pub(crate) fn with_cause(mut self, cause: Option<String>) -> Self {
        (self.0.cause, self.0.source) = (cause, None);
        self
    }

    pub(crate) fn with_context_if_any(self, key: &str, value: Option<impl Serialize>) -> Self {
        value.into_iter().fold(self, |error, value| error.with_context(key, value))
    }

    fn with_message(mut self, message: &dyn Display) -> Self {
        self.0.message = message.to_string();
        self
    }

    /// Takes the code of `declared`, and whatever else it has that the author has not set since.
    fn coded_as(mut self, declared: Self) -> Self {
        let Details { kind, suggestion, context, .. } = *declared.0;
        self.0.kind = kind;
        self.0.suggestion = self.0.suggestion.or(suggestion);
        let is_new = |(key, _): &(String, _)| self.context().iter().all(|(set, _)| set != key);
        let context: Vec<_> = context.into_iter().filter(is_new).collect();
        self.0.context.extend(context);
        self
    }

    fn with_broken_pipe(mut self, is_broken: bool) -> Self {
        self.0.broken_pipe = is_broken;
        self
    }

    /// Whatever `validate` refuses is bad input, unless its own exit says that nothing was changed.
    pub(crate) fn during_validation(mut self) -> Self {
        if matches!(self.0.kind, Kind::Chosen { exit, .. } if exit.promises_no_change()) {
            return self;
        }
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
