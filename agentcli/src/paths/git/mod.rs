//! git's work trees, as git's files record them. git itself is never run.
//!
//! A file that is damaged counts as absent. These are the files that are read:
//!
//! | File | What it holds |
//! |---|---|
//! | `ROOT/.git` | The git directory, or a file with the line `gitdir: PATH` |
//! | `GIT_DIR/HEAD` | The branch. Every git directory has this file |
//! | `GIT_DIR/commondir` | For a linked worktree, the path of the shared git directory |
//! | `REPOSITORY/worktrees/NAME/gitdir` | The path of a linked worktree's `.git` file |
//! | `REPOSITORY/config` | `core.bare` and `core.worktree` |
//! | `ROOT/.gitmodules` | The paths of the submodules |

mod config;
mod files;
mod head;

pub(super) use files::read_path;

use super::entry::has_entry;
use super::entry::sorted_names;
use super::lexical::normalize_lexically;
use crate::sys;
use config::GitConfig;
use files::read_line;
use head::has_head;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// The top of a work tree, or the directory of a bare repository.
#[derive(Clone)]
pub(crate) struct GitRoot {
    pub(crate) root: PathBuf,
    /// The git directory of this work tree. In a linked worktree it is `REPOSITORY/worktrees/NAME`.
    pub(crate) git_dir: PathBuf,
    /// The git directory that all the checkouts of the repository share.
    pub(crate) repository: PathBuf,
}

/// A checkout as its repository records it. The checkout may have been moved or removed since.
struct CheckoutRecord {
    root: PathBuf,
    git_dir: PathBuf,
}

impl GitRoot {
    /// The work tree or bare repository whose top is `dir`.
    pub(crate) fn open(dir: &Path) -> Option<Self> {
        let dot_git = dir.join(".git");
        let git_dir = match read_line(&dot_git) {
            Some(line) => parse_dot_git_file(dir, &line)?,
            None if is_bare_repository(dir) => dir.to_owned(),
            None => dot_git,
        };
        if !has_head(&git_dir) {
            return None;
        }

        let git_dir = sys::canonicalize(&git_dir).ok()?;
        let repository = match read_path(&git_dir, "commondir") {
            Some(common_dir) => sys::canonicalize(&common_dir).ok()?,
            None => git_dir.clone(),
        };
        Some(Self { root: dir.to_owned(), git_dir, repository })
    }

    /// The innermost work tree or bare repository that the physical `path` lies in.
    pub(crate) fn containing(path: &Path) -> Option<Self> {
        let has_dot_git = |dir: &Path| has_entry(dir, ".git") && !has_empty_dot_git(dir);
        let root = path.ancestors().find(|dir| has_dot_git(dir) || is_bare_repository(dir))?;
        Self::open(root)
    }

    /// Like [`containing`](Self::containing), but a bare repository does not count.
    pub(crate) fn checkout_containing(path: &Path) -> Option<Self> {
        Self::containing(path).filter(Self::is_checkout)
    }

    /// Whether this is a work tree, rather than a bare repository.
    pub(crate) fn is_checkout(&self) -> bool {
        // A linked worktree has files even if its repository is bare.
        if self.git_dir != self.repository {
            return true;
        }
        let is_bare = self.root == self.git_dir || self.read_config().is_true("core", "bare");
        !is_bare
    }

    /// Whether the repository itself records this directory as a checkout. A `.git` file alone
    /// proves nothing, since anyone can write one.
    pub(crate) fn is_recorded_checkout(&self) -> bool {
        let is_linked = self.git_dir.parent() == Some(&self.repository.join("worktrees"));
        let recorded = if is_linked { linked_root(&self.git_dir) } else { self.main_root() };
        let Some(recorded) = recorded else { return false };
        sys::canonicalize(&recorded).is_ok_and(|root| root == self.root) && self.is_checkout()
    }

    /// Whether this checkout comes from `git init --separate-git-dir`, after which the repository
    /// records no main checkout.
    pub(crate) fn has_separate_git_dir(&self) -> bool {
        if self.git_dir != self.repository {
            return false;
        }
        self.main_root().is_none() && self.is_checkout()
    }

    /// The branch that is checked out. `None` if `HEAD` is detached, or the refs are in a reftable.
    pub(crate) fn branch(&self) -> Option<String> {
        head::read_branch(&self.git_dir, &self.repository)
    }

    /// The repository's checkouts whose roots pass `is_wanted`, starting with this checkout. Each of
    /// the others is opened only when the iterator reaches it.
    pub(crate) fn checkouts(
        &self,
        is_wanted: impl Fn(&Path) -> bool,
    ) -> impl Iterator<Item = Self> {
        let records = self.checkout_records();
        let this =
            if is_wanted(&self.root) && self.is_checkout() { Some(self.clone()) } else { None };
        let siblings = records
            .filter(move |record| is_wanted(&record.root))
            .filter_map(|record| self.open_sibling(&record));
        this.into_iter().chain(siblings)
    }

    /// All checkouts of the repository whose shared git directory is `repository`.
    pub(crate) fn all_checkouts(repository: &Path) -> Vec<Self> {
        let as_bare = Self {
            root: repository.to_owned(),
            git_dir: repository.to_owned(),
            repository: repository.to_owned(),
        };
        as_bare.checkouts(|_| true).collect()
    }

    /// The record of the main checkout, and then those of the linked worktrees in order of name.
    fn checkout_records(&self) -> impl Iterator<Item = CheckoutRecord> {
        let worktrees_dir = self.repository.join("worktrees");
        let linked = sorted_names(&worktrees_dir).into_iter().filter_map(move |name| {
            let git_dir = worktrees_dir.join(name);
            Some(CheckoutRecord { root: linked_root(&git_dir)?, git_dir })
        });
        let main =
            self.main_root().map(|root| CheckoutRecord { root, git_dir: self.repository.clone() });
        main.into_iter().chain(linked)
    }

    /// The checkout that `record` names, if it is still there and is not this checkout.
    fn open_sibling(&self, record: &CheckoutRecord) -> Option<Self> {
        if !has_entry(&record.root, ".git") {
            return None;
        }
        let other = Self::open(&sys::canonicalize(&record.root).ok()?)?;

        let matches_record = other.git_dir == record.git_dir && other.repository == self.repository;
        if !matches_record || other.root == self.root {
            return None;
        }
        other.is_checkout().then_some(other)
    }

    /// The root of the main checkout. A repository with a separate git directory does not record it.
    fn main_root(&self) -> Option<PathBuf> {
        if let Some(root) = self.read_config().get("core", "worktree") {
            return Some(normalize_lexically(&self.repository.join(sys::path_from_bytes(root))));
        }
        if !self.repository.ends_with(".git") {
            return None;
        }
        self.repository.parent().map(Path::to_owned)
    }

    /// The repository's settings for its main checkout.
    fn read_config(&self) -> GitConfig {
        let mut config = GitConfig::default();
        config.add_file(&self.repository.join("config"));
        if config.is_true("extensions", "worktreeConfig") {
            config.add_file(&self.repository.join("config.worktree"));
        }
        config
    }
}

/// Whether the checkout at `root` has a submodule at `dir`, going by its `.gitmodules`.
pub(super) fn lists_submodule(root: &Path, dir: &Path) -> bool {
    let mut modules = GitConfig::default();
    modules.add_file(&root.join(".gitmodules"));
    modules.get_all("path").any(|path| root.join(sys::path_from_bytes(path)) == dir)
}

/// Whether `dir` has a directory `.git` that holds no repository. Some sandboxes leave one behind.
pub(super) fn has_empty_dot_git(dir: &Path) -> bool {
    let dot_git = dir.join(".git");
    let head = dot_git.join("HEAD").symlink_metadata();
    head.is_err_and(|error| error.kind() == ErrorKind::NotFound) && dot_git.is_dir()
}

/// The repository that the linked worktree at `root` belonged to, before git lost its record.
pub(super) fn former_repository(root: &Path) -> Option<PathBuf> {
    let git_dir = parse_dot_git_file(root, &read_line(&root.join(".git"))?)?;
    let worktrees_dir = git_dir.parent()?;
    if !worktrees_dir.ends_with("worktrees") {
        return None;
    }
    sys::canonicalize(worktrees_dir.parent()?).ok()
}

/// The git directory that is named by `line`, the content of the `.git` file in `root`.
fn parse_dot_git_file(root: &Path, line: &[u8]) -> Option<PathBuf> {
    let git_dir = line.strip_prefix(b"gitdir: ")?;
    Some(root.join(sys::path_from_bytes(git_dir)))
}

fn is_bare_repository(dir: &Path) -> bool {
    // A directory called `.git` belongs to the work tree around it.
    if dir.ends_with(".git") {
        return false;
    }
    dir.join("objects").is_dir() && has_head(dir)
}

/// The root of a linked worktree, as the worktree's `git_dir` records it.
fn linked_root(git_dir: &Path) -> Option<PathBuf> {
    let dot_git = read_path(git_dir, "gitdir")?;
    Some(normalize_lexically(dot_git.parent()?))
}
