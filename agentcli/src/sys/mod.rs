//! Everything that differs between platforms.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
#[allow(unsafe_code)]
mod platform;
#[cfg(unix)]
mod process_table;

pub(crate) use platform::*;
#[cfg(unix)]
pub(crate) use process_table::processes;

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

/// A running process.
pub(crate) struct Process {
    pub(crate) id: u32,
    pub(crate) parent: u32,
    /// It was started before the thread that listed it. Only Linux tells.
    pub(crate) predates_thread: bool,
}

impl Process {
    /// Whether its environment has an entry that starts with `prefix`. Only Linux tells.
    pub(crate) fn has_variable(&self, prefix: &str) -> bool {
        cfg!(target_os = "linux")
            && std::fs::read(format!("/proc/{}/environ", self.id)).is_ok_and(|all| {
                all.split(|byte| *byte == 0).any(|entry| entry.starts_with(prefix.as_bytes()))
            })
    }
}
