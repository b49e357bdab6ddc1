//! `App::run`: this process runs the call, supervises a worker that does, or is that worker.

use crate::args::{CommandLine, Program};
use crate::call::{Call, Mode, Settings};
use crate::error::Error;
use crate::run::worker::{self, Protection, Supervisor, Worker, WriteScope};
use crate::run::{Request, answer};
use crate::sys::Relay;
use std::env;
use std::ffi::OsString;
use std::process::ExitCode;

/// `fault` is a mistake in how the author has built the program, for which every call is refused.
pub(crate) fn run(program: &Program, fault: Option<Error>) -> ExitCode {
    answer::hook_panics();
    let argv: Vec<_> = env::args_os().collect();
    match worker::connect_to_supervisor() {
        None => run_as_launched(program, &argv, fault),
        Some(Ok((supervisor, mut worker_call))) => {
            let program = program.launched_in(worker_call.launch_dir.take());
            #[cfg(feature = "mcp")]
            if let Some(tool_call) = worker_call.tool_call.take() {
                return run_as_servers_worker(
                    &program,
                    &tool_call,
                    worker_call.into_call(),
                    supervisor,
                );
            }
            run_as_worker(&program, &argv, worker_call.into_call(), supervisor)
        }
        Some(Err(code)) => code,
    }
}

fn run_as_launched(program: &Program, argv: &[OsString], fault: Option<Error>) -> ExitCode {
    let mut request = Request::read(program, argv, Settings::for_command_line());
    if let Some(fault) = fault {
        request.refuse(fault);
    }
    match request.call.settings.mode {
        Mode::Relayed => {
            let code = answer::relay(&request, worker_for(&request));
            Relay::restore_handlers();
            code
        }
        Mode::Captured => answer::with_captured_output(request, |request| {
            worker_for(request)?.capture_raw_command(&request.call)
        }),
        Mode::Direct | Mode::Server | Mode::ToolCall | Mode::Library => answer::run(request, None),
    }
}

fn worker_for(request: &Request<'_>) -> Result<Worker, Error> {
    let line = request.line()?;
    let argv = line.words_for_worker(request.call.base());
    let mut worker = Worker::derived(line, &request.call, argv, None);
    worker.protection = Protection::for_request(request, || WriteScope::Anywhere);
    Ok(worker)
}

fn run_as_worker(
    program: &Program,
    argv: &[OsString],
    call: Call,
    supervisor: Supervisor,
) -> ExitCode {
    let request = Request::received(|| CommandLine::read(program, argv), call, None);
    answer::run(request, Some(supervisor))
}

#[cfg(feature = "mcp")]
fn run_as_servers_worker(
    program: &Program,
    tool_call: &crate::text::json::Json,
    call: Call,
    supervisor: Supervisor,
) -> ExitCode {
    match crate::mcp::WorkerToolCall::new(program, tool_call) {
        Ok(received) => answer::run(received.request(call), Some(supervisor)),
        Err(cause) => worker::report_unreadable_call(&cause),
    }
}
