//! Ending this process, on Windows.

use std::process::{self, ExitStatus};

/// `process::exit` runs no hook on Windows, so [`on_exit`] and [`at_exit`] do nothing.
pub(crate) const HAS_EXIT_HOOK: bool = false;

pub(crate) fn on_exit(_hook: fn(Option<i32>)) {}

pub(crate) fn at_exit(_hook: extern "C" fn()) {}

pub(crate) fn exit_now(code: u8) -> ! {
    process::exit(code.into())
}

/// Ends this process with the exit code of another process.
pub(crate) fn exit_with_status(status: ExitStatus) -> ! {
    process::exit(status.code().unwrap_or(1))
}

/// The exit code of a process that has crashed, which is an `NTSTATUS` with the severity of an
/// error. `None` if the process exited by itself.
pub(crate) fn fatal_signal(status: ExitStatus) -> Option<i32> {
    let code = status.code()?;
    let is_error_status = code.cast_unsigned() & 0xF000_0000 == 0xC000_0000;
    if is_error_status { Some(code) } else { None }
}
