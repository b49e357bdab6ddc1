//! Finding and stopping everything that a call started, and nothing else.
//!
//! Children stay in the tool's process group, so that a harness's kill of the group reaches them
//! and they can use the terminal. With no group of their own to signal, they are found by descent,
//! and orphans by a variable that they inherit, or on Windows by a job object.

use super::sync::{Latch, lock};
use crate::sys::{self, Lineage, Process, ProcessId, ProcessTable, Signal, System};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::process::Child;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, OnceLock};
use std::time::{Duration, Instant};

/// How long a child, or a command that asks `cancelled()`, gets to finish.
pub(crate) const GRACE: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(20);

/// How the name of every marker starts.
const MARKER: &str = "AGENTCLI_CALL_";

/// How every marker of this process starts. It is random, because a process in another PID
/// namespace can have the same id.
static MARKER_PREFIX: LazyLock<String> =
    LazyLock::new(|| format!("{MARKER}{:016X}_", RandomState::new().hash_one(())));

/// Waits for the given time, or returns false to end all waiting.
pub(crate) type Pause<'a> = &'a mut dyn FnMut(Duration) -> bool;

/// What a family gets, with a grace of its own, before it gets SIGTERM.
#[derive(Clone, Copy)]
pub(crate) enum FirstSignal {
    None,
    /// The signal that this process got.
    PassOn(Signal),
    /// Another call, or another process, passes that signal on.
    Wait,
}

/// Who waits for a child, which frees its id for another process.
#[derive(Clone, Copy)]
pub(crate) enum Waiter {
    /// It may go unnoticed, so the child is known by its start time too.
    Anyone,
    /// The call is then over, so the id is enough. Looking up the time would slow the worker.
    Supervisor,
}

#[derive(Default)]
pub(crate) struct Family {
    marker: OnceLock<String>,
    /// The marker is a supervisor's.
    pub(crate) is_shared: Latch,
    children: Mutex<Vec<ProcessId>>,
    lineage: Lineage,
    /// Set if the call owns the process.
    process: OnceLock<OwnedProcess>,
    /// A stop could not see every member, or was not allowed to kill one.
    pub(crate) may_survive: Latch,
}

/// What tells the children that a library started from those that are none of the call's business.
struct OwnedProcess {
    /// They came from whatever launched this program, and one may be the reader of its stdout.
    inherited: Vec<ProcessId>,
    /// Any stranger may become its child.
    adopts_orphans: bool,
}

impl Family {
    /// From now on every new child of this process belongs to the family, however it is started.
    pub(crate) fn own_process(&self) {
        let all = sys::has_children().then(|| System.list()).flatten().unwrap_or_default();
        let inherited = all.iter().map(|process| process.id).collect();
        let _ = self.process.set(OwnedProcess { inherited, adopts_orphans: sys::adopts_orphans() });
    }

    pub(crate) fn owns_process(&self) -> bool {
        self.process.get().is_some()
    }

    /// The name of the variable that marks this call's descendants.
    pub(crate) fn marker(&self) -> &str {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        self.marker.get_or_init(|| format!("{}{}", *MARKER_PREFIX, NEXT.fetch_add(1, Relaxed)))
    }

    /// Joins the call of a supervisor, whose marker every child of this process inherits.
    pub(crate) fn share_marker(&self, marker: String) {
        let _ = self.marker.set(marker);
        self.is_shared.set();
    }

    /// Spawns under the lock, so that a child cannot slip past a stop that has begun.
    pub(crate) fn admit(
        &self,
        waiter: Waiter,
        spawn: impl FnOnce() -> io::Result<Child>,
    ) -> io::Result<Child> {
        let mut children = lock(&self.children);
        let child = spawn()?;
        self.lineage.add(&child);
        children.push(match waiter {
            Waiter::Anyone => ProcessId::of(child.id()),
            Waiter::Supervisor => ProcessId { number: child.id(), started: None },
        });
        Ok(child)
    }

    pub(crate) fn forget(&self, number: u32) {
        lock(&self.children).retain(|child| child.number != number);
    }

    /// Asks the family to end, and kills what is left after the grace.
    pub(crate) fn stop(&self, opening: FirstSignal, pause: Pause<'_>) {
        if self.owns_process() || self.marker.get().is_some() {
            self.stop_in(&System, opening, pause);
        }
    }

    fn stop_in(&self, table: &dyn ProcessTable, opening: FirstSignal, pause: Pause<'_>) {
        let requests: &[_] = match opening {
            FirstSignal::None => &[Some(Signal::Terminate)],
            FirstSignal::PassOn(signal) => &[Some(signal), Some(Signal::Terminate)],
            FirstSignal::Wait => &[None, Some(Signal::Terminate)],
        };
        let mut members = self.living(table, &[]);
        for request in requests {
            // Only those alive now are asked: later ones may be doing their clean-up.
            if let Some(signal) = request {
                for member in &members {
                    table.ask_to_end(*member, *signal);
                }
            }
            let asked = Instant::now();
            while !members.is_empty() && asked.elapsed() < GRACE && pause(POLL) {
                members = self.living(table, &members);
            }
        }
        // A few rounds catch whatever forks while it is being killed.
        for _ in 0..10 {
            members = self.living(table, &members);
            if members.is_empty() {
                break;
            }
            for member in &members {
                if !table.kill(*member) {
                    self.may_survive.set();
                }
            }
            pause(POLL / 4);
        }
    }

    /// The members that run now, including the `known` ones whose tie to the family has broken.
    fn living(&self, table: &dyn ProcessTable, known: &[ProcessId]) -> Vec<ProcessId> {
        let mut children = lock(&self.children).clone();
        let Some(all) = table.list() else {
            if self.marker.get().is_some() || sys::has_children() {
                self.may_survive.set();
            }
            children.retain(|child| sys::is_running_child(child.number));
            return children;
        };
        let (own, owned) = (table.own_number(), self.process.get());
        let marker = format!("{}=", self.marker());
        let is_marked = |id| {
            self.lineage.holds(id)
                || table.has_variable(id, &marker)
                || (owned.is_some() && table.has_variable(id, &MARKER_PREFIX))
        };
        let is_new_child =
            |id| owned.is_some_and(|owned| !owned.adopts_orphans && !owned.inherited.contains(id));
        let is_held = |id| children.iter().any(|child| table.is_same(id, *child));
        let mut members = Vec::new();
        for Process { id, parent } in all.iter().filter(|process| process.id.number != own) {
            let is_child = *parent == own && (is_held(*id) || is_new_child(id));
            if is_child || known.contains(id) || is_marked(*id) {
                members.push(*id);
            }
        }
        let mut next = 0;
        while let Some(&member) = members.get(next) {
            for Process { id, parent } in &all {
                // One that is older than its parent was the child of an earlier holder of that id.
                let is_older = id.started.is_some() && id.started < member.started;
                if *parent == member.number && !is_older && !members.contains(id) {
                    members.push(*id);
                }
            }
            next += 1;
        }
        members
    }
}

#[cfg(test)]
mod tests;
