//! The ways in which a copied git repository would still act on the original.

use super::copy::{Copier, stays_within};
use super::remove;
use crate::check::text::os_string;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

/// The git directory that `path` points at, if `path` is the `.git` of a worktree or a submodule
/// and a plain copy of it would not point into the copy.
pub(super) fn borrowed_dir(path: &Path, project: &Path) -> Option<PathBuf> {
    if !path.ends_with(".git") {
        return None;
    }
    let target = match path.read_link() {
        Ok(target) if path.is_dir() => target,
        _ if path.is_file() => pointer(path, "gitdir:")?,
        _ => return None,
    };
    let holder = path.parent()?;
    let (depth, dir) = (holder.strip_prefix(project).ok()?.iter().count(), holder.join(&target));
    let comes_along = stays_within(&target, depth) && !dir.join("commondir").exists();
    (!comes_along && dir.is_dir()).then_some(dir)
}

/// Makes `to` a repository of its own, in the state of the one at `git_dir`.
pub(super) fn copy_privately(copier: &mut Copier, git_dir: &Path, to: &Path) -> io::Result<()> {
    let common = pointer(&git_dir.join("commondir"), "").map(|common| git_dir.join(common));
    fs::create_dir(to)?;
    // A worktree shares these with its repository, and has the rest, such as HEAD, to itself.
    let shared =
        ["config", "hooks", "info", "objects", "packed-refs", "refs", "reftable", "shallow"];
    if let Some(common) = &common {
        for name in shared.into_iter().filter(|name| common.join(name).exists()) {
            copier.entry(&common.join(name), &to.join(name))?;
        }
    }
    for entry in fs::read_dir(git_dir)? {
        let name = entry?.file_name();
        let is_taken = common.is_some() && shared.iter().any(|shared| name == *shared);
        if !is_taken && name != "commondir" && name != "gitdir" {
            remove(&to.join(&name))?;
            copier.entry(&git_dir.join(&name), &to.join(&name))?;
        }
    }
    Ok(())
}

/// Through this list, `git worktree` would move or remove the original's other checkouts.
pub(super) fn is_worktree_list(from: &Path, to: &Path) -> bool {
    to.ends_with(".git/worktrees") && from.is_dir()
}

pub(super) fn is_config(path: &Path) -> bool {
    path.ends_with(".git/config") || path.ends_with(".git/config.worktree")
}

/// Drops `core.worktree` and `core.bare`, so that the files are those beside `.git`.
pub(super) fn copy_config(from: &mut File, to: &mut File) -> io::Result<()> {
    let mut config = Vec::new();
    from.read_to_end(&mut config)?;
    let stays = |line: &&[u8]| {
        let key = line.split(|byte| *byte == b'=').next().unwrap_or(line).trim_ascii();
        !key.eq_ignore_ascii_case(b"worktree") && !key.eq_ignore_ascii_case(b"bare")
    };
    let mut lines = config.split_inclusive(|byte| *byte == b'\n').filter(stays);
    lines.try_for_each(|line| to.write_all(line))
}

/// The path that the one-line `file` holds after `label`.
fn pointer(file: &Path, label: &str) -> Option<PathBuf> {
    let line = fs::read(file).ok()?;
    Some(os_string(line.strip_prefix(label.as_bytes())?.trim_ascii()).into())
}
