//! Stopping a call that is still running.

use super::Call;
use super::stop_reason::StopReason;
use crate::error::{Code, Error};
use crate::output::Warning;
use crate::sys::process_tree::{
    FirstSignal, GRACE_PERIOD, Pause, ProcessTree, uninterrupted_pause,
};
use crate::sys::sync::Latch;
use crate::sys::{self, Signal, Signals};
use crate::text::Wording;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// How long a command that never asks `cancelled()` gets, to notice that its child has died.
const BRIEF_GRACE: Duration = Duration::from_millis(200);
const POLL: Duration = Duration::from_millis(5);

#[derive(Default)]
pub(super) struct Stopping {
    reason: OnceLock<StopReason>,
    /// The server that the call was made to.
    server: OnceLock<Arc<Call>>,
    /// The command asks whether it should stop, so it is worth waiting for.
    is_polled: Latch,
    listener: OnceLock<Box<dyn Fn() + Send + Sync>>,
}

impl Call {
    /// Why the call must stop, if it must.
    pub(crate) fn stop_reason(&self) -> Option<StopReason> {
        if let Some(reason) = self.stopping.reason.get() {
            return Some(*reason);
        }
        // A child can die of a signal before the thread that cancels this call has woken. So the
        // signal itself is looked for too, and so is the server's reason.
        if let Some(signal) = Signals::first_received()
            && self.children.owns_process()
        {
            return Some(StopReason::Signal(signal));
        }
        self.stopping.server.get()?.stop_reason()
    }

    /// Has this call stop when `server` does.
    pub(crate) fn stop_with_server(&self, server: &Arc<Self>) {
        let _ = self.stopping.server.set(Arc::clone(server));
    }

    /// As [`stop_reason`](Self::stop_reason), for a command that will return if it must stop.
    pub(crate) fn poll_stop_reason(&self) -> Option<StopReason> {
        self.stopping.is_polled.set();
        self.stop_reason()
    }

    /// Makes `cancelled()` true. The first reason stands.
    pub(crate) fn cancel(&self, stop: StopReason) {
        let _ = self.stopping.reason.set(stop);
        if let Some(listener) = self.stopping.listener.get() {
            listener();
        }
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
        // A pause lasts for as long as the answer is being made, since that is nobody's delay.
        let mut pause = |time| loop {
            if !pause(time) {
                return false;
            }
            let is_answering = !self.clock.time_left_to_answer().is_zero();
            if !is_running() || !is_answering {
                return true;
            }
        };
        self.children.stop(self.first_signal(stop), &mut pause);
        wait_while(&mut pause, &|waited| is_running() && waited < self.grace());
        // What a worker has printed is always worth a brief wait.
        if self.has_worker.is_set() {
            wait_while(&mut uninterrupted_pause, &|waited| {
                is_running() && waited < BRIEF_GRACE * 2
            });
        }
        // Meanwhile the command may have started more children, without `cx.command`.
        if self.children.owns_process() && sys::has_children() {
            self.children.stop(FirstSignal::Terminate, &mut pause);
        }
        self.warn_of_survivors(&self.children);
    }

    /// The error for `reason`, with advice that suits what the call was doing.
    pub(crate) fn stop_error(&self, reason: StopReason) -> Error {
        let error = reason.error();
        if self.clock.is_waiting_for_person() {
            return error.with_suggestion("Nothing was changed");
        }
        if !matches!(reason, StopReason::Timeout(_)) {
            return error;
        }
        let timeout = match self.settings.mode.wording() {
            Wording::CommandLine => "pass a longer --timeout",
            Wording::Mcp => "give a longer `timeout`",
        };
        if self.awaits_worker() {
            return error.with_suggestion(format!(
                "The command never started, as the program's `main` had not reached `App::run`. \
                 If `main` takes a lock, its author should move that into `App::setup`. \
                 Otherwise {timeout}"
            ));
        }
        if self.settings.is_raw || self.reads_stdin.is_set() {
            return error.with_suggestion(format!(
                "It may have been waiting for input, and then more time would not help. See what it \
                 printed last, and give it that input on stdin or as an argument. Otherwise check \
                 what was already done, then {timeout}"
            ));
        }
        error.with_suggestion(format!("Check what was already done, then {timeout}"))
    }

    pub(crate) fn warn_of_survivors(&self, tree: &ProcessTree) {
        if tree.may_have_survivors.is_set() {
            let message = "the system did not let this program find or stop all that the command \
                started, so some of it may yet change things";
            self.warn_once(Warning::new(Code::StillRunning, message));
        }
    }

    /// How long the command gets to return.
    fn grace(&self) -> Duration {
        if self.stopping.is_polled.is_set() { GRACE_PERIOD } else { BRIEF_GRACE }
    }

    /// Children should get a signal only once. So if this call's children also belong to a server or
    /// to a supervisor, passing the signal on is left to that.
    fn first_signal(&self, stop: StopReason) -> FirstSignal {
        let is_captured_worker =
            self.children.has_supervisor_marker.is_set() && self.settings.mode.supervisor_answers();
        let is_outermost = self.children.owns_process() && !is_captured_worker;
        match stop {
            StopReason::Timeout(_) | StopReason::Client | StopReason::Signal(Signal::Terminate) => {
                FirstSignal::Terminate
            }
            StopReason::Signal(signal) if is_outermost => FirstSignal::Forward(signal),
            StopReason::Signal(_) => FirstSignal::ForwardedElsewhere,
        }
    }
}

/// Pauses for as long as `is_pending` says, given the time so far, or until a pause is cut short.
fn wait_while(pause: Pause<'_>, is_pending: &dyn Fn(Duration) -> bool) {
    let since = Instant::now();
    while is_pending(since.elapsed()) && pause(POLL) {}
}
