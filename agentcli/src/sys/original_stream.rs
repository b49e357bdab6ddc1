//! The real stdin or stdout, after the standard stream has been redirected away from it.

use super::platform::{wait_readable, wait_writable};
use std::fs::File;
use std::io::{self, ErrorKind::WouldBlock, Read, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The most bytes that are written at once. A longer write would hide a slow reader's progress.
const LONGEST_WRITE: usize = 8192;

/// The file that stdin or stdout referred to before it was redirected.
///
/// Reads and writes always block, even if the caller has passed a non-blocking pipe, as some hosts
/// do.
pub(crate) struct OriginalStream {
    pub(super) file: File,
    writes_started: AtomicUsize,
    writes_finished: AtomicUsize,
}

impl OriginalStream {
    pub(super) fn new(file: File) -> Self {
        Self { file, writes_started: AtomicUsize::new(0), writes_finished: AtomicUsize::new(0) }
    }

    /// A count that keeps growing for as long as the reader takes what is written.
    pub(crate) fn progress(&self) -> usize {
        self.writes_finished.load(Relaxed)
    }

    /// Whether some thread is in the middle of a write.
    pub(crate) fn is_writing(&self) -> bool {
        self.writes_started.load(Relaxed) != self.writes_finished.load(Relaxed)
    }
}

impl Read for &OriginalStream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match (&self.file).read(buffer) {
                Err(error) if error.kind() == WouldBlock => wait_readable(&self.file),
                result => return result,
            }
        }
    }
}

impl Write for &OriginalStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let chunk = &bytes[..bytes.len().min(LONGEST_WRITE)];

        self.writes_started.fetch_add(1, Relaxed);
        let result = loop {
            match (&self.file).write(chunk) {
                Err(error) if error.kind() == WouldBlock => wait_writable(&self.file),
                result => break result,
            }
        };
        self.writes_finished.fetch_add(1, Relaxed);
        result
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
