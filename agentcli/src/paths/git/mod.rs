//! git's work trees, as git's own files record them. Whatever is damaged counts as absent.

mod config;

use super::{has_entry, tidy};
use crate::sys;
use config::Config;
use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

/// git follows no longer chain of symbolic refs. It may be a circle.
const MOST_SYMBOLIC_REFS: usize = 5;

/// The top of a work tree, or the directory of a bare repository.
#[derive(Clone)]
pub(crate) struct Site {
    pub(crate) root: PathBuf,
    pub(crate) git_dir: PathBuf,
    /// The git directory that all the checkouts of a repository share.
    pub(crate) repository: PathBuf,
}

impl Site {
    /// The one that the physical `path` lies in.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let has_dot_git = |dir: &Path| has_entry(dir, ".git") && !has_empty_dot_git(dir);
        Self::at(path.ancestors().find(|dir| has_dot_git(dir) || is_bare(dir))?)
    }

    /// The checkout that the physical `path` lies in.
    pub(crate) fn checkout_of(path: &Path) -> Option<Self> {
        Self::of(path).filter(Self::is_checkout)
    }

    pub(crate) fn at(dir: &Path) -> Option<Self> {
        let entry = dir.join(".git");
        let git_dir = match line_in(&entry) {
            Some(link) => linked_git_dir(dir, &link)?,
            None if is_bare(dir) => dir.to_owned(),
            None => entry,
        };
        has_head(&git_dir).then_some(())?;
        let git_dir = sys::canonicalize(&git_dir).ok()?;
        let repository = match path_in(&git_dir, "commondir") {
            Some(common) => sys::canonicalize(&common).ok()?,
            None => git_dir.clone(),
        };
        Some(Self { root: dir.to_owned(), git_dir, repository })
    }

    pub(crate) fn is_checkout(&self) -> bool {
        let is_bare = || self.root == self.git_dir || self.config().is_true("core", "bare");
        self.git_dir != self.repository || !is_bare()
    }

    /// Whether this is another checkout of the repository of `own`.
    fn is_beside(&self, own: &Self) -> bool {
        self.repository == own.repository && self.root != own.root && self.is_checkout()
    }

    /// Whether the repository itself names this as a checkout. Anyone can write a `.git` file.
    pub(crate) fn is_listed(&self) -> bool {
        let is_linked = self.git_dir.parent() == Some(&self.repository.join("worktrees"));
        let root = if is_linked { linked_root(&self.git_dir) } else { self.main_root() };
        root.and_then(|root| sys::canonicalize(&root).ok()).is_some_and(|root| root == self.root)
            && self.is_checkout()
    }

    /// Whether it comes of `git init --separate-git-dir`, after which the repository names no main
    /// checkout.
    pub(crate) fn has_separate_git_dir(&self) -> bool {
        self.git_dir == self.repository && self.main_root().is_none() && self.is_checkout()
    }

    /// The repository's checkouts that are `wanted`. Each is looked at only when it is asked for.
    pub(crate) fn checkouts(&self, wanted: impl Fn(&Path) -> bool) -> impl Iterator<Item = Self> {
        let records = fs::read_dir(self.repository.join("worktrees")).into_iter().flatten();
        let mut records: Vec<_> = records.flatten().map(|record| record.file_name()).collect();
        records.sort_unstable();
        let linked = records.into_iter().filter_map(|name| {
            let git_dir = self.repository.join("worktrees").join(name);
            Some((linked_root(&git_dir)?, git_dir))
        });
        let main = self.main_root().map(|root| (root, self.repository.clone()));
        let own = Some(self.clone()).filter(|own| wanted(&own.root) && own.is_checkout());
        let others = main.into_iter().chain(linked).filter_map(move |(root, git_dir)| {
            (wanted(&root) && has_entry(&root, ".git")).then_some(())?;
            let site = Self::at(&sys::canonicalize(&root).ok()?)?;
            (site.git_dir == git_dir && site.is_beside(self)).then_some(site)
        });
        own.into_iter().chain(others)
    }

    /// The checkouts of the `repository` that has this git directory.
    pub(crate) fn checkouts_of(repository: &Path) -> Vec<Self> {
        let (root, git_dir, repository) = (repository.into(), repository.into(), repository.into());
        Self { root, git_dir, repository }.checkouts(|_| true).collect()
    }

    /// `None` if it is detached, or if the refs are kept in a table.
    pub(crate) fn branch(&self) -> Option<String> {
        let mut target = symbolic_target(&self.git_dir.join("HEAD"))?;
        // A branch may be another name for a branch.
        for _ in 1..MOST_SYMBOLIC_REFS {
            match symbolic_target(&self.repository.join(sys::path_of_bytes(&target))) {
                Some(next) => target = next,
                None => break,
            }
        }
        let name = target.strip_prefix(b"refs/heads/").filter(|name| *name != b".invalid")?;
        Some(String::from_utf8_lossy(name).into_owned())
    }

    /// A repository that was given a separate git directory does not record this.
    fn main_root(&self) -> Option<PathBuf> {
        match self.config().get("core", "worktree") {
            Some(root) => Some(tidy(&self.repository.join(sys::path_of_bytes(root)))),
            None => self
                .repository
                .parent()
                .filter(|_| self.repository.ends_with(".git"))
                .map(Into::into),
        }
    }

    /// The repository's settings for its main checkout.
    fn config(&self) -> Config {
        let mut config = Config::default();
        config.add(&read(&self.repository.join("config")).unwrap_or_default());
        if config.is_true("extensions", "worktreeConfig") {
            config.add(&read(&self.repository.join("config.worktree")).unwrap_or_default());
        }
        config
    }
}

/// Whether the checkout at `root` has a submodule at `dir`, going by its `.gitmodules`.
pub(super) fn lists_submodule(root: &Path, dir: &Path) -> bool {
    let mut modules = Config::default();
    modules.add(&read(&root.join(".gitmodules")).unwrap_or_default());
    modules.all("path").any(|path| root.join(sys::path_of_bytes(path)) == dir)
}

/// Whether `dir` has a directory `.git` that holds no repository. Some sandboxes leave one behind.
pub(super) fn has_empty_dot_git(dir: &Path) -> bool {
    let dot_git = dir.join(".git");
    let head = dot_git.join("HEAD").symlink_metadata();
    head.is_err_and(|error| error.kind() == ErrorKind::NotFound) && dot_git.is_dir()
}

/// The repository that the worktree `dir` belonged to, before git lost its record.
pub(super) fn former_repository(dir: &Path) -> Option<PathBuf> {
    let record = linked_git_dir(dir, &line_in(&dir.join(".git"))?)?;
    let records = record.parent().filter(|records| records.ends_with("worktrees"))?;
    sys::canonicalize(records.parent()?).ok()
}

/// The git directory that `link`, the line in the `.git` file of `dir`, names.
fn linked_git_dir(dir: &Path, link: &[u8]) -> Option<PathBuf> {
    Some(dir.join(sys::path_of_bytes(link.strip_prefix(b"gitdir: ")?)))
}

fn is_bare(dir: &Path) -> bool {
    !dir.ends_with(".git") && dir.join("objects").is_dir() && has_head(dir)
}

fn has_head(git_dir: &Path) -> bool {
    let head = git_dir.join("HEAD");
    head.is_file() || linked_ref(&head).is_some()
}

/// The name of the ref that the one at `path` stands for.
fn symbolic_target(path: &Path) -> Option<Vec<u8>> {
    linked_ref(path).or_else(|| Some(read(path)?.strip_prefix(b"ref:")?.trim_ascii().to_vec()))
}

/// Under `core.preferSymlinkRefs` a link holds the name. It dangles unless the ref is a file beside it.
fn linked_ref(path: &Path) -> Option<Vec<u8>> {
    let target = path.read_link().ok()?.into_os_string().into_encoded_bytes();
    target.starts_with(b"refs/").then_some(target)
}

/// Where the record of a linked worktree says that it is.
fn linked_root(git_dir: &Path) -> Option<PathBuf> {
    Some(tidy(path_in(git_dir, "gitdir")?.parent()?))
}

/// The path that the file `name` holds, taken from `dir`.
pub(super) fn path_in(dir: &Path, name: &str) -> Option<PathBuf> {
    Some(dir.join(sys::path_of_bytes(&line_in(&dir.join(name))?)))
}

fn line_in(path: &Path) -> Option<Vec<u8>> {
    let mut line = read(path)?;
    while line.pop_if(|byte| matches!(byte, b'\n' | b'\r')).is_some() {}
    Some(line)
}

/// Opening a named pipe would block, and a damaged file may have any size.
fn read(path: &Path) -> Option<Vec<u8>> {
    let size = path.metadata().ok().filter(fs::Metadata::is_file)?.len().min(1 << 20);
    let mut bytes = Vec::with_capacity(size.try_into().ok()?);
    File::open(path).and_then(|file| file.take(size).read_to_end(&mut bytes)).ok()?;
    Some(bytes)
}
