//! Collecting the events of a trace that count against the program, each of them once.

use crate::check::dirs::CheckDirs;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

const MAX_CHDIRS: usize = 20;

/// Lines of evidence, each list in the order of events.
pub(crate) struct TraceEvidence {
    pub(crate) chdirs: Vec<String>,
    pub(crate) reads: Vec<String>,
    pub(crate) writes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TraceEventKind {
    ChangedDirectory,
    Wrote,
    Opened,
    Listed,
    /// A call such as `stat` succeeded.
    Examined,
    /// Any call on the path failed.
    LookedFor,
}

#[derive(PartialEq, Eq)]
struct TraceEvent {
    process_name: String,
    kind: TraceEventKind,
    path: PathBuf,
}

impl TraceEvent {
    fn describe(&self, dirs: &CheckDirs) -> String {
        let verb = match self.kind {
            TraceEventKind::ChangedDirectory => "called chdir to",
            TraceEventKind::Wrote => "wrote",
            TraceEventKind::Opened => "opened",
            TraceEventKind::Listed => "listed",
            TraceEventKind::Examined => "examined",
            TraceEventKind::LookedFor => "looked for",
        };
        let path = dirs.with_placeholders(&self.path.to_string_lossy());
        format!("{} {verb} {path}", self.process_name)
    }
}

#[derive(Default)]
pub(super) struct TraceEventRecorder {
    decoy: PathBuf,
    chdirs: Vec<TraceEvent>,
    reads: Vec<TraceEvent>,
    writes: Vec<TraceEvent>,
    // A path is reported at most once as read, and once as written.
    read_paths: HashSet<PathBuf>,
    written_paths: HashSet<PathBuf>,
}

impl TraceEventRecorder {
    pub(super) fn new(decoy: PathBuf) -> Self {
        Self { decoy, ..Self::default() }
    }

    pub(super) fn record(&mut self, process_name: &str, kind: TraceEventKind, path: &Path) {
        let event =
            TraceEvent { process_name: process_name.to_owned(), kind, path: path.to_owned() };
        match kind {
            TraceEventKind::ChangedDirectory => self.record_chdir(event),
            TraceEventKind::Wrote => self.record_write(event),
            TraceEventKind::Opened
            | TraceEventKind::Listed
            | TraceEventKind::Examined
            | TraceEventKind::LookedFor => self.record_read(event),
        }
    }

    fn record_chdir(&mut self, event: TraceEvent) {
        if self.chdirs.len() < MAX_CHDIRS && !self.chdirs.contains(&event) {
            self.chdirs.push(event);
        }
    }

    fn record_write(&mut self, event: TraceEvent) {
        if self.was_written_by_program(&event.path) {
            return;
        }
        let is_new = self.written_paths.insert(event.path.clone());
        if !is_new {
            return;
        }

        // Looking whether a file exists before creating it is a part of the same fault.
        let earlier_lookup = TraceEvent {
            process_name: event.process_name.clone(),
            kind: TraceEventKind::LookedFor,
            path: event.path.clone(),
        };
        self.reads.retain(|read| *read != earlier_lookup);
        self.writes.push(event);
    }

    fn record_read(&mut self, event: TraceEvent) {
        if self.was_written_by_program(&event.path) {
            return;
        }
        let is_new = self.read_paths.insert(event.path.clone());
        if is_new {
            self.reads.push(event);
        }
    }

    /// Whether the program has written `path`, or a directory above it other than the decoy and its
    /// ancestors. Any further use of such a path is a part of a fault that is already recorded.
    fn was_written_by_program(&self, path: &Path) -> bool {
        path.ancestors()
            .take_while(|ancestor| !self.decoy.starts_with(ancestor))
            .any(|ancestor| self.written_paths.contains(ancestor))
    }

    pub(super) fn into_evidence(self, dirs: &CheckDirs) -> TraceEvidence {
        let describe =
            |events: &[TraceEvent]| events.iter().map(|event| event.describe(dirs)).collect();
        TraceEvidence {
            chdirs: describe(&self.chdirs),
            reads: describe(&self.reads),
            writes: describe(&self.writes),
        }
    }
}
