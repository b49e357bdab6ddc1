//! `App::enable_isolation`: the whole pipeline of each call, in a worker.

use crate::args::Program;
use crate::call::{Format, Settings};
use crate::command::rooted::Admit;
use crate::pipeline::Request;
use crate::process;
use crate::worker::{Brief, Supervisor, Worker, find_supervisor};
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
    program.is_supervisor = true;
    let request = Request::read(&program, &argv, process::usual_settings(), None);
    let is_captured = match request.line() {
        Ok(line) if !line.facts.is_builtin => {
            line.facts.is_raw() && line.options().0.format == Some(Format::Json)
        }
        // No code of the author's will run.
        _ => return process::own(None, || request, Request::run),
    };
    let launch = program.launch.clone().map(Into::into);
    let brief = Some(Brief { launch, is_captured, ..Brief::default() });
    let worker = Worker { argv: argv.clone(), brief, ..Worker::default() };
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
    program.launch = brief.launch.map(PathBuf::from);
    let own = |program: &Program, argv: &[OsString], settings, admit: Option<Admit<'_>>| {
        let settings = Settings { is_captured: brief.is_captured, ..settings };
        let read = || {
            let request = Request::read(program, argv, settings, admit);
            request.call.children.share_marker(brief.marker);
            request
        };
        process::own(Some(supervisor), read, Request::run)
    };
    #[cfg(feature = "mcp")]
    if let Some(call) = &brief.tool_call {
        return crate::mcp::unpack(program, call, own).unwrap_or(ExitCode::FAILURE);
    }
    own(&program, argv, process::usual_settings(), None)
}
