//! The thread that answers when the command cannot: on a signal, or when time is up.

use super::{Owner, Stage, answer};
use crate::call::family::GRACE;
use crate::call::stopping;
use crate::call::{Stop, lock};
use crate::output::Warning;
use crate::pipeline::Outcome;
use crate::sys::{self, Signals};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{io, thread};

pub(super) fn start(owner: &Arc<Owner>) {
    let start = || -> io::Result<()> {
        let (signals, owner) = (Signals::new()?, Arc::clone(owner));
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
    if !claim(owner) {
        return outlast_answer(signals, stop, false);
    }

    // A further signal ends all waiting.
    let mut patient = true;
    let mut pause = |time| {
        patient = patient && signals.wait(Some(time)).is_none();
        patient
    };
    let is_running = || matches!(*lock(&owner.stage), Stage::Stopping(None));
    stopping::wind_down(call, stop, &mut pause, &is_running);

    // Writing may block, and this thread must stay free for signals.
    let answering = Arc::clone(owner);

    let answer = move || {
        let late = match &mut *lock(&answering.stage) {
            Stage::Stopping(late) => late.take().map(Box::new),
            _ => None,
        };
        answer::give(Outcome::Stopped(stop, late), &answering.call, &answering.stdout);
        sys::exit_now(stop.error().exit_code())
    };
    if thread::Builder::new().spawn(answer.clone()).is_err() {
        answer();
    }
    outlast_answer(signals, stop, call.raw.is_set());
}

/// Takes over the duty to answer, unless the answer has begun.
fn claim(owner: &Owner) -> bool {
    let mut stage = lock(&owner.stage);
    if let Stage::Running = *stage {
        *stage = Stage::Stopping(None);
    }
    !matches!(*stage, Stage::Answered)
}

/// The answer is on its way, and must not be cut off. But a reader that never takes it, or a `main`
/// that goes on afterwards, should not make the process immune to signals.
/// A timeout ends it too if `is_final`: a raw command has no answer to wait for.
fn outlast_answer(signals: &Signals, mut stop: Stop, is_final: bool) {
    while !is_final && !matches!(stop, Stop::Signal(_)) {
        stop = signals.wait(None).map_or(stop, Stop::Signal);
    }
    let since = Instant::now();
    while let Some(left) = GRACE.checked_sub(since.elapsed()) {
        signals.wait(Some(left));
    }
    sys::exit_now(stop.error().exit_code());
}
