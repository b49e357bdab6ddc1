//! Making one [`Error`] of a chain of causes.
//!
//! The first cause that has a code gives the code and the exit. The outermost error gives the
//! message, and the rest become the text of `error.cause`.

use super::failure::{Failure, SizedError};
use super::{Code, Coded, Error, ErrorType};
use crate::sys::cast;
use std::error::Error as StdError;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::{fmt, io, iter};

/// A bound that ends a chain which loops.
const LONGEST_CHAIN: usize = 256;

/// One error of a chain.
type Cause<'a> = &'a (dyn StdError + 'static);

/// The error that the envelope would report. A generic [declared error](macro@crate::AgentError)
/// inside gets its code only once a hook returns this.
impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        let mut error = summarize_failure(&failure, &[]);
        if error.0.code == Code::GeneralError {
            error.details_mut().uncoded_failure = Some(Arc::new(AssertUnwindSafe(failure)));
        }
        error
    }
}

/// The error that the envelope reports for a failure of the framework's own.
pub(crate) fn report<E: Into<Box<dyn StdError>>>(error: E) -> Error {
    report_among(error, &[])
}

/// The error that the envelope reports for a hook, which may fail with one of the `declared` types.
pub(crate) fn report_among<E: Into<Box<dyn StdError>>>(error: E, declared: &[ErrorType]) -> Error {
    // Boxing either of these two types would hide what is inside it.
    let error = match cast::downcast::<anyhow::Error, _>(error) {
        Ok(anyhow) => return summarize(anyhow.as_ref(), Some(&anyhow), declared),
        Err(error) => error,
    };
    match cast::downcast::<Failure, _>(error) {
        Ok(failure) => summarize_failure(&failure, declared),
        Err(error) => summarize(&*error.into(), None, declared),
    }
}

/// What the derive's `From` does. The causes are kept as text, since they need not be `Send`.
pub fn convert(declared: &dyn Coded) -> Error {
    let sources = chain_from(declared.source());
    let mut error = find_page_full(&sources).unwrap_or_else(|| declared.to_error());
    error.details_mut().is_broken_pipe |= has_broken_pipe(&sources);
    with_text(error, declared, &sources)
}

fn summarize_failure(failure: &Failure, declared: &[ErrorType]) -> Error {
    summarize(failure.outermost(), failure.as_anyhow(), declared)
}

/// `anyhow` is the error that holds `outermost`, if it is one of anyhow's.
fn summarize(
    outermost: Cause<'_>,
    anyhow: Option<&anyhow::Error>,
    declared: &[ErrorType],
) -> Error {
    let types = [declared, &ErrorType::registered(), &[ErrorType::of_sendable::<Error>()]].concat();
    let mut chain = chain_from(Some(outermost));

    let in_anyhow = anyhow.and_then(|anyhow| find_in_anyhow(anyhow, &types, &chain));
    // An error that was attached as context is not in the chain, and so nor are its sources.
    if let Some((error_type, attached)) = in_anyhow
        && chain.iter().all(|cause| (error_type.in_link)(*cause).is_none())
    {
        chain.extend(chain_from(attached.source()));
    }

    // `anyhow!(boxed)` leaves the error in the box out of the chain too.
    let mut searched = chain.clone();
    if let Some(anyhow) = anyhow
        && let Some(boxed) = anyhow.downcast_ref::<Box<dyn StdError + Send + Sync>>()
    {
        searched.insert(0, &**boxed);
    }

    let mut error = if let Some(page_full) = find_page_full(&searched) {
        page_full
    } else if let Some((_, coded)) = in_anyhow {
        coded.to_error()
    } else if let Some(coded) = find_in_chain(&searched, &types) {
        coded.to_error()
    } else {
        Error::general("")
    };
    if let Some(failure) = error.details_mut().uncoded_failure.take() {
        take_code(&mut error, summarize_failure(&failure, declared));
    }
    error.details_mut().is_broken_pipe |= has_broken_pipe(&searched);
    with_text(error, outermost, &chain[1..])
}

/// The outermost error in `anyhow` that is of one of the `types`. Only anyhow itself can find one
/// that was attached as context, and then only its text shows its place in the `chain`.
fn find_in_anyhow<'t, 'e>(
    anyhow: &'e anyhow::Error,
    types: &'t [ErrorType],
    chain: &[Cause<'_>],
) -> Option<(&'t ErrorType, &'e dyn Coded)> {
    let depth = |coded: &dyn Coded| {
        let text = coded.to_string();
        chain.iter().position(|cause| cause.to_string() == text)
    };
    types
        .iter()
        .filter_map(|error_type| Some((error_type, (error_type.in_anyhow)(anyhow)?)))
        .min_by_key(|(_, coded)| depth(*coded))
}

fn find_in_chain<'a>(chain: &[Cause<'a>], types: &[ErrorType]) -> Option<&'a dyn Coded> {
    for cause in with_wrapped(chain) {
        for error_type in types {
            if let Some(coded) = (error_type.in_link)(cause) {
                return Some(coded);
            }
        }
    }
    None
}

/// A full page is no failure, even when an author's error wraps it.
fn find_page_full(chain: &[Cause<'_>]) -> Option<Error> {
    let first = with_wrapped(chain).find_map(<dyn StdError>::downcast_ref::<Error>)?;
    if first.is_page_full() { Some(first.clone()) } else { None }
}

fn has_broken_pipe(chain: &[Cause<'_>]) -> bool {
    with_wrapped(chain)
        .filter_map(<dyn StdError>::downcast_ref::<io::Error>)
        .any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// Gives `error` the code and exit of `coded`, and any advice or context of it that `error` lacks.
fn take_code(error: &mut Error, coded: Error) {
    let details = error.details_mut();
    let coded = Arc::unwrap_or_clone(coded.0);
    details.code = coded.code;
    details.exit_code = coded.exit_code;
    if details.suggestion.is_none() {
        details.suggestion = coded.suggestion;
    }
    for (key, value) in coded.context {
        if details.context.iter().all(|(known, _)| *known != key) {
            details.context.push((key, value));
        }
    }
}

/// Gives `error` the message of `outermost`, and the text of its `sources` as the cause.
fn with_text(mut error: Error, outermost: &dyn fmt::Display, sources: &[Cause<'_>]) -> Error {
    error.details_mut().message = outermost.to_string();
    let mut causes: Vec<String> = Vec::new();
    for source in sources {
        let text = source.to_string();
        // Many errors repeat their source in their own message.
        let previous = causes.last().unwrap_or(&error.0.message);
        if !previous.ends_with(&text) {
            causes.push(text);
        }
    }
    // An `Error` that was made from a `Failure` has its causes as text already.
    causes.extend(error.details_mut().cause.take());
    let cause = if causes.is_empty() { None } else { Some(causes.join(": ")) };
    error.with_cause(cause)
}

fn chain_from(first: Option<Cause<'_>>) -> Vec<Cause<'_>> {
    iter::successors(first, |&cause| cause.source()).take(LONGEST_CHAIN).collect()
}

/// Each error of the chain, followed by any that it wraps.
fn with_wrapped<'a>(chain: &[Cause<'a>]) -> impl Iterator<Item = Cause<'a>> {
    chain.iter().flat_map(|&cause| iter::successors(Some(cause), |&outer| wrapped_by(outer)))
}

/// Opens the two wrappers whose `source` skips the error that they hold.
fn wrapped_by(cause: Cause<'_>) -> Option<Cause<'_>> {
    match cause.downcast_ref::<SizedError>() {
        Some(SizedError(inner)) => Some(&**inner),
        None => Some(cause.downcast_ref::<io::Error>()?.get_ref()?),
    }
}
