//! Keeping the last bytes of a stream that may be endless.

use std::collections::VecDeque;

/// A buffer that drops its oldest bytes when it is full.
pub(crate) struct Tail {
    capacity: usize,
    bytes: VecDeque<u8>,
}

impl Tail {
    pub(crate) fn new(capacity: usize) -> Self {
        Self { capacity, bytes: VecDeque::new() }
    }

    pub(crate) fn push(&mut self, bytes: &[u8]) {
        self.bytes.extend(bytes);
        let excess = self.bytes.len().saturating_sub(self.capacity);
        self.bytes.drain(..excess);
    }

    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.bytes.into()
    }
}
