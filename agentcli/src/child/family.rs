//! Finding and stopping everything that a call started.
//!
//! Children stay in the tool's process group, so that a harness's kill of the group reaches them
//! and they can use the terminal. With no group of their own to signal, they are found by descent,
//! and orphans by a variable that they inherit.

use crate::call::lock;
use crate::sys::{self, Process};
use std::io;
use std::process::{self, Child};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

/// How long a child, or a command that asks `cancelled()`, gets to finish.
pub(crate) const GRACE: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(20);

#[derive(Default)]
pub(crate) struct Family {
    /// Tells this call's descendants from those of others in the same process.
    serial: OnceLock<u64>,
    children: Mutex<Vec<u32>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// What this call started through its context.
    Call,
    /// Also any child started since the calling thread was. An earlier one came from whatever
    /// launched this program, and may be the reader of its stdout.
    Process,
}

impl Family {
    /// The name of the variable that marks this call's descendants.
    pub(super) fn marker(&self) -> String {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let serial = self.serial.get_or_init(|| NEXT.fetch_add(1, Relaxed));
        format!("{}{serial}", marker_prefix())
    }

    /// Spawns under the lock, so that a child cannot slip past a stop that has begun.
    pub(super) fn admit(&self, spawn: impl FnOnce() -> io::Result<Child>) -> io::Result<Child> {
        let mut children = lock(&self.children);
        spawn().inspect(|child| children.push(child.id()))
    }

    pub(super) fn forget(&self, id: u32) {
        lock(&self.children).retain(|child| *child != id);
    }

    /// Asks the family to end, and kills what is left after the grace. `pause` waits for the given
    /// time, or returns false to cut the grace short.
    pub(crate) fn stop(&self, reach: Reach, pause: &mut dyn FnMut(Duration) -> bool) {
        let own = lock(&self.children).clone();
        let marker = match reach {
            Reach::Process => marker_prefix(),
            Reach::Call if self.serial.get().is_some() => self.marker() + "=",
            Reach::Call => return,
        };
        let is_root = |process: &Process| {
            let is_ours =
                own.contains(&process.id) || (reach == Reach::Process && !process.predates_thread);
            (is_ours && process.parent == process::id()) || process.has_variable(&marker)
        };

        // Only those alive now are asked: later ones may be doing their clean-up.
        let mut members = living(&[], &is_root);
        members.iter().copied().for_each(sys::terminate);
        let asked = Instant::now();
        while !members.is_empty() && asked.elapsed() < GRACE && pause(POLL) {
            members = living(&members, &is_root);
        }
        // A few rounds catch whatever forks while it is being killed.
        for _ in 0..10 {
            members = living(&members, &is_root);
            if members.is_empty() {
                break;
            }
            members.iter().copied().for_each(sys::kill);
            pause(POLL / 4);
        }
    }
}

fn marker_prefix() -> String {
    format!("AGENTCLI_CALL_{}_", process::id())
}

/// The roots and the `known` members that still run, and all their descendants.
fn living(known: &[u32], is_root: &dyn Fn(&Process) -> bool) -> Vec<u32> {
    let all = sys::processes();
    let roots = all.iter().filter(|process| known.contains(&process.id) || is_root(process));
    let mut members: Vec<u32> = roots.map(|process| process.id).collect();
    let mut next = 0;
    while let Some(&parent) = members.get(next) {
        for child in all.iter().filter(|process| process.parent == parent) {
            if !members.contains(&child.id) {
                members.push(child.id);
            }
        }
        next += 1;
    }
    members
}
