//! Stopping a call that is still running.

use super::Call;
use crate::error::Error;
use crate::output::Warning;
use crate::sys::family::{Family, FirstSignal, GRACE, Pause};
use crate::sys::sync::{self, Latch};
use crate::sys::{self, Signal, Signals};
use crate::text::Wording;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// How long a command that never asks `cancelled()` gets, to notice that its child has died.
const BRIEF_GRACE: Duration = Duration::from_millis(200);
const POLL: Duration = Duration::from_millis(5);

/// Why a call was told to stop.
#[derive(Clone, Copy)]
pub(crate) enum StopReason {
    Timeout(Duration),
    Signal(Signal),
    /// An MCP client cancelled the call, or left.
    Client,
}

impl StopReason {
    /// The error, with advice that suits `call`.
    pub(crate) fn error_for(self, call: &Call) -> Error {
        let error = self.error();
        if call.clock.is_waiting_for_person() {
            return error.with_suggestion("Nothing was changed");
        }
        if !matches!(self, Self::Timeout(_)) {
            return error;
        }
        let timeout = match call.settings.mode.wording() {
            Wording::CommandLine => "pass a longer --timeout",
            Wording::Mcp => "give a longer `timeout`",
        };
        if call.awaits_worker() {
            return error.with_suggestion(format!(
                "The command never started, as the program's `main` had not reached `App::run`. \
                 If `main` takes a lock, its author should move that into `App::setup`. \
                 Otherwise {timeout}"
            ));
        }
        if call.settings.is_raw || call.reads_stdin.is_set() {
            return error.with_suggestion(format!(
                "It may have been waiting for input, and then more time would not help. See what it \
                 printed last, and give it that input on stdin or as an argument. Otherwise check \
                 what was already done, then {timeout}"
            ));
        }
        error.with_suggestion(format!("Check what was already done, then {timeout}"))
    }

    pub(crate) fn error(self) -> Error {
        match self {
            Self::Timeout(limit) => Error::timed_out(limit),
            Self::Signal(signal) => Error::cancelled(signal.name(), signal.exit_code()),
            Self::Client => Error::cancelled("the client", Signal::Interrupt.exit_code()),
        }
    }
}

#[derive(Default)]
pub(super) struct Stopping {
    reason: OnceLock<StopReason>,
    /// The server that the call was made to.
    server: OnceLock<Arc<Call>>,
    /// The command asks whether it should stop, so it is worth waiting for.
    is_heeded: Latch,
    listener: OnceLock<Box<dyn Fn() + Send + Sync>>,
}

impl Call {
    /// Why the call must stop, if it must. A child can die of a signal before the thread that
    /// cancels this call has woken, so the signal itself and the server are asked too.
    pub(crate) fn stop_reason(&self) -> Option<StopReason> {
        let signal =
            || Signals::first().filter(|_| self.children.owns_process()).map(StopReason::Signal);
        let of_server = || self.stopping.server.get()?.stop_reason();
        self.stopping.reason.get().copied().or_else(signal).or_else(of_server)
    }

    /// Has this call stop when `server` does.
    pub(crate) fn stop_with_server(&self, server: &Arc<Self>) {
        let _ = self.stopping.server.set(Arc::clone(server));
    }

    /// As [`stop`](Self::stop), for a command that will return if it must.
    pub(crate) fn poll_stop_reason(&self) -> Option<StopReason> {
        self.stopping.is_heeded.set();
        self.stop_reason()
    }

    /// Makes `cancelled()` true. The first reason stands.
    pub(crate) fn cancel(&self, stop: StopReason) {
        let _ = self.stopping.reason.set(stop);
        self.stopping.listener.get().inspect(|listener| listener());
    }

    pub(crate) fn on_cancel(&self, listener: impl Fn() + Send + Sync + 'static) {
        let _ = self.stopping.listener.set(Box::new(listener));
    }

    /// Tells the command to stop, ends its children, and gives it a while to return.
    pub(crate) fn stop_command(
        &self,
        stop: StopReason,
        pause: Pause<'_>,
        is_running: &dyn Fn() -> bool,
    ) {
        self.cancel(stop);
        // The time that the answer takes is not held against anybody.
        let mut pause = |time| loop {
            let goes_on = pause(time);
            if !goes_on || !is_running() || self.clock.time_left_to_answer().is_zero() {
                return goes_on;
            }
        };
        self.children.stop(self.opening(stop), &mut pause);
        let is_heeded = || self.stopping.is_heeded.is_set();
        let grace = || if is_heeded() { GRACE } else { BRIEF_GRACE };
        wait_while(&mut pause, &mut |waited| is_running() && waited < grace());
        // What a worker has printed is always worth a brief wait.
        if self.has_worker.is_set() {
            wait_while(&mut sleep, &mut |waited| is_running() && waited < BRIEF_GRACE * 2);
        }
        // The command has had time to start more, behind the context's back.
        if self.children.owns_process() && sys::has_children() {
            self.children.stop(FirstSignal::None, &mut pause);
        }
        self.warn_of_survivors(&self.children);
    }

    pub(crate) fn warn_of_survivors(&self, family: &Family) {
        if family.may_survive.is_set() {
            let message = "the system did not let this program find or stop all that the command \
                started, so some of it may yet change things";
            self.warn_once(Warning::new("STILL_RUNNING", message));
        }
    }

    /// A server's calls and a captured worker belong to a larger family, which gets a signal once.
    fn opening(&self, stop: StopReason) -> FirstSignal {
        let is_captured_worker =
            self.children.is_shared.is_set() && self.settings.mode.supervisor_answers();
        let is_outermost = self.children.owns_process() && !is_captured_worker;
        match stop {
            StopReason::Timeout(_) | StopReason::Client | StopReason::Signal(Signal::Terminate) => {
                FirstSignal::None
            }
            StopReason::Signal(signal) if is_outermost => FirstSignal::PassOn(signal),
            StopReason::Signal(_) => FirstSignal::Wait,
        }
    }
}

/// Pauses for as long as `is_pending` says, given the time so far, or until a pause is cut short.
fn wait_while(pause: Pause<'_>, is_pending: &mut dyn FnMut(Duration) -> bool) {
    let since = Instant::now();
    while is_pending(since.elapsed()) && pause(POLL) {}
}

/// A pause that nothing cuts short.
pub(crate) fn sleep(time: Duration) -> bool {
    sync::sleep(time);
    true
}
