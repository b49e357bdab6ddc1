//! Copying the project, with its links, modes and times, but without its ways back to the original.

use super::{Stage, git, remove};
use crate::check::line::moved_path;
use crate::paths::tidy;
use std::collections::BTreeSet;
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Component, Path, PathBuf};

pub(super) struct Copier<'a> {
    original: PathBuf,
    copy: PathBuf,
    /// The temporary directory, which may lie inside the project.
    skipped: PathBuf,
    should_stop: &'a dyn Fn() -> bool,
    left_out: BTreeSet<PathBuf>,
    leading_out: BTreeSet<PathBuf>,
}

impl<'a> Copier<'a> {
    pub(super) fn new(stage: &Stage, should_stop: &'a dyn Fn() -> bool) -> Self {
        Self {
            original: stage.original.clone(),
            copy: stage.project.clone(),
            skipped: stage.root.clone(),
            should_stop,
            left_out: BTreeSet::new(),
            leading_out: BTreeSet::new(),
        }
    }

    /// Makes the copy match the original again at `stale`, which are relative and in order.
    pub(super) fn restore(&mut self, stale: &[PathBuf]) -> io::Result<()> {
        let mut done: Option<&Path> = None;
        for path in stale {
            let path = self.unit_of(path);
            if done.is_some_and(|done| path.starts_with(done)) {
                continue;
            }
            let under = |root: &Path| root.iter().chain(path).collect::<PathBuf>();
            let (from, to) = (under(&self.original), under(&self.copy));
            remove(&to)?;
            if from.symlink_metadata().is_ok() {
                self.entry(&from, &to)?;
            }
            done = Some(path);
        }
        Ok(())
    }

    /// What has to be made anew to restore `path`.
    fn unit_of<'p>(&self, path: &'p Path) -> &'p Path {
        let is_whole = |dir: &&Path| {
            let found = self.original.join(dir).symlink_metadata();
            found.is_ok_and(|found| {
                if found.is_dir() { found.permissions().readonly() } else { dir.ends_with(".git") }
            })
        };
        path.ancestors().filter(is_whole).last().unwrap_or(path)
    }

    pub(super) fn entry(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        if from == self.skipped || git::is_worktree_list(from, to) || (self.should_stop)() {
            return Ok(());
        }
        let Ok(found) = from.symlink_metadata() else { return self.leave_out(from) };
        if let Some(git_dir) = git::borrowed_dir(from, &self.original) {
            git::copy_privately(self, &git_dir, to)
        } else if found.is_symlink() {
            self.link(from, to)
        } else if found.is_dir() {
            self.directory(from, to, &found)
        } else if found.is_file() {
            self.file(from, to, &found)
        } else {
            self.leave_out(from)
        }
    }

    fn directory(&mut self, from: &Path, to: &Path, found: &Metadata) -> io::Result<()> {
        fs::create_dir(to)?;
        let Ok(entries) = fs::read_dir(from) else { return self.leave_out(from) };
        for entry in entries {
            let name = entry?.file_name();
            self.entry(&from.join(&name), &to.join(&name))?;
        }
        fs::set_permissions(to, found.permissions())
    }

    fn file(&mut self, from: &Path, to: &Path, found: &Metadata) -> io::Result<()> {
        let Ok(mut source) = File::open(from) else { return self.leave_out(from) };
        let mut target = File::create(to)?;
        if git::is_config(to) {
            git::copy_config(&mut source, &mut target)?;
        } else {
            io::copy(&mut source, &mut target)?;
        }
        // Build tools compare times.
        target.set_modified(found.modified()?)?;
        target.set_permissions(found.permissions())
    }

    fn link(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        let mut target = from.read_link()?;
        let depth = to.strip_prefix(&self.copy).map_or(0, |inside| inside.iter().count());
        if !stays_within(&target, depth.saturating_sub(1)) {
            let absolute = from.parent().unwrap_or(from).join(&target);
            let inside = moved_path(&absolute, &self.original, &self.copy).map(|path| tidy(&path));
            let inside = inside.filter(|path| path.starts_with(&self.copy));
            if inside.is_none() {
                self.leading_out.insert(from.to_owned());
            }
            target = inside.unwrap_or(absolute);
        }
        symlink(&target, to, from.is_dir())
    }

    #[expect(clippy::unnecessary_wraps, reason = "it ends the fallible steps")]
    fn leave_out(&mut self, path: &Path) -> io::Result<()> {
        self.left_out.insert(path.to_owned());
        Ok(())
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let note = |paths: &BTreeSet<PathBuf>, what: &str| {
            let others = paths.len().checked_sub(1)?;
            let others = if others == 0 { String::new() } else { format!(" and {others} more") };
            Some(format!("{what}: {}{others}", paths.first()?.display()))
        };
        let notes = [
            note(&self.left_out, "the copy lacks what is unreadable or no ordinary file"),
            note(&self.leading_out, "a write through a link that leaves the project is not undone"),
        ];
        notes.into_iter().flatten().collect()
    }
}

/// Whether `target`, followed from `depth` directories down, never climbs above the top.
pub(super) fn stays_within(target: &Path, depth: usize) -> bool {
    let step = |depth: usize, step| match step {
        Component::CurDir => Some(depth),
        Component::Normal(_) => Some(depth + 1),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    };
    target.components().try_fold(depth, step).is_some()
}

#[cfg(unix)]
fn symlink(target: &Path, link: &Path, _is_dir: bool) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(windows)]
fn symlink(target: &Path, link: &Path, is_dir: bool) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if is_dir { symlink_dir(target, link) } else { symlink_file(target, link) }
}
