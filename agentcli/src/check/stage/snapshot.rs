//! The state of a directory tree, for telling what a run changed.

use super::size::MOST_ENTRIES;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::fs::Permissions;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use walkdir::{DirEntry, WalkDir};

/// Keyed by the path from the root, whose own key is empty.
#[derive(Default)]
pub(super) struct Snapshot(BTreeMap<PathBuf, State>);

/// Contents are not read: copies and decoys carry old times, so any write shows in `modified`.
#[derive(PartialEq)]
enum State {
    Directory(Permissions),
    Link(Option<PathBuf>),
    File { length: u64, modified: Option<SystemTime>, permissions: Permissions },
}

pub(in crate::check) struct Change {
    verb: &'static str,
    pub(in crate::check) path: PathBuf,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.verb, self.path.display())
    }
}

impl Snapshot {
    pub(super) fn of(root: &Path) -> Self {
        let walk = WalkDir::new(root).follow_root_links(false).into_iter().flatten();
        Self(walk.filter_map(|entry| record(root, &entry)).collect())
    }

    /// Leaves out `stage`. The `omitted` directories can be of any size, so of each it takes only
    /// the first entries.
    pub(super) fn of_project(root: &Path, stage: &Path, omitted: &BTreeSet<PathBuf>) -> Self {
        let entries =
            [root].into_iter().chain(omitted.iter().map(PathBuf::as_path)).flat_map(|top| {
                let is_taken = move |entry: &DirEntry| {
                    entry.path() == top || entry.path() != stage && !omitted.contains(entry.path())
                };
                let walk = WalkDir::new(top).follow_root_links(false).sort_by_file_name();
                let most = if top == root { usize::MAX } else { MOST_ENTRIES };
                walk.into_iter().filter_entry(is_taken).flatten().take(most)
            });
        Self(entries.filter_map(|entry| record(root, &entry)).collect())
    }

    /// In order, so a directory comes just before what it holds.
    pub(super) fn changes(&self, after: &Self) -> Vec<Change> {
        let change = |verb, path: &PathBuf| Change { verb, path: path.clone() };
        let touched = after.0.iter().filter_map(|(path, state)| match self.0.get(path) {
            None => Some(change("created", path)),
            Some(before) => (before != state).then(|| change("changed", path)),
        });
        let gone = self.0.keys().filter(|path| !after.0.contains_key(*path));
        let mut changes: Vec<_> = touched.chain(gone.map(|path| change("removed", path))).collect();
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        changes
    }
}

fn record(root: &Path, entry: &DirEntry) -> Option<(PathBuf, State)> {
    let found = entry.metadata().ok()?;
    let state = if found.is_dir() {
        State::Directory(found.permissions())
    } else if found.is_symlink() {
        State::Link(entry.path().read_link().ok())
    } else {
        let (length, modified) = (found.len(), found.modified().ok());
        State::File { length, modified, permissions: found.permissions() }
    };
    Some((entry.path().strip_prefix(root).ok()?.to_owned(), state))
}
