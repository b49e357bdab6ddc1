//! Searching upwards from the base, for the project root or a config file.

use super::checkout::Checkout;
use super::entry::exists;
use super::git::has_empty_dot_git;
use super::lexical::attach;
use crate::sys;
use std::path::{Path, PathBuf};

/// What a search upwards has found.
#[derive(Default)]
pub(crate) struct Search {
    /// The nearest directory that has a usable match.
    pub(crate) dir: Option<PathBuf>,
    /// The nearest match that was passed over.
    pub(crate) skipped: Option<Skipped>,
}

/// A match that must not be used, and why.
pub(crate) enum Skipped {
    /// The match belongs to the checkout around the base's worktree. A worktree that lay beside that
    /// checkout would not find the match either.
    InOuterCheckout { path: PathBuf, checkout: PathBuf },
    /// The match belongs to another user, in a directory that anyone can write to.
    OfOtherOwner { path: PathBuf },
}

/// Finds the nearest directory, at or above `base`, in which one of `names` passes `is_match`.
pub(crate) fn search_up(
    base: &Path,
    names: &[impl AsRef<Path>],
    is_match: &dyn Fn(&Path) -> bool,
) -> Search {
    let mut skipped = None;
    for dir in base.ancestors() {
        for name in names {
            let path = attach(dir, name.as_ref());
            if !is_match(&path) {
                continue;
            }
            let Some(reason) = reason_to_skip(base, dir, path) else {
                return Search { dir: Some(dir.to_owned()), skipped };
            };
            if skipped.is_none() {
                skipped = Some(reason);
            }
        }
    }
    Search { dir: None, skipped }
}

/// Finds the nearest directory, at or above `base`, that holds any of `markers`.
pub(crate) fn project_root(base: &Path, markers: &[&str]) -> Search {
    if markers.is_empty() {
        return Search::default();
    }
    search_up(base, markers, &|marker| exists(marker) && !is_stray_dot_git(marker))
}

/// Whether `marker` is an empty `.git` that a sandbox has left in a shared directory or inside a
/// checkout. Anywhere else an empty `.git` does mark a project, since tests make such projects.
fn is_stray_dot_git(marker: &Path) -> bool {
    if !marker.ends_with(".git") {
        return false;
    }
    let Some(dir) = marker.parent() else { return false };
    if !has_empty_dot_git(dir) {
        return false;
    }
    sys::is_open_to_all(dir) || dir.parent().and_then(Checkout::containing).is_some()
}

/// Why a search from `base` must pass over the match `path`, which it has found in `dir`.
fn reason_to_skip(base: &Path, dir: &Path, path: PathBuf) -> Option<Skipped> {
    if dir == base {
        return None;
    }

    for climbed in base.ancestors().take_while(|ancestor| *ancestor != dir) {
        if let Some(inner) = Checkout::open(climbed)
            && let Some(outer) = inner.outer_checkout_to_skip(dir)
        {
            return Some(Skipped::InOuterCheckout { path, checkout: outer.root });
        }
    }

    // A name may have several components, such as `.config/tool.toml`, and each must be safe.
    if path.ancestors().take_while(|ancestor| *ancestor != dir).any(may_be_planted) {
        return Some(Skipped::OfOtherOwner { path });
    }
    None
}

/// Whether another user owns `entry`, in a directory that anyone may write to.
fn may_be_planted(entry: &Path) -> bool {
    entry.parent().is_some_and(sys::is_open_to_all) && sys::has_other_owner(entry)
}
