//! Searching upwards from the base, for the project root or a config file.

use super::checkout::Checkout;
use super::entry::entry_exists;
use super::git::has_empty_dot_git;
use super::lexical::join_lexically;
use crate::sys;
use std::path::{Path, PathBuf};

/// What a search upwards has found.
#[derive(Default)]
pub(crate) struct SearchResult {
    /// The nearest directory that has a usable match.
    pub(crate) dir: Option<PathBuf>,
    /// The nearest match that was passed over.
    pub(crate) skipped: Option<SkippedMatch>,
}

/// A match that must not be used, and why.
pub(crate) enum SkippedMatch {
    /// The match belongs to the checkout around the base's worktree. A worktree that lay beside that
    /// checkout would not find the match either.
    InOuterCheckout { path: PathBuf, checkout: PathBuf },
    /// The match belongs to another user, in a directory that anyone can write to.
    OwnedByOtherUser { path: PathBuf },
}

/// Finds the nearest directory, at or above `base`, in which one of `names` passes `is_match`.
pub(crate) fn search_up(
    base: &Path,
    names: &[impl AsRef<Path>],
    is_match: &dyn Fn(&Path) -> bool,
) -> SearchResult {
    let mut skipped = None;
    for dir in base.ancestors() {
        for name in names {
            let path = join_lexically(dir, name.as_ref());
            if !is_match(&path) {
                continue;
            }
            let Some(reason) = reason_to_skip(base, dir, path) else {
                return SearchResult { dir: Some(dir.to_owned()), skipped };
            };
            if skipped.is_none() {
                skipped = Some(reason);
            }
        }
    }
    SearchResult { dir: None, skipped }
}

/// Finds the nearest directory, at or above `base`, that holds any of `markers`.
pub(crate) fn find_project_root(base: &Path, markers: &[&str]) -> SearchResult {
    if markers.is_empty() {
        return SearchResult::default();
    }
    search_up(base, markers, &|marker| entry_exists(marker) && !is_stray_dot_git(marker))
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
    sys::is_world_writable(dir) || dir.parent().and_then(Checkout::containing).is_some()
}

/// Why a search from `base` must pass over the match `path`, which it has found in `dir`.
fn reason_to_skip(base: &Path, dir: &Path, path: PathBuf) -> Option<SkippedMatch> {
    if dir == base {
        return None;
    }

    for climbed in base.ancestors().take_while(|ancestor| *ancestor != dir) {
        if let Some(inner) = Checkout::open(climbed)
            && let Some(outer) = inner.outer_checkout_to_skip(dir)
        {
            return Some(SkippedMatch::InOuterCheckout { path, checkout: outer.root });
        }
    }

    // A name may have several components, such as `.config/tool.toml`, and each must be safe.
    if path.ancestors().take_while(|ancestor| *ancestor != dir).any(may_be_planted) {
        return Some(SkippedMatch::OwnedByOtherUser { path });
    }
    None
}

/// Whether another user owns `entry`, in a directory that anyone may write to.
fn may_be_planted(entry: &Path) -> bool {
    entry.parent().is_some_and(sys::is_world_writable) && sys::is_owned_by_other_user(entry)
}
