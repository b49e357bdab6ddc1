//! Checkouts of any kind, and telling when a path or a base is in the wrong one.

use super::git::{self, Site};
use super::{has_entry, physical};
use crate::sys;
use std::iter;
use std::path::{Path, PathBuf};

/// Where agents' hosts keep worktrees, inside the main checkout.
const WORKTREE_FOLDERS: [&str; 2] = [".claude/worktrees", ".worktrees"];

#[derive(Clone)]
pub(crate) struct Checkout {
    pub(crate) root: PathBuf,
    kind: Kind,
    /// The git directory that the repository's checkouts share, if it can be found.
    repository: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Git,
    /// Its `.git` file leads nowhere.
    Orphan,
    JjWorkspace,
}

/// A place in a checkout.
pub(crate) struct Place {
    pub(crate) checkout: Checkout,
    /// From the top of that checkout.
    pub(crate) within: PathBuf,
}

impl Checkout {
    pub(super) fn at(dir: &Path) -> Option<Self> {
        let found = |kind, repository| Some(Self { root: dir.to_owned(), kind, repository });
        let has_dot_git = has_entry(dir, ".git");
        if has_dot_git && let Some(site) = Site::at(dir) {
            return if site.is_checkout() { found(Kind::Git, Some(site.repository)) } else { None };
        }
        if dir.join(".jj").is_dir() {
            return found(Kind::JjWorkspace, jj_repository(dir));
        }
        if has_dot_git && dir.join(".git").is_file() {
            return found(Kind::Orphan, git::former_repository(dir));
        }
        None
    }

    /// The one that the physical `path` lies in.
    pub(super) fn of(path: &Path) -> Option<Self> {
        path.ancestors().find_map(Self::at)
    }

    /// The checkout that the physical `path` lies in, and then each that has the last as a submodule.
    pub(crate) fn with_superprojects(path: &Path) -> impl Iterator<Item = Self> + use<> {
        iter::successors(Self::of(path), Self::superproject)
    }

    fn superproject(&self) -> Option<Self> {
        let own = self.repository.as_ref()?;
        let outer = Self::of(self.root.parent()?)?;
        let outers = outer.repository.as_ref().filter(|outers| *outers != own)?;
        // A submodule keeps its git directory inside that of its superproject, unless it was a
        // clone before it was added.
        let is_submodule = own.starts_with(outers) || git::lists_submodule(&outer.root, &self.root);
        is_submodule.then_some(outer)
    }

    /// False if git knows it to be the only one.
    pub(crate) fn may_have_others(&self) -> bool {
        let Some(repository) = &self.repository else { return false };
        self.kind != Kind::Git || has_entry(repository, "worktrees") || has_entry(&self.root, ".jj")
    }

    /// Where the absolute `path` lies, if that is in another checkout of this repository.
    pub(crate) fn place_in_another(&self, path: &Path) -> Option<Place> {
        let repository = self.repository.as_ref()?;
        // Spelt from this checkout it means what a relative path would, even through a link.
        let place = self.place_of(path).or_else(|| self.place_of(&physical(path)?))?;
        // git names files in its directory for any checkout, as it does a commit's message for a
        // hook. But a bare repository's directory may hold worktrees too.
        if path.starts_with(repository) && !place.checkout.root.starts_with(repository) {
            return None;
        }
        Some(place).filter(|place| place.checkout.root != self.root)
    }

    /// The checkout whose files a search must skip in `dir`, which is above this one.
    pub(super) fn outer_at(&self, dir: &Path) -> Option<Self> {
        if self.kind == Kind::Git {
            // A submodule or an unrelated repository may well use the files around it.
            return dir.ancestors().filter_map(Self::at).find(|outer| outer.is_beside(self));
        }
        Self::of(self.root.parent()?).filter(|outer| dir.starts_with(&outer.root))
    }

    fn is_beside(&self, other: &Self) -> bool {
        self.repository.is_some() && self.repository == other.repository && self.root != other.root
    }

    /// The checkout of this repository that `path` lies in as it is spelt, directly or through
    /// submodules. Its last part is not followed.
    fn place_of(&self, path: &Path) -> Option<Place> {
        let mut dirs = path.ancestors().skip(usize::from(path.is_symlink()));
        let (innermost, rest) = dirs.find_map(|dir| {
            let checkout = if dir == self.root { self.clone() } else { Self::at_link(dir)? };
            Some((checkout, path.strip_prefix(dir).ok()?))
        })?;
        let real_path = innermost.root.join(rest);
        let mut checkout = innermost;
        while checkout.repository != self.repository {
            checkout = checkout.superproject()?;
        }
        Some(Place { within: real_path.strip_prefix(&checkout.root).ok()?.to_owned(), checkout })
    }

    /// As [`at`](Self::at), for a `dir` that may be spelt through links.
    fn at_link(dir: &Path) -> Option<Self> {
        let checkout = Self::at(dir)?;
        Some(Self { root: sys::canonicalize(dir).ok()?, ..checkout })
    }
}

/// The git directory in which a jj workspace's repository keeps its commits.
fn jj_repository(root: &Path) -> Option<PathBuf> {
    let jj = root.join(".jj");
    // In each workspace but the first, `repo` is a file that says where the directory is.
    let repo = git::path_in(&jj, "repo").unwrap_or_else(|| jj.join("repo"));
    sys::canonicalize(&git::path_in(&repo.join("store"), "git_target")?).ok()
}

/// The checkout that git would use from `dir`, if that is in a worktree that has been removed.
pub(crate) fn checkout_around_stale(dir: &Path) -> Option<PathBuf> {
    let is_folder = |dir: &&Path| WORKTREE_FOLDERS.iter().any(|folder| dir.ends_with(folder));
    let folder = dir.ancestors().skip(1).find(is_folder)?;
    let around = Checkout::of(dir).filter(|checkout| folder.starts_with(&checkout.root))?;
    if holds_checkout(dir) { None } else { Some(around.root) }
}

/// As `.worktrees/topic` does, for a branch `topic/name`.
fn holds_checkout(dir: &Path) -> bool {
    let is_inside = |root: &Path| root.starts_with(dir);
    let holds_listed = Site::of(dir).is_some_and(|site| site.checkouts(is_inside).next().is_some());
    let mut entries = dir.read_dir().into_iter().flatten().flatten();
    holds_listed || entries.any(|entry| Checkout::at(&entry.path()).is_some())
}
