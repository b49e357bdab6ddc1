//! The thread that answers when the command cannot: on a signal, or when time is up.

use super::{Owner, Stage};
use crate::call::{GRACE, Stop, Warning};
use crate::pipeline::Outcome;
use crate::sync::lock;
use crate::sys::{self, Signals};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{io, thread};

pub(super) fn start(owner: &Arc<Owner>) {
    let start = || -> io::Result<()> {
        let supervisor = owner.supervisor.as_ref().map(|supervisor| supervisor.process_id);
        let (signals, owner) = (Signals::new(supervisor)?, Arc::clone(owner));
        thread::Builder::new().spawn(move || watch(&owner, &signals))?;
        Signals::catch();
        Ok(())
    };
    if let Err(cause) = start() {
        let message = format!("signals and timeouts will not be answered: {cause}");
        owner.call.warn(Warning::new("NOT_WATCHED", message));
    }
}

fn watch(owner: &Arc<Owner>, signals: &Signals) {
    let call = &owner.call;
    let stop = loop {
        let deadline = call.deadline();
        match (signals.wait(deadline.map(|(left, _)| left)), call.deadline()) {
            (Some(signal), _) => break Stop::Signal(signal),
            (None, Some((Duration::ZERO, timeout))) => break timeout,
            (None, _) => {}
        }
    };
    if !take_over_answer(owner) {
        return exit_after_grace(signals, stop, false);
    }

    // A further signal ends all waiting.
    let mut may_wait = true;
    let mut pause = |time| {
        may_wait = may_wait && signals.wait(Some(time)).is_none();
        may_wait
    };
    let is_running = || matches!(*lock(&owner.stage), Stage::Stopping(None));
    call.wind_down(stop, &mut pause, &is_running);

    // Writing may block, and this thread must stay free for signals.
    let answering = Arc::clone(owner);
    let answer = move || {
        let late = match &mut *lock(&answering.stage) {
            Stage::Stopping(late) => late.take().map(Box::new),
            _ => None,
        };
        answering.answer(Outcome::Stopped(stop, late));
        sys::exit_now(stop.error().exit_code())
    };
    if thread::Builder::new().spawn(answer.clone()).is_err() {
        answer();
    }
    exit_after_grace(signals, stop, call.raw.is_set());
}

/// Takes over the duty to answer, unless the answer has begun.
fn take_over_answer(owner: &Owner) -> bool {
    let mut stage = lock(&owner.stage);
    if let Stage::Running = *stage {
        *stage = Stage::Stopping(None);
    }
    !matches!(*stage, Stage::Answered)
}

/// The answer is on its way, and must not be cut off. But a reader that never takes it, or a `main`
/// that goes on afterwards, should not make the process immune to signals.
/// A timeout ends it too if `is_final`: a raw command has no answer to wait for.
fn exit_after_grace(signals: &Signals, mut stop: Stop, is_final: bool) {
    while !is_final && !matches!(stop, Stop::Signal(_)) {
        stop = signals.wait(None).map_or(stop, Stop::Signal);
    }
    let since = Instant::now();
    while let Some(left) = GRACE.checked_sub(since.elapsed()) {
        signals.wait(Some(left));
    }
    sys::exit_now(stop.error().exit_code());
}
