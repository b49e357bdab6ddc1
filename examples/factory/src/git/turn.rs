//! Locks by which runs take turns.

use super::Git;
use super::invoke::{Invoke, line};
use agentcli::Context;
use anyhow::Result;
use fs_err::OpenOptions;
use fs4::FileExt;
use std::fs::File;
use std::path::Path;

/// Held until it is dropped. If the run is killed instead, its children hold it until they end, so
/// that the next run cannot take their edits for its own.
pub(crate) struct Turn {
    file: File,
    cx: Context,
}

impl Git {
    /// A run that switches branch or commits needs the work tree `alone`; others can share it.
    pub(crate) fn wait_for_work_tree(&self, alone: bool) -> Result<Turn> {
        let path = self.private_file("factory-turn")?;
        self.take_turn(&path, alone, "another run in this work tree, or the agent of a killed one")
    }

    /// The right to create a branch. All the worktrees of a repository share its branches.
    pub(crate) fn wait_for_branches(&self) -> Result<Turn> {
        let shared = self.absolute(line(&self.git(["rev-parse", "--git-common-dir"]).bytes()?))?;
        self.take_turn(&shared.join("factory-branches"), true, "another run to create its branch")
    }

    fn take_turn(&self, path: &Path, alone: bool, holder: &str) -> Result<Turn> {
        let file = OpenOptions::new().create(true).truncate(false).write(true).open(path)?;
        let file = inheritable(file.into_file())?;
        let at_once =
            if alone { FileExt::try_lock(&file) } else { FileExt::try_lock_shared(&file) };
        if at_once.is_err() {
            // By the file, `fuser` finds what is left of a killed run.
            eprintln!("waiting for {holder} (it has locked {})", path.display());
            self.cx.progress(0, None, "waiting for another run");
            if alone { FileExt::lock(&file) } else { FileExt::lock_shared(&file) }?;
        }
        Ok(Turn { file, cx: self.cx.clone() })
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        // This takes it from the children too: a build daemon must not hold it for good. But those
        // of a cancelled run may still be writing, and are about to be killed.
        if !self.cx.cancelled() {
            let _ = FileExt::unlock(&self.file);
        }
    }
}

#[cfg(unix)]
fn inheritable(file: File) -> std::io::Result<File> {
    use rustix::io::{FdFlags, fcntl_dupfd_cloexec, fcntl_setfd};
    /// Shell scripts use the lower numbers as their own.
    const LOWEST: i32 = 32;
    let copy = fcntl_dupfd_cloexec(file, LOWEST)?;
    fcntl_setfd(&copy, FdFlags::empty())?;
    Ok(copy.into())
}

/// On Windows a lock belongs to the process that took it.
#[cfg(not(unix))]
#[expect(clippy::unnecessary_wraps, reason = "it can fail on Unix")]
fn inheritable(file: File) -> std::io::Result<File> {
    Ok(file)
}
