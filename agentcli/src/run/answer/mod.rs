//! A process that owns its stdout and its signals, and gives one answer there.
//!
//! It either runs the command itself ([`run`]), lets a worker answer in its place ([`relay`]), or
//! answers with what a worker has printed ([`with_captured_output`]).

mod answerer;
mod hooks;
mod watch;
mod write;

pub(crate) use hooks::{exit_number, hook_panics};

use super::worker::{RelayOutcome, Supervisor, Worker, WorkerMessage};
use super::{Outcome, Request};
use crate::call::Call;
use crate::error::{Code, Error};
use crate::output::{Format, Warning};
use crate::sys;
use answerer::Answerer;
use std::process::{ExitCode, ExitStatus};
use std::sync::Arc;
use write::AnswerWriter;

/// Runs the request's command in this process, which is a worker if it has a `supervisor`.
pub(crate) fn run(mut request: Request<'_>, supervisor: Option<Supervisor>) -> ExitCode {
    let answerer = take_over_process(&request.call, supervisor);
    answerer.writer.tell_supervisor(&WorkerMessage::ReachedRun);
    request.set_up(&|guard| answerer.keep_setup_guard(guard));
    start_threads(&answerer, &mut request);
    let outcome = request.run(&|| answerer.writer.give_stdout_to_command());
    answerer.conclude(request, outcome)
}

/// Answers with the outcome of `work`. The command itself does not run in this process.
pub(crate) fn with_outcome_of<'a>(
    mut request: Request<'a>,
    work: impl FnOnce(&mut Request<'a>) -> Outcome,
) -> ExitCode {
    let answerer = take_over_process(&request.call, None);
    start_threads(&answerer, &mut request);
    let outcome = work(&mut request);
    answerer.conclude(request, outcome)
}

/// Answers with what a worker has printed. `capture` starts that worker, and follows it to its end.
pub(crate) fn with_captured_output<'a>(
    request: Request<'a>,
    capture: impl FnOnce(&Request<'a>) -> Result<Outcome, Error>,
) -> ExitCode {
    sys::Signals::remove_handlers_of_main();
    with_outcome_of(request, |request| capture(request).unwrap_or_else(Outcome::Failed))
}

/// Has `worker` run the request with the caller's own streams, and answers only if it does not.
pub(crate) fn relay(request: &Request<'_>, worker: Result<Worker, Error>) -> ExitCode {
    let call = &request.call;
    let relayed = worker.and_then(|worker| worker.relay(call));
    // This diverts stdout, so that nothing which `main` prints from here on follows the answer.
    let writer = AnswerWriter::new(call, None);
    let outcome = match relayed {
        Ok(RelayOutcome::Ended(status)) => return end_like(status),
        Ok(RelayOutcome::Unanswered(outcome)) => outcome,
        Err(error) => Outcome::Failed(error),
    };
    // In text, stdout was the worker's, and the failure goes to stderr alone.
    if call.settings.format == Format::Text {
        call.stdout.given_to_command.set();
    }
    writer.write(outcome)
}

/// An `ExitCode` cannot stand for a signal, nor for the larger codes of Windows.
fn end_like(status: ExitStatus) -> ExitCode {
    match status.code().map(u8::try_from) {
        Some(Ok(code)) => ExitCode::from(code),
        _ => sys::exit_with_status(status),
    }
}

/// Takes stdout, the children and the exit hook. It starts no thread, since `setup` comes first.
fn take_over_process(call: &Arc<Call>, supervisor: Option<Supervisor>) -> Arc<Answerer> {
    let answerer = Arc::new(Answerer::new(call, supervisor));
    call.children.take_over_process();
    hooks::install(&answerer);
    answerer
}

fn start_threads(answerer: &Arc<Answerer>, request: &mut Request<'_>) {
    let call = answerer.call();
    if let Err(cause) = watch::start(answerer) {
        if call.settings.timeout.is_some() {
            request.refuse(Error::not_watched(&cause));
        } else {
            let message = format!("a signal would not have been answered: {cause}");
            call.warn(Warning::new(Code::NotWatched, message));
        }
    }
    match answerer.writer.answering_supervisor().cloned() {
        Some(supervisor) => {
            call.progress
                .send_to(move |report| supervisor.send(&WorkerMessage::Progress(report.clone())));
        }
        None => answerer.writer.tell_supervisor(&WorkerMessage::HandlingStops),
    }
    call.progress.start();
}
