//! Finding what only the system calls show: a `chdir`, and a look into the launch directory.
//!
//! `strace_log` parses the log, and `replay` goes through its calls. For each call, `file_access`
//! tells which files it names, and `processes` tells which directory the process was in. What
//! counts against the program is collected in `evidence`.

mod evidence;
mod file_access;
mod processes;
mod replay;
mod strace_log;

pub(super) use evidence::TraceEvidence;
pub(super) use processes::TracedCommand;

use super::dirs::{CheckDirs, LaunchFrom};
use processes::TracedProcesses;
use replay::TraceReplay;
use std::ffi::OsString;
use std::path::Path;
use strace_log::StraceLog;

/// strace's class `%file` lacks the calls that change a file which is open only for reading, and
/// the calls that name a socket.
const TRACED_SYSCALLS: &str = "trace=%file,%process,fchdir,getdents64,\
                               fchmod,fchown,fsetxattr,fremovexattr,connect,bind,sendto,sendmsg";

/// The command line that runs `words` under strace, which writes to `log`.
pub(super) fn strace_command(log: &Path, words: &[OsString]) -> Vec<OsString> {
    // Under `-D` the program is still our own child, so a lingering descendant delays nothing.
    let options = ["-D", "-f", "-qq", "-y", "-xx", "-s", "4096", "-e", "signal=none"];

    let mut command = vec![OsString::from("strace")];
    command.extend(options.map(OsString::from));
    command.extend(["-e".into(), TRACED_SYSCALLS.into(), "-o".into(), log.into(), "--".into()]);
    command.extend_from_slice(words);
    command
}

/// Reads the `log` of a run from the decoy. `None` unless the log shows the program starting.
pub(super) fn read_log(
    log: &Path,
    command: &TracedCommand,
    dirs: &CheckDirs,
) -> Option<TraceEvidence> {
    let first_call = StraceLog::open(log).ok()?.next()?;
    if first_call.name != "execve" || !first_call.succeeded() {
        return None;
    }

    // A child's first calls can precede the return of the call that made it, so the log is read
    // once for the parent of each thread, and then again for what the threads did.
    let mut processes = TracedProcesses::new(first_call.thread, dirs.launch_dir(LaunchFrom::Decoy));
    processes.learn_parents(StraceLog::open(log).ok()?);

    let mut replay = TraceReplay::new(processes, command, dirs);
    for call in StraceLog::open(log).ok()? {
        replay.apply(&call);
    }
    Some(replay.into_evidence())
}
