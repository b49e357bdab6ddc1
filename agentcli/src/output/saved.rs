//! Private temporary files, for what does not fit in an answer.

use crate::{paths, sys};
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, io};

/// Is called with each file that is kept. A server sets it, so as to bound their total size.
pub(crate) static ON_KEEP: OnceLock<fn(&Path)> = OnceLock::new();
static CHOSEN_DIR: OnceLock<PathBuf> = OnceLock::new();

/// A new file that only the user can read. It is removed again unless it is kept.
pub(crate) struct TempFile {
    file: File,
    path: PathBuf,
    is_kept: bool,
}

impl TempFile {
    pub(crate) fn create(extension: &str) -> io::Result<Self> {
        let path = new_path(extension);
        Ok(Self { file: sys::create_private_file(&path)?, path, is_kept: false })
    }

    /// A file that is gone once it is closed, even if this process is killed.
    pub(crate) fn nameless() -> io::Result<File> {
        Self::create("bin")?.file.try_clone()
    }

    pub(crate) fn as_file(&self) -> &File {
        &self.file
    }

    pub(crate) fn keep(mut self) -> PathBuf {
        self.is_kept = true;
        if let Some(on_keep) = ON_KEEP.get() {
            on_keep(&self.path);
        }
        self.path.clone()
    }
}

impl Drop for TempFile {
    fn drop(&mut self) {
        if !self.is_kept {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// Has this process save in `dir`, whatever its environment says.
pub(crate) fn save_in(dir: PathBuf) {
    let _ = CHOSEN_DIR.set(dir);
}

pub(crate) fn temp_dir() -> PathBuf {
    if let Some(dir) = CHOSEN_DIR.get() {
        return dir.clone();
    }
    // `TMPDIR` may be relative, and the caller must be told an absolute path. If the process's own
    // directory is gone, nothing can be made under it anyway.
    let own_directory = env::current_dir().unwrap_or_else(|_| PathBuf::new());
    paths::join_lexically(&own_directory, &env::temp_dir())
}

/// Where a file would be saved now.
pub(crate) fn new_path(extension: &str) -> PathBuf {
    let random = RandomState::new().hash_one(());
    temp_dir().join(format!("agentcli-{random:016x}.{extension}"))
}
