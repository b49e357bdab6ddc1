//! The supervisor's side of a call that runs in a second process of this program.
//!
//! The worker has the base as its directory from birth, so all its code sees the base, and the
//! launched process never changes directory. The supervisor either stands in for it invisibly
//! ([`relay`]), or collects what it prints and answers for it ([`capture`]).

mod capture;
mod intake;
mod link;
mod printed;
mod protection;
mod relay;
mod screen;
mod stream;

pub(crate) use link::{Brief, Supervisor, find_supervisor};
pub(crate) use protection::Protection;

use crate::args::{CommandLine, Marks};
use crate::call::Call;
use crate::command::git_variables::{self, Variables};
use crate::error::Error;
use crate::output::saved;
use crate::pipeline::Outcome;
use crate::sys;
use link::{Briefing, Reports};
use protection::PrivateDir;
use std::ffi::OsString;
use std::io::{self, PipeReader, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::thread;

/// What to start.
#[derive(Default)]
pub(crate) struct Worker {
    /// It starts with the program's name.
    pub(crate) argv: Vec<OsString>,
    /// For a worker that runs the pipeline. An adopted tool does not know that it is a worker.
    pub(crate) briefing: Option<Briefing>,
    /// In place of the supervisor's stdin.
    pub(crate) stdin: Option<String>,
    /// Variables that it must not see.
    pub(crate) unset: Vec<OsString>,
    /// What an adopted tool says of its exits and its output.
    pub(crate) marks: Marks,
    pub(crate) protection: Option<Protection>,
}

struct Started {
    child: Child,
    /// Of a briefed worker.
    reports: Option<Reports>,
    /// To be dropped when the worker has ended.
    private_dir: Option<PrivateDir>,
}

impl Worker {
    /// For the adopted tool's own `words` on `line`.
    pub(crate) fn adopted(line: &CommandLine<'_>, words: Vec<OsString>) -> Self {
        let argv = line.program.adopted().map(|tool| tool.complete(words)).unwrap_or_default();
        Self { argv, ..Self::default() }
    }

    /// The same, when its output is to be captured.
    pub(crate) fn for_envelope(line: &CommandLine<'_>, words: Vec<OsString>) -> Self {
        let marks = line.marks().cloned().unwrap_or_default();
        Self { marks, ..Self::adopted(line, line.asking_for_json(words)) }
    }

    /// The result of `prepare` is passed on.
    fn start<T>(
        self,
        call: &Call,
        prepare: impl FnOnce(&mut Command) -> io::Result<T>,
    ) -> Result<(Started, T), Error> {
        let start = || {
            let mut argv = self.argv.into_iter();
            let mut command = sys::own_program(&argv.next().unwrap_or_default())?;
            command.args(argv);
            let withheld_git =
                call.base().map(|base| place(&mut command, base)).unwrap_or_default();
            for name in self.unset {
                command.env_remove(name);
            }
            if let Some(text) = self.stdin {
                command.stdin(filled_pipe(text.into_bytes())?);
            }
            let prepared = prepare(&mut command)?;
            let answers = self.briefing.as_ref().is_some_and(|it| !it.brief.is_captured);
            let private_dir = self.protection.and_then(|it| it.impose(&mut command, call, answers));
            let temp_dir = private_dir.as_ref().map_or_else(saved::temp_dir, |dir| dir.top.clone());
            let (temp_dir, is_protected) = (temp_dir.into(), call.is_protected.get().copied());
            let link = self.briefing.map(|mut briefing| {
                briefing.brief = Brief { temp_dir, withheld_git, is_protected, ..briefing.brief };
                briefing.attach(&mut command, call)
            });
            let (reports, _workers_ends) = link.transpose()?.unzip();
            let child = call.spawn(&mut command)?;
            Ok((Started { child, reports, private_dir }, prepared))
        };
        let started = start().map_err(|cause| cannot_start(&cause))?;
        call.executing.set();
        Ok(started)
    }
}

/// Has `command` start in `base`. Returns those of git's variables that would have led it elsewhere.
fn place(command: &mut Command, base: &Path) -> Variables {
    command.current_dir(base).env("PWD", base);
    let variables = git_variables::inherited();
    if variables.is_empty() {
        return variables;
    }
    if let Some(kept) = git_variables::for_worker(&variables, base) {
        command.envs(kept);
        return Vec::new();
    }
    for (name, _) in &variables {
        command.env_remove(name);
    }
    variables
}

/// Lets a stop find the worker's descendants after their parents have gone.
fn mark(command: &mut Command, call: &Call) {
    command.env(call.children.marker(), "1");
}

/// A pipe that yields `bytes`, and then ends.
fn filled_pipe(bytes: Vec<u8>) -> io::Result<PipeReader> {
    /// What every system's pipes take without blocking.
    const AT_ONCE: usize = 4096;
    let (reader, mut writer) = io::pipe()?;
    if bytes.len() <= AT_ONCE {
        writer.write_all(&bytes)?;
    } else {
        thread::Builder::new().spawn(move || writer.write_all(&bytes))?;
    }
    Ok(reader)
}

fn cannot_start(cause: &io::Error) -> Error {
    let advice = match cause.kind() {
        io::ErrorKind::ArgumentListTooLong => {
            let message = "the arguments are too long for a command line";
            return Error::argument(message, "Pass long text in a file, or on stdin");
        }
        io::ErrorKind::Unsupported => "Mount /proc, and run the program by its own path",
        io::ErrorKind::WouldBlock | io::ErrorKind::OutOfMemory => {
            "The system is out of processes or memory: end some, or raise `ulimit -u`"
        }
        _ if sys::lacks_descriptors(cause) => "Raise `ulimit -n`, or make fewer calls at once",
        _ => "Check that its file is still there, and that the directory can be entered",
    };
    let message =
        format!("the program cannot start a copy of itself in the directory to work in: {cause}");
    Error::general(message).with_suggestion(advice)
}

/// For a briefed worker that has ended without an answer.
fn unanswered(status: ExitStatus, call: &Call) -> Result<Outcome, Error> {
    if sys::HAS_EXIT_HOOK || sys::fatal_signal(status).is_some() {
        return Err(Error::crashed(status));
    }
    Ok(Outcome::of_exit(status.code(), call))
}

fn lost_track(cause: &io::Error) -> Error {
    Error::general(format!("the command was started, but could not be followed: {cause}"))
        .with_suggestion("Check what it did before running it again")
}
