//! Turning a panic into an error.

use super::Error;
use crate::sys::sync::lock;
use std::any::Any;
use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::Mutex;

/// The latest panics. Only a panic hook learns a panic's location, but the panic may be caught on
/// another thread. So the catcher looks the location up here, by the message.
static RECENT: Mutex<VecDeque<RecentPanic>> = Mutex::new(VecDeque::new());
const REMEMBERED: usize = 64;

struct RecentPanic {
    message: String,
    location: String,
}

pub(crate) fn catch<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => result,
        Err(payload) => Err(to_error(&*payload)),
    }
}

/// For the panic hook to call.
pub(crate) fn remember(info: &PanicHookInfo<'_>) {
    let Some(location) = info.location() else { return };
    let message = message(info.payload()).to_owned();
    let mut recent = lock(&RECENT);
    recent.truncate(REMEMBERED - 1);
    recent.push_front(RecentPanic { message, location: location.to_string() });
}

pub(crate) fn to_error(payload: &(dyn Any + Send)) -> Error {
    let message = message(payload);
    let recent = lock(&RECENT);
    let location = recent.iter().find(|panic| panic.message == message);
    let mut error = Error::panicked(message, location.map(|panic| panic.location.as_str()));
    error.details_mut().is_broken_pipe = is_failed_print(payload);
    error
}

/// Whether this is how `println!` reacts to a stdout that it cannot write.
pub(crate) fn is_failed_print(payload: &(dyn Any + Send)) -> bool {
    message(payload).starts_with("failed printing to stdout")
}

fn message(payload: &(dyn Any + Send)) -> &str {
    if let Some(text) = payload.downcast_ref::<&str>() {
        return text;
    }
    match payload.downcast_ref::<String>() {
        Some(text) => text,
        None => "(a value that is not text)",
    }
}
