//! A standard stream that has been moved out of the commands' reach.

use super::platform::{wait_readable, wait_writable};
use std::fs::File;
use std::io::{self, ErrorKind::WouldBlock, Read, Write};

/// It waits, even if the caller handed over a non-blocking pipe, as some harnesses do.
pub(crate) struct Blocking(pub(super) File);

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
            match (&self.0).write(bytes) {
                Err(error) if error.kind() == WouldBlock => wait_writable(&self.0),
                written => return written,
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
