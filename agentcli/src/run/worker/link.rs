//! What a supervisor and the worker of a derived program tell each other.
//!
//! The brief goes down one inherited pipe, and notes come up another.

use crate::call::{Call, ProgressReport, ProtectionState, Settings};
use crate::child::git_variables::{Variables, WITHHELD};
use crate::output::{Envelope, Warning, saved, write_to_stderr};
use crate::paths::exact;
use crate::sys;
use crate::text::json::{self, Json};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Instant, SystemTime};

/// The exit of a worker whose link is gone, which has no other way to say so.
pub(super) const LINK_CLOSED: u8 = 113;

/// A resolved call, as its worker is sent it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Brief {
    pub(super) settings: Settings,
    pub(super) started: SystemTime,
    /// What resolving the call turned up.
    pub(super) warnings: Vec<Warning>,
    /// The variable that marks the call's processes.
    pub(super) marker: String,
    /// Where an answer is saved, if the worker's own `TMPDIR` is not the place.
    #[serde(with = "exact::optional")]
    pub(super) temp_dir: Option<PathBuf>,
    pub(super) withheld_git: Variables,
    pub(super) protected: Option<ProtectionState>,
    /// Where the caller typed the program's name, which a suggested command repeats.
    #[serde(with = "exact::optional")]
    pub(crate) launch: Option<PathBuf>,
    /// The words of an MCP call, which stand in for the command line.
    pub(crate) tool_call: Option<Json>,
}

/// In the order in which they come, apart from progress.
#[derive(Serialize, Deserialize)]
pub(crate) enum Note {
    /// The worker has reached `App::run`.
    Arrived,
    /// It answers signals and timeouts itself from here on.
    Watching,
    Progress(ProgressReport),
    /// Their spellings, for the supervisor to keep out of the stderr that it captures.
    Secrets(Vec<String>),
    /// It is writing to stdout, so nobody else may.
    Answering,
    /// The caller may be told of a file in the private temporary directory.
    KeepTempDir,
    /// It is ending by itself, and should be left to.
    Ending,
    Answer(Box<Envelope>),
}

/// The supervisor, as its worker sees it.
pub(crate) struct Supervisor {
    pub(crate) process_id: u32,
    notes: File,
}

/// `None` unless this process is a worker. One that cannot get its call must end with the code.
pub(crate) fn find_supervisor() -> Option<Result<(Supervisor, Brief), ExitCode>> {
    let birth = sys::launch().birth.as_ref()?;
    let Some((down, notes)) = birth.take_link() else {
        write_to_stderr(
            "error: this process is a worker, but the pipes from its supervisor are closed\n",
        );
        return Some(Err(ExitCode::from(LINK_CLOSED)));
    };
    Some(match read_brief(down) {
        Ok(brief) => Ok((Supervisor { process_id: birth.supervisor, notes }, brief)),
        Err(cause) => Err(unreadable_call(&cause)),
    })
}

fn read_brief(mut down: File) -> io::Result<Brief> {
    let mut bytes = Vec::with_capacity(4096);
    down.read_to_end(&mut bytes)?;
    Ok(serde_json::from_slice(&bytes)?)
}

pub(crate) fn unreadable_call(cause: &dyn std::error::Error) -> ExitCode {
    write_to_stderr(&format!(
        "error: cannot read the call; the program may have been replaced: {cause}\n"
    ));
    ExitCode::FAILURE
}

impl Brief {
    /// Makes this process ready for the call.
    pub(crate) fn accept(self) -> Call {
        if let Some(dir) = self.temp_dir {
            saved::save_in(dir);
        }
        WITHHELD.get_or_init(|| self.withheld_git);
        let now = Instant::now();
        let started = self.started.elapsed().ok().and_then(|since| now.checked_sub(since));
        let call = Call::new(self.settings, started.unwrap_or(now));
        call.children.share_marker(self.marker);
        call.notes().warnings = self.warnings;
        if let Some(protected) = self.protected {
            call.protection.get_or_init(|| protected);
        }
        call
    }
}

impl Supervisor {
    /// If this fails the supervisor has gone, and there is nobody to tell of that.
    pub(crate) fn tell(&self, note: &Note) {
        let _ = json::write_line(&mut &self.notes, note);
    }
}
