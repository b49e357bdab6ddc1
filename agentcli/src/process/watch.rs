//! The thread that answers when the command cannot: on a signal, or when time is up.

use super::{Owner, Stage, answer};
use crate::call::{Stop, lock};
use crate::child::{GRACE, Reach};
use crate::output::Warning;
use crate::pipeline::{Outcome, stopping};
use crate::sys::{self, Signals};
use std::sync::Arc;
use std::time::Duration;
use std::{io, mem};

pub(super) fn start(owner: &Arc<Owner>) {
    let start = || -> io::Result<()> {
        let (signals, owner) = (Signals::new()?, Arc::clone(owner));
        sys::spawn_detached(move || watch(&owner, &signals))?;
        Signals::catch();
        Ok(())
    };
    if let Err(cause) = start() {
        let message = format!("signals and timeouts will not be answered: {cause}");
        owner.call.warn(Warning::new("NOT_WATCHED", message));
    }
}

fn watch(owner: &Owner, signals: &Signals) {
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
        return outlast_answer(signals, stop);
    }

    // A further signal ends all waiting.
    let mut patient = true;
    let mut pause = |time| {
        patient = patient && signals.wait(Some(time)).is_none();
        patient
    };
    let is_running = || matches!(*lock(&owner.stage), Stage::Stopping(None));
    stopping::wind_down(call, stop, Reach::Process, &mut pause, &is_running);

    let late = match &mut *lock(&owner.stage) {
        Stage::Stopping(late) => mem::take(late).map(Box::new),
        _ => None,
    };
    answer::give(Outcome::Stopped(stop, late), call, &owner.stdout);
    sys::exit_now(stop.error().exit_code());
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
fn outlast_answer(signals: &Signals, stop: Stop) {
    let signal = match stop {
        Stop::Signal(signal) => signal,
        _ => loop {
            if let Some(signal) = signals.wait(None) {
                break signal;
            }
        },
    };
    signals.wait(Some(GRACE));
    sys::exit_now(signal.exit_code());
}
