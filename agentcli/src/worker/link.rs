//! What an isolated program's two processes tell each other.
//!
//! The brief goes down one inherited pipe, and notes come up another. A variable names the two
//! pipes, and the worker removes it, so that its own children inherit none of this.

use super::{filled_pipe, mark};
use crate::call::{Call, Report};
use crate::json::{self, Json};
use crate::output::Envelope;
use crate::sys;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::process::{self, Command};
use std::sync::Arc;

const VARIABLE: &str = "AGENTCLI_WORKER";

/// What a worker cannot learn from its command line.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Brief {
    /// What a relative `--cwd` is taken from.
    pub(crate) launch: Option<OsString>,
    /// The supervisor writes the answer.
    pub(crate) is_captured: bool,
    /// An MCP call, to run in place of the command line.
    pub(crate) tool_call: Option<Json>,
    pub(crate) marker: String,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Note {
    /// The worker is writing to stdout, so nobody else may.
    Answering,
    Progress(Report),
    Answer(Box<Envelope>),
}

/// The supervisor's ends of the pipes, and the worker's until it has started.
pub(super) struct Link {
    reports: PipeReader,
    _workers_ends: (PipeReader, PipeWriter),
}

impl Brief {
    pub(super) fn attach(self, command: &mut Command, call: &Call) -> io::Result<Link> {
        mark(command, call);
        let brief = Self { marker: call.children.marker().to_owned(), ..self };
        let (down, (reports, up)) = (filled_pipe(json::to_line(&brief).into_bytes())?, io::pipe()?);
        let numbers = (process::id(), sys::bequeath(command, &down)?, sys::bequeath(command, &up)?);
        command.env(VARIABLE, json::to_line(&numbers));
        Ok(Link { reports, _workers_ends: (down, up) })
    }
}

impl Link {
    pub(super) fn into_reports(self) -> PipeReader {
        self.reports
    }
}

impl Note {
    /// A line that a crash has cut short counts for nothing.
    pub(super) fn all_in(reports: &[u8]) -> impl Iterator<Item = Self> {
        serde_json::Deserializer::from_slice(reports).into_iter().map_while(Result::ok)
    }
}

/// The supervisor, as its worker sees it. A trait, so that only an isolated program links the rest.
pub(crate) trait Supervisor: Send + Sync {
    fn process_id(&self) -> u32;
    fn announce_answer(&self);
    fn pass_on(&self, report: &Report);
    fn hand_over(&self, answer: Envelope);
}

struct OverPipe {
    process_id: u32,
    reports: File,
}

/// `None` unless this process is a worker.
pub(crate) fn find_supervisor() -> Option<(Arc<dyn Supervisor>, Brief)> {
    let numbers = sys::take_variable(VARIABLE)?;
    let (process_id, down, up) = serde_json::from_slice(numbers.as_encoded_bytes()).ok()?;
    let (down, reports) = (sys::inherit(process_id, down)?, sys::inherit(process_id, up)?);
    let brief = serde_json::from_str(&io::read_to_string(down).ok()?).ok()?;
    Some((Arc::new(OverPipe { process_id, reports }), brief))
}

impl Supervisor for OverPipe {
    fn process_id(&self) -> u32 {
        self.process_id
    }

    fn announce_answer(&self) {
        self.tell(&Note::Answering);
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
