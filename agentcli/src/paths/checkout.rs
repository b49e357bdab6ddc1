//! What counts as a checkout, and which checkout of a repository a path lies in.

use super::entry::has_entry;
use super::git::{self, GitRoot};
use super::symlinks::resolve_symlinks;
use crate::sys;
use std::iter;
use std::path::{Path, PathBuf};

/// A working copy of a repository: a git work tree, or a jj workspace.
#[derive(Clone)]
pub(crate) struct Checkout {
    /// The checkout's top directory.
    pub(crate) root: PathBuf,
    kind: CheckoutKind,
    /// The git directory that all checkouts of the repository share, if it can be found. Two
    /// checkouts are of the same repository if this is the same.
    repository: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum CheckoutKind {
    Git,
    /// A git work tree whose `.git` file leads nowhere.
    Orphan,
    JjWorkspace,
}

/// A path, split into the checkout that it lies in and the remainder.
pub(crate) struct PathInCheckout {
    pub(crate) checkout: Checkout,
    /// The path, relative to the checkout's root.
    pub(crate) below_root: PathBuf,
}

/// Finding a checkout.
impl Checkout {
    /// The checkout whose root is `dir`.
    pub(super) fn open(dir: &Path) -> Option<Self> {
        let has_dot_git = has_entry(dir, ".git");
        if has_dot_git && let Some(git_root) = GitRoot::open(dir) {
            if !git_root.is_checkout() {
                return None;
            }
            return Some(Self::new(dir, CheckoutKind::Git, Some(git_root.repository)));
        }
        if dir.join(".jj").is_dir() {
            return Some(Self::new(dir, CheckoutKind::JjWorkspace, jj_repository(dir)));
        }
        if has_dot_git && dir.join(".git").is_file() {
            return Some(Self::new(dir, CheckoutKind::Orphan, git::former_repository(dir)));
        }
        None
    }

    /// Like [`open`](Self::open), for a `dir` that may be spelt through symlinks.
    fn open_through_symlinks(dir: &Path) -> Option<Self> {
        let mut checkout = Self::open(dir)?;
        checkout.root = sys::canonicalize(dir).ok()?;
        Some(checkout)
    }

    fn new(root: &Path, kind: CheckoutKind, repository: Option<PathBuf>) -> Self {
        Self { root: root.to_owned(), kind, repository }
    }

    /// The innermost checkout that the physical `path` lies in.
    pub(super) fn containing(path: &Path) -> Option<Self> {
        path.ancestors().find_map(Self::open)
    }

    /// The checkout that the physical `path` lies in, followed by its superprojects, nearest first.
    pub(crate) fn with_superprojects(path: &Path) -> impl Iterator<Item = Self> + use<> {
        iter::successors(Self::containing(path), Self::superproject)
    }

    /// The checkout that has this checkout as a submodule.
    fn superproject(&self) -> Option<Self> {
        let repository = self.repository.as_ref()?;
        let outer = Self::containing(self.root.parent()?)?;
        let outer_repository = outer.repository.as_ref()?;
        if outer_repository == repository {
            return None;
        }

        // A submodule keeps its git directory inside that of its superproject, unless it was a
        // clone before it was added.
        let is_submodule = repository.starts_with(outer_repository)
            || git::lists_submodule(&outer.root, &self.root);
        is_submodule.then_some(outer)
    }
}

/// Comparing a checkout with the other checkouts of its repository, which are its siblings.
impl Checkout {
    /// A quick test, which is false if looking for a sibling would be in vain.
    pub(crate) fn may_have_siblings(&self) -> bool {
        let Some(repository) = &self.repository else { return false };
        match self.kind {
            CheckoutKind::Git => has_entry(repository, "worktrees") || has_entry(&self.root, ".jj"),
            CheckoutKind::Orphan | CheckoutKind::JjWorkspace => true,
        }
    }

    /// Where the absolute `path` lies, if that is in a sibling of this checkout.
    pub(crate) fn find_in_sibling(&self, path: &Path) -> Option<PathInCheckout> {
        let repository = self.repository.as_ref()?;

        // The path is tried as it is spelt first. If it starts in this checkout, it means what a
        // relative path would, even if a symlink then leads into a sibling.
        let found = match self.find_in_repository(path) {
            Some(found) => found,
            None => self.find_in_repository(&resolve_symlinks(path)?)?,
        };

        // git names files in the git directory for any checkout, as when it passes a commit message
        // to a hook. But the directory of a bare repository may hold whole worktrees too.
        let is_git_file =
            path.starts_with(repository) && !found.checkout.root.starts_with(repository);
        if is_git_file || found.checkout.root == self.root {
            return None;
        }
        Some(found)
    }

    /// The checkout that `dir` belongs to, if a search upwards from this checkout must skip that
    /// checkout's files. `dir` is an ancestor of this checkout's root.
    pub(super) fn outer_checkout_to_skip(&self, dir: &Path) -> Option<Self> {
        match self.kind {
            // A submodule or an unrelated repository may well use the files around it, so only a
            // sibling is skipped.
            CheckoutKind::Git => {
                dir.ancestors().filter_map(Self::open).find(|outer| outer.is_sibling_of(self))
            }
            CheckoutKind::Orphan | CheckoutKind::JjWorkspace => {
                let outer = Self::containing(self.root.parent()?)?;
                dir.starts_with(&outer.root).then_some(outer)
            }
        }
    }

    fn is_sibling_of(&self, other: &Self) -> bool {
        let is_same_repository = self.repository.is_some() && self.repository == other.repository;
        is_same_repository && self.root != other.root
    }

    /// Where `path` lies as it is spelt, if that is in this checkout, in a sibling, or in a
    /// submodule of either.
    fn find_in_repository(&self, path: &Path) -> Option<PathInCheckout> {
        let (mut checkout, below_root) = self.split_at_innermost_checkout(path)?;
        let real_path = checkout.root.join(below_root);

        while checkout.repository != self.repository {
            checkout = checkout.superproject()?;
        }
        let below_root = real_path.strip_prefix(&checkout.root).ok()?.to_owned();
        Some(PathInCheckout { checkout, below_root })
    }

    /// The innermost checkout of any repository that `path` is spelt through, and the remainder of
    /// `path`. A symlink at the end of `path` is not followed.
    fn split_at_innermost_checkout<'a>(&self, path: &'a Path) -> Option<(Self, &'a Path)> {
        let mut dirs = path.ancestors();
        if path.is_symlink() {
            dirs.next();
        }
        dirs.find_map(|dir| {
            let checkout =
                if dir == self.root { self.clone() } else { Self::open_through_symlinks(dir)? };
            Some((checkout, path.strip_prefix(dir).ok()?))
        })
    }
}

/// The git directory in which the repository of the jj workspace at `root` keeps its commits.
fn jj_repository(root: &Path) -> Option<PathBuf> {
    let jj_dir = root.join(".jj");
    // In each workspace but the first, `repo` is a file that says where the directory is.
    let repo_dir = git::read_path(&jj_dir, "repo").unwrap_or_else(|| jj_dir.join("repo"));
    let git_dir = git::read_path(&repo_dir.join("store"), "git_target")?;
    sys::canonicalize(&git_dir).ok()
}
