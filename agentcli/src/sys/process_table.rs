//! The machine's processes: listing them, and ending them.

use super::platform;

/// One process, and no later one that is given the same id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ProcessId {
    pub(crate) number: u32,
    /// In the system's own units; `None` where it does not tell.
    pub(crate) started: Option<u64>,
}

#[derive(Clone, Copy)]
pub(crate) struct Process {
    pub(crate) id: ProcessId,
    pub(crate) parent: u32,
}

/// What stopping needs of the system, so that tests can make one up.
pub(crate) trait ProcessTable {
    fn own_number(&self) -> u32;
    /// Every live process that could descend from this one.
    fn list(&self) -> Vec<Process>;
    /// Whether the environment of `process` has an entry that starts with `prefix`.
    fn has_variable(&self, process: ProcessId, prefix: &str) -> bool;
    fn terminate(&self, process: ProcessId);
    fn kill(&self, process: ProcessId);
}

pub(crate) struct System;

impl ProcessTable for System {
    fn own_number(&self) -> u32 {
        std::process::id()
    }

    fn list(&self) -> Vec<Process> {
        platform::processes()
    }

    /// Only Linux tells.
    fn has_variable(&self, process: ProcessId, prefix: &str) -> bool {
        cfg!(target_os = "linux")
            && std::fs::read(format!("/proc/{}/environ", process.number)).is_ok_and(|all| {
                all.split(|byte| *byte == 0).any(|entry| entry.starts_with(prefix.as_bytes()))
            })
    }

    fn terminate(&self, process: ProcessId) {
        platform::terminate(process.number);
    }

    fn kill(&self, process: ProcessId) {
        platform::kill(process.number);
    }
}

impl ProcessId {
    /// The process that has this id now.
    pub(crate) fn of(number: u32) -> Self {
        Self { number, started: platform::start_time(number) }
    }
}
