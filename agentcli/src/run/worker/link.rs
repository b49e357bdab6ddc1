//! The link: the two inherited pipes between a supervisor and the worker of a derived program.
//!
//! The supervisor sends one [`WorkerCall`] down the first pipe. The worker sends [`WorkerMessage`]s
//! up the second. Each is one line of JSON. A worker that exits before `App::run` sends the plain
//! `sys::EARLY_EXIT_LINE` instead.

use crate::call::{Call, ProgressReport, ProtectionState, Settings};
use crate::child::environment::EnvVars;
use crate::child::git_variables;
use crate::output::{Envelope, Warning, saved, write_to_stderr};
use crate::paths::as_os_string;
use crate::sys;
use crate::text::json::{self, Json};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Instant, SystemTime};

/// The exit code of a worker whose `main` has closed the link. The worker has no other way to tell
/// its supervisor.
pub(super) const EXIT_LINK_CLOSED: u8 = 113;

/// A resolved call, in the form in which a supervisor sends it to its worker.
#[derive(Serialize, Deserialize)]
pub(crate) struct WorkerCall {
    pub(super) settings: Settings,
    /// When the call began. An `Instant` cannot be sent to another process.
    pub(super) started: SystemTime,
    /// The warnings from resolving the call.
    pub(super) warnings: Vec<Warning>,
    /// The name of the variable that marks the call's processes.
    pub(super) marker: String,
    /// Where the worker saves a long answer, if not in its `TMPDIR`.
    #[serde(with = "as_os_string::optional")]
    pub(super) answer_dir: Option<PathBuf>,
    /// git's variables that the supervisor has removed from the worker's environment.
    pub(super) withheld_git_variables: EnvVars,
    /// Without the feature this is always `None`, and skipping it spares the code that reads it.
    #[cfg_attr(not(feature = "write-protection"), serde(skip))]
    pub(super) protection: Option<ProtectionState>,
    /// The launch directory. A suggested command repeats the program's name as it was typed there.
    #[serde(with = "as_os_string::optional")]
    pub(crate) launch_dir: Option<PathBuf>,
    /// The words of an MCP call, which take the place of the command line.
    pub(crate) tool_call: Option<Json>,
}

impl WorkerCall {
    /// Builds the worker's [`Call`], and sets the process-wide state that goes with it.
    pub(crate) fn into_call(self) -> Call {
        if let Some(dir) = self.answer_dir {
            saved::save_in(dir);
        }
        git_variables::remember_withheld(self.withheld_git_variables);

        let call = Call::new(self.settings, to_instant(self.started));
        call.children.use_supervisor_marker(self.marker);
        call.notes().warnings = self.warnings;
        if let Some(protection) = self.protection {
            call.protection.get_or_init(|| protection);
        }
        call
    }
}

/// Falls back to the present if the system's clock has been changed so that `time` makes no sense.
fn to_instant(time: SystemTime) -> Instant {
    let now = Instant::now();
    match time.elapsed() {
        Ok(elapsed) => now.checked_sub(elapsed).unwrap_or(now),
        Err(_) => now,
    }
}

/// What a worker tells its supervisor. A supervisor that expects no answer reads `Answer` as a type
/// that ignores it.
#[derive(Serialize, Deserialize)]
pub(crate) enum WorkerMessage<Answer = Box<Envelope>> {
    /// The worker has reached `App::run`. This is always the first message.
    ReachedRun,
    /// From now on the worker handles signals and the timeout itself.
    HandlingStops,
    Progress(ProgressReport),
    /// The spellings of the call's secrets, which the supervisor redacts from captured stderr.
    Secrets(Vec<String>),
    /// The worker is writing to stdout, so the supervisor must not.
    Answering,
    /// The caller may be told of a file in the private temporary directory, so that must stay.
    KeepTempDir,
    /// The worker is about to end by itself, so the supervisor need not stop it.
    Exiting,
    /// The answer, for a supervisor that writes it.
    Answer(Answer),
}

/// The supervisor, as its worker sees it.
pub(crate) struct Supervisor {
    pub(crate) process_id: u32,
    message_pipe: File,
}

impl Supervisor {
    pub(crate) fn send(&self, message: &WorkerMessage) {
        // If the write fails then the supervisor has gone, and there is nobody to report that to.
        let _ = json::write_line(&mut &self.message_pipe, message);
    }
}

/// Opens the worker's end of the link, and reads the call. `None` if this process is not a worker.
///
/// A worker that cannot get its call has said why on stderr, and must exit with the returned code.
pub(crate) fn connect_to_supervisor() -> Option<Result<(Supervisor, WorkerCall), ExitCode>> {
    let startup = sys::launch_state().worker.as_ref()?;
    let Some((call_pipe, message_pipe)) = startup.take_pipes() else {
        write_to_stderr(
            "error: this process is a worker, but the pipes from its supervisor are closed\n",
        );
        return Some(Err(ExitCode::from(EXIT_LINK_CLOSED)));
    };
    let supervisor = Supervisor { process_id: startup.supervisor_pid, message_pipe };
    match read_call(call_pipe) {
        Ok(call) => Some(Ok((supervisor, call))),
        Err(cause) => Some(Err(report_unreadable_call(&cause))),
    }
}

fn read_call(mut pipe: File) -> io::Result<WorkerCall> {
    let mut line = String::with_capacity(4096);
    pipe.read_to_string(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}

/// Says on stderr that the worker does not understand its call, and returns the code to exit with.
pub(crate) fn report_unreadable_call(cause: &dyn std::error::Error) -> ExitCode {
    write_to_stderr(&format!(
        "error: cannot read the call; the program may have been replaced: {cause}\n"
    ));
    ExitCode::FAILURE
}
