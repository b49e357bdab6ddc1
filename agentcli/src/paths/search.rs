//! Searching upwards from the base, for the project root or a config file.

use super::git::has_empty_dot_git;
use super::{Checkout, attach};
use crate::sys;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub(crate) struct Search {
    /// The directory that has a match.
    pub(crate) dir: Option<PathBuf>,
    /// The nearest match that was passed over.
    pub(crate) skipped: Option<Skipped>,
}

pub(crate) enum Skipped {
    /// It belongs to the checkout around the base's worktree. A worktree that lay beside that
    /// checkout would not find it either.
    InOuterCheckout { path: PathBuf, checkout: PathBuf },
    /// It belongs to another user, in a directory that anyone can write to.
    OfOtherOwner { path: PathBuf },
}

/// Finds the nearest directory, at or above `base`, where one of `names` `is_there`.
pub(crate) fn search_up(
    base: &Path,
    names: &[impl AsRef<Path>],
    is_there: &dyn Fn(&Path) -> bool,
) -> Search {
    let mut skipped = None;
    for dir in base.ancestors() {
        let paths = names.iter().map(|name| attach(dir, name.as_ref()));
        for path in paths.filter(|path| is_there(path)) {
            match reason_to_skip(base, dir, path) {
                Some(reason) => skipped = skipped.or(Some(reason)),
                None => return Search { dir: Some(dir.to_owned()), skipped },
            }
        }
    }
    Search { dir: None, skipped }
}

/// The nearest directory that holds any of `markers`.
pub(crate) fn project_root(base: &Path, markers: &[&str]) -> Search {
    if markers.is_empty() {
        return Search::default();
    }
    search_up(base, markers, &|marker| marker.symlink_metadata().is_ok() && !is_stray(marker))
}

/// An empty `.git` counts as a marker elsewhere, since tests make them.
fn is_stray(marker: &Path) -> bool {
    let Some(dir) = marker.parent().filter(|_| marker.ends_with(".git")) else { return false };
    let is_in_repository = || dir.parent().and_then(Checkout::of).is_some();
    has_empty_dot_git(dir) && (sys::is_open_to_all(dir) || is_in_repository())
}

/// For the match `path` in `dir`.
fn reason_to_skip(base: &Path, dir: &Path, path: PathBuf) -> Option<Skipped> {
    if dir == base {
        return None;
    }
    let mut checkouts = base.ancestors().take_while(|inner| *inner != dir).filter_map(Checkout::at);
    if let Some(outer) = checkouts.find_map(|inner| inner.outer_at(dir)) {
        return Some(Skipped::InOuterCheckout { path, checkout: outer.root });
    }
    if path.ancestors().take_while(|part| *part != dir).any(is_planted) {
        return Some(Skipped::OfOtherOwner { path });
    }
    None
}

/// Whether another user owns `entry`, in a directory that anyone may write to.
fn is_planted(entry: &Path) -> bool {
    entry.parent().is_some_and(sys::is_open_to_all) && sys::has_other_owner(entry)
}
