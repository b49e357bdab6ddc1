//! The supervisor's side of a call that runs in a second process of this program.
//!
//! The worker has the base as its directory from birth, so all its code sees the base, and the
//! launched process never changes directory. The supervisor either stands in for it invisibly
//! ([`relay`]), or collects what it prints and answers for it ([`capture`]).

mod capture;
mod link;
mod printed;
mod relay;
mod stream;

pub(crate) use link::{Brief, Supervisor, find_supervisor};

use crate::call::Call;
use crate::error::Error;
use crate::sys;
use std::ffi::OsString;
use std::io::{self, PipeReader, Write};
use std::process::{Child, Command};
use std::thread;

/// What to start.
#[derive(Default)]
pub(crate) struct Worker {
    /// It starts with the program's name.
    pub(crate) argv: Vec<OsString>,
    /// For a worker that runs the pipeline. An adopted tool does not know that it is a worker.
    pub(crate) brief: Option<Brief>,
    /// In place of the supervisor's stdin.
    pub(crate) stdin: Option<String>,
    /// Variables that it must not see.
    pub(crate) unset: Vec<OsString>,
}

impl Worker {
    /// Also gives the pipe on which a briefed worker reports. `prepare` has the last word on the
    /// command, and its result is passed on.
    fn start<T>(
        self,
        call: &Call,
        prepare: impl FnOnce(&mut Command) -> io::Result<T>,
    ) -> Result<(Child, Option<PipeReader>, T), Error> {
        call.has_worker.set();
        let start = || {
            let mut argv = self.argv.into_iter();
            let mut command = sys::own_program(&argv.next().unwrap_or_default())?;
            command.args(argv);
            if let Some(base) = call.base() {
                command.current_dir(base).env("PWD", base);
            }
            for name in self.unset {
                command.env_remove(name);
            }
            if let Some(text) = self.stdin {
                command.stdin(filled_pipe(text.into_bytes())?);
            }
            let link = self.brief.map(|brief| brief.attach(&mut command, call)).transpose()?;
            let prepared = prepare(&mut command)?;
            let child = call.spawn(&mut command)?;
            Ok((child, link.map(link::Link::into_reports), prepared))
        };
        let started = start().map_err(|cause: io::Error| {
            Error::general(format!(
                "the program cannot start a copy of itself in the directory to work in: {cause}"
            ))
            .with_suggestion(
                "Check that its file is still there, and that the directory can be entered",
            )
        })?;
        call.executing.set();
        Ok(started)
    }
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

fn lost_track(cause: &io::Error) -> Error {
    Error::general(format!("the command was started, but could not be followed: {cause}"))
        .with_suggestion("Check what it did before running it again")
}
