//! What is uncommitted: listing it, taking a snapshot of it, and committing it.

use super::invoke::{Invoke, records};
use super::{Git, Oid, foreign};
use anyhow::{Context as _, Result, bail, ensure};
use bstr::ByteSlice;
use fs_err as fs;
use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

const UNFINISHED: [(&str, &str); 3] =
    [("MERGE_HEAD", "merge"), ("CHERRY_PICK_HEAD", "cherry-pick"), ("REVERT_HEAD", "revert")];

const SCRATCH_PREFIX: &str = ".factory-scratch-";

/// A line of `git status`.
struct Entry {
    path: PathBuf,
    /// As git spells it, from the root.
    name: PathBuf,
    state: State,
}

#[derive(PartialEq)]
enum State {
    Untracked,
    Changed,
    Deleted,
}

/// A copy of the index, for git to change while the user's stays as it is.
pub(super) struct ScratchIndex {
    pub(super) path: PathBuf,
    _removed_on_drop: TempDir,
}

impl Git {
    /// Every file that differs from HEAD: staged, unstaged or untracked.
    pub(crate) fn changed_files(&self) -> Result<BTreeSet<PathBuf>> {
        Ok(self.status()?.into_iter().map(|entry| entry.path).collect())
    }

    pub(crate) fn untracked_files(&self) -> Result<Vec<PathBuf>> {
        let entries = self.status()?.into_iter();
        Ok(entries.filter(|e| e.state == State::Untracked).map(|e| e.path).collect())
    }

    /// The files and whole directories that an ignore rule matches.
    pub(crate) fn ignored_paths(&self) -> Result<Vec<PathBuf>> {
        let args =
            ["status", "--porcelain", "-z", "--no-renames", "-unormal", "--ignored=matching"];
        let output = self.git(args).bytes()?;
        let names = records(&output).filter_map(|record| record.strip_prefix(b"!! "));
        names.map(|name| self.absolute(name)).collect()
    }

    pub(crate) fn is_dirty(&self) -> Result<bool> {
        Ok(!self.status()?.is_empty())
    }

    /// Stores the work tree as a tree object, touching neither the index nor any ref.
    pub(crate) fn snapshot(&self) -> Result<Oid> {
        let attempt = || {
            let index = self.scratch_index()?;
            let mut entries = self.status()?;
            entries.retain(|entry| self.is_readable(&entry.path));
            self.stage(&entries, &index.path)?;
            self.git(["write-tree"]).env("GIT_INDEX_FILE", &index.path).text().map(Oid)
        };
        // Another run's agent may remove or shorten a file just as git reads it.
        attempt().or_else(|_| attempt()).or_else(|_| attempt())
    }

    /// Commits all of `files` as they are now. Whatever else is staged stays staged.
    pub(crate) fn commit_all(&self, files: &BTreeSet<&Path>, message: &str) -> Result<Oid> {
        for (head, action) in UNFINISHED {
            ensure!(self.rev(head)?.is_none(), "a commit would conclude the {action} in progress");
        }
        let mut entries = self.status()?;
        entries.retain(|entry| files.contains(entry.path.as_path()));
        self.stage(&entries, &self.private_file("index")?)?;

        // What `git commit --only` does, but that fails on a file that has become a directory.
        let index = self.scratch_index()?;
        self.git(["read-tree"])
            .args(if self.rev("HEAD")?.is_some() { &["--reset", "HEAD"][..] } else { &["--empty"] })
            .env("GIT_INDEX_FILE", &index.path)
            .bytes()?;
        self.stage(&entries, &index.path)?;
        self.git(["commit", "--quiet", "--cleanup=whitespace", &format!("--message={message}")])
            .env("GIT_INDEX_FILE", &index.path)
            .bytes()?;
        self.rev("HEAD")?.context("git made no commit")
    }

    pub(super) fn scratch_index(&self) -> Result<ScratchIndex> {
        let dir = tempfile::Builder::new().prefix(SCRATCH_PREFIX).tempdir()?;
        // The temporary directory may lie in the work tree, where a hook runs `git add -A`.
        fs::write(dir.path().join(".gitignore"), "*\n")?;
        let path = dir.path().join("index");
        match fs::File::open(self.private_file("index")?) {
            Ok(mut index) => {
                let mut copy = fs::File::create(&path)?;
                std::io::copy(&mut index, &mut copy)?;
                // By this time git knows which files are too new to judge by their own.
                copy.file().set_modified(index.metadata()?.modified()?)?;
            }
            // A new repository has none yet.
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(error.into()),
        }
        Ok(ScratchIndex { path, _removed_on_drop: dir })
    }

    fn status(&self) -> Result<Vec<Entry>> {
        let args = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"];
        let mut entries = Vec::new();
        for record in records(&self.git(args).bytes()?) {
            let (state, name) = match record {
                [b'?', b'?', b' ', name @ ..] => (State::Untracked, name),
                // In a conflict, `D` speaks of a side of the merge rather than the work tree.
                [b'D', b' ', b' ', name @ ..]
                | [b' ' | b'M' | b'T' | b'A', b'D', b' ', name @ ..] => (State::Deleted, name),
                [_, _, b' ', name @ ..] => (State::Changed, name),
                _ => bail!("git status printed {:?}", record.as_bstr()),
            };
            let path = self.absolute(name)?;
            // git leaves out a nested repository of its own kind by itself.
            if state == State::Untracked && foreign::owns(&path, &self.root) {
                continue;
            }
            // Another run's scratch directory is briefly without its `.gitignore`.
            let is_scratch = name.split_str("/").any(|step| step.starts_with_str(SCRATCH_PREFIX));
            if !is_scratch && !self.overlooked.iter().any(|overlooked| path.starts_with(overlooked))
            {
                entries.push(Entry { path, name: name.to_path()?.to_owned(), state });
            }
        }
        Ok(entries)
    }

    /// Brings `entries` up to date in `index`. Unlike `git add`, this takes names, not patterns.
    fn stage(&self, entries: &[Entry], index: &Path) -> Result<()> {
        let (gone, present): (Vec<_>, _) = entries.iter().partition(|e| e.state == State::Deleted);
        for (entries, action) in [(gone, "--force-remove"), (present, "--add")] {
            if !entries.is_empty() {
                self.git(["update-index", action, "--remove", "--replace", "-z", "--stdin"])
                    .env("GIT_INDEX_FILE", index)
                    .feed(entries.iter().map(|entry| entry.name.as_path()))?
                    .bytes()?;
            }
        }
        Ok(())
    }

    /// One file that belongs to someone else should not stop a run.
    fn is_readable(&self, path: &Path) -> bool {
        let is_file = path.symlink_metadata().is_ok_and(|found| found.is_file());
        match is_file.then(|| fs::File::open(path)) {
            Some(Err(error)) if error.kind() == ErrorKind::PermissionDenied => {
                if self.warned_of.borrow_mut().insert(path.to_owned()) {
                    self.cx.warn("UNREADABLE", error);
                }
                false
            }
            _ => true,
        }
    }
}
