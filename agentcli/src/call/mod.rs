//! The state of one call, shared by the command, its threads and whatever may stop it.

pub(crate) mod family;
pub(crate) mod stopping;

use crate::command::route::Danger;
use crate::output::{Format, Warning};
use crate::paths::Base;
use crate::sys::{Signal, Signals};
use crate::{Error, Exit};
use family::Family;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

/// Everything that is known before the author's code runs.
#[derive(Default)]
pub(crate) struct Settings {
    /// The dotted name.
    pub(crate) command: Option<String>,
    pub(crate) base: Option<Base>,
    pub(crate) project_root: Option<PathBuf>,
    pub(crate) danger: Danger,
    pub(crate) format: Format,
    pub(crate) timeout: Option<Duration>,
    pub(crate) max_output: Option<usize>,
    /// Whether a person can answer a child's prompt.
    pub(crate) interactive: bool,
    /// The server that the call runs in. When that stops, so does the call.
    pub(crate) server: Option<Arc<Call>>,
}

/// What the command adds to its answer as it goes.
#[derive(Default)]
pub(crate) struct Notes {
    pub(crate) warnings: Vec<Warning>,
    pub(crate) config_sources: Vec<PathBuf>,
    /// The caller has the data already.
    pub(crate) not_modified: bool,
}

/// Why a call was told to stop.
#[derive(Clone, Copy)]
pub(crate) enum Stop {
    Timeout(Duration),
    Signal(Signal),
    /// An MCP client cancelled the call, or left.
    #[cfg(feature = "mcp")]
    Client,
}

/// A fact that becomes true once, and that any thread may ask about.
#[derive(Default)]
pub(crate) struct Latch(AtomicBool);

impl Latch {
    pub(crate) fn set(&self) {
        self.0.store(true, SeqCst);
    }

    pub(crate) fn is_set(&self) -> bool {
        self.0.load(SeqCst)
    }
}

pub(crate) struct Call {
    pub(crate) settings: Settings,
    pub(crate) started: Instant,
    /// Validation is over, so side effects are possible.
    pub(crate) executing: Latch,
    /// The command owns stdout, and there will be no envelope.
    pub(crate) raw: Latch,
    /// The command asks `cancelled()`, so it is worth waiting for.
    pub(crate) cooperative: Latch,
    pub(crate) children: Family,
    stop: OnceLock<Stop>,
    /// Wakes async code when `stop` is set.
    #[cfg(feature = "mcp")]
    stopping: tokio::sync::Notify,
    notes: Mutex<Notes>,
}

impl Call {
    pub(crate) fn new(settings: Settings, started: Instant) -> Self {
        Self {
            settings,
            started,
            executing: Latch::default(),
            raw: Latch::default(),
            cooperative: Latch::default(),
            children: Family::default(),
            stop: OnceLock::new(),
            #[cfg(feature = "mcp")]
            stopping: tokio::sync::Notify::new(),
            notes: Mutex::default(),
        }
    }

    pub(crate) fn notes(&self) -> MutexGuard<'_, Notes> {
        lock(&self.notes)
    }

    pub(crate) fn warn(&self, warning: Warning) {
        self.notes().warnings.push(warning);
    }

    /// The time until the timeout, and the stop that it then causes.
    pub(crate) fn deadline(&self) -> Option<(Duration, Stop)> {
        let limit = self.settings.timeout?;
        Some((limit.saturating_sub(self.started.elapsed()), Stop::Timeout(limit)))
    }

    /// Makes `cancelled()` true. The first reason stands.
    pub(crate) fn cancel(&self, stop: Stop) {
        let _ = self.stop.set(stop);
        #[cfg(feature = "mcp")]
        self.stopping.notify_waiters();
    }

    /// Waits until the call is told to stop.
    #[cfg(feature = "mcp")]
    pub(crate) async fn stopped(&self) -> Stop {
        loop {
            let told = self.stopping.notified();
            match self.stop() {
                Some(stop) => return stop,
                None => told.await,
            }
        }
    }

    /// Why the call must stop, if it must. A child can die of a signal before the thread that
    /// cancels this call has woken, so the signal itself and the server are asked too.
    pub(crate) fn stop(&self) -> Option<Stop> {
        let signal = || Signals::first().filter(|_| self.children.owns_process()).map(Stop::Signal);
        self.stop.get().copied().or_else(signal).or_else(|| self.settings.server.as_ref()?.stop())
    }
}

impl Stop {
    pub(crate) fn error(self) -> Error {
        match self {
            Self::Timeout(limit) => {
                let millis = u64::try_from(limit.as_millis()).unwrap_or(u64::MAX);
                let message = format!("the command did not finish within {millis} ms");
                Error::with_exit_code(Exit::Timeout.code(), "TIMEOUT", message)
                    .advising("Check what was already done, then pass a longer --timeout")
            }
            Self::Signal(signal) => {
                let message = format!("the command was cancelled by {}", signal.name());
                Error::with_exit_code(signal.exit_code(), "CANCELLED", message)
                    .advising("Check what was already done before running it again")
            }
            #[cfg(feature = "mcp")]
            Self::Client => {
                let message = "the command was cancelled by the client".to_owned();
                Error::with_exit_code(Signal::Interrupt.exit_code(), "CANCELLED", message)
                    .advising("Check what was already done before running it again")
            }
        }
    }
}

/// Locks through poison: a command that panicked must still get its answer.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
