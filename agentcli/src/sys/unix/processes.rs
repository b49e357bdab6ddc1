//! Inspecting and signalling other processes, on Unix.

use super::flavor;
use super::signals::{signal_number, was_sent_by_terminal};
use crate::sys::process::ProcessId;
use crate::sys::signal::Signal;
use libc::c_int;
use std::process::{self, Child};
use std::{io, mem};

/// A stub of the job object in which Windows tracks descendants. It contains no process.
#[derive(Default)]
pub(crate) struct JobObject(());

#[expect(clippy::unused_self, reason = "Windows needs `self`")]
impl JobObject {
    pub(crate) fn add(&self, _child: &Child) {}

    pub(crate) fn contains(&self, _process: ProcessId) -> bool {
        false
    }
}

/// Whether this process has any child. Asking is far cheaper than listing the processes.
pub(crate) fn has_children() -> bool {
    peek_at_child(libc::P_ALL, 0).is_some()
}

/// Whether `pid` is a child of this process, and has not exited.
pub(crate) fn is_running_child(pid: u32) -> bool {
    // `waitid` leaves the structure zeroed while the child is running.
    peek_at_child(libc::P_PID, pid).is_some_and(|info| info.si_signo == 0)
}

/// Calls `waitid` without blocking or reaping. Returns `None` if there is no such child.
fn peek_at_child(id_type: libc::idtype_t, pid: u32) -> Option<libc::siginfo_t> {
    let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
    // SAFETY: all zeroes is a valid `siginfo_t`.
    let mut info: libc::siginfo_t = unsafe { mem::zeroed() };
    // SAFETY: the call only fills in the live local.
    let result = unsafe { libc::waitid(id_type, pid as _, &raw mut info, options) };
    if result == 0 { Some(info) } else { None }
}

/// Whether the system makes orphans the children of this process, as it may in a container.
pub(crate) fn adopts_orphans() -> bool {
    flavor::is_subreaper() || process::id() == 1
}

/// Sends `signal` to `pid`, unless the terminal has sent it there already.
pub(crate) fn ask_to_stop(pid: u32, signal: Signal) {
    let has_signal_already = was_sent_by_terminal(signal) && is_in_same_group(pid);
    if !has_signal_already {
        send_signal(pid, signal_number(signal));
    }
    // A suspended process would not act on the signal.
    send_signal(pid, libc::SIGCONT);
}

fn is_in_same_group(pid: u32) -> bool {
    // SAFETY: `getpgid` takes no pointer.
    unsafe { libc::getpgid(pid.cast_signed()) == libc::getpgid(0) }
}

/// Returns false if this process is not permitted to kill `pid`, which another user may own.
pub(crate) fn kill(pid: u32) -> bool {
    if send_signal(pid, libc::SIGKILL) {
        return true;
    }
    io::Error::last_os_error().raw_os_error() != Some(libc::EPERM)
}

/// Returns whether the signal was sent.
pub(super) fn send_signal(pid: u32, signal: c_int) -> bool {
    // To `kill`, zero and negative pids mean whole groups of processes.
    let Ok(pid @ 1..) = libc::pid_t::try_from(pid) else { return false };
    // SAFETY: `kill` takes no pointer.
    unsafe { libc::kill(pid, signal) == 0 }
}
