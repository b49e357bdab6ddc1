//! The temporary directory that a protected worker has for itself.

use crate::output::saved;
use crate::sys::{self, WriteRules};
use std::fs;
use std::path::PathBuf;

pub(super) struct PrivateDir {
    /// Where the worker saves an answer. It stays if it holds one.
    pub(super) top: PathBuf,
    /// The worker's `TMPDIR`. It is `top` itself if no answer will be saved.
    pub(super) scratch: PathBuf,
    /// What the worker leaves in `scratch` is to stay.
    is_kept: bool,
}

impl PrivateDir {
    pub(super) fn create(holds_answers: bool) -> Option<Self> {
        let top = saved::new_path("d");
        sys::create_private_dir(&top).ok()?;
        let scratch = if holds_answers { top.join("tmp") } else { top.clone() };
        let dir = Self { top, scratch, is_kept: false };
        if holds_answers {
            fs::create_dir(&dir.scratch).ok()?;
        }
        Some(dir)
    }

    /// Every path into it holds this, and no other path does.
    pub(super) fn name(&self) -> String {
        self.top.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(super) fn keep(&mut self) {
        self.is_kept = true;
    }
}

impl Drop for PrivateDir {
    fn drop(&mut self) {
        // It is usually empty.
        if fs::remove_dir(&self.scratch).is_err() && !self.is_kept {
            WriteRules::remove_tree(&self.scratch);
        }
        let _ = fs::remove_dir(&self.top);
    }
}
