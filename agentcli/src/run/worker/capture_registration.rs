//! Linking the code that captures output into a derived program only if it has a `raw` command.

use super::Worker;
use crate::call::Call;
use crate::error::Error;
use crate::run::Outcome;

/// What the derive submits for each type that has an `#[agent(raw)]`.
///
/// On the command line of a derived program, this pointer is the only way to `Worker::capture`.
/// So a program without a raw command links none of that code, unless its MCP server does.
pub struct CaptureRegistration(fn(Worker, &Call) -> Result<Outcome, Error>);

inventory::collect!(CaptureRegistration);

impl CaptureRegistration {
    /// The only value that there is.
    pub const FOR_RAW_COMMAND: Self = Self(capture_derived);
}

/// A derived worker reports a usage error itself, so there is none to find in its output.
fn capture_derived(worker: Worker, call: &Call) -> Result<Outcome, Error> {
    worker.capture(call, &|_| None)
}

impl Worker {
    /// As [`capture`](Self::capture), for a raw command of a derived program.
    pub(crate) fn capture_raw_command(self, call: &Call) -> Result<Outcome, Error> {
        let registration = inventory::iter::<CaptureRegistration>.into_iter().next();
        let CaptureRegistration(capture) =
            registration.expect("the derive submits a registration for each raw command");
        capture(self, call)
    }
}
