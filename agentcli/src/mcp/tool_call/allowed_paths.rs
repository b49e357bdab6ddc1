//! The paths that a call may name, as `--allow` and `--allow-worktrees` set them.
//!
//! The server sends these rules to a worker. They hold paths as `OsString`, which serde can
//! serialize even if it is not UTF-8.

use crate::paths::{self, GitRoot, PathFault};
use crate::run::worker::WriteScope;
use crate::sys;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct AllowedPaths {
    /// The `--allow` directories. With none, every path is allowed.
    dirs: Vec<OsString>,
    /// Those of the directories that are in a checkout. They are looked up when the server starts,
    /// since a worktree may be removed later.
    dirs_in_checkouts: Vec<DirInCheckout>,
    /// The same directories in a repository's other checkouts are allowed too.
    allows_worktrees: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct DirInCheckout {
    /// The git directory that the repository's checkouts share.
    repository: OsString,
    checkout_root: OsString,
    /// The directory's path from `checkout_root`.
    relative_path: OsString,
}

/// Which checkouts an allowed directory counts in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum CheckoutScope {
    GivenCheckout,
    AllCheckouts,
}

/// The rules for the path arguments of one call.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct CallPathRules {
    pub(super) allowed: AllowedPaths,
    pub(super) stdin: StdinArgument,
}

/// Whether a call has the argument `stdin`, whose text the path `-` stands for.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum StdinArgument {
    Given,
    LeftOut,
    /// The tool has no such parameter.
    NotOffered,
}

pub(super) type PathCheck = Box<dyn Fn(&Path) -> Result<(), PathFault>>;

impl CallPathRules {
    pub(super) fn into_check(self) -> PathCheck {
        Box::new(move |path| self.check(path))
    }

    fn check(&self, path: &Path) -> Result<(), PathFault> {
        if !paths::is_dash(path) {
            return self.allowed.check(path);
        }
        match self.stdin {
            StdinArgument::Given => Ok(()),
            StdinArgument::LeftOut => Err(PathFault::NoStdin { takes_text: true }),
            StdinArgument::NotOffered => Err(PathFault::NoStdin { takes_text: false }),
        }
    }
}

impl AllowedPaths {
    /// Symlinks in `dirs` are resolved now, so that changing one later changes nothing.
    pub(crate) fn new(dirs: &[PathBuf], allows_worktrees: bool) -> Self {
        let physical = |dir: &PathBuf| sys::canonicalize(dir).unwrap_or_else(|_| dir.clone());
        let dirs: Vec<_> = dirs.iter().map(physical).collect();
        Self {
            dirs_in_checkouts: dirs.iter().filter_map(|dir| DirInCheckout::find(dir)).collect(),
            dirs: dirs.into_iter().map(OsString::from).collect(),
            allows_worktrees,
        }
    }

    pub(crate) fn allows_everything(&self) -> bool {
        self.dirs.is_empty()
    }

    /// The allowed directories, for a message.
    pub(crate) fn description(&self) -> String {
        let dirs: Vec<_> = self.dirs.iter().map(|dir| dir.to_string_lossy()).collect();
        let mut description = dirs.join(", ");
        if self.allows_worktrees {
            description += ", or the same place in another checkout";
        }
        description
    }

    /// Checks a path that an adopted program gets as it was typed. That program may or may not
    /// expand a `~`, so both readings have to be allowed.
    pub(super) fn check_as_typed(&self, base: &Path, typed: &Path) -> Result<(), PathFault> {
        if let Ok(Some(expanded)) = paths::expand_tilde(typed, &[]) {
            self.check(&expanded)?;
        }
        self.check(&paths::join_lexically(base, typed))
    }

    fn check(&self, path: &Path) -> Result<(), PathFault> {
        let scope = if self.allows_worktrees {
            CheckoutScope::AllCheckouts
        } else {
            CheckoutScope::GivenCheckout
        };
        if self.allows_everything() || self.contains(path, scope) {
            return Ok(());
        }

        let mut allowed = self.description();
        if !self.allows_worktrees && self.contains(path, CheckoutScope::AllCheckouts) {
            allowed += ". That path is in another checkout of the same repository, which the user can \
                allow by starting the server with --allow-worktrees";
        }
        Err(PathFault::NotAllowed { path: path.to_owned(), allowed })
    }

    fn contains(&self, path: &Path, scope: CheckoutScope) -> bool {
        if !self.contains_target(path, scope) {
            return false;
        }
        // A command may act on a symlink itself, so the symlink has to be inside too.
        match path.parent() {
            Some(parent) if path.is_symlink() => self.contains_target(parent, scope),
            _ => true,
        }
    }

    /// Whether `path` leads into an allowed directory, once its symlinks are followed.
    fn contains_target(&self, path: &Path, scope: CheckoutScope) -> bool {
        if self.dirs.iter().any(|dir| paths::lies_under(path, dir.as_ref())) {
            return true;
        }
        scope == CheckoutScope::AllCheckouts && self.contains_in_any_checkout(path)
    }

    fn contains_in_any_checkout(&self, path: &Path) -> bool {
        let Some(physical) = paths::resolve_symlinks(path) else { return false };
        physical.ancestors().filter_map(GitRoot::open).any(|checkout| {
            let is_in_allowed_dir = self
                .dirs_in_repository(&checkout)
                .any(|dir| physical.starts_with(checkout.root.join(&dir.relative_path)));
            is_in_allowed_dir && checkout.is_recorded_checkout()
        })
    }

    /// The allowed directories that are in any checkout of the same repository as `checkout`.
    fn dirs_in_repository(&self, checkout: &GitRoot) -> impl Iterator<Item = &DirInCheckout> {
        self.dirs_in_checkouts.iter().filter(|dir| dir.repository == checkout.repository)
    }

    /// Whether a call may name some path in the checkout at `root`, which belongs to the same
    /// repository as `sibling`.
    pub(super) fn overlaps_checkout(&self, root: &Path, sibling: &GitRoot) -> bool {
        if self.allows_everything() {
            return true;
        }
        if self.allows_worktrees && self.dirs_in_repository(sibling).next().is_some() {
            return true;
        }
        let holds_allowed_dir = self.dirs_in_checkouts.iter().any(|dir| dir.checkout_root == root);
        let is_in_allowed_dir = self.dirs.iter().any(|dir| root.starts_with(dir));
        holds_allowed_dir || is_in_allowed_dir
    }

    /// Where a call in `base` may write: in the allowed directories, and in the git directories of
    /// their repositories and the base's.
    pub(super) fn write_scope(&self, base: &Path) -> WriteScope {
        if self.allows_everything() {
            return WriteScope::Anywhere;
        }

        let mut writable: Vec<_> = self.dirs.iter().map(PathBuf::from).collect();
        if self.allows_worktrees {
            for dir in &self.dirs_in_checkouts {
                for checkout in GitRoot::all_checkouts(dir.repository.as_ref()) {
                    writable.push(checkout.root.join(&dir.relative_path));
                }
            }
        }
        // A symlink that has taken a directory's place must not make its target writable.
        writable.retain(|dir| sys::canonicalize(dir).is_ok_and(|physical| physical == *dir));

        for dir in self.dirs.iter().map(Path::new).chain([base]) {
            let Some(checkout) = GitRoot::containing(dir) else { continue };
            // A `.git` file can point to any repository, so the checkout has to really belong to it.
            if checkout.is_recorded_checkout() || checkout.has_separate_git_dir() {
                writable.push(checkout.repository);
            }
        }
        WriteScope::Within(writable)
    }
}

impl DirInCheckout {
    /// `None` unless the physical path `dir` is a directory in a checkout.
    fn find(dir: &Path) -> Option<Self> {
        let checkout = GitRoot::checkout_containing(dir)?;
        if !dir.is_dir() {
            return None;
        }
        Some(Self {
            relative_path: dir.strip_prefix(&checkout.root).ok()?.into(),
            repository: checkout.repository.into(),
            checkout_root: checkout.root.into(),
        })
    }
}
