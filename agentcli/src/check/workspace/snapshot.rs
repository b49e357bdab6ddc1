//! The state of a directory tree, for telling what a run changed.

use super::size_limit::MOST_ENTRIES;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::fs::{Metadata, Permissions};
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
    File {
        length: u64,
        modified: Option<SystemTime>,
        permissions: Permissions,
        touched: Option<(i64, i64)>,
    },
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
        Self(walk.filter_map(|entry| record(root, &entry, |_| None)).collect())
    }

    /// Leaves out `stage`, and adds what is kept `outside`. That and the `omitted` directories can be
    /// of any size, so of each it takes only the first entries.
    pub(super) fn of_project(
        root: &Path,
        stage: &Path,
        omitted: &BTreeSet<PathBuf>,
        outside: &[PathBuf],
    ) -> Self {
        let further = omitted.iter().chain(outside).map(PathBuf::as_path);
        let entries = [root].into_iter().chain(further).flat_map(|top| {
            let is_taken = move |entry: &DirEntry| {
                entry.path() == top || entry.path() != stage && !omitted.contains(entry.path())
            };
            let walk = WalkDir::new(top).follow_root_links(false).sort_by_file_name();
            let most = if top == root { usize::MAX } else { MOST_ENTRIES };
            walk.into_iter().filter_entry(is_taken).flatten().take(most)
        });
        Self(entries.filter_map(|entry| record(root, &entry, status_change)).collect())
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

/// A program can put a file's time back, but not this. A new hard link moves it too, so it is only
/// used for the real project, which should not be touched at all.
#[cfg_attr(unix, expect(clippy::unnecessary_wraps, reason = "Windows has none"))]
fn status_change(found: &Metadata) -> Option<(i64, i64)> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt as _;
        Some((found.ctime(), found.ctime_nsec()))
    }
    #[cfg(not(unix))]
    {
        let _ = found;
        None
    }
}

fn record(
    root: &Path,
    entry: &DirEntry,
    touched: fn(&Metadata) -> Option<(i64, i64)>,
) -> Option<(PathBuf, State)> {
    let found = entry.metadata().ok()?;
    let state = if found.is_dir() {
        State::Directory(found.permissions())
    } else if found.is_symlink() {
        State::Link(entry.path().read_link().ok())
    } else {
        let (length, modified) = (found.len(), found.modified().ok());
        State::File { length, modified, permissions: found.permissions(), touched: touched(&found) }
    };
    Some((entry.path().strip_prefix(root).unwrap_or(entry.path()).to_owned(), state))
}
