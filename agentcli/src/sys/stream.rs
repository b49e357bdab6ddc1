//! A standard stream that has been moved out of the commands' reach.

use super::platform::{wait_readable, wait_writable};
use std::fs::File;
use std::io::{self, ErrorKind::WouldBlock, Read, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A longer write would hide a slow reader's progress.
const MOST_AT_ONCE: usize = 8192;

/// It waits, even if the caller handed over a non-blocking pipe, as some harnesses do.
pub(crate) struct Blocking(pub(super) File, AtomicUsize);

impl Blocking {
    pub(super) fn new(file: File) -> Self {
        Self(file, AtomicUsize::new(0))
    }

    /// A count that grows for as long as the reader takes what is written.
    pub(crate) fn progress(&self) -> usize {
        self.1.load(Relaxed)
    }
}

impl Read for &Blocking {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match (&self.0).read(buffer) {
                Err(error) if error.kind() == WouldBlock => wait_readable(&self.0),
                read => return read,
            }
        }
    }
}

impl Write for &Blocking {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        loop {
            match (&self.0).write(&bytes[..bytes.len().min(MOST_AT_ONCE)]) {
                Err(error) if error.kind() == WouldBlock => wait_writable(&self.0),
                written => return written.inspect(|count| _ = self.1.fetch_add(*count, Relaxed)),
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
