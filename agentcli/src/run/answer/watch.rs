//! The thread that answers when the command cannot: on a signal, or when time is up.

use super::answerer::{Owner, Stage};
use crate::call::StopReason;
use crate::run::Outcome;
use crate::run::worker::Note;
use crate::sys::family::GRACE;
use crate::sys::sync::lock;
use crate::sys::{self, Blocking, Signals};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};
use std::{io, thread};

pub(super) fn start(owner: &Arc<Owner>) -> io::Result<()> {
    let supervisor = owner.supervisor.as_ref().map(|supervisor| supervisor.process_id);
    let signals = Signals::new(supervisor)?;
    let owner = Arc::clone(owner);
    thread::Builder::new().spawn(move || watch(&owner, &signals))?;
    Signals::catch();
    Ok(())
}

fn watch(owner: &Arc<Owner>, signals: &Signals) {
    let call = &owner.call;
    let stop = loop {
        let deadline = call.deadline();
        match (signals.wait(deadline.map(|(left, _)| left)), call.deadline()) {
            // First, since a supervisor ends a worker that is late with a signal.
            (_, Some((Duration::ZERO, timeout))) => break timeout,
            (Some(signal), _) => break StopReason::Signal(signal),
            (None, _) => {}
        }
    };
    if !take_over_answer(owner) {
        exit_after_grace(owner, signals, stop, true);
    }
    owner.captor().inspect(|captor| captor.tell(&Note::Ending));

    // A further signal ends all waiting.
    let mut may_wait = true;
    let mut pause = |time| {
        may_wait = may_wait && signals.wait(Some(time)).is_none();
        may_wait
    };
    let is_running = || matches!(*lock(&owner.stage), Stage::Stopping(None));
    call.stop_command(stop, &mut pause, &is_running);

    // Writing may block, and this thread must stay free for signals.
    let answering = Arc::clone(owner);
    let answer = move || {
        let late = match &mut *lock(&answering.stage) {
            Stage::Stopping(late) => late.take().map(Box::new),
            _ => None,
        };
        let has_returned = late.is_some();
        let code = answering.answer(Outcome::Stopped(stop, late));
        let is_supervisor = answering.call.has_worker.is_set();
        if is_supervisor && has_returned && matches!(stop, StopReason::Timeout(_)) {
            *lock(&answering.stage) = Stage::Returning(code);
            answering.stage_changed.notify_all();
            return;
        }
        answering.drop_kept_in_haste(stop.error().exit_code());
        exit(&answering, stop);
    };
    if thread::Builder::new().spawn(answer.clone()).is_err() {
        answer();
    }
    if call.command_owns_stdout() {
        // It has no answer to wait for.
        wait_out_grace(signals);
        exit(owner, stop);
    }
    exit_after_grace(owner, signals, stop, may_wait);
}

/// Takes over the duty to answer, unless the answer has begun.
fn take_over_answer(owner: &Owner) -> bool {
    let mut stage = lock(&owner.stage);
    if let Stage::Running = *stage {
        *stage = Stage::Stopping(None);
    }
    !matches!(*stage, Stage::Answered)
}

/// The answer is on its way, and must not be cut off while it is being made, or while its reader
/// makes progress. But a reader that never takes it, or a `main` that goes on afterwards, must not
/// make the process immune to signals.
fn exit_after_grace(owner: &Owner, signals: &Signals, mut stop: StopReason, may_wait: bool) -> ! {
    while !matches!(stop, StopReason::Signal(_)) {
        stop = signals.wait(None).map_or(stop, StopReason::Signal);
    }
    let stdout = owner.call.stdout.real.get();
    let progress = || stdout.map(Blocking::progress);
    let is_composing =
        || owner.is_composing.load(SeqCst) && !stdout.is_some_and(Blocking::is_writing);
    loop {
        let (before, was_composing) = (progress(), is_composing());
        let is_urged = wait_out_grace(signals) || !may_wait;
        if is_urged || !(was_composing || is_composing() || progress() != before) {
            exit(owner, stop);
        }
    }
}

/// Says whether a further signal came meanwhile.
fn wait_out_grace(signals: &Signals) -> bool {
    let (since, mut is_urged) = (Instant::now(), false);
    while let Some(left) = GRACE.checked_sub(since.elapsed()) {
        is_urged |= signals.wait(Some(left)).is_some();
    }
    is_urged
}

fn exit(owner: &Owner, stop: StopReason) -> ! {
    if let (StopReason::Signal(signal), true) = (stop, owner.call.settings.audience.can_be_asked) {
        sys::die_of(signal);
    }
    sys::exit_now(stop.error().exit_code())
}
