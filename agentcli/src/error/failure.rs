//! Any error at all, and how its chain of causes becomes one [`Error`].

use crate::error::{Coded, Error, ErrorType, Kind};
use crate::sys::cast;
use std::error::Error as StdError;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::{fmt, io, iter};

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

    fn summarize(&self, declared: &[ErrorType]) -> Error {
        match &self.0 {
            Held::Anyhow(error) => summarize(error.as_ref(), Some(error), declared),
            Held::Boxed(error) => summarize(&**error, None, declared),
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

/// The error that the envelope would report. A generic [declared error](macro@crate::AgentError)
/// inside gets its code only once a hook returns this.
impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        let mut error = failure.summarize(&[]);
        if matches!(error.0.kind, Kind::General) {
            error.0.origin = Some(Arc::new(AssertUnwindSafe(failure)));
        }
        error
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

/// The error that the envelope reports for a failure of the framework's own.
pub(crate) fn report<E: Into<Box<dyn StdError>>>(error: E) -> Error {
    report_among(error, &[])
}

/// The same for a hook, which may fail with one of the `declared` types.
pub(crate) fn report_among<E: Into<Box<dyn StdError>>>(error: E, declared: &[ErrorType]) -> Error {
    match cast::into_exact(error).map_err(cast::into_exact::<Failure, _>) {
        Ok(error) => Failure(Held::Anyhow(error)).summarize(declared),
        Err(Ok(failure)) => failure.summarize(declared),
        Err(Err(error)) => summarize(&*error.into(), None, declared),
    }
}

/// What the derive's `From` does. The causes are kept as text, since they need not be `Send`.
pub fn convert(error: &dyn Coded) -> Error {
    let causes: Vec<_> = links(error.source()).collect();
    explain(enough(&causes).cloned().unwrap_or_else(|| error.to_error()), error, &causes, &causes)
}

fn summarize(outermost: Link<'_>, anyhow: Option<&anyhow::Error>, declared: &[ErrorType]) -> Error {
    let types = [declared, &ErrorType::registered(), &[ErrorType::of_sendable::<Error>()]].concat();
    let mut chain: Vec<_> = links(Some(outermost)).collect();

    // anyhow alone can find an error that was attached as context. Only its text shows its place.
    let attached = types.iter().filter_map(|ty| Some((ty, (ty.in_anyhow)(anyhow?)?)));
    let place =
        |found: &dyn Coded| chain.iter().position(|link| link.to_string() == found.to_string());
    let attached = attached.min_by_key(|(_, found)| place(*found));
    // Context is no link of the chain, so its source is not either.
    let beside = attached.filter(|(ty, _)| chain.iter().all(|link| (ty.in_link)(*link).is_none()));
    chain.extend(links(beside.and_then(|(_, found)| found.source())));

    // `anyhow!(boxed)` leaves the error in the box out of the chain too.
    let boxed = anyhow.and_then(|error| error.downcast_ref::<Box<dyn StdError + Send + Sync>>());
    let all: Vec<_> =
        boxed.map(|boxed| &**boxed as Link<'_>).into_iter().chain(chain.clone()).collect();
    let linked = || layers(&all).find_map(|layer| types.iter().find_map(|ty| (ty.in_link)(layer)));
    let chosen = attached.map(|(_, found)| found).or_else(linked);
    let chosen = enough(&all).cloned().or_else(|| chosen.map(Coded::to_error));
    let mut error = chosen.unwrap_or_else(|| Error::general(""));
    if let Some(origin) = error.0.origin.take() {
        error = error.coded_as(origin.summarize(declared));
    }
    explain(error, outermost, &chain[1..], &all)
}

/// A full page is no failure, even when an author's error wraps it.
fn enough<'a>(chain: &[Link<'a>]) -> Option<&'a Error> {
    layers(chain)
        .find_map(<dyn StdError>::downcast_ref)
        .filter(|first: &&Error| first.is_page_full())
}

/// Gives `error` the text of `outermost` and of its `sources`.
fn explain(
    error: Error,
    outermost: &dyn fmt::Display,
    sources: &[Link<'_>],
    all: &[Link<'_>],
) -> Error {
    let mut effect = outermost.to_string();
    let mut causes = String::new();
    for cause in sources.iter().map(ToString::to_string) {
        // Many errors repeat their source in their own message.
        if !effect.ends_with(&cause) {
            causes = if causes.is_empty() { cause.clone() } else { format!("{causes}: {cause}") };
            effect = cause;
        }
    }
    let is_broken_pipe = layers(all)
        .filter_map(|layer| layer.downcast_ref::<io::Error>())
        .any(|cause| cause.kind() == io::ErrorKind::BrokenPipe);
    // An `Error` that was made from a `Failure` has taken its causes in as text.
    let all = [causes.as_str(), error.cause_text().unwrap_or_default()];
    let cause = all.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join(": ");
    let is_broken_pipe = is_broken_pipe || error.is_broken_pipe();
    error
        .with_message(outermost)
        .with_cause((!cause.is_empty()).then_some(cause))
        .with_broken_pipe(is_broken_pipe)
}

type Link<'a> = &'a (dyn StdError + 'static);

/// Each link, and then what it wraps.
fn layers<'a>(chain: &[Link<'a>]) -> impl Iterator<Item = Link<'a>> {
    chain.iter().flat_map(|&link| iter::successors(Some(link), |&layer| look_inside(layer)))
}

/// The bound ends a chain that loops.
fn links(first: Option<Link<'_>>) -> impl Iterator<Item = Link<'_>> {
    iter::successors(first, |&link| link.source()).take(256)
}

/// Opens the wrappers whose `source` skips the error that they hold.
fn look_inside(link: Link<'_>) -> Option<Link<'_>> {
    match link.downcast_ref::<Unboxed>() {
        Some(Unboxed(inner)) => Some(&**inner),
        None => Some(link.downcast_ref::<io::Error>()?.get_ref()?),
    }
}
