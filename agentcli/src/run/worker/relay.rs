//! Running a worker that has the caller's streams, and writes the answer itself.
//!
//! The supervisor passes signals on and waits, so that the two processes look like one. It answers
//! only if the worker fails to.

use super::start::{StartedWorker, set_marker};
use super::state::{STARTUP_TIMEOUT, WorkerState};
use super::{Worker, errors};
use crate::call::{Call, Goal, StopReason};
use crate::error::Error;
use crate::output::Format;
use crate::run::Outcome;
use crate::sys::process_tree::{FirstSignal, GRACE_PERIOD, uninterrupted_pause};
use crate::sys::{self, Relay, Signals};
use std::io::{PipeReader, Read};
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

/// How long the supervisor waits past the timeout for a worker that handles the timeout itself.
/// That worker may need two grace periods to stop.
const TIMEOUT_MARGIN: Duration = GRACE_PERIOD.saturating_mul(3);

/// What is left for the supervisor to do after a relayed worker.
pub(crate) enum RelayOutcome {
    /// There is nothing more to tell the caller. The supervisor should end as the worker did.
    Ended(ExitStatus),
    /// The worker gave no answer, so the supervisor must give this one.
    Unanswered(Outcome),
}

impl Worker {
    /// Runs the worker with the caller's stdout and stderr, until it ends or has to be stopped.
    pub(crate) fn relay(self, call: &Call) -> Result<RelayOutcome, Error> {
        let (started, relay) = self.start(call, |command| {
            if call.settings.timeout.is_some() {
                set_marker(command, call);
            }
            Relay::prepare(command)
        })?;
        let StartedWorker { child, message_pipe, state, resources } = started;

        let spawned = Instant::now();
        let mut worker = RelayedWorker { call, child, message_pipe, state, relay, spawned };
        let result = worker.wait();
        resources.release(&worker.state);
        result
    }
}

/// A running worker that has the caller's streams.
struct RelayedWorker<'a> {
    call: &'a Call,
    child: Child,
    /// `None` for an adopted program, and once the worker has closed the pipe.
    message_pipe: Option<PipeReader>,
    state: WorkerState,
    relay: Relay,
    spawned: Instant,
}

impl RelayedWorker<'_> {
    fn wait(&mut self) -> Result<RelayOutcome, Error> {
        loop {
            let time_to_start = self.time_left_to_start();
            let time_to_finish = self.time_left_to_finish();

            if time_to_start == Some(Duration::ZERO) {
                self.call.children.stop(FirstSignal::Terminate, &mut uninterrupted_pause);
                self.read_messages();
                if self.call.awaits_worker() {
                    return Err(errors::stuck_in_main());
                }
                // The worker reached `App::run` at the last moment.
                continue;
            }

            if let Some(timeout) = self.call.settings.timeout
                && time_to_finish == Some(Duration::ZERO)
            {
                let reason = StopReason::Timeout(timeout);
                self.stop(reason);
                if !self.state.is_answering {
                    return Ok(RelayOutcome::Unanswered(Outcome::Stopped(reason, None)));
                }
                // The worker answered at the last moment.
                continue;
            }

            let time_left = [time_to_start, time_to_finish].into_iter().flatten().min();
            let status = self
                .relay
                .wait(&mut self.child, time_left)
                .map_err(|cause| errors::cannot_follow(&cause))?;
            self.read_messages();
            if let Some(status) = status {
                return self.interpret_exit(status);
            }
        }
    }

    /// How long the worker still has to reach `App::run`. `None` if it is not expected to.
    fn time_left_to_start(&self) -> Option<Duration> {
        if !self.call.awaits_worker() {
            return None;
        }
        // A worker that has turned into another program, with `exec`, has closed the pipe.
        let is_still_this_program = self.message_pipe.is_some();
        if !is_still_this_program {
            return None;
        }
        Some(STARTUP_TIMEOUT.saturating_sub(self.spawned.elapsed()))
    }

    /// How long until the supervisor has to stop the worker. `None` if it may wait for ever.
    fn time_left_to_finish(&self) -> Option<Duration> {
        let mut timeout = self.call.settings.timeout?;
        if self.state.is_answering {
            return None;
        }
        if self.state.handles_stops {
            // The time that a person takes to confirm does not count, and only the worker knows it.
            if self.call.settings.goal == Goal::Ask {
                return None;
            }
            timeout = timeout.saturating_add(TIMEOUT_MARGIN);
        }
        Some(timeout.saturating_sub(self.call.clock.started.elapsed()))
    }

    /// Ends the worker and its descendants, and reads the worker's last messages.
    fn stop(&mut self, reason: StopReason) {
        self.call.stop_command(reason, &mut uninterrupted_pause, &|| false);
        self.read_messages();
    }

    /// Decides whether the caller still needs an answer, now that the worker has ended.
    fn interpret_exit(&mut self, status: ExitStatus) -> Result<RelayOutcome, Error> {
        if self.state.is_answering {
            return Ok(RelayOutcome::Ended(status));
        }

        let signal = Signals::first_received();
        if self.call.awaits_worker() {
            if status.success() && self.state.has_called_exec() {
                // The other program has done the work, as it would have after `cd`.
                return Ok(RelayOutcome::Ended(status));
            }
            if signal.is_none() {
                return Err(errors::ended_in_main(status));
            }
        }

        if self.call.settings.format != Format::Json {
            return Ok(RelayOutcome::Ended(status));
        }
        if let Some(signal) = signal {
            // The worker died before it could catch the signal.
            let reason = StopReason::Signal(signal);
            self.stop(reason);
            if !self.state.is_answering {
                return Ok(RelayOutcome::Unanswered(Outcome::Stopped(reason, None)));
            }
        }
        Ok(RelayOutcome::Unanswered(errors::ended_without_answer(status)))
    }

    /// Reads what is waiting in the pipe, without blocking. A relayed worker's messages are few and
    /// short, so they can stay in the pipe until they matter.
    fn read_messages(&mut self) {
        let Some(pipe) = &mut self.message_pipe else { return };
        if sys::poll_readable(&[pipe], Duration::ZERO, Duration::ZERO) != [true] {
            return;
        }
        let mut bytes = [0; 256];
        match pipe.read(&mut bytes) {
            Ok(0) | Err(_) => self.message_pipe = None,
            Ok(length) => self.state.read_relayed_messages(&bytes[..length], self.call),
        }
    }
}
