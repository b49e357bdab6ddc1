//! Recognising git's directories, and the entries in them that tie a copy to the original.

use super::symlink::stays_within;
use crate::check::os_bytes::os_string;
use crate::check::path_rewrite::{ExternalGitDirs, resolve_symlinks};
use crate::paths;
use std::fs::{self, FileType};
use std::path::{Path, PathBuf};

/// The entries of a git directory that all of a repository's worktrees share.
pub(super) const COMMON_ENTRIES: [&str; 8] =
    ["config", "hooks", "info", "objects", "packed-refs", "refs", "reftable", "shallow"];

/// The other entries that git writes to.
const OTHER_WRITTEN_ENTRIES: [&str; 6] =
    ["HEAD", "config.worktree", "index", "logs", "modules", "rr-cache"];

/// The entries that a command can damage. Objects are left out: they are many, and only ever added.
const DAMAGEABLE_ENTRIES: [&str; 6] =
    ["HEAD", "config", "index", "packed-refs", "refs", "reftable"];

/// An entry of a git directory that a plain copy would get wrong.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SpecialGitEntry {
    /// Through this list, `git worktree` would repair, move or remove the real checkouts.
    WorktreeList,
    TextFile(GitTextFile),
    /// A symlink to refs, objects or the like that lie outside the git directory.
    SymlinkToState,
}

/// A file of git's that may have the real project's path in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum GitTextFile {
    Config,
    Hook,
    /// The list of other repositories to read objects from.
    Alternates,
}

/// `None` for a `path` that can be copied like any other.
pub(super) fn classify(
    path: &Path,
    file_type: FileType,
    project: &Path,
) -> Option<SpecialGitEntry> {
    // This test spares almost every file the search for a git directory above it.
    if !file_type.is_symlink() && !has_special_name(path) {
        return None;
    }
    let git_dir = enclosing_git_dir(path, project)?;
    let entry = path.strip_prefix(git_dir).ok()?;

    if entry == Path::new("worktrees") {
        return Some(SpecialGitEntry::WorktreeList);
    }
    if entry == Path::new("config") || entry == Path::new("config.worktree") {
        return Some(SpecialGitEntry::TextFile(GitTextFile::Config));
    }
    if entry == Path::new("objects/info/alternates") {
        return Some(SpecialGitEntry::TextFile(GitTextFile::Alternates));
    }
    if entry.starts_with("hooks") {
        // git runs no hook that has an extension, such as `pre-commit.sample`.
        let is_hook_file = !file_type.is_symlink() && path.extension().is_none();
        return is_hook_file.then_some(SpecialGitEntry::TextFile(GitTextFile::Hook));
    }

    let target = path.read_link().ok()?;
    let depth = entry.iter().count() - 1;
    if is_written_by_git(entry) && !stays_within(&target, depth) {
        return Some(SpecialGitEntry::SymlinkToState);
    }
    None
}

fn has_special_name(path: &Path) -> bool {
    let names = ["worktrees", "config", "config.worktree", "alternates"];
    let is_in_hooks = path.parent().is_some_and(|dir| dir.ends_with("hooks"));
    is_in_hooks || names.iter().any(|name| path.ends_with(name))
}

fn is_written_by_git(entry: &Path) -> bool {
    COMMON_ENTRIES.iter().chain(&OTHER_WRITTEN_ENTRIES).any(|name| entry.starts_with(name))
}

/// The nearest git directory above `path`. The search does not go above `project`.
fn enclosing_git_dir<'p>(path: &'p Path, project: &Path) -> Option<&'p Path> {
    path.ancestors()
        .skip(1)
        .take_while(|dir| Some(*dir) != project.parent())
        .find(|dir| is_git_dir(dir))
}

/// A git directory is known by what it holds, since a bare one or a submodule's may have any name.
fn is_git_dir(dir: &Path) -> bool {
    let has = |name| paths::has_entry(dir, name);
    if !has("HEAD") {
        return false;
    }
    has("commondir") || (has("objects") && has("refs"))
}

/// Whether `dir` is a git directory that keeps its [`COMMON_ENTRIES`] in another.
pub(super) fn is_worktree_git_dir(dir: &Path) -> bool {
    dir.join("commondir").is_file() && is_git_dir(dir)
}

/// The directory in which a worktree's `git_dir` keeps its [`COMMON_ENTRIES`].
pub(super) fn common_dir(git_dir: &Path) -> Option<PathBuf> {
    let common_dir = read_path_file(&git_dir.join("commondir"), "")?;
    Some(resolve_symlinks(&git_dir.join(common_dir)))
}

/// The git directory that `path` is or points at, if a plain copy would share it with the original.
/// That happens with worktrees and submodules.
pub(super) fn shared_git_dir(path: &Path, file_type: FileType, project: &Path) -> Option<PathBuf> {
    if file_type.is_dir() {
        is_worktree_git_dir(path).then(|| path.to_owned())
    } else if path.ends_with(".git") {
        shared_git_dir_behind(path, project)
    } else {
        None
    }
}

/// As [`shared_git_dir`], for a `.git` that is a symlink or a file with a `gitdir:` line.
fn shared_git_dir_behind(dot_git: &Path, project: &Path) -> Option<PathBuf> {
    let target = match dot_git.read_link() {
        Ok(target) if dot_git.is_dir() => target,
        _ if dot_git.is_file() => read_path_file(dot_git, "gitdir:")?,
        _ => return None,
    };
    let checkout = dot_git.parent()?;
    let git_dir = resolve_symlinks(&checkout.join(&target));

    // A relative path within the project leads to the copy's own git directory once it is copied.
    let depth = checkout.strip_prefix(project).ok()?.iter().count();
    let is_copied_too = stays_within(&target, depth) && git_dir.starts_with(project);
    if is_copied_too && !is_worktree_git_dir(&git_dir) {
        return None;
    }
    is_git_dir(&git_dir).then_some(git_dir)
}

pub(crate) fn external_git_dirs(project: &Path) -> ExternalGitDirs {
    let dot_git = project.join(".git");

    let mut git_dirs = Vec::new();
    if let Some(git_dir) = shared_git_dir_behind(&dot_git, project) {
        git_dirs.push(git_dir.clone());
        git_dirs.extend(common_dir(&git_dir));
    }
    git_dirs.retain(|dir| !dir.starts_with(project));

    let mut worktrees = listed_worktrees(&dot_git);
    worktrees.retain(|dir| !dir.starts_with(project));

    ExternalGitDirs { git_dirs, worktrees }
}

/// The checkouts that `git worktree add` has made from the repository at `git_dir`.
fn listed_worktrees(git_dir: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(git_dir.join("worktrees")) else { return Vec::new() };
    entries.flatten().filter_map(|entry| checkout_of_worktree(&entry.path())).collect()
}

fn checkout_of_worktree(worktree_git_dir: &Path) -> Option<PathBuf> {
    let dot_git = worktree_git_dir.join(read_path_file(&worktree_git_dir.join("gitdir"), "")?);
    Some(resolve_symlinks(dot_git.parent()?))
}

/// The paths in `git_dirs` that are watched for damage.
pub(super) fn damageable_paths(git_dirs: &[PathBuf]) -> Vec<PathBuf> {
    git_dirs.iter().flat_map(|dir| DAMAGEABLE_ENTRIES.map(|name| dir.join(name))).collect()
}

/// The path that the one-line `file` holds after `prefix`.
fn read_path_file(file: &Path, prefix: &str) -> Option<PathBuf> {
    let line = fs::read(file).ok()?;
    let path = line.strip_prefix(prefix.as_bytes())?.trim_ascii();
    Some(os_string(path).into())
}
