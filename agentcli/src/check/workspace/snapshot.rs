//! The state of a directory tree at one time, for telling what a run has changed.

use super::size_limit::MAX_ENTRIES;
use crate::check::dirs::CheckDirs;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::fs::{Metadata, Permissions};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use walkdir::{DirEntry, WalkDir};

/// The keys are paths from the root, whose own key is empty. A path outside the root is absolute.
#[derive(Default)]
pub(super) struct TreeSnapshot(BTreeMap<PathBuf, SnapshotEntry>);

/// Contents are not read: the copy and the decoy have old times, so any write shows in `modified`.
#[derive(PartialEq)]
enum SnapshotEntry {
    Directory(Permissions),
    Symlink {
        target: Option<PathBuf>,
    },
    File {
        length: u64,
        modified: Option<SystemTime>,
        permissions: Permissions,
        /// In seconds and nanoseconds.
        ctime: Option<(i64, i64)>,
    },
}

/// Whether a snapshot holds the times at which the files' inodes last changed.
///
/// A program can put a file's modification time back, but not its ctime. A new hard link moves the
/// ctime too, so it is only recorded for the real project, which should not be touched at all.
#[derive(Clone, Copy)]
enum SnapshotCtime {
    Record,
    Ignore,
}

pub(crate) struct TreeChange {
    kind: TreeChangeKind,
    pub(crate) path: PathBuf,
}

#[derive(Clone, Copy)]
enum TreeChangeKind {
    Created,
    Changed,
    Removed,
}

impl fmt::Display for TreeChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = match self.kind {
            TreeChangeKind::Created => "created",
            TreeChangeKind::Changed => "changed",
            TreeChangeKind::Removed => "removed",
        };
        write!(f, "{verb} {}", self.path.display())
    }
}

impl TreeSnapshot {
    /// A snapshot of one of the check's temporary directories.
    pub(super) fn take(root: &Path) -> Self {
        let mut snapshot = Self::default();
        for entry in WalkDir::new(root).follow_root_links(false).into_iter().flatten() {
            snapshot.insert(root, &entry, SnapshotCtime::Ignore);
        }
        snapshot
    }

    /// A snapshot of the real project, and of the `external` paths that belong to it.
    pub(super) fn take_of_original(
        dirs: &CheckDirs,
        omitted: &BTreeSet<PathBuf>,
        external: &[PathBuf],
    ) -> Self {
        let root = &dirs.original;
        let is_skipped = |path: &Path| path == dirs.temp_root || omitted.contains(path);

        let mut snapshot = Self::default();
        for entry in sorted_walk(root, &is_skipped) {
            snapshot.insert(root, &entry, SnapshotCtime::Record);
        }
        // What was omitted from the copy or lies outside it can be of any size.
        for top in omitted.iter().chain(external) {
            for entry in sorted_walk(top, &is_skipped).take(MAX_ENTRIES) {
                snapshot.insert(root, &entry, SnapshotCtime::Record);
            }
        }
        snapshot
    }

    fn insert(&mut self, root: &Path, entry: &DirEntry, ctime: SnapshotCtime) {
        let Ok(metadata) = entry.metadata() else { return };
        let path = entry.path();
        let state = if metadata.is_dir() {
            SnapshotEntry::Directory(metadata.permissions())
        } else if metadata.is_symlink() {
            SnapshotEntry::Symlink { target: path.read_link().ok() }
        } else {
            SnapshotEntry::File {
                length: metadata.len(),
                modified: metadata.modified().ok(),
                permissions: metadata.permissions(),
                ctime: match ctime {
                    SnapshotCtime::Record => read_ctime(&metadata),
                    SnapshotCtime::Ignore => None,
                },
            }
        };
        let key = path.strip_prefix(root).unwrap_or(path);
        self.0.insert(key.to_owned(), state);
    }

    /// How the `later` snapshot differs. The changes are sorted by path, so a directory comes just
    /// before what it holds.
    pub(super) fn changes_to(&self, later: &Self) -> Vec<TreeChange> {
        let mut changes = Vec::new();
        for (path, after) in &later.0 {
            let kind = match self.0.get(path) {
                None => TreeChangeKind::Created,
                Some(before) if before != after => TreeChangeKind::Changed,
                Some(_) => continue,
            };
            changes.push(TreeChange { kind, path: path.clone() });
        }
        for path in self.0.keys() {
            if !later.0.contains_key(path) {
                changes.push(TreeChange { kind: TreeChangeKind::Removed, path: path.clone() });
            }
        }
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        changes
    }
}

/// `top`, and all beneath it except what `is_skipped`. The order is the same each time, so that a
/// walk which is cut short always covers the same entries.
fn sorted_walk(top: &Path, is_skipped: &impl Fn(&Path) -> bool) -> impl Iterator<Item = DirEntry> {
    WalkDir::new(top)
        .follow_root_links(false)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(move |entry| entry.path() == top || !is_skipped(entry.path()))
        .flatten()
}

#[cfg(unix)]
#[expect(clippy::unnecessary_wraps, reason = "Windows has no ctime")]
fn read_ctime(metadata: &Metadata) -> Option<(i64, i64)> {
    use std::os::unix::fs::MetadataExt as _;
    Some((metadata.ctime(), metadata.ctime_nsec()))
}

#[cfg(not(unix))]
fn read_ctime(_metadata: &Metadata) -> Option<(i64, i64)> {
    None
}
