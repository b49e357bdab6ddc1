//! A call that runs in a second process of this program.
//!
//! The worker has the base as its directory from birth, so all its code sees the base, and the
//! launched process never changes directory. The supervisor either stands in for it invisibly
//! ([`relay`]), or collects what it prints and answers for it ([`capture`]).

mod capture;
mod link;
mod protection;
mod relay;
mod start;
mod state;

pub(crate) use link::{Note, Supervisor, find_supervisor, unreadable_call};
pub(crate) use protection::Protection;
pub(crate) use relay::Relayed;

use crate::args::{CommandLine, Marks};
use crate::call::Call;
use crate::error::Error;
use crate::text::json::Json;
use std::ffi::OsString;
use std::io;
use std::path::PathBuf;

/// What to start.
pub(crate) struct Worker {
    /// It starts with the program's name.
    argv: Vec<OsString>,
    program: WorkerProgram,
    /// In place of the supervisor's stdin.
    pub(crate) stdin: Option<String>,
    /// Variables that it gets another value of, or none.
    pub(crate) variables: Vec<(OsString, Option<OsString>)>,
    pub(crate) protection: Option<Protection>,
}

enum WorkerProgram {
    /// It is sent no brief: its line simply lacks our flags. The marks say what its exits mean.
    Adopted(Marks),
    /// With the parts of its brief that the call does not hold.
    Derived { launch: Option<PathBuf>, tool_call: Option<Json> },
}

impl Worker {
    /// For the adopted tool's own `words` on `line`.
    pub(crate) fn adopted(line: &CommandLine<'_>, words: Vec<OsString>) -> Self {
        let argv = line.program.adopted().map(|tool| tool.complete(words)).unwrap_or_default();
        Self::new(argv, WorkerProgram::Adopted(line.marks().cloned().unwrap_or_default()))
    }

    /// The same, when its output is to be captured.
    pub(crate) fn for_envelope(line: &CommandLine<'_>, words: Vec<OsString>) -> Self {
        Self::adopted(line, line.asking_for_json(words))
    }

    /// For the `line` of a derived program. The worker's `main` sees `argv`.
    pub(crate) fn derived(
        line: &CommandLine<'_>,
        call: &Call,
        argv: Vec<OsString>,
        tool_call: Option<Json>,
    ) -> Self {
        let launch = line.program.launch.clone();
        let mut worker = Self::new(argv, WorkerProgram::Derived { launch, tool_call });
        // A relative value would lead elsewhere from the base.
        for name in line.base_variables() {
            worker.variables.push((name, call.base().map(Into::into)));
        }
        worker
    }

    fn new(argv: Vec<OsString>, program: WorkerProgram) -> Self {
        Self { argv, program, stdin: None, variables: Vec::new(), protection: None }
    }
}

fn lost_track(cause: &io::Error) -> Error {
    Error::general(format!("the command was started, but could not be followed: {cause}"))
        .with_suggestion("Check what it did before running it again")
}
