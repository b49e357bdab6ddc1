//! Any error at all, and how its chain of causes becomes one [`Error`].

use crate::error::Error;
use crate::sys::cast;
use std::error::Error as StdError;
use std::{fmt, io, iter};

/// What hooks return.
pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// Any error, so that `?` works on everything, and in both directions with anyhow.
///
/// The first [`Error`] among its causes sets the exit. Without one it is exit 1, `GENERAL_ERROR`.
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
pub struct Failure(Held);

#[allow(unsafe_code)]
// SAFETY: it is not generic.
unsafe impl cast::HasNoLifetime for Failure {}

enum Held {
    // Kept as it is: boxing an anyhow error would hide its type from `downcast_ref`.
    Anyhow(anyhow::Error),
    Boxed(Box<dyn StdError + Send + Sync>),
}

impl Failure {
    pub(super) fn outermost(&self) -> &(dyn StdError + 'static) {
        match &self.0 {
            Held::Anyhow(error) => error.as_ref(),
            Held::Boxed(error) => &**error,
        }
    }
}

impl<E: Into<Box<dyn StdError + Send + Sync>>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(match cast::into_exact(error) {
            Ok(error) => Held::Anyhow(error),
            Err(error) => Held::Boxed(error.into()),
        })
    }
}

impl From<Failure> for anyhow::Error {
    fn from(failure: Failure) -> Self {
        match failure.0 {
            Held::Anyhow(error) => error,
            Held::Boxed(error) => match error.downcast::<Error>() {
                Ok(error) => Self::new(*error),
                Err(error) => Self::new(Unboxed(error)),
            },
        }
    }
}

impl From<Failure> for Box<dyn StdError> {
    fn from(failure: Failure) -> Self {
        match failure.0 {
            Held::Anyhow(error) => error.reallocate_into_boxed_dyn_error_without_backtrace(),
            Held::Boxed(error) => error,
        }
    }
}

/// The error that the envelope would report.
impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        report(failure)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Held::Anyhow(error) => fmt::Display::fmt(error, f),
            Held::Boxed(error) => fmt::Display::fmt(error, f),
        }
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Held::Anyhow(error) => fmt::Debug::fmt(error, f),
            Held::Boxed(error) => fmt::Debug::fmt(error, f),
        }
    }
}

/// A boxed error as a sized one that [`look_inside`] can still open.
#[derive(Debug)]
struct Unboxed(Box<dyn StdError + Send + Sync>);

impl fmt::Display for Unboxed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl StdError for Unboxed {
    fn source(&self) -> Option<&(dyn StdError + 'static)> {
        self.0.source()
    }
}

/// Turns whatever a hook failed with into the error that the envelope reports.
pub fn report<E: Into<Box<dyn StdError>>>(error: E) -> Error {
    match cast::into_exact(error).map_err(cast::into_exact) {
        Ok(error) | Err(Ok(Failure(Held::Anyhow(error)))) => {
            // anyhow alone can find an `Error` that was attached as context.
            summarize(error.as_ref(), error.downcast_ref())
        }
        Err(Ok(Failure(Held::Boxed(error)))) => summarize(&*error, None),
        Err(Err(error)) => summarize(&*error.into(), None),
    }
}

fn summarize(outermost: &(dyn StdError + 'static), attached: Option<&Error>) -> Error {
    // An `Error` that is anyhow's context is no link of the chain, so its source is not either.
    let beside = attached.filter(|_| !links(Some(outermost)).any(<dyn StdError>::is::<Error>));
    let chain = || links(Some(outermost)).chain(links(beside.and_then(StdError::source)));
    let layers = || chain().flat_map(|link| iter::successors(Some(link), |&l| look_inside(l)));

    let chosen = attached.or_else(|| layers().find_map(|layer| layer.downcast_ref()));
    let mut effect = outermost.to_string();
    let mut causes = String::new();
    for cause in chain().skip(1).map(ToString::to_string) {
        // Many errors repeat their source in their own message.
        if !effect.ends_with(&cause) {
            causes = if causes.is_empty() { cause.clone() } else { format!("{causes}: {cause}") };
            effect = cause;
        }
    }
    let is_broken_pipe = layers()
        .filter_map(|layer| layer.downcast_ref::<io::Error>())
        .any(|cause| cause.kind() == io::ErrorKind::BrokenPipe);
    let error = chosen.cloned().unwrap_or_else(|| Error::general(""));
    // An `Error` that was made from a `Failure` has taken its causes in as text.
    let all = [causes.as_str(), error.cause_text().unwrap_or_default()];
    let cause = all.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join(": ");
    let is_broken_pipe = is_broken_pipe || error.is_broken_pipe();
    error
        .with_message(outermost)
        .with_cause((!cause.is_empty()).then_some(cause))
        .with_broken_pipe(is_broken_pipe)
}

/// The bound ends a chain that loops.
fn links<'a>(
    first: Option<&'a (dyn StdError + 'static)>,
) -> impl Iterator<Item = &'a (dyn StdError + 'static)> {
    iter::successors(first, |&link| link.source()).take(256)
}

/// Opens the wrappers whose `source` skips the error that they hold.
fn look_inside<'a>(link: &'a (dyn StdError + 'static)) -> Option<&'a (dyn StdError + 'static)> {
    match link.downcast_ref::<Unboxed>() {
        Some(Unboxed(inner)) => Some(&**inner),
        None => Some(link.downcast_ref::<io::Error>()?.get_ref()?),
    }
}
