//! A standard stream that has been moved out of the commands' reach.

use super::platform::{wait_readable, wait_writable};
use std::fs::File;
use std::io::{self, ErrorKind::WouldBlock, Read, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A longer write would hide a slow reader's progress.
const MOST_AT_ONCE: usize = 8192;

/// It waits, even if the caller handed over a non-blocking pipe, as some harnesses do.
pub(crate) struct Blocking {
    pub(super) file: File,
    /// How many writes have begun, and how many have ended.
    begun: AtomicUsize,
    ended: AtomicUsize,
}

impl Blocking {
    pub(super) fn new(file: File) -> Self {
        Self { file, begun: AtomicUsize::new(0), ended: AtomicUsize::new(0) }
    }

    /// A count that grows for as long as the reader takes what is written.
    pub(crate) fn progress(&self) -> usize {
        self.ended.load(Relaxed)
    }

    pub(crate) fn is_writing(&self) -> bool {
        self.begun.load(Relaxed) != self.progress()
    }
}

impl Read for &Blocking {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match (&self.file).read(buffer) {
                Err(error) if error.kind() == WouldBlock => wait_readable(&self.file),
                read => return read,
            }
        }
    }
}

impl Write for &Blocking {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.begun.fetch_add(1, Relaxed);
        loop {
            match (&self.file).write(&bytes[..bytes.len().min(MOST_AT_ONCE)]) {
                Err(error) if error.kind() == WouldBlock => wait_writable(&self.file),
                written => {
                    self.ended.fetch_add(1, Relaxed);
                    return written;
                }
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
