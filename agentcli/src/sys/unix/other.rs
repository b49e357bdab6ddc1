//! What macOS and the other Unixes do differently from Linux. `linux.rs` defines the same names.
//!
//! `--cfg agentcli_other_unix` selects this file on Linux too, so that it can be tested there.

#[cfg_attr(target_os = "macos", path = "libproc.rs")]
#[cfg_attr(not(target_os = "macos"), path = "ps.rs")]
mod listing;

pub(crate) use listing::{list_processes, start_time};

use super::terminal::is_in_foreground;
use libc::c_int;
use std::env;
use std::io::{self, PipeWriter, Write};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{self, Child, Command, Stdio};

/// File names on a Mac usually ignore case.
pub(crate) const PATHS_HAVE_ONE_SPELLING: bool = false;
/// `poll` has no event here for a socket whose peer has finished writing.
pub(super) const POLL_HALF_CLOSED: i16 = 0;

pub(crate) fn current_listed_pid() -> u32 {
    process::id()
}

/// A process has only one pid, because there are no PID namespaces.
#[expect(clippy::unnecessary_wraps, reason = "Linux needs the `Option`")]
pub(crate) fn local_pid(listed_pid: u32) -> Option<u32> {
    Some(listed_pid)
}

/// The environment of another process is not read here.
pub(crate) fn has_variable(_listed_pid: u32, _prefix: &str) -> bool {
    false
}

pub(super) fn is_subreaper() -> bool {
    false
}

/// The pid that sent a signal, given the fields of its `siginfo_t`. `None` if the system sent it.
pub(super) fn signal_sender(si_pid: u32, _si_code: c_int) -> Option<u32> {
    // For a key such as Ctrl-C, macOS names the terminal emulator as the sender. So while this job
    // is in the foreground, a sender in another session counts as the terminal.
    let is_from_terminal = is_in_other_session(si_pid) && is_in_foreground();
    if si_pid == 0 || is_from_terminal { None } else { Some(si_pid) }
}

/// Whether `pid` is alive, and in a different session from this process.
fn is_in_other_session(pid: u32) -> bool {
    // SAFETY: `getsid` takes no pointer.
    let current_session = unsafe { libc::getsid(0) };
    // SAFETY: `getsid` takes no pointer.
    let session = unsafe { libc::getsid(pid.cast_signed()) };
    session != -1 && session != current_session
}

pub(crate) fn current_exe() -> io::Result<PathBuf> {
    env::current_exe()
}

/// The path by which to start this program again.
pub(super) fn path_to_respawn() -> io::Result<PathBuf> {
    env::current_exe()
}

/// Does nothing, because the system cannot do this. The supervisor uses an [`OrphanGuard`].
pub(crate) fn die_with_supervisor(_supervisor_pid: u32) {}

/// Kills a worker if this process dies before the guard is dropped.
///
/// A shell reads two lines from a pipe: the worker's pid, and an empty line when the guard is
/// dropped. If the pipe ends before the second line, the shell kills the worker. A thread in the
/// worker could do the same, but not after the worker has called `exec`.
pub(crate) struct OrphanGuard {
    pipe: PipeWriter,
    shell: Child,
}

impl OrphanGuard {
    pub(crate) fn new() -> io::Result<Self> {
        // The shell leaves a subshell in the background, and exits. The subshell is then not a
        // descendant of this process, so stopping a call's process tree does not kill it.
        const SCRIPT: &str = r#"exec 3<&0
            (read -r worker <&3 && { read -r ended <&3 || kill -KILL "$worker"; }) &"#;

        let (reader, writer) = io::pipe()?;
        let mut command = Command::new("/bin/sh");
        command.args(["-c", SCRIPT]).env_clear().current_dir("/").process_group(0);
        command.stdin(reader).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self { pipe: writer, shell: command.spawn()? })
    }

    pub(crate) fn attach(&mut self, worker: &Child) {
        let line = format!("{}\n", worker.id());
        let _ = self.pipe.write_all(line.as_bytes());
        let _ = self.shell.wait();
    }
}

impl Drop for OrphanGuard {
    fn drop(&mut self) {
        let _ = self.pipe.write_all(b"\n");
        let _ = self.shell.wait();
    }
}
