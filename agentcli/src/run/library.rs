//! `App::call`: running a call without touching the process's stdout, signals or hooks.

use super::Request;
use crate::args::Program;
use crate::call::{Mode, Settings};
use crate::error::Error;
use crate::output::Response;
use crate::sys::process_tree::uninterrupted_pause;
use std::ffi::OsString;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;

pub(crate) fn call(program: &Program, mut argv: Vec<OsString>) -> Response {
    let command = program.command();
    if !command.is_multicall_set() && !command.is_no_binary_name_set() {
        argv.insert(0, command.get_bin_name().unwrap_or(command.get_name()).into());
    }
    let settings = Settings { mode: Mode::Library, ..Settings::default() };
    let mut request = Request::read(program, &argv, settings);
    let call = Arc::clone(&request.call);
    call.progress.start();

    let outcome = thread::scope(|scope| {
        // Dropping the sender, once the command has returned, wakes the watcher.
        let (_running, finished) = mpsc::channel::<()>();
        if let Some((time_left, stop)) = call.deadline() {
            let call = &call;
            let watcher = thread::Builder::new().spawn_scoped(scope, move || {
                if finished.recv_timeout(time_left) == Err(RecvTimeoutError::Timeout) {
                    // The caller's thread waits for the command, however long it takes.
                    call.stop_command(stop, &mut uninterrupted_pause, &|| false);
                }
            });
            if let Err(cause) = watcher {
                request.refuse(Error::not_watched(&cause));
            }
        }
        request.run(&|| ())
    });
    Response::new(&outcome.or_stopped(&call).into_envelope(&call))
}
