//! `App::call`: the pipeline, with no claim on the process.

use super::{Caller, Request};
use crate::call::stopping;
use crate::{App, Error, Response};
use std::ffi::OsString;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;

pub(crate) fn call(app: &App, mut argv: Vec<OsString>) -> Response {
    let command = app.command();
    if !command.is_multicall_set() && !command.is_no_binary_name_set() {
        argv.insert(0, command.get_bin_name().unwrap_or(command.get_name()).into());
    }
    let caller = Caller {
        launch: app.launch.as_deref(),
        format: None,
        interactive: false,
        timeout: None,
        admit: None,
        server: None,
    };
    let mut request = Request::read(app, &argv, &caller);
    let call = Arc::clone(&request.call);

    let outcome = thread::scope(|scope| {
        let (_running, finished) = mpsc::channel::<()>();
        if let Some((time_left, stop)) = call.deadline() {
            let call = &call;
            scope.spawn(move || {
                if finished.recv_timeout(time_left) == Err(RecvTimeoutError::Timeout) {
                    // The caller's thread waits for the command, however long it takes.
                    stopping::wind_down(call, stop, &mut stopping::sleep, &|| false);
                }
            });
        }
        request.run(&refuse_raw)
    });
    Response::new(&outcome.unless_stopped(&call).seal(&call))
}

fn refuse_raw() -> Result<(), Error> {
    Err(Error::argument(
        "this call writes straight to stdout, so it cannot be made in-process".to_owned(),
        "Run the program itself, or name a file instead of `-`",
    ))
}
