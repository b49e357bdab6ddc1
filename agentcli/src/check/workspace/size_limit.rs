//! Choosing what to leave out of the copy when the project is too large.

use crate::check::dirs::CheckDirs;
use crate::error::{Error, Exit};
use ignore::WalkBuilder;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The most files and directories that the copy holds.
pub(super) const MAX_ENTRIES: usize = 200_000;
const MAX_GIB: u64 = 2;
const MAX_BYTES: u64 = MAX_GIB << 30;

/// A size that is within the limits. Sizes are ordered by their bytes first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct CopySize {
    bytes: u64,
    entries: usize,
}

impl CopySize {
    /// The size of the tree at `root` without what `is_skipped`, or `None` if that is over a limit.
    fn measure(root: &Path, is_skipped: impl Fn(&Path) -> bool) -> Option<Self> {
        let walk = WalkDir::new(root).follow_root_links(false).into_iter();
        let mut total = Self::default();
        for entry in walk.filter_entry(|entry| !is_skipped(entry.path())).flatten() {
            let Ok(metadata) = entry.metadata() else { continue };
            let bytes = if metadata.is_file() { metadata.len() } else { 0 };
            total = total.add_within_limits(Self { bytes, entries: 1 })?;
        }
        Some(total)
    }

    fn add_within_limits(self, other: Self) -> Option<Self> {
        let bytes = self.bytes.checked_add(other.bytes)?;
        let entries = self.entries + other.entries;
        if bytes > MAX_BYTES || entries > MAX_ENTRIES {
            return None;
        }
        Some(Self { bytes, entries })
    }
}

/// The files and directories that git ignores and that the copy has no room for.
#[derive(Default)]
pub(super) struct OmittedFromCopy {
    pub(super) roots: BTreeSet<PathBuf>,
    /// What is copied even if it lies in one of the `roots`.
    exceptions: BTreeSet<PathBuf>,
}

impl OmittedFromCopy {
    /// Omits nothing if the whole project fits. Fails if omitting all ignored files is not enough.
    pub(super) fn choose(dirs: &CheckDirs) -> Result<Self, Error> {
        let project = &dirs.original;
        let is_temp_root = |path: &Path| path == dirs.temp_root;
        if CopySize::measure(project, is_temp_root).is_some() {
            return Ok(Self::default());
        }

        let mut roots = ignored_roots(dirs)?;
        let is_skipped = |path: &Path| is_temp_root(path) || roots.contains(path);
        let Some(mut total) = CopySize::measure(project, is_skipped) else {
            return Err(too_large(project));
        };

        // Take back as many of the ignored paths as fit, the smallest first.
        let mut smallest_first = BTreeSet::new();
        for root in &roots {
            if let Some(size) = CopySize::measure(root, is_temp_root) {
                smallest_first.insert((size, root.clone()));
            }
        }
        for (size, root) in smallest_first {
            if let Some(new_total) = total.add_within_limits(size) {
                total = new_total;
                roots.remove(&root);
            }
        }
        Ok(Self { roots, exceptions: BTreeSet::new() })
    }

    /// Has the `needed` paths copied after all, with the directories on the way to them. A
    /// directory comes without what it holds, and a file that is over the limit by itself stays
    /// out.
    pub(super) fn make_exceptions(&mut self, needed: &[PathBuf]) {
        for path in needed {
            if path.is_dir() || CopySize::measure(path, |_| false).is_some() {
                self.exceptions.extend(path.ancestors().map(Path::to_owned));
            }
        }
    }

    /// Whether `path` is left out of the copy.
    pub(super) fn contains(&self, path: &Path) -> bool {
        if self.roots.is_empty() || self.exceptions.contains(path) {
            return false;
        }
        if path.ancestors().skip(1).any(|dir| self.roots.contains(dir)) {
            return true;
        }
        // An omitted directory is still in the copy, but is empty.
        self.roots.contains(path) && !path.is_dir()
    }
}

/// The topmost paths in the project that git's ignore rules match.
fn ignored_roots(dirs: &CheckDirs) -> Result<BTreeSet<PathBuf>, Error> {
    let temp_root = dirs.temp_root.clone();
    let is_searched = move |path: &Path| !path.ends_with(".git") && path != temp_root;

    let mut walk = WalkBuilder::new(&dirs.original);
    walk.hidden(false).ignore(false).require_git(false).current_dir(&dirs.original);
    let is_walked = is_searched.clone();
    walk.filter_entry(move |entry| is_walked(entry.path()));

    // The walk yields only what is not ignored. So a child that it never visits is ignored.
    let mut unvisited = BTreeSet::new();
    for (count, entry) in walk.build().flatten().enumerate() {
        if count > MAX_ENTRIES {
            return Err(too_large(&dirs.original));
        }
        unvisited.remove(entry.path());

        let is_dir = entry.file_type().is_some_and(|file_type| file_type.is_dir());
        if is_dir && let Ok(children) = fs::read_dir(entry.path()) {
            let children = children.flatten().map(|child| child.path());
            unvisited.extend(children.filter(|child| is_searched(child)));
        }
    }
    Ok(unvisited)
}

fn too_large(project: &Path) -> Error {
    let message = format!(
        "{} is too large to copy: even without what git ignores, it holds over {MAX_GIB} GiB or \
         {MAX_ENTRIES} entries",
        project.display()
    );
    Error::new(Exit::Precondition, "PROJECT_TOO_LARGE", message).with_suggestion(
        "Use a small sample project, or `Check::in_place` if the command changes nothing",
    )
}
