//! `App::enable_isolation`: the whole pipeline of each call, in a worker.

use crate::args::Program;
use crate::call::{Destination, Format, Role, Settings};
use crate::pipeline::Request;
use crate::process;
use crate::worker::{Brief, Protection, Supervisor, Worker, find_supervisor};
use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

pub(crate) fn run(program: &Program) -> ExitCode {
    let (mut program, argv) = (program.clone(), env::args_os().collect::<Vec<_>>());
    if let Some((supervisor, brief)) = find_supervisor() {
        return work(program, &argv, supervisor, brief);
    }
    program.role = Role::Supervisor;
    let request = Request::read(&program, &argv, process::usual_settings());
    let line = match request.line() {
        Ok(line) if !line.facts.is_builtin => line,
        // No code of the author's will run.
        _ => return process::own(None, || request, Request::run),
    };
    let is_captured = line.facts.is_raw() && line.options.format == Some(Format::Json);
    let launch = program.launch.clone().map(Into::into);
    let briefing = Some(Brief { launch, is_captured, ..Brief::default() }.into());
    let protection = Protection::of(line, &request.call, || None);
    let worker = Worker { argv: argv.clone(), briefing, protection, ..Worker::default() };
    if is_captured {
        process::supervise(request, |_, call| worker.capture(call, &|| None))
    } else {
        process::relay(&request, Ok(worker))
    }
}

/// The worker reads the same line as its supervisor did, from the same launch directory.
fn work(
    mut program: Program,
    argv: &[OsString],
    supervisor: Arc<dyn Supervisor>,
    brief: Brief,
) -> ExitCode {
    (program.launch, program.role) = (brief.launch.map(PathBuf::from), Role::Worker);
    let destination = if brief.is_captured { Destination::Supervisor } else { Destination::Stdout };
    let run = |request: &mut Request<'_>, go_raw: &dyn Fn()| {
        brief.is_protected.inspect(|is| _ = request.call.is_protected.set(*is));
        request.run(go_raw)
    };
    #[cfg(feature = "mcp")]
    if let Some(call) = &brief.tool_call {
        let Some(invocation) = crate::mcp::unpack(&program, call) else { return ExitCode::FAILURE };
        let settings = Settings { destination, ..Settings::default() };
        return process::own(Some(supervisor), || invocation.request(settings), run);
    }
    let settings = Settings { destination, ..process::usual_settings() };
    process::own(Some(supervisor), || Request::read(&program, argv, settings), run)
}
