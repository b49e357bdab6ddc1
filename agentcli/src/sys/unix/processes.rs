//! Other processes, on Unix.

use super::signals::{is_from_keyboard, number_of};
use crate::sys::{ProcessId, Signal};
use libc::c_int;
use std::process::Child;
use std::{io, mem};

/// The system's own record of descendants. Unix keeps none, short of a process group.
#[derive(Default)]
pub(crate) struct Lineage(());

#[expect(clippy::unused_self, reason = "Windows uses it")]
impl Lineage {
    pub(crate) fn add(&self, _: &Child) {}

    pub(crate) fn holds(&self, _: ProcessId) -> bool {
        false
    }
}

/// Whether this process has any child. It is far cheaper than listing them.
pub(crate) fn has_children() -> bool {
    peek(libc::P_ALL, 0).is_some()
}

/// Whether `number` is a child of this process that has not ended.
pub(crate) fn is_running_child(number: u32) -> bool {
    peek(libc::P_PID, number).is_some_and(|ended| ended.si_signo == 0)
}

/// What waiting would report, without reaping. `None` if there is no such child.
fn peek(kind: libc::idtype_t, number: u32) -> Option<libc::siginfo_t> {
    let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
    // SAFETY: all zeroes is a valid `siginfo_t`, and the call only fills it in.
    unsafe {
        let mut ended = mem::zeroed();
        (libc::waitid(kind, number as _, &raw mut ended, options) == 0).then_some(ended)
    }
}

/// Whether the system makes other processes' orphans the children of this one, as in a container.
pub(crate) fn adopts_orphans() -> bool {
    super::flavor::is_subreaper() || std::process::id() == 1
}

/// Sends `signal`, unless the terminal has done so.
pub(crate) fn ask_to_end(number: u32, signal: Signal) {
    // SAFETY: neither call takes a pointer.
    let is_in_this_job = || unsafe { libc::getpgid(number.cast_signed()) == libc::getpgid(0) };
    if !(is_from_keyboard(signal) && is_in_this_job()) {
        send(number, number_of(signal));
    }
    // A stopped process would not act on it.
    send(number, libc::SIGCONT);
}

/// False if the system refuses, as for a process of another user.
pub(crate) fn kill(number: u32) -> bool {
    send(number, libc::SIGKILL) || io::Error::last_os_error().raw_os_error() != Some(libc::EPERM)
}

pub(super) fn send(number: u32, signal: c_int) -> bool {
    // Zero and negative ids name whole groups.
    // SAFETY: `kill` takes no pointer.
    matches!(number.try_into(), Ok(id @ 1..) if unsafe { libc::kill(id, signal) } == 0)
}
