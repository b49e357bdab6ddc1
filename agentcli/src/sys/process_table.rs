//! Listing and signalling the machine's processes, behind a trait that tests can fake.

use super::platform;
use super::process::{ListedProcess, ProcessId};
use super::signal::Signal;

/// What a process tree needs from the system.
///
/// In a Linux sandbox, `/proc` may belong to an outer PID namespace. A process then has a *listed*
/// pid, which `/proc` shows, and a different *local* pid, which this process uses in system calls.
/// The pids in this trait are listed pids, unless a method says otherwise.
pub(super) trait ProcessTable {
    /// The pid of this process.
    fn current_pid(&self) -> u32;

    /// Every live process that could descend from this one. `None` if the system refuses to say.
    fn list(&self) -> Option<Vec<ListedProcess>>;

    /// Whether `listed` is the same process as `child`, which has a local pid.
    fn is_same_process(&self, listed: ProcessId, child: ProcessId) -> bool;

    /// Whether the environment of `process` has a `NAME=value` entry that starts with `prefix`.
    fn has_variable(&self, process: ProcessId, prefix: &str) -> bool;

    fn ask_to_stop(&self, process: ProcessId, signal: Signal);

    /// Returns false if this process is not permitted to kill `process`.
    fn kill(&self, process: ProcessId) -> bool;
}

/// The real process table.
pub(super) struct SystemProcessTable;

impl ProcessTable for SystemProcessTable {
    fn current_pid(&self) -> u32 {
        platform::current_listed_pid()
    }

    fn list(&self) -> Option<Vec<ListedProcess>> {
        platform::list_processes()
    }

    fn is_same_process(&self, listed: ProcessId, child: ProcessId) -> bool {
        if platform::local_pid(listed.pid) != Some(child.pid) {
            return false;
        }
        child.start_time.is_none() || child.start_time == listed.start_time
    }

    fn has_variable(&self, process: ProcessId, prefix: &str) -> bool {
        platform::has_variable(process.pid, prefix)
    }

    fn ask_to_stop(&self, process: ProcessId, signal: Signal) {
        if let Some(pid) = platform::local_pid(process.pid) {
            platform::ask_to_stop(pid, signal);
        }
    }

    fn kill(&self, process: ProcessId) -> bool {
        match platform::local_pid(process.pid) {
            Some(pid) => platform::kill(pid),
            // The process has exited already.
            None => true,
        }
    }
}
