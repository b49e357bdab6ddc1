//! The controlling terminal, on Unix.

use std::fs::File;
use std::os::fd::AsRawFd;
use std::process::Command;

/// Does nothing, because on Unix the worker calls [`detach_from_terminal`] itself.
pub(crate) fn deny_terminal(_command: &mut Command) {}

/// Keeps this process and its children from opening `/dev/tty`. The process group does not change.
pub(crate) fn detach_from_terminal() {
    if let Ok(terminal) = File::open("/dev/tty") {
        // SAFETY: this `ioctl` takes no pointer.
        unsafe { libc::ioctl(terminal.as_raw_fd(), libc::TIOCNOTTY as _) };
    }
}

/// Whether the group of this process is the foreground job of a terminal.
pub(super) fn is_in_foreground() -> bool {
    let Ok(terminal) = File::open("/dev/tty") else { return false };
    // SAFETY: neither call takes a pointer.
    unsafe { libc::tcgetpgrp(terminal.as_raw_fd()) == libc::getpgrp() }
}

/// Drops what has been typed on stdin's terminal and not yet read.
pub(crate) fn discard_typed_input() {
    // SAFETY: `tcflush` takes no pointer.
    unsafe { libc::tcflush(libc::STDIN_FILENO, libc::TCIFLUSH) };
}
