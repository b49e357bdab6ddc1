//! Any error at all, as a hook returns it.

use super::Error;
use crate::sys::cast;
use std::error::Error as StdError;
use std::fmt;

/// What hooks return.
pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// Any error, so that `?` works on everything, and in both directions with anyhow.
///
/// The first [`Error`] or [declared error](macro@crate::AgentError) among its causes sets the exit.
/// Without one it is exit 1, `GENERAL_ERROR`.
///
/// ```
/// fn parse(text: &str) -> agentcli::Result<u16> {
///     Ok(text.parse()?)
/// }
///
/// fn caller() -> anyhow::Result<u16> {
///     Ok(parse("eighty")?)
/// }
///
/// assert_eq!(caller().unwrap_err().to_string(), "invalid digit found in string");
/// ```
///
/// # With anyhow
///
/// For `bail!` and `.context()`, let the hook return `anyhow::Result`. To choose the exit, put an
/// [`Error`] anywhere in the chain. Import anyhow's `Context` without its name, since agentcli has one
/// too.
///
/// ```
/// use agentcli::{Context, Error, Exit};
/// use anyhow::Context as _;
///
/// fn read_note(cx: &Context, name: &str) -> anyhow::Result<String> {
///     std::fs::read_to_string(cx.resolve(name))
///         .context(Error::new(Exit::NotFound, "NO_NOTE", "there is no such note"))
/// }
/// ```
///
/// `.context()` does not work on agentcli's [`Result`]. Call `.map_err(anyhow::Error::from)` first.
pub struct Failure(AnyError);

#[allow(unsafe_code)]
// SAFETY: it is not generic.
unsafe impl cast::HasNoLifetime for Failure {}

enum AnyError {
    // Kept as it is: boxing an anyhow error would hide its type from `downcast_ref`.
    Anyhow(anyhow::Error),
    Boxed(Box<dyn StdError + Send + Sync>),
}

impl Failure {
    pub(super) fn outermost(&self) -> &(dyn StdError + 'static) {
        match &self.0 {
            AnyError::Anyhow(error) => error.as_ref(),
            AnyError::Boxed(error) => &**error,
        }
    }

    pub(super) fn as_anyhow(&self) -> Option<&anyhow::Error> {
        match &self.0 {
            AnyError::Anyhow(error) => Some(error),
            AnyError::Boxed(_) => None,
        }
    }
}

impl<E: Into<Box<dyn StdError + Send + Sync>>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(match cast::downcast(error) {
            Ok(error) => AnyError::Anyhow(error),
            Err(error) => AnyError::Boxed(error.into()),
        })
    }
}

impl From<Failure> for anyhow::Error {
    fn from(failure: Failure) -> Self {
        match failure.0 {
            AnyError::Anyhow(error) => error,
            AnyError::Boxed(error) => match error.downcast::<Error>() {
                Ok(error) => Self::new(*error),
                Err(error) => Self::new(SizedError(error)),
            },
        }
    }
}

impl From<Failure> for Box<dyn StdError> {
    fn from(failure: Failure) -> Self {
        match failure.0 {
            AnyError::Anyhow(error) => error.reallocate_into_boxed_dyn_error_without_backtrace(),
            AnyError::Boxed(error) => error,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            AnyError::Anyhow(error) => fmt::Display::fmt(error, f),
            AnyError::Boxed(error) => fmt::Display::fmt(error, f),
        }
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            AnyError::Anyhow(error) => fmt::Debug::fmt(error, f),
            AnyError::Boxed(error) => fmt::Debug::fmt(error, f),
        }
    }
}

/// A boxed error as a sized one that the search for a code can still look into.
#[derive(Debug)]
pub(super) struct SizedError(pub(super) Box<dyn StdError + Send + Sync>);

impl fmt::Display for SizedError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl StdError for SizedError {
    fn source(&self) -> Option<&(dyn StdError + 'static)> {
        self.0.source()
    }
}
