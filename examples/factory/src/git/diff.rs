//! The difference between two trees, or a tree and the work tree.

use super::invoke::{Invoke, records};
use super::work_tree::ScratchIndex;
use super::{Git, Oid};
use agentcli::Command;
use anyhow::{Result, bail};
use bstr::ByteSlice;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::path::PathBuf;

pub(crate) struct Diff<'a> {
    git: &'a Git,
    from: &'a Oid,
    to: Option<&'a Oid>,
    /// `git diff` refreshes the index even when told to take no optional locks.
    index: ScratchIndex,
}

#[derive(Serialize)]
pub(crate) struct Change {
    pub(crate) path: PathBuf,
    pub(crate) kind: ChangeKind,
    /// In lines; null for a binary file.
    pub(crate) insertions: Option<u32>,
    pub(crate) deletions: Option<u32>,
}

/// A rename is one file deleted and another added.
#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ChangeKind {
    Added,
    Modified,
    Deleted,
}

/// Lines inserted and deleted.
type Counts = (Option<u32>, Option<u32>);

impl Git {
    /// With no `to`, the tracked files of the work tree.
    pub(crate) fn diff<'a>(&'a self, from: &'a Oid, to: Option<&'a Oid>) -> Result<Diff<'a>> {
        Ok(Diff { git: self, from, to, index: self.scratch_index()? })
    }
}

impl Diff<'_> {
    pub(crate) fn files(&self) -> Result<Vec<Change>> {
        let counts = self.counts()?;
        let output = self.command(&["--name-status", "-z"]).bytes()?;
        let (mut records, mut changes) = (records(&output), Vec::new());
        while let (Some(letter), Some(name)) = (records.next(), records.next()) {
            let kind = match letter {
                b"A" => ChangeKind::Added,
                b"D" => ChangeKind::Deleted,
                _ => ChangeKind::Modified,
            };
            let path = self.git.absolute(name)?;
            let (insertions, deletions) = counts.get(&path).copied().unwrap_or_default();
            changes.push(Change { path, kind, insertions, deletions });
        }
        Ok(changes)
    }

    fn counts(&self) -> Result<HashMap<PathBuf, Counts>> {
        let number = |field: &[u8]| field.to_str().ok()?.parse().ok();
        let mut counts = HashMap::new();
        for record in records(&self.command(&["--numstat", "-z"]).bytes()?) {
            let fields: Vec<_> = record.splitn_str(3, "\t").collect();
            let [inserted, deleted, name] = fields[..] else {
                bail!("git diff printed {:?}", record.as_bstr());
            };
            counts.insert(self.git.absolute(name)?, (number(inserted), number(deleted)));
        }
        Ok(counts)
    }

    pub(crate) fn stat(&self) -> Result<String> {
        self.command(&["--stat=100"]).text()
    }

    /// A patch that `git apply` takes.
    pub(crate) fn text(&self) -> Result<Vec<u8>> {
        self.command(&["--binary", "--unified=3", "--src-prefix=a/", "--dst-prefix=b/"]).bytes()
    }

    fn command(&self, format: &[&str]) -> Command {
        // The user's config must not change the format.
        let mut git = self.git.git(["diff", "--no-color", "--no-ext-diff", "--no-textconv"]);
        git.args(["--no-renames", "--submodule=short"]).args(format);
        git.arg(&**self.from).args(self.to.map(|to| &**to)).arg("--");
        git.env("GIT_INDEX_FILE", &self.index.path);
        git
    }
}
