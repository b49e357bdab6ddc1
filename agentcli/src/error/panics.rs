//! Turning a panic into an error.

use crate::error::Error;
use crate::sys::sync::lock;
use std::any::Any;
use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::Mutex;

/// The latest panics, as message and location. Only a panic hook learns the location, and the panic
/// may be caught on another thread, so the two meet here.
static RECENT: Mutex<VecDeque<(String, String)>> = Mutex::new(VecDeque::new());
const REMEMBERED: usize = 64;

pub(crate) fn catch<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| Err(error(&*payload)))
}

/// For the panic hook to call.
pub(crate) fn remember(info: &PanicHookInfo<'_>) {
    if let Some(location) = info.location() {
        let mut recent = lock(&RECENT);
        recent.truncate(REMEMBERED - 1);
        recent.push_front((message(info.payload()).to_owned(), location.to_string()));
    }
}

pub(crate) fn error(payload: &(dyn Any + Send)) -> Error {
    let message = message(payload);
    let location = lock(&RECENT).iter().find(|(seen, _)| seen == message).map(|(_, at)| at.clone());
    Error::panicked(message, location).with_broken_pipe(is_failed_print(payload))
}

/// Whether this is how `println!` reacts to a stdout that it cannot write.
pub(crate) fn is_failed_print(payload: &(dyn Any + Send)) -> bool {
    message(payload).starts_with("failed printing to stdout")
}

fn message(payload: &(dyn Any + Send)) -> &str {
    let owned = || payload.downcast_ref::<String>().map(String::as_str);
    payload.downcast_ref::<&str>().copied().or_else(owned).unwrap_or("(a value that is not text)")
}
