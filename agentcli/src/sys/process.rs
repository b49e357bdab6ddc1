//! What identifies a process, and what a listing of processes says about it.

/// Identifies one process. The start time tells it from a later process that reuses its pid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ProcessId {
    pub(crate) pid: u32,
    /// In units that depend on the system. `None` if the time is unknown.
    pub(crate) start_time: Option<u64>,
}

/// A row of the system's process table.
#[derive(Clone, Copy)]
pub(crate) struct ListedProcess {
    pub(crate) id: ProcessId,
    pub(crate) parent_pid: u32,
}
