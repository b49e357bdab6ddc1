//! Stopping a call that is still running.

use super::family::{GRACE, Pause};
use super::{Asker, Call};
use crate::error::Error;
use crate::sys::Signal;
use std::thread;
use std::time::{Duration, Instant};

/// How long a command that never asks `cancelled()` gets, to notice that its child has died.
const BRIEF_GRACE: Duration = Duration::from_millis(200);
const POLL: Duration = Duration::from_millis(5);

/// Why a call was told to stop.
#[derive(Clone, Copy)]
pub(crate) enum Stop {
    Timeout(Duration),
    Signal(Signal),
    /// An MCP client cancelled the call, or left.
    #[cfg(feature = "mcp")]
    Client,
}

impl Stop {
    /// The error, with advice that suits `call`.
    pub(crate) fn error_for(self, call: &Call) -> Error {
        match (self, call.settings.asker) {
            _ if call.is_waiting_for_person() => {
                self.error().with_suggestion("Nothing was changed")
            }
            (Self::Timeout(_), Asker::McpClient) => self
                .error()
                .with_suggestion("Check what was already done, then give a longer `timeout`"),
            _ => self.error(),
        }
    }

    pub(crate) fn error(self) -> Error {
        match self {
            Self::Timeout(limit) => Error::timed_out(limit),
            Self::Signal(signal) => Error::cancelled(signal.name(), signal.exit_code()),
            #[cfg(feature = "mcp")]
            Self::Client => Error::cancelled("the client", Signal::Interrupt.exit_code()),
        }
    }
}

impl Call {
    /// Tells the command to stop, ends its children, and gives it a while to return.
    pub(crate) fn wind_down(&self, stop: Stop, pause: Pause<'_>, is_running: &dyn Fn() -> bool) {
        self.cancel(stop);
        self.children.stop(pause);
        let children_gone = Instant::now();
        let grace = || if self.cooperative.is_set() { GRACE } else { BRIEF_GRACE };
        while is_running() && children_gone.elapsed() < grace() && pause(POLL) {}
        let waited = Instant::now();
        while self.has_worker.is_set()
            && is_running()
            && waited.elapsed() < BRIEF_GRACE * 2
            && sleep(POLL)
        {}
    }
}

/// A pause that nothing cuts short.
pub(crate) fn sleep(time: Duration) -> bool {
    thread::sleep(time);
    true
}
