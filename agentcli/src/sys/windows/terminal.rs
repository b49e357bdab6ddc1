//! The console, on Windows.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::Command;
use windows_sys::Win32::System::Console::FlushConsoleInputBuffer;
use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

/// Keeps the child of `command` from using the console of this process.
pub(crate) fn deny_terminal(command: &mut Command) {
    command.creation_flags(CREATE_NO_WINDOW);
}

/// Does nothing, because on Windows the supervisor has called [`deny_terminal`].
pub(crate) fn detach_from_terminal() {}

/// Drops what has been typed on stdin's console and not yet read.
pub(crate) fn discard_typed_input() {
    // SAFETY: if the handle is not a console's, the call only fails.
    unsafe { FlushConsoleInputBuffer(io::stdin().as_raw_handle()) };
}
