//! Standing in for a worker that has the caller's own streams.

use super::start::{Started, mark};
use super::state::{self as notes, Notes, START_LIMIT};
use super::{Worker, lost_track};
use crate::call::{self, Call, Goal, StopReason};
use crate::error::Error;
use crate::output::Format;
use crate::run::Outcome;
use crate::sys::family::{FirstSignal, GRACE};
use crate::sys::{self, Relay, Signals};
use std::io::{PipeReader, Read};
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

/// A worker that keeps its own time needs two graces to stop.
const LEEWAY: Duration = GRACE.saturating_mul(3);

pub(crate) enum Relayed {
    /// The worker has said all there is to say, and the supervisor should end as it did.
    Ended(ExitStatus),
    Unanswered(Outcome),
}

/// A running worker, and what it has reported.
struct Followed<'a> {
    call: &'a Call,
    child: Child,
    pipe: Option<PipeReader>,
    notes: Notes,
    relay: Relay,
    born: Instant,
}

impl Worker {
    pub(crate) fn relay(self, call: &Call) -> Result<Relayed, Error> {
        let (Started { child, pipe, notes, held }, relay) = self.start(call, |command| {
            if call.settings.timeout.is_some() {
                mark(command, call);
            }
            Relay::before(command)
        })?;
        let mut followed = Followed { call, child, pipe, notes, relay, born: Instant::now() };
        let relayed = followed.follow();
        held.release(&followed.notes);
        relayed
    }
}

impl Followed<'_> {
    fn follow(&mut self) -> Result<Relayed, Error> {
        loop {
            let to_start = self.time_to_start();
            let to_finish = self.time_to_finish();
            if to_start == Some(Duration::ZERO) {
                self.call.children.stop(FirstSignal::None, &mut call::sleep);
                self.read_notes();
                if self.call.awaits_worker() {
                    return Err(notes::stuck_in_main());
                }
                continue;
            }
            if let Some(limit) = self.call.settings.timeout
                && to_finish == Some(Duration::ZERO)
            {
                if let Some(outcome) = self.stop(StopReason::Timeout(limit)) {
                    return Ok(Relayed::Unanswered(outcome));
                }
                continue;
            }
            let time = to_start.into_iter().chain(to_finish).min();
            let status = self.relay.wait(&mut self.child, time).map_err(|it| lost_track(&it))?;
            self.read_notes();
            if let Some(status) = status {
                return self.conclude(status);
            }
        }
    }

    fn time_to_start(&self) -> Option<Duration> {
        // A worker that has turned into another program has let go of the pipe.
        let is_expected = self.call.awaits_worker() && self.pipe.is_some();
        is_expected.then(|| START_LIMIT.saturating_sub(self.born.elapsed()))
    }

    /// How long until this process has to stop the worker.
    fn time_to_finish(&self) -> Option<Duration> {
        let mut limit = self.call.settings.timeout?;
        if self.notes.is_answering {
            return None;
        }
        if self.notes.is_watching {
            // Only the worker knows how long a person took over the question.
            if self.call.settings.goal == Goal::Ask {
                return None;
            }
            limit = limit.saturating_add(LEEWAY);
        }
        Some(limit.saturating_sub(self.call.clock.started.elapsed()))
    }

    /// Ends the worker and its descendants. `None` if it has answered at the last moment.
    fn stop(&mut self, stop: StopReason) -> Option<Outcome> {
        self.call.stop_command(stop, &mut call::sleep, &|| false);
        self.read_notes();
        if self.notes.is_answering { None } else { Some(Outcome::Stopped(stop, None)) }
    }

    fn conclude(&mut self, status: ExitStatus) -> Result<Relayed, Error> {
        if self.notes.is_answering {
            return Ok(Relayed::Ended(status));
        }
        let signal = Signals::first();
        if self.call.awaits_worker()
            && status.success()
            && self.notes.has_turned_into_another_program()
        {
            // That program has done the work, as it would have after `cd`.
            return Ok(Relayed::Ended(status));
        }
        if self.call.awaits_worker() && signal.is_none() {
            return Err(notes::ended_in_main(status));
        }
        if self.call.settings.format != Format::Json {
            return Ok(Relayed::Ended(status));
        }
        // It died before it could catch the signal, or else for a reason of its own.
        let outcome = signal.and_then(|signal| self.stop(StopReason::Signal(signal)));
        Ok(Relayed::Unanswered(outcome.unwrap_or_else(|| notes::unanswered(status))))
    }

    /// The notes are few and short, so they can wait in their pipe until they matter.
    fn read_notes(&mut self) {
        let Some(pipe) = &mut self.pipe else { return };
        if sys::readable(&[pipe], Duration::ZERO, Duration::ZERO) == [true] {
            let mut bytes = [0; 256];
            let length = pipe.read(&mut bytes).unwrap_or(0);
            self.notes.read(&bytes[..length], self.call);
            if length == 0 {
                self.pipe = None;
            }
        }
    }
}
