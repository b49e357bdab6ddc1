//! Who gets signalled, against a made-up process table.

use super::{Family, FirstSignal, MARKER_PREFIX, OwnedProcess};
use crate::sys::{Process, ProcessId, ProcessTable, Signal};
use std::cell::RefCell;

const OWN: u32 = 100;
const INIT: u32 = 1;

/// Its processes ignore SIGTERM.
#[derive(Default)]
struct Table {
    rows: RefCell<Vec<(Process, String)>>,
    asked: RefCell<Vec<u32>>,
    killed: RefCell<Vec<u32>>,
}

impl Table {
    fn add(&self, number: u32, started: u64, parent: u32, variable: &str) -> ProcessId {
        let id = ProcessId { number, started: Some(started) };
        self.remove(number);
        self.rows.borrow_mut().push((Process { id, parent }, format!("{variable}=1")));
        id
    }

    fn remove(&self, number: u32) {
        self.rows.borrow_mut().retain(|(process, _)| process.id.number != number);
    }

    fn asked_by(&self, family: &Family) -> Vec<u32> {
        family.stop_in(self, FirstSignal::None, &mut |_| false);
        let (mut asked, mut killed) = (self.asked.take(), self.killed.take());
        asked.sort_unstable();
        killed.sort_unstable();
        assert_eq!(killed, asked);
        asked
    }
}

impl ProcessTable for Table {
    fn own_number(&self) -> u32 {
        OWN
    }

    fn list(&self) -> Option<Vec<Process>> {
        Some(self.rows.borrow().iter().map(|(process, _)| *process).collect())
    }

    fn is_same(&self, listed: ProcessId, child: ProcessId) -> bool {
        listed == child
    }

    fn has_variable(&self, id: ProcessId, prefix: &str) -> bool {
        self.rows.borrow().iter().any(|(found, entry)| found.id == id && entry.starts_with(prefix))
    }

    fn ask_to_end(&self, id: ProcessId, _: Signal) {
        self.asked.borrow_mut().push(id.number);
    }

    fn kill(&self, id: ProcessId) -> bool {
        self.killed.borrow_mut().push(id.number);
        self.remove(id.number);
        true
    }
}

fn with_children(children: &[ProcessId]) -> Family {
    Family { children: children.to_vec().into(), ..Family::default() }
}

fn owning_the_process(inherited: &[ProcessId], adopts_orphans: bool) -> Family {
    let process = OwnedProcess { inherited: inherited.to_vec(), adopts_orphans }.into();
    Family { process, ..Family::default() }
}

#[test]
fn a_call_stops_its_descendants_and_orphans_but_not_those_of_another_call() {
    let table = Table::default();
    let family = with_children(&[table.add(101, 5, OWN, "")]);
    table.add(102, 6, 101, "");
    table.add(103, 6, INIT, family.marker());
    table.add(104, 7, 103, "");
    table.add(201, 5, OWN, Family::default().marker());
    table.add(202, 5, INIT, &format!("{}0", family.marker()));
    assert_eq!(table.asked_by(&family), [101, 102, 103, 104]);
}

#[test]
fn the_owner_of_the_process_spares_what_the_launcher_started() {
    let table = Table::default();
    let family = owning_the_process(&[table.add(101, 5, OWN, "")], false);
    table.add(102, 9, 101, "");
    table.add(103, 5, OWN, "");
    table.add(104, 9, INIT, &format!("{}7", *MARKER_PREFIX));
    table.add(105, 9, INIT, "AGENTCLI_CALL_100_0");
    assert_eq!(table.asked_by(&family), [103, 104]);
}

#[test]
fn a_process_that_adopts_orphans_stops_only_those_that_it_marked() {
    let (table, family) = (Table::default(), owning_the_process(&[], true));
    table.add(101, 5, OWN, "");
    table.add(102, 5, OWN, family.marker());
    assert_eq!(table.asked_by(&family), [102]);
}

#[test]
fn a_later_holder_of_an_id_is_spared() {
    let table = Table::default();
    let family = with_children(&[table.add(101, 5, OWN, ""), table.add(102, 5, OWN, "")]);
    table.add(101, 8, OWN, "");
    table.add(103, 2, 102, "");
    family.stop_in(&table, FirstSignal::None, &mut |_| {
        table.add(102, 9, INIT, "");
        true
    });
    assert_eq!((table.asked.take(), table.killed.take()), (vec![102], vec![]));
}

#[test]
fn a_descendant_whose_start_is_not_told_is_a_member() {
    let table = Table::default();
    let family = with_children(&[table.add(101, 5, OWN, "")]);
    let id = ProcessId { number: 102, started: None };
    table.rows.borrow_mut().push((Process { id, parent: 101 }, String::new()));
    assert_eq!(table.asked_by(&family), [101, 102]);
}

#[test]
fn a_member_stays_one_after_its_parent_has_gone() {
    let table = Table::default();
    let family = with_children(&[table.add(101, 5, OWN, "")]);
    table.add(102, 6, 101, "");
    family.stop_in(&table, FirstSignal::None, &mut |_| {
        if table.killed.borrow().is_empty() {
            table.remove(101);
            table.add(102, 6, INIT, "");
        }
        false
    });
    assert_eq!(table.killed.take(), [102]);
}
