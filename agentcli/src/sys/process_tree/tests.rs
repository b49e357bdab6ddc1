//! Which processes a stop signals, tested against a fake process table.

use super::{FirstSignal, MARKER_PREFIX, ProcessOwnership, ProcessTree};
use crate::sys::Signal;
use crate::sys::process::{ListedProcess, ProcessId};
use crate::sys::process_table::ProcessTable;
use std::cell::RefCell;

const SELF: u32 = 100;
const INIT: u32 = 1;

/// A process table whose processes ignore SIGTERM.
#[derive(Default)]
struct FakeProcessTable {
    /// Each process, with the only entry of its environment.
    rows: RefCell<Vec<(ListedProcess, String)>>,
    asked: RefCell<Vec<u32>>,
    killed: RefCell<Vec<u32>>,
}

impl FakeProcessTable {
    /// Adds a process, in place of any other that has this `pid`.
    fn add(&self, pid: u32, start_time: u64, parent_pid: u32, variable: &str) -> ProcessId {
        let id = ProcessId { pid, start_time: Some(start_time) };
        self.remove(pid);
        self.rows.borrow_mut().push((ListedProcess { id, parent_pid }, format!("{variable}=1")));
        id
    }

    fn remove(&self, pid: u32) {
        self.rows.borrow_mut().retain(|(process, _)| process.id.pid != pid);
    }

    /// Stops `tree`, and returns the pids that were asked to stop and then killed.
    fn stopped_by(&self, tree: &ProcessTree) -> Vec<u32> {
        tree.stop_in(self, FirstSignal::Terminate, &mut |_| false);
        let mut asked = self.asked.take();
        let mut killed = self.killed.take();
        asked.sort_unstable();
        killed.sort_unstable();
        assert_eq!(killed, asked);
        asked
    }
}

impl ProcessTable for FakeProcessTable {
    fn current_pid(&self) -> u32 {
        SELF
    }

    fn list(&self) -> Option<Vec<ListedProcess>> {
        Some(self.rows.borrow().iter().map(|(process, _)| *process).collect())
    }

    fn is_same_process(&self, listed: ProcessId, child: ProcessId) -> bool {
        listed == child
    }

    fn has_variable(&self, id: ProcessId, prefix: &str) -> bool {
        self.rows
            .borrow()
            .iter()
            .any(|(process, entry)| process.id == id && entry.starts_with(prefix))
    }

    fn ask_to_stop(&self, id: ProcessId, _: Signal) {
        self.asked.borrow_mut().push(id.pid);
    }

    fn kill(&self, id: ProcessId) -> bool {
        self.killed.borrow_mut().push(id.pid);
        self.remove(id.pid);
        true
    }
}

fn tree_with_children(children: &[ProcessId]) -> ProcessTree {
    ProcessTree { children: children.to_vec().into(), ..ProcessTree::default() }
}

fn tree_that_owns_process(ownership: ProcessOwnership) -> ProcessTree {
    ProcessTree { ownership: ownership.into(), ..ProcessTree::default() }
}

#[test]
fn a_call_stops_its_descendants_and_orphans_but_not_those_of_another_call() {
    let table = FakeProcessTable::default();
    let tree = tree_with_children(&[table.add(101, 5, SELF, "")]);
    table.add(102, 6, 101, "");
    table.add(103, 6, INIT, tree.marker());
    table.add(104, 7, 103, "");
    table.add(201, 5, SELF, ProcessTree::default().marker());
    table.add(202, 5, INIT, &format!("{}0", tree.marker()));
    assert_eq!(table.stopped_by(&tree), [101, 102, 103, 104]);
}

#[test]
fn the_owner_of_the_process_spares_what_the_launcher_started() {
    let table = FakeProcessTable::default();
    let preexisting = vec![table.add(101, 5, SELF, "")];
    let tree = tree_that_owns_process(ProcessOwnership { preexisting, adopts_orphans: false });
    table.add(102, 9, 101, "");
    table.add(103, 5, SELF, "");
    table.add(104, 9, INIT, &format!("{}7", *MARKER_PREFIX));
    table.add(105, 9, INIT, "AGENTCLI_CALL_100_0");
    assert_eq!(table.stopped_by(&tree), [103, 104]);
}

#[test]
fn a_process_that_adopts_orphans_stops_only_those_that_it_marked() {
    let table = FakeProcessTable::default();
    let tree =
        tree_that_owns_process(ProcessOwnership { preexisting: Vec::new(), adopts_orphans: true });
    table.add(101, 5, SELF, "");
    table.add(102, 5, SELF, tree.marker());
    assert_eq!(table.stopped_by(&tree), [102]);
}

#[test]
fn a_later_holder_of_a_pid_is_spared() {
    let table = FakeProcessTable::default();
    let tree = tree_with_children(&[table.add(101, 5, SELF, ""), table.add(102, 5, SELF, "")]);
    table.add(101, 8, SELF, "");
    table.add(103, 2, 102, "");
    tree.stop_in(&table, FirstSignal::Terminate, &mut |_| {
        table.add(102, 9, INIT, "");
        true
    });
    assert_eq!((table.asked.take(), table.killed.take()), (vec![102], vec![]));
}

#[test]
fn a_descendant_whose_start_time_is_unknown_is_a_member() {
    let table = FakeProcessTable::default();
    let tree = tree_with_children(&[table.add(101, 5, SELF, "")]);
    let id = ProcessId { pid: 102, start_time: None };
    table.rows.borrow_mut().push((ListedProcess { id, parent_pid: 101 }, String::new()));
    assert_eq!(table.stopped_by(&tree), [101, 102]);
}

#[test]
fn a_member_stays_a_member_after_its_parent_has_gone() {
    let table = FakeProcessTable::default();
    let tree = tree_with_children(&[table.add(101, 5, SELF, "")]);
    table.add(102, 6, 101, "");
    tree.stop_in(&table, FirstSignal::Terminate, &mut |_| {
        if table.killed.borrow().is_empty() {
            table.remove(101);
            table.add(102, 6, INIT, "");
        }
        false
    });
    assert_eq!(table.killed.take(), [102]);
}
