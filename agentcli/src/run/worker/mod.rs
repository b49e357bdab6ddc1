//! Running a call in a worker: a second process of this program.
//!
//! The worker starts in the base, so all its code sees the base as the current directory, and the
//! launched process never changes directory. That process, the supervisor, describes the worker
//! with a [`Worker`], and runs it in one of three ways:
//!
//! - [`Worker::relay`]: the worker has the caller's streams, and writes the answer itself.
//! - [`Worker::capture`]: the supervisor collects what the worker prints, and answers with that.
//! - [`Worker::run_for_answer`]: the worker sends its answer to the supervisor.
//!
//! All three begin in [`start`]. The two processes of a derived program talk over the [`link`].

mod capture;
mod capture_registration;
mod errors;
mod follow;
mod link;
mod protection;
mod relay;
mod start;
mod state;

pub use capture_registration::CaptureRegistration;
pub(crate) use link::{Supervisor, WorkerMessage, connect_to_supervisor, report_unreadable_call};
pub(crate) use protection::{Protection, WriteScope};
pub(crate) use relay::RelayOutcome;

use crate::args::{CommandDeclarations, CommandLine};
use crate::call::Call;
use crate::text::json::Json;
use std::ffi::OsString;
use std::path::PathBuf;

/// A worker that has not been started yet.
pub(crate) struct Worker {
    /// The worker's command line, which starts with the program's name.
    argv: Vec<OsString>,
    program: WorkerProgram,
    /// The worker's input. Without any, the worker shares the supervisor's stdin.
    pub(crate) stdin: Option<String>,
    /// Changes to the worker's environment. A variable without a value is removed.
    pub(crate) variables: Vec<(OsString, Option<OsString>)>,
    pub(crate) protection: Protection,
}

enum WorkerProgram {
    /// An adopted worker has no link: its line simply lacks the framework's flags. The declarations say
    /// what its exit codes mean.
    Adopted(CommandDeclarations),
    /// The fields are the parts of a [`link::WorkerCall`] that the [`Call`] does not hold.
    Derived { launch_dir: Option<PathBuf>, tool_call: Option<Json> },
}

impl Worker {
    /// The worker of an adopted program. `words` is `line` without the framework's flags.
    pub(crate) fn adopted(line: &CommandLine<'_>, words: Vec<OsString>) -> Self {
        let argv = match line.program.adopted() {
            Some(tool) => tool.restore_cargo_word(words),
            None => words,
        };
        let declarations = line.declarations().cloned().unwrap_or_default();
        Self::new(argv, WorkerProgram::Adopted(declarations))
    }

    /// As [`adopted`](Self::adopted), for a worker whose output is to be captured. The worker also
    /// gets the flags that make its command print JSON, if the author has declared any.
    pub(crate) fn adopted_for_capture(line: &CommandLine<'_>, words: Vec<OsString>) -> Self {
        Self::adopted(line, line.add_json_flags(words))
    }

    /// The worker of a derived program. The worker's `main` sees `argv`.
    pub(crate) fn derived(
        line: &CommandLine<'_>,
        call: &Call,
        argv: Vec<OsString>,
        tool_call: Option<Json>,
    ) -> Self {
        let launch_dir = line.program.launch_dir.clone();
        let mut worker = Self::new(argv, WorkerProgram::Derived { launch_dir, tool_call });
        // A variable that names the base may be relative, and would lead elsewhere from the base.
        for name in line.base_variables() {
            worker.variables.push((name, call.base().map(Into::into)));
        }
        worker
    }

    fn new(argv: Vec<OsString>, program: WorkerProgram) -> Self {
        Self { argv, program, stdin: None, variables: Vec::new(), protection: Protection::Off }
    }
}
