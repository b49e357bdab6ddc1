//! The machine's processes: listing them, and ending them.

use super::{Signal, platform};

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

/// What stopping needs of the system, so that tests can make one up. Its numbers are those of the
/// list, which in a sandbox may not be the ones that this process knows.
pub(crate) trait ProcessTable {
    fn own_number(&self) -> u32;
    /// Every live process that could descend from this one; `None` if the system will not say.
    fn list(&self) -> Option<Vec<Process>>;
    /// Whether `listed` is the `child` that [`ProcessId::of`] gave.
    fn is_same(&self, listed: ProcessId, child: ProcessId) -> bool;
    /// Whether the environment of `process` has an entry that starts with `prefix`.
    fn has_variable(&self, process: ProcessId, prefix: &str) -> bool;
    fn ask_to_end(&self, process: ProcessId, signal: Signal);
    /// False if the system refuses.
    fn kill(&self, process: ProcessId) -> bool;
}

pub(crate) struct System;

impl ProcessTable for System {
    fn own_number(&self) -> u32 {
        platform::own_number()
    }

    fn list(&self) -> Option<Vec<Process>> {
        platform::processes()
    }

    fn is_same(&self, listed: ProcessId, child: ProcessId) -> bool {
        platform::number_here(listed.number) == Some(child.number)
            && (child.started.is_none() || child.started == listed.started)
    }

    fn has_variable(&self, process: ProcessId, prefix: &str) -> bool {
        platform::has_variable(process.number, prefix)
    }

    fn ask_to_end(&self, process: ProcessId, signal: Signal) {
        platform::number_here(process.number).inspect(|it| platform::ask_to_end(*it, signal));
    }

    fn kill(&self, process: ProcessId) -> bool {
        platform::number_here(process.number).is_none_or(platform::kill)
    }
}

impl ProcessId {
    /// The process that has this id now.
    pub(crate) fn of(number: u32) -> Self {
        Self { number, started: platform::start_time(number) }
    }
}
