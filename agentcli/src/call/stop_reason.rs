//! Why a call was told to stop.

use crate::error::Error;
use crate::sys::Signal;
use std::time::Duration;

#[derive(Clone, Copy)]
pub(crate) enum StopReason {
    Timeout(Duration),
    Signal(Signal),
    /// An MCP client cancelled the call, or left.
    Client,
}

impl StopReason {
    pub(crate) fn error(self) -> Error {
        match self {
            Self::Timeout(limit) => Error::timed_out(limit),
            Self::Signal(signal) => Error::cancelled(signal.name(), signal.exit_code()),
            Self::Client => Error::cancelled("the client", Signal::Interrupt.exit_code()),
        }
    }
}
