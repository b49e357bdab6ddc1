//! Waiting until a file descriptor is ready, with `poll`.

use libc::c_int;
use std::fs::File;
use std::io::PipeReader;
use std::os::fd::{AsRawFd, RawFd};
use std::time::Duration;

/// Waits until a read from the non-blocking `file` may succeed.
pub(crate) fn wait_readable(file: &File) {
    poll(file.as_raw_fd(), libc::POLLIN, None);
}

/// Waits until a write to the non-blocking `file` may succeed.
pub(crate) fn wait_writable(file: &File) {
    poll(file.as_raw_fd(), libc::POLLOUT, None);
}

/// Waits up to `timeout` for any of `pipes` to have bytes or to end. Returns, for each pipe,
/// whether it can now be read without blocking. Only Windows needs the `idle_time`.
pub(crate) fn poll_readable(
    pipes: &[&PipeReader],
    timeout: Duration,
    _idle_time: Duration,
) -> Vec<bool> {
    let mut entries: Vec<_> = pipes
        .iter()
        .map(|pipe| libc::pollfd { fd: pipe.as_raw_fd(), events: libc::POLLIN, revents: 0 })
        .collect();
    #[allow(clippy::cast_possible_truncation, reason = "a child has only a few pipes")]
    let count = entries.len() as libc::nfds_t;
    // SAFETY: the pointer is to `count` live entries.
    unsafe { libc::poll(entries.as_mut_ptr(), count, timeout_in_millis(Some(timeout))) };
    entries.iter().map(|entry| entry.revents != 0).collect()
}

/// Waits for any of `events` on `fd`, and returns the events that have occurred. Returns 0 after
/// the `timeout`, or if a signal interrupts the wait.
pub(super) fn poll(fd: RawFd, events: i16, timeout: Option<Duration>) -> i16 {
    let mut entry = libc::pollfd { fd, events, revents: 0 };
    // SAFETY: the pointer is to exactly one live entry.
    unsafe { libc::poll(&raw mut entry, 1, timeout_in_millis(timeout)) };
    entry.revents
}

/// Rounds up, so that a short wait does not become a busy loop.
fn timeout_in_millis(timeout: Option<Duration>) -> c_int {
    const NO_TIMEOUT: c_int = -1;
    let Some(timeout) = timeout else { return NO_TIMEOUT };
    let millis = timeout.as_micros().div_ceil(1000);
    c_int::try_from(millis).unwrap_or(c_int::MAX)
}
