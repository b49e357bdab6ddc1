//! The ways in which a process answers a call: by running it, or for a worker that does.

mod answerer;
mod watch;
mod write;

pub(crate) use answerer::{exit_number, hook_panics};

use super::worker::{Note, Relayed, Supervisor, Worker};
use super::{Outcome, Request};
use crate::error::{Code, Error};
use crate::output::{Format, Warning};
use crate::sys;
use crate::sys::sync::lock;
use answerer::Owner;
use std::process::{ExitCode, ExitStatus};
use std::sync::Arc;

/// Runs the request's command in this process, and gives one answer.
pub(crate) fn run(mut request: Request<'_>, supervisor: Option<Supervisor>) -> ExitCode {
    let owner = Owner::take_over(&request.call, supervisor);
    owner.tell_supervisor(&Note::Arrived);
    request.set_up(&|kept| lock(&owner.kept).push(kept));
    start_threads(&owner, &mut request);
    let outcome = request.run(&|| {
        match owner.captor() {
            Some(captor) => captor.tell(&Note::Secrets(owner.call.secrets.spellings())),
            // Only the caller sees what it prints.
            None => owner.tell_supervisor(&Note::KeepTempDir),
        }
        owner.tell_supervisor(&Note::Answering);
        owner.restore_stdout();
    });
    owner.conclude(request, outcome)
}

/// Gives one answer, which `work` finds. The command itself does not run in this process.
pub(crate) fn answer<'a>(
    mut request: Request<'a>,
    work: impl FnOnce(&mut Request<'a>) -> Outcome,
) -> ExitCode {
    let owner = Owner::take_over(&request.call, None);
    start_threads(&owner, &mut request);
    let outcome = work(&mut request);
    owner.conclude(request, outcome)
}

/// Has `worker` run the request with the caller's own streams, and answers only if it does not.
pub(crate) fn relay(request: &Request<'_>, worker: Result<Worker, Error>) -> ExitCode {
    let call = &request.call;
    let relayed = worker.and_then(|worker| worker.relay(call));
    // This diverts stdout, so that nothing which `main` prints from here on follows the answer.
    let owner = Owner::new(call, None);
    let outcome = match relayed {
        Ok(Relayed::Ended(status)) => return end_like(status),
        Ok(Relayed::Unanswered(outcome)) => outcome,
        Err(error) => Outcome::Failed(error),
    };
    if call.settings.format != Format::Json {
        call.stdout.given_to_command.set();
    }
    owner.answer(outcome)
}

/// An `ExitCode` cannot stand for a signal, nor for the larger codes of Windows.
fn end_like(status: ExitStatus) -> ExitCode {
    match status.code().map(u8::try_from) {
        Some(Ok(code)) => ExitCode::from(code),
        _ => sys::exit_like(status),
    }
}

/// Answers the request with what the worker that `capture` starts has printed.
pub(crate) fn supervise<'a>(
    request: Request<'a>,
    capture: impl FnOnce(&Request<'a>) -> Result<Outcome, Error>,
) -> ExitCode {
    sys::Signals::take_from_main();
    answer(request, |request| capture(request).unwrap_or_else(Outcome::Failed))
}

fn start_threads(owner: &Arc<Owner>, request: &mut Request<'_>) {
    match watch::start(owner) {
        Ok(()) => {}
        Err(cause) if owner.call.settings.timeout.is_some() => {
            request.refuse(Error::not_watched(&cause));
        }
        Err(cause) => {
            let message = format!("a signal would not have been answered: {cause}");
            owner.call.warn(Warning::new(Code::NotWatched, message));
        }
    }
    match owner.captor().cloned() {
        Some(captor) => {
            owner.call.progress.send_to(move |it| captor.tell(&Note::Progress(it.clone())));
        }
        None => owner.tell_supervisor(&Note::Watching),
    }
    owner.call.progress.start();
}
