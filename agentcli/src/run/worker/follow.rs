//! Waiting for a worker whose supervisor writes the answer.

use super::start::StartedWorker;
use super::state::STARTUP_TIMEOUT;
use super::{Worker, errors};
use crate::call::Call;
use crate::error::Error;
use crate::output::Warning;
use crate::run::Outcome;
use crate::sys::piped_child::{DrainOutcome, PipedChild};
use crate::sys::process_tree::FirstSignal;
use std::process::ExitStatus;
use std::time::Instant;

/// How a worker ended.
pub(super) struct WorkerExit {
    pub(super) status: ExitStatus,
    /// Set if the worker never reached `App::run`.
    pub(super) startup_error: Option<Error>,
}

impl Worker {
    /// Runs a command that returns its result, which the worker sends back over the link. Whatever
    /// the command prints goes to the supervisor's stdout and stderr.
    pub(crate) fn run_for_answer(self, call: &Call) -> Result<Outcome, Error> {
        let (started, ()) = self.start(call, |_| Ok(()))?;
        let StartedWorker { child, message_pipe, mut state, resources } = started;

        let mut on_messages = |bytes: &[u8]| state.read_messages(bytes, call);
        let mut piped_child = PipedChild::new(child);
        if let Some(pipe) = message_pipe {
            piped_child.add_message_pipe(pipe, &mut on_messages);
        }
        let exit = follow_to_exit(piped_child, call)?;
        resources.release(&state);

        if let Some(answer) = state.answer {
            return Ok(Outcome::WorkerAnswer(answer));
        }
        if let Some(error) = exit.startup_error {
            return Err(error);
        }
        Ok(errors::ended_without_answer(exit.status))
    }
}

/// Reads the worker's pipes until the worker has ended, and all that it wrote has been read.
pub(super) fn follow_to_exit(
    mut piped_child: PipedChild<'_>,
    call: &Call,
) -> Result<WorkerExit, Error> {
    let cannot_follow = |cause| errors::cannot_follow(&cause);

    let spawned = Instant::now();
    let is_startup_over = || !call.awaits_worker() || spawned.elapsed() >= STARTUP_TIMEOUT;
    let early_status = piped_child.wait_unless(&is_startup_over).map_err(cannot_follow)?;
    let is_stuck = early_status.is_none() && call.awaits_worker();
    if is_stuck {
        call.children.stop(FirstSignal::Terminate, &mut |time| {
            piped_child.pause(time);
            true
        });
    }

    let status = piped_child.wait().map_err(cannot_follow)?;
    call.clock.start_answering();
    call.children.forget_child(piped_child.child.id());
    drain_output(&mut piped_child, call);

    if !call.awaits_worker() {
        return Ok(WorkerExit { status, startup_error: None });
    }
    let error = match call.stop_reason() {
        Some(reason) => reason.error(),
        None if is_stuck => errors::stuck_in_main(),
        None => errors::ended_in_main(status),
    };
    Ok(WorkerExit { status, startup_error: Some(error) })
}

/// Reads what is left in the pipes of a worker that has ended. Its children may still hold them.
fn drain_output(piped_child: &mut PipedChild<'_>, call: &Call) {
    let is_overdue =
        || call.settings.timeout.is_some_and(|timeout| call.clock.started.elapsed() >= timeout);
    let gives_up = || is_overdue() || call.stop_reason().is_some();
    if piped_child.drain(&gives_up) == DrainOutcome::StillOpen {
        call.warn(Warning::output_still_open("the command"));
    }
}
