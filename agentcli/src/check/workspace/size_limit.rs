//! How much of a project fits into the copy.

use crate::error::{Error, Exit};
use ignore::WalkBuilder;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

pub(super) const MOST_ENTRIES: usize = 200_000;
const MOST_GIB: u64 = 2;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Size {
    bytes: u64,
    entries: usize,
}

impl Size {
    /// `None` if it is too large.
    fn of(root: &Path, skipped: &BTreeSet<PathBuf>) -> Option<Self> {
        let walk = WalkDir::new(root).follow_root_links(false).into_iter();
        let entries = walk.filter_entry(|entry| !skipped.contains(entry.path())).flatten();
        entries.filter_map(|entry| entry.metadata().ok()).try_fold(Self::default(), |sum, found| {
            sum.plus(Self { bytes: if found.is_file() { found.len() } else { 0 }, entries: 1 })
        })
    }

    fn plus(self, other: Self) -> Option<Self> {
        let (bytes, entries) = (self.bytes.checked_add(other.bytes)?, self.entries + other.entries);
        (bytes <= MOST_GIB << 30 && entries <= MOST_ENTRIES).then_some(Self { bytes, entries })
    }
}

/// The ignored files and directories that the copy has no room for.
#[derive(Default)]
pub(super) struct Omitted {
    pub(super) roots: BTreeSet<PathBuf>,
    /// What the command names within them, and the directories on the way there.
    needed: BTreeSet<PathBuf>,
}

impl Omitted {
    /// Nothing, if all of `project` fits. `stage` is never copied.
    pub(super) fn choose(project: &Path, stage: &Path) -> Result<Self, Error> {
        let only_stage = BTreeSet::from([stage.to_owned()]);
        if Size::of(project, &only_stage).is_some() {
            return Ok(Self::default());
        }
        let mut roots = ignored(project, stage).ok_or_else(|| too_large(project))?;
        let mut total =
            Size::of(project, &(&roots | &only_stage)).ok_or_else(|| too_large(project))?;
        let sized = |root: &PathBuf| Some((Size::of(root, &only_stage)?, root.clone()));
        let smallest_first: BTreeSet<_> = roots.iter().filter_map(sized).collect();
        for (size, root) in smallest_first {
            if let Some(sum) = total.plus(size) {
                total = sum;
                roots.remove(&root);
            }
        }
        Ok(Self { roots, needed: BTreeSet::new() })
    }

    /// Has these copied after all. A directory comes without what it holds.
    pub(super) fn except(&mut self, named: impl Iterator<Item = PathBuf>) {
        let fits = |path: &PathBuf| path.is_dir() || Size::of(path, &BTreeSet::new()).is_some();
        for path in named.filter(fits) {
            self.needed.extend(path.ancestors().map(Path::to_owned));
        }
    }

    /// An omitted directory is still there, but empty.
    pub(super) fn covers(&self, path: &Path) -> bool {
        let is_beneath = || path.ancestors().skip(1).any(|dir| self.roots.contains(dir));
        !self.roots.is_empty()
            && !self.needed.contains(path)
            && (is_beneath() || self.roots.contains(path) && !path.is_dir())
    }
}

/// The topmost entries that git's ignore rules match. `None` if the others are too many.
fn ignored(project: &Path, stage: &Path) -> Option<BTreeSet<PathBuf>> {
    let is_searched = |path: &Path| !path.ends_with(".git") && path != stage;
    let mut walk = WalkBuilder::new(project);
    let owned_stage = stage.to_owned();
    walk.hidden(false).ignore(false).require_git(false).current_dir(project);
    walk.filter_entry(move |entry| entry.file_name() != ".git" && entry.path() != owned_stage);
    let mut unseen = BTreeSet::new();
    for (count, entry) in walk.build().flatten().enumerate() {
        if count > MOST_ENTRIES {
            return None;
        }
        unseen.remove(entry.path());
        if entry.file_type().is_some_and(|kind| kind.is_dir()) {
            let children = fs::read_dir(entry.path()).into_iter().flatten().flatten();
            unseen.extend(children.map(|child| child.path()).filter(|path| is_searched(path)));
        }
    }
    Some(unseen)
}

fn too_large(project: &Path) -> Error {
    let message = format!(
        "{} is too large to copy: even without what git ignores, it holds over {MOST_GIB} GiB or \
         {MOST_ENTRIES} entries",
        project.display()
    );
    Error::new(Exit::Precondition, "PROJECT_TOO_LARGE", message).with_suggestion(
        "Use a small sample project, or `Check::in_place` if the command changes nothing",
    )
}
