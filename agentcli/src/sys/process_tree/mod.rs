//! Finding and stopping every process that a call has started, and no other.
//!
//! Children stay in this process's group, so that they can use the terminal, and so that a host
//! that kills the group kills them too. They therefore cannot be signalled as a group, and have to
//! be found in the process table. A descendant is found through its parent. An orphan is found by
//! the *marker*, an environment variable that it has inherited, or on Windows by a job object.

use super::platform::{self, JobObject};
use super::process::{ListedProcess, ProcessId};
use super::process_table::{ProcessTable, SystemProcessTable};
use super::signal::Signal;
use super::sync::{Latch, lock, sleep};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::process::Child;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, OnceLock};
use std::time::{Duration, Instant};

/// How long a child, or a command that checks `cancelled()`, gets to finish when it is stopped.
pub(crate) const GRACE_PERIOD: Duration = Duration::from_secs(2);
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// Killing is repeated up to this many times, to catch a process that forks while it is killed.
const KILL_ROUNDS: usize = 10;

/// The start of every marker that this process makes. It has a random part and not the pid, because
/// a process in another PID namespace can have the same pid.
static MARKER_PREFIX: LazyLock<String> = LazyLock::new(|| {
    let random = RandomState::new().hash_one(());
    format!("AGENTCLI_CALL_{random:016X}_")
});

/// Waits for the given time and returns true, or returns false to cut a grace period short.
pub(crate) type Pause<'a> = &'a mut dyn FnMut(Duration) -> bool;

/// A [`Pause`] that nothing cuts short.
pub(crate) fn uninterrupted_pause(time: Duration) -> bool {
    sleep(time);
    true
}

/// The signal that starts the stopping of a tree.
///
/// Unless the first signal is SIGTERM, it gets a grace period of its own, and SIGTERM follows.
#[derive(Clone, Copy)]
pub(crate) enum FirstSignal {
    /// Start with SIGTERM.
    Terminate,
    /// Start by forwarding the signal that this process has received.
    Forward(Signal),
    /// Another call or process forwards the signal, so start by waiting for it to work.
    ForwardedElsewhere,
}

/// Who reaps a child, and so frees its pid for another process.
#[derive(Clone, Copy)]
pub(crate) enum ReapedBy {
    /// The tree may not be told when the child is reaped, so it records the child's start time too.
    Anyone,
    /// The child is a worker, and the call is over once it is reaped. The pid is then enough, and
    /// looking up the start time would only slow the call.
    Supervisor,
}

/// The processes that a call has started, directly or not. They are the tree's *members*.
#[derive(Default)]
pub(crate) struct ProcessTree {
    /// The name of the marker. It is chosen on first use.
    marker: OnceLock<String>,
    /// Set if this process is a worker, and uses the marker of its supervisor's call.
    pub(crate) has_supervisor_marker: Latch,
    /// The direct children that were spawned through this tree.
    children: Mutex<Vec<ProcessId>>,
    job: JobObject,
    /// Set if the call owns this whole process.
    ownership: OnceLock<ProcessOwnership>,
    /// Set if a stop could not list the members, or was not permitted to kill one.
    pub(crate) may_have_survivors: Latch,
}

/// What tells the children that the command has started, perhaps through a library, from the other
/// children of this process.
struct ProcessOwnership {
    /// The processes that ran before the call began. A child among them came from whatever launched
    /// this program, and may be reading its stdout.
    preexisting: Vec<ProcessId>,
    /// Whether unrelated orphans can become children of this process.
    adopts_orphans: bool,
}

impl ProcessOwnership {
    /// Whether `child`, a child of this process, must have been started during the call.
    fn is_started_by_call(&self, child: ProcessId) -> bool {
        !self.adopts_orphans && !self.preexisting.contains(&child)
    }
}

impl ProcessTree {
    /// Makes every future child of this process a member, however that child is started.
    pub(crate) fn take_over_process(&self) {
        let mut preexisting = Vec::new();
        if platform::has_children()
            && let Some(processes) = SystemProcessTable.list()
        {
            preexisting = processes.iter().map(|process| process.id).collect();
        }
        let adopts_orphans = platform::adopts_orphans();
        let _ = self.ownership.set(ProcessOwnership { preexisting, adopts_orphans });
    }

    /// Whether [`take_over_process`](Self::take_over_process) has been called.
    pub(crate) fn owns_process(&self) -> bool {
        self.ownership.get().is_some()
    }

    /// The name of the environment variable that marks the members.
    pub(crate) fn marker(&self) -> &str {
        static NEXT_NUMBER: AtomicU64 = AtomicU64::new(0);
        self.marker.get_or_init(|| {
            let number = NEXT_NUMBER.fetch_add(1, Relaxed);
            format!("{}{number}", *MARKER_PREFIX)
        })
    }

    /// Makes a worker use its supervisor's `marker`, which all the worker's children inherit.
    pub(crate) fn use_supervisor_marker(&self, marker: String) {
        let _ = self.marker.set(marker);
        self.has_supervisor_marker.set();
    }

    /// Calls `spawn`, and makes the new child a member.
    pub(crate) fn spawn_member(
        &self,
        reaped_by: ReapedBy,
        spawn: impl FnOnce() -> io::Result<Child>,
    ) -> io::Result<Child> {
        // The lock is held during the spawn, so that a stop that has begun cannot miss the child.
        let mut children = lock(&self.children);
        let child = spawn()?;
        self.job.add(&child);

        let pid = child.id();
        let start_time = match reaped_by {
            ReapedBy::Anyone => platform::start_time(pid),
            ReapedBy::Supervisor => None,
        };
        children.push(ProcessId { pid, start_time });
        Ok(child)
    }

    /// Removes a child that has been reaped.
    pub(crate) fn forget_child(&self, pid: u32) {
        lock(&self.children).retain(|child| child.pid != pid);
    }

    /// Asks the members to stop, and kills those that are left after the grace period.
    pub(crate) fn stop(&self, first_signal: FirstSignal, pause: Pause<'_>) {
        let may_have_members = self.owns_process() || self.marker.get().is_some();
        if may_have_members {
            self.stop_in(&SystemProcessTable, first_signal, pause);
        }
    }

    fn stop_in(&self, table: &dyn ProcessTable, first_signal: FirstSignal, pause: Pause<'_>) {
        let mut members = self.live_members(table, &[]);
        match first_signal {
            FirstSignal::Terminate => {}
            FirstSignal::Forward(signal) => {
                ask_all_to_stop(table, &members, signal);
                self.wait_for_exits(table, &mut members, pause);
            }
            FirstSignal::ForwardedElsewhere => self.wait_for_exits(table, &mut members, pause),
        }

        ask_all_to_stop(table, &members, Signal::Terminate);
        self.wait_for_exits(table, &mut members, pause);

        self.kill_all(table, members, pause);
    }

    /// Waits up to a grace period for all the members to exit, and keeps `members` up to date.
    ///
    /// A process that starts meanwhile gets no signal here, because it may be doing the clean-up.
    fn wait_for_exits(
        &self,
        table: &dyn ProcessTable,
        members: &mut Vec<ProcessId>,
        pause: Pause<'_>,
    ) {
        let start = Instant::now();
        while !members.is_empty() && start.elapsed() < GRACE_PERIOD {
            let may_keep_waiting = pause(POLL_INTERVAL);
            if !may_keep_waiting {
                return;
            }
            *members = self.live_members(table, members);
        }
    }

    fn kill_all(&self, table: &dyn ProcessTable, mut members: Vec<ProcessId>, pause: Pause<'_>) {
        for _ in 0..KILL_ROUNDS {
            members = self.live_members(table, &members);
            if members.is_empty() {
                return;
            }
            for member in &members {
                let is_permitted = table.kill(*member);
                if !is_permitted {
                    self.may_have_survivors.set();
                }
            }
            pause(POLL_INTERVAL / 4);
        }
    }

    /// The members that are running now.
    ///
    /// A process among the `earlier_members` stays a member, even if its parent has exited and
    /// nothing else links it to the tree.
    fn live_members(
        &self,
        table: &dyn ProcessTable,
        earlier_members: &[ProcessId],
    ) -> Vec<ProcessId> {
        let mut children = lock(&self.children).clone();
        let Some(processes) = table.list() else {
            // Without a listing, only the recorded children can be found.
            if self.marker.get().is_some() || platform::has_children() {
                self.may_have_survivors.set();
            }
            children.retain(|child| platform::is_running_child(child.pid));
            return children;
        };

        let current_pid = table.current_pid();
        let marker_entry = format!("{}=", self.marker());
        let mut members = Vec::new();
        for &ListedProcess { id, parent_pid } in &processes {
            if id.pid == current_pid {
                continue;
            }
            let is_direct_member =
                parent_pid == current_pid && self.is_child_of_call(table, id, &children);
            let was_member = earlier_members.contains(&id);
            if is_direct_member || was_member || self.is_marked(table, id, &marker_entry) {
                members.push(id);
            }
        }
        add_descendants(&mut members, &processes);
        members
    }

    /// Whether `child`, a child of this process, belongs to this call.
    fn is_child_of_call(
        &self,
        table: &dyn ProcessTable,
        child: ProcessId,
        recorded_children: &[ProcessId],
    ) -> bool {
        if recorded_children.iter().any(|recorded| table.is_same_process(child, *recorded)) {
            return true;
        }
        self.ownership.get().is_some_and(|ownership| ownership.is_started_by_call(child))
    }

    /// Whether `process` is in the tree's job object, or has `marker_entry` in its environment.
    fn is_marked(&self, table: &dyn ProcessTable, process: ProcessId, marker_entry: &str) -> bool {
        if self.job.contains(process) || table.has_variable(process, marker_entry) {
            return true;
        }
        // A call that owns this process also owns the members of every other tree in it.
        self.owns_process() && table.has_variable(process, &MARKER_PREFIX)
    }
}

fn ask_all_to_stop(table: &dyn ProcessTable, members: &[ProcessId], signal: Signal) {
    for member in members {
        table.ask_to_stop(*member, signal);
    }
}

/// Adds to `members` all their descendants among `processes`.
fn add_descendants(members: &mut Vec<ProcessId>, processes: &[ListedProcess]) {
    // `members` grows during the loop, so that the children of a new member are found too.
    let mut index = 0;
    while let Some(&member) = members.get(index) {
        for process in processes {
            if is_child_of(process, member) && !members.contains(&process.id) {
                members.push(process.id);
            }
        }
        index += 1;
    }
}

fn is_child_of(process: &ListedProcess, parent: ProcessId) -> bool {
    if process.parent_pid != parent.pid {
        return false;
    }
    match (process.id.start_time, parent.start_time) {
        // A process that is older than `parent` is the child of an earlier holder of that pid.
        (Some(child_start), Some(parent_start)) => child_start >= parent_start,
        _ => true,
    }
}

#[cfg(test)]
mod tests;
