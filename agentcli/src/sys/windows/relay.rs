//! Waiting for a worker that shares the console with its supervisor, on Windows.

use super::signals::Signals;
use std::io;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

/// How soon the worker's exit is noticed during a wait that has a timeout.
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// Keeps console events from ending this process before its worker. Nothing has to be forwarded,
/// because the console sends its events to the worker too.
pub(crate) struct Relay {
    signals: Signals,
}

impl Relay {
    /// Starts catching console events. Call this before spawning the worker.
    pub(crate) fn prepare(_command: &mut Command) -> io::Result<Self> {
        let signals = Signals::new(None)?;
        Signals::catch();
        Ok(Self { signals })
    }

    /// Does nothing. Once the relay is dropped, Windows passes events on to the handlers of `main`.
    pub(crate) fn restore_handlers() {}

    /// Returns the status of `worker` if it has ended, and otherwise `None`, at the latest after
    /// the `timeout`.
    pub(crate) fn wait(
        &self,
        worker: &mut Child,
        timeout: Option<Duration>,
    ) -> io::Result<Option<ExitStatus>> {
        let Some(timeout) = timeout else { return worker.wait().map(Some) };
        self.signals.wait(Some(timeout.min(POLL_INTERVAL)));
        worker.try_wait()
    }
}
