//! Backpressure from a client that is slow to read its answers.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

const MAX_BYTES: usize = 4 << 20;

/// The bytes that wait to be written to the client. While the backlog is full, no request is read
/// and no call starts.
#[derive(Default)]
pub(crate) struct Backlog {
    bytes: AtomicUsize,
}

impl Backlog {
    /// How long to sleep before asking again whether the backlog is full.
    pub(crate) const POLL_INTERVAL: Duration = Duration::from_millis(10);

    pub(crate) fn is_full(&self) -> bool {
        self.bytes.load(Relaxed) > MAX_BYTES
    }

    pub(super) fn add(&self, bytes: usize) {
        self.bytes.fetch_add(bytes, Relaxed);
    }

    pub(super) fn remove(&self, bytes: usize) {
        self.bytes.fetch_sub(bytes, Relaxed);
    }
}
