//! Everything that differs between platforms.

pub(crate) mod cast;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
#[allow(unsafe_code)]
mod platform;
mod process_table;
mod stream;

pub(crate) use platform::*;
pub(crate) use process_table::{Process, ProcessId, ProcessTable, System};
pub(crate) use stream::Blocking;

use std::env;
use std::ffi::OsString;

#[derive(Clone, Copy)]
pub(crate) enum Signal {
    Interrupt,
    Terminate,
    #[cfg(unix)]
    HangUp,
}

impl Signal {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Interrupt => "SIGINT",
            Self::Terminate => "SIGTERM",
            #[cfg(unix)]
            Self::HangUp => "SIGHUP",
        }
    }

    pub(crate) fn exit_code(self) -> u8 {
        if matches!(self, Self::Interrupt) { 130 } else { 143 }
    }
}

/// Removes a variable from this process's environment, and returns its value.
#[allow(unsafe_code)]
pub(crate) fn take_variable(name: &str) -> Option<OsString> {
    let value = env::var_os(name)?;
    // SAFETY: Rust's own readers of the environment are locked out meanwhile. C code on another
    // thread is not, so this is called only at the start of a worker, before any command has run.
    unsafe { env::remove_var(name) };
    Some(value)
}
