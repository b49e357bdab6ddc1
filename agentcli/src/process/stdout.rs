//! Keeping the real stdout for the answer alone.

use crate::sys;
use std::fs::File;
use std::io::{self, Write};

/// The real stdout, while descriptor 1 leads to stderr. Children do not inherit it.
pub(super) struct Stdout(Option<File>);

impl Stdout {
    pub(super) fn divert() -> Self {
        Self(sys::divert_stdout().ok())
    }

    /// Points descriptor 1 back at the real stdout.
    pub(super) fn restore(&self) {
        if let Some(real) = &self.0 {
            let _ = io::stdout().flush();
            sys::restore_stdout(real);
        }
    }
}

impl Write for &Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(mut real) = self.0.as_ref() else { return io::stdout().write(bytes) };
        loop {
            match real.write(bytes) {
                // Some harnesses hand over a non-blocking pipe.
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => sys::wait_writable(real),
                written => return written,
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.0.is_some() { Ok(()) } else { io::stdout().flush() }
    }
}
