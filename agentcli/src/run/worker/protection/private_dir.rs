//! The temporary directory that a protected worker has for itself.

use crate::output::saved;
use crate::sys::{self, WriteRules};
use std::fs;
use std::path::PathBuf;

/// A directory that is removed when this is dropped, unless it holds something that must stay.
pub(super) struct PrivateDir {
    /// The directory itself. The worker saves an answer here, and a saved answer always stays.
    pub(super) root: PathBuf,
    /// The worker's `TMPDIR`: either `root`, or a directory in it.
    pub(super) scratch: PathBuf,
    /// What the worker leaves in `scratch` stays too.
    is_kept: bool,
}

impl PrivateDir {
    /// Creates a directory that is all scratch space.
    pub(super) fn for_scratch() -> Option<Self> {
        let root = saved::new_path("d");
        sys::create_private_dir(&root).ok()?;
        Some(Self { scratch: root.clone(), root, is_kept: false })
    }

    /// Creates a directory whose scratch space can be removed without removing a saved answer.
    pub(super) fn for_scratch_and_answers() -> Option<Self> {
        let mut dir = Self::for_scratch()?;
        dir.scratch = dir.root.join("tmp");
        fs::create_dir(&dir.scratch).ok()?;
        Some(dir)
    }

    /// The directory's name. It is random, so only a path into the directory contains it.
    pub(super) fn name(&self) -> String {
        let name = self.root.file_name().expect("`saved::new_path` ends in a file name");
        name.to_string_lossy().into_owned()
    }

    pub(super) fn keep(&mut self) {
        self.is_kept = true;
    }
}

impl Drop for PrivateDir {
    fn drop(&mut self) {
        // The scratch space is usually empty, and then one system call removes it.
        let is_removed = fs::remove_dir(&self.scratch).is_ok();
        if !is_removed && !self.is_kept {
            WriteRules::remove_private_dir(&self.scratch);
        }
        // This fails, as it should, if anything has stayed.
        let _ = fs::remove_dir(&self.root);
    }
}
