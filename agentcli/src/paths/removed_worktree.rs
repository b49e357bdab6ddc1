//! Noticing a directory that was part of a worktree which has since been removed.
//!
//! Hosts keep their worktrees inside the main checkout. Once a worktree is removed, git and every
//! search upwards would silently use the main checkout from its directory.

use super::checkout::Checkout;
use super::git::GitRoot;
use std::path::{Path, PathBuf};

/// Where hosts keep worktrees, inside the main checkout.
const WORKTREE_FOLDERS: [&str; 2] = [".claude/worktrees", ".worktrees"];

/// If `dir` is in a removed worktree, the root of the checkout that git would use from there.
pub(crate) fn checkout_around_removed_worktree(dir: &Path) -> Option<PathBuf> {
    let folder = dir.ancestors().skip(1).find(|ancestor| is_worktree_folder(ancestor))?;
    let checkout = Checkout::containing(dir)?;

    // A checkout that starts beneath the folder is a worktree that still exists.
    if !folder.starts_with(&checkout.root) {
        return None;
    }
    // `.worktrees/topic` is no worktree, but it holds the worktree of the branch `topic/name`.
    if holds_checkout(dir) {
        return None;
    }
    Some(checkout.root)
}

fn is_worktree_folder(dir: &Path) -> bool {
    WORKTREE_FOLDERS.iter().any(|folder| dir.ends_with(folder))
}

/// Whether git lists a checkout anywhere beneath `dir`, or a child of `dir` is a checkout.
fn holds_checkout(dir: &Path) -> bool {
    if let Some(git_root) = GitRoot::containing(dir)
        && git_root.checkouts(|root| root.starts_with(dir)).next().is_some()
    {
        return true;
    }
    let Ok(entries) = dir.read_dir() else { return false };
    entries.flatten().any(|entry| Checkout::open(&entry.path()).is_some())
}
