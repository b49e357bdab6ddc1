//! Copying the project, with its links, modes and times, but without its ways back to the original.

use super::git_layout::{self, Part};
use super::remove;
use super::size_limit::Omitted;
use super::snapshot::Snapshot;
use super::symlink::{stand_in, stays_within, symlink};
use crate::check::path_rewrite::{self, Redirect, physical, under};
use crate::error::Error;
use std::collections::BTreeSet;
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

pub(super) struct Copier<'a> {
    redirect: Redirect,
    omitted: Omitted,
    should_stop: &'a dyn Fn() -> bool,
    uncopied: BTreeSet<PathBuf>,
    leading_out: BTreeSet<PathBuf>,
    /// Files of git's whose way back could not be closed.
    leading_back: BTreeSet<PathBuf>,
    /// Configs that include other files, and their copies. Those files may be copied later.
    including: Vec<(PathBuf, PathBuf)>,
}

impl<'a> Copier<'a> {
    pub(super) fn new(
        redirect: Redirect,
        omitted: Omitted,
        should_stop: &'a dyn Fn() -> bool,
    ) -> Self {
        let (uncopied, leading_out, leading_back, including) = Default::default();
        Self { redirect, omitted, should_stop, uncopied, leading_out, leading_back, including }
    }

    /// With the project's state in git, if that is kept outside it.
    pub(super) fn snapshot_of_original(&self) -> Snapshot {
        let Redirect { original, stage, history, .. } = &self.redirect;
        let git_state = git_layout::state_in(&history.git_dirs);
        Snapshot::of_project(original, stage, &self.omitted.roots, &git_state)
    }

    /// Makes the copy match the original again at `stale`, which are relative and in order.
    pub(super) fn restore(&mut self, stale: &[PathBuf]) -> io::Result<()> {
        let mut done: Option<&Path> = None;
        for path in stale {
            let path = self.unit_of(path);
            if done.is_some_and(|done| path.starts_with(done)) {
                continue;
            }
            let (from, to) =
                (under(&self.redirect.original, path), under(&self.redirect.copy, path));
            remove(&to)?;
            if from.symlink_metadata().is_ok() {
                self.entry(&from, &to)?;
            }
            done = Some(path);
        }
        for (config, copied) in std::mem::take(&mut self.including) {
            if git_layout::include_leads_back(&copied, &self.redirect) {
                self.leading_back.insert(config);
            }
        }
        Ok(())
    }

    /// What has to be made anew to restore `path`: all of a directory that is read-only, or that is
    /// put together from git's files elsewhere.
    fn unit_of<'p>(&self, path: &'p Path) -> &'p Path {
        let original = &self.redirect.original;
        let is_whole = |dir: &&Path| {
            let dir = under(original, dir);
            dir.symlink_metadata().is_ok_and(|found| {
                !found.is_dir()
                    || found.permissions().readonly()
                    || git_layout::borrowed_dir(&dir, true, original).is_some()
            })
        };
        path.ancestors().filter(is_whole).last().unwrap_or(path)
    }

    pub(super) fn entry(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        if from == self.redirect.stage || self.omitted.covers(from) || (self.should_stop)() {
            return Ok(());
        }
        let Ok(mut found) = from.symlink_metadata() else { return self.leave_out(from) };
        let part = git_layout::part(from, found.is_symlink(), &self.redirect.original);
        if part == Some(Part::Worktrees) {
            return Ok(());
        }
        if part.is_some() && found.is_symlink() {
            let Some(target) = self.linked_state(from) else { return Ok(()) };
            found = target;
        }
        if let Some(git_dir) =
            git_layout::borrowed_dir(from, found.is_dir(), &self.redirect.original)
        {
            git_layout::copy_privately(self, &git_dir, to)
        } else if found.is_symlink() {
            self.link(from, to)
        } else if found.is_dir() {
            self.directory(from, to, &found)
        } else if found.is_file() {
            self.file(from, to, &found, part.filter(|part| *part != Part::LinkedState))
        } else {
            self.leave_out(from)
        }
    }

    /// What to copy in place of a link that git would write through. Nothing, if it dangles.
    fn linked_state(&mut self, link: &Path) -> Option<Metadata> {
        let (target, holder) = (physical(link), physical(link.parent()?));
        let Redirect { original, stage, .. } = &self.redirect;
        if [original, stage, &holder].iter().any(|dir| dir.starts_with(&target)) {
            self.leading_back.insert(link.to_owned());
            return None;
        }
        link.metadata().ok()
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

    fn file(
        &mut self,
        from: &Path,
        to: &Path,
        found: &Metadata,
        part: Option<Part>,
    ) -> io::Result<()> {
        let Ok(mut source) = File::open(from) else { return self.leave_out(from) };
        let mut target = File::create(to)?;
        if let Some(part) = part {
            let mut text = Vec::new();
            source.read_to_end(&mut text)?;
            let text = git_layout::detach(part, text, from, to, &self.redirect);
            target.write_all(&text)?;
            if git_layout::leads_back(part, &text, to, &self.redirect) {
                self.leading_back.insert(from.to_owned());
            }
            if part == Part::Config
                && memchr::memmem::find(&text.to_ascii_lowercase(), b"[include").is_some()
            {
                self.including.push((from.to_owned(), to.to_owned()));
            }
        } else {
            io::copy(&mut source, &mut target)?;
        }
        // Build tools compare times.
        target.set_modified(found.modified()?)?;
        target.set_permissions(found.permissions())
    }

    fn link(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        let target = from.read_link()?;
        let depth = to.strip_prefix(&self.redirect.copy).map_or(0, |inside| inside.iter().count());
        if stays_within(&target, depth.saturating_sub(1)) {
            return symlink(&target, to, from);
        }
        let target = from.with_file_name(target);
        if let Some(inside) = self.redirect.moved(&target) {
            return symlink(&inside, to, from);
        }
        self.leading_out.insert(from.to_owned());
        symlink(&stand_in(&self.redirect, &target)?.unwrap_or(target), to, from)
    }

    #[expect(clippy::unnecessary_wraps, reason = "it ends the fallible steps")]
    fn leave_out(&mut self, path: &Path) -> io::Result<()> {
        self.uncopied.insert(path.to_owned());
        Ok(())
    }

    pub(super) fn ensure_detached(&self) -> Result<(), Error> {
        let Some(files) = first_of(&self.leading_back) else { return Ok(()) };
        let reason = format!("git would still leave the copy by way of {files}");
        Err(path_rewrite::refusal(reason, "Check a fresh clone of the project"))
    }

    pub(super) fn note_on_omitted(&self) -> Option<String> {
        let paths = first_of(&self.omitted.roots)?;
        Some(format!("the copy lacks what is ignored by git and too large: {paths}"))
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let note = |paths, what: &str| Some(format!("{what}: {}", first_of(paths)?));
        let notes = [
            self.note_on_omitted(),
            note(&self.uncopied, "the copy lacks what is unreadable or no ordinary file"),
            note(&self.leading_out, "a write through a link that leaves the project is not undone"),
        ];
        notes.into_iter().flatten().collect()
    }
}

fn first_of(paths: &BTreeSet<PathBuf>) -> Option<String> {
    let first = paths.first()?.display();
    Some(match paths.len() - 1 {
        0 => first.to_string(),
        others => format!("{first} and {others} more"),
    })
}
