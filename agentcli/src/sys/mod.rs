//! Everything that differs between platforms.

pub(crate) mod cast;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[allow(unsafe_code)]
mod platform;
mod process_table;
mod stream;

pub(crate) use platform::*;
pub(crate) use process_table::{Process, ProcessId, ProcessTable, System};
pub(crate) use stream::Blocking;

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
