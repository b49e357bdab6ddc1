//! The end of a stream that may be endless.

use std::collections::VecDeque;

pub(crate) struct Tail {
    most: usize,
    bytes: VecDeque<u8>,
}

impl Tail {
    pub(crate) fn new(most: usize) -> Self {
        Self { most, bytes: VecDeque::new() }
    }

    pub(crate) fn push(&mut self, bytes: &[u8]) {
        self.bytes.extend(bytes);
        self.bytes.drain(..self.bytes.len().saturating_sub(self.most));
    }

    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.bytes.into()
    }
}
