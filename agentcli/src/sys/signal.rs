//! The signals that stop a call.

/// A signal that asks a process to stop. On Windows, console events stand in for these.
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

    /// The exit code of a call that this signal has stopped. SIGHUP shares the code of SIGTERM.
    pub(crate) fn exit_code(self) -> u8 {
        if matches!(self, Self::Interrupt) { 130 } else { 143 }
    }
}
