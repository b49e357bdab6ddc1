//! What an isolated program's two processes tell each other.
//!
//! The brief goes down one inherited pipe, and notes come up another. The variable that marks the
//! call's processes names the two. It stays set, since changing the environment is unsound once
//! `main` may have threads, so a worker is known by its parent and by having those very pipes.

use super::filled_pipe;
use crate::call::{Call, MARKER, Report};
use crate::command::git_variables::{Variables, WITHHELD};
use crate::json::{self, Json};
use crate::output::{Envelope, saved};
use crate::sys;
use serde::{Deserialize, Serialize};
use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::process::{self, Command};
use std::sync::Arc;

/// What a worker cannot learn from its command line.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Brief {
    /// What a relative `--cwd` is taken from.
    pub(crate) launch: Option<OsString>,
    /// The supervisor writes the answer.
    pub(crate) is_captured: bool,
    /// An MCP call, to run in place of the command line.
    pub(crate) tool_call: Option<Json>,
    /// Where an answer is saved. The worker would take a relative `TMPDIR` from the base.
    pub(crate) temp_dir: OsString,
    pub(crate) withheld_git: Variables,
    pub(crate) is_protected: Option<bool>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Note {
    /// The worker is writing to stdout, so nobody else may.
    Answering,
    /// The worker is ending by itself, and should be left to.
    Ending,
    Progress(Report),
    Answer(Box<Envelope>),
}

/// A brief, and the means to read what comes back.
pub(crate) struct Briefing {
    pub(super) brief: Brief,
    read: ReadNotes,
}

/// A pointer, so that a program that briefs no worker links no reader of envelopes.
pub(super) type ReadNotes = fn(&[u8]) -> Vec<Note>;

/// The supervisor's end of the pipe on which a worker reports.
pub(super) struct Reports {
    pub(super) pipe: PipeReader,
    pub(super) read: ReadNotes,
}

impl From<Brief> for Briefing {
    fn from(brief: Brief) -> Self {
        // A line that a crash has cut short counts for nothing.
        let read: ReadNotes = |lines| {
            serde_json::Deserializer::from_slice(lines).into_iter().map_while(Result::ok).collect()
        };
        Self { brief, read }
    }
}

impl Briefing {
    /// Also returns the worker's ends of the pipes, to be kept until it has started.
    pub(super) fn attach(
        self,
        command: &mut Command,
        call: &Call,
    ) -> io::Result<(Reports, (PipeReader, PipeWriter))> {
        let (down, (pipe, up)) =
            (filled_pipe(json::to_line(&self.brief).into_bytes())?, io::pipe()?);
        let numbers = (process::id(), sys::bequeath(command, &down)?, sys::bequeath(command, &up)?);
        command.env(call.children.marker(), json::to_line(&numbers));
        Ok((Reports { pipe, read: self.read }, (down, up)))
    }
}

/// The supervisor, as its worker sees it. A trait, so that only an isolated program links the rest.
pub(crate) trait Supervisor: Send + Sync {
    fn process_id(&self) -> u32;
    /// The marker of its call.
    fn marker(&self) -> &str;
    fn announce_answer(&self);
    fn announce_end(&self);
    fn pass_on(&self, report: &Report);
    fn hand_over(&self, answer: Envelope);
}

struct OverPipe {
    process_id: u32,
    marker: String,
    reports: File,
}

/// `None` unless this process is a worker.
pub(crate) fn find_supervisor() -> Option<(Arc<dyn Supervisor>, Brief)> {
    env::vars_os().find_map(|(name, value)| {
        let marker = name.into_string().ok().filter(|name| name.starts_with(MARKER))?;
        let (process_id, down, up) = serde_json::from_slice(value.as_encoded_bytes()).ok()?;
        let (down, reports) = (sys::inherit(process_id, down)?, sys::inherit(process_id, up)?);
        let brief: Brief = serde_json::from_str(&io::read_to_string(down).ok()?).ok()?;
        saved::save_in(brief.temp_dir.clone().into());
        WITHHELD.get_or_init(|| brief.withheld_git.clone());
        Some((Arc::new(OverPipe { process_id, marker, reports }) as _, brief))
    })
}

impl Supervisor for OverPipe {
    fn process_id(&self) -> u32 {
        self.process_id
    }

    fn marker(&self) -> &str {
        &self.marker
    }

    fn announce_answer(&self) {
        self.tell(&Note::Answering);
    }

    fn announce_end(&self) {
        self.tell(&Note::Ending);
    }

    fn pass_on(&self, report: &Report) {
        self.tell(&Note::Progress(report.clone()));
    }

    fn hand_over(&self, answer: Envelope) {
        self.tell(&Note::Answer(Box::new(answer)));
    }
}

impl OverPipe {
    /// If this fails the supervisor has gone, and there is nobody to tell of that.
    fn tell(&self, note: &Note) {
        let _ = json::write_line(&mut &self.reports, note);
    }
}
