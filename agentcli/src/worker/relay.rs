//! Standing in for a worker that has the caller's own streams.

use super::link::{Note, Reports};
use super::{Started, Worker, lost_track, mark, unanswered};
use crate::call::{self, Call, Danger, Format, GRACE, Stop};
use crate::error::Error;
use crate::pipeline::Outcome;
use crate::sys::{self, Relay, Signals};
use std::io::Read;
use std::time::Duration;

impl Worker {
    /// Ends this process as the worker ends. Returns only if there is something left to answer.
    pub(crate) fn relay(self, call: &Call) -> Result<Outcome, Error> {
        // A briefed worker keeps its own time, and needs two graces to stop.
        let leeway = if self.briefing.is_some() { GRACE * 3 } else { Duration::ZERO };
        // Only it knows how long a person took over a question.
        let may_ask = self.briefing.is_some() && call.settings.audience.can_answer;
        let (Started { mut child, reports, private_dir }, relay) = self.start(call, |command| {
            if call.settings.timeout.is_some() {
                mark(command, call);
            }
            Relay::before(command)
        })?;
        let mut limit = call
            .settings
            .timeout
            .filter(|_| !(may_ask && call.settings.danger == Danger::Destructive));
        let mut has_answered = false;
        let mut is_silent = || {
            has_answered = has_answered || reports.as_ref().is_some_and(announces_answer);
            !has_answered
        };
        let status = loop {
            let left = limit.map(|limit| {
                limit.saturating_add(leeway).saturating_sub(call.clock.started.elapsed())
            });
            if let Some(status) =
                relay.wait(&mut child, left).map_err(|cause| lost_track(&cause))?
            {
                break status;
            }
            if let Some(limit) = limit.take_if(|_| left == Some(Duration::ZERO))
                && is_silent()
            {
                call.wind_down(Stop::Timeout(limit), &mut call::sleep, &|| false);
                return Ok(Outcome::Stopped(Stop::Timeout(limit), None));
            }
        };
        drop(private_dir);
        if call.settings.format != Format::Json || !is_silent() {
            sys::exit_like(status);
        }
        // It died before it could catch the signal, or else for a reason of its own.
        let Some(stop) = Signals::first().map(Stop::Signal) else {
            return unanswered(status, call);
        };
        call.wind_down(stop, &mut call::sleep, &|| false);
        Ok(Outcome::Stopped(stop, None))
    }
}

fn announces_answer(reports: &Reports) -> bool {
    let mut notes = [0; 64];
    let is_ready = sys::readable(&[&reports.pipe], Duration::ZERO) == [true];
    let length = if is_ready { (&reports.pipe).read(&mut notes).unwrap_or(0) } else { 0 };
    (reports.read)(&notes[..length]).iter().any(|note| matches!(note, Note::Answering))
}
