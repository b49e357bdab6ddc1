//! The watcher: a thread that answers when the command cannot, on a signal or when time is up.

use super::answerer::Answerer;
use crate::call::{Call, StopReason};
use crate::run::Outcome;
use crate::run::worker::WorkerMessage;
use crate::sys::process_tree::GRACE_PERIOD;
use crate::sys::{self, OriginalStream, Signals, sync};
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Whether a further signal has said to wait for nothing more.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Urgency {
    MayWait,
    Hurry,
}

pub(super) fn start(answerer: &Arc<Answerer>) -> io::Result<()> {
    let supervisor = answerer.writer.supervisor.as_ref().map(|supervisor| supervisor.process_id);
    let signals = Signals::new(supervisor)?;
    let answerer = Arc::clone(answerer);
    sync::spawn_thread(move || watch(&answerer, &signals))?;
    Signals::catch();
    Ok(())
}

fn watch(answerer: &Arc<Answerer>, signals: &Signals) {
    let call = answerer.call();
    let reason = wait_for_stop(call, signals);
    if !answerer.begin_stopping() {
        exit_once_answered(answerer, signals, reason, Urgency::MayWait);
    }
    if let Some(supervisor) = answerer.writer.answering_supervisor() {
        supervisor.send(&WorkerMessage::Exiting);
    }

    let mut urgency = Urgency::MayWait;
    let mut pause = |time| {
        if urgency == Urgency::MayWait && signals.wait(Some(time)).is_some() {
            urgency = Urgency::Hurry;
        }
        urgency == Urgency::MayWait
    };
    call.stop_command(reason, &mut pause, &|| answerer.awaits_command());

    // Writing may block, and this thread must stay free for signals.
    let for_thread = Arc::clone(answerer);
    if sync::spawn_thread(move || answer_stopped(&for_thread, reason)).is_err() {
        answer_stopped(answerer, reason);
    }
    if call.command_owns_stdout() {
        // There is no envelope to wait for.
        wait_out_grace(signals);
        exit(call, reason);
    }
    exit_once_answered(answerer, signals, reason, urgency);
}

fn wait_for_stop(call: &Call, signals: &Signals) -> StopReason {
    loop {
        let time_left = call.deadline().map(|(time_left, _)| time_left);
        let signal = signals.wait(time_left);
        // The time is looked at first, since a supervisor ends a late worker with a signal. It may
        // also have moved on, while a person was being asked.
        if let Some((Duration::ZERO, timeout)) = call.deadline() {
            return timeout;
        }
        if let Some(signal) = signal {
            return StopReason::Signal(signal);
        }
    }
}

fn answer_stopped(answerer: &Answerer, reason: StopReason) {
    let late = answerer.take_late_outcome();
    let has_returned = late.is_some();
    let code = answerer.writer.write(Outcome::Stopped(reason, late.map(Box::new)));

    // After a timeout a supervisor returns from `App::run`, so that `main`'s destructors run.
    let is_supervisor = answerer.call().has_worker.is_set();
    let is_timeout = matches!(reason, StopReason::Timeout(_));
    if is_supervisor && is_timeout && has_returned {
        answerer.let_main_return(code);
        return;
    }
    answerer.drop_setup_guards_or_exit(reason.error().exit_code());
    exit(answerer.call(), reason);
}

/// The answer is on its way. It must not be cut off while it is being made, or while its reader
/// makes progress. But a reader that never takes it, or a `main` that goes on afterwards, must not
/// make the process immune to signals. So after a signal this ends the process once all is still.
fn exit_once_answered(
    answerer: &Answerer,
    signals: &Signals,
    mut reason: StopReason,
    urgency: Urgency,
) -> ! {
    while !matches!(reason, StopReason::Signal(_)) {
        if let Some(signal) = signals.wait(None) {
            reason = StopReason::Signal(signal);
        }
    }
    let call = answerer.call();
    let progress = || call.stdout.real.get().map(OriginalStream::progress);
    loop {
        let progress_before = progress();
        let was_composing = answerer.writer.is_composing();
        if wait_out_grace(signals) == Urgency::Hurry || urgency == Urgency::Hurry {
            exit(call, reason);
        }
        let is_composing = was_composing || answerer.writer.is_composing();
        if !is_composing && progress() == progress_before {
            exit(call, reason);
        }
    }
}

/// Waits for the whole grace, even if a further signal comes.
fn wait_out_grace(signals: &Signals) -> Urgency {
    let since = Instant::now();
    let mut urgency = Urgency::MayWait;
    while let Some(time_left) = GRACE_PERIOD.checked_sub(since.elapsed()) {
        if signals.wait(Some(time_left)).is_some() {
            urgency = Urgency::Hurry;
        }
    }
    urgency
}

fn exit(call: &Call, reason: StopReason) -> ! {
    // A person's shell stops a loop or a script only if the command has died of the signal.
    if let StopReason::Signal(signal) = reason
        && call.settings.audience.can_be_asked
    {
        sys::exit_by_signal(signal);
    }
    sys::exit_now(reason.error().exit_code())
}
