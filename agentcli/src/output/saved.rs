//! Private temporary files, for what does not fit in an answer.

use crate::{paths, sys};
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, io};

/// Is told of each file that is kept. A server sets it, so as to bound their total.
pub(crate) static KEEPER: OnceLock<fn(&Path)> = OnceLock::new();
static CHOSEN_DIR: OnceLock<PathBuf> = OnceLock::new();

/// A new file that only the user can read. It is removed again unless it is kept.
pub(crate) struct TempFile {
    file: File,
    path: Option<PathBuf>,
}

impl TempFile {
    pub(crate) fn create(extension: &str) -> io::Result<Self> {
        let path = new_path(extension);
        Ok(Self { file: sys::create_private(&path)?, path: Some(path) })
    }

    /// A file that is gone once it is closed, even if this process is killed.
    pub(crate) fn nameless() -> io::Result<File> {
        Self::create("bin")?.file.try_clone()
    }

    pub(crate) fn as_file(&self) -> &File {
        &self.file
    }

    pub(crate) fn keep(mut self) -> PathBuf {
        let path = self.path.take().unwrap_or_default();
        KEEPER.get().inspect(|record| record(&path));
        path
    }
}

impl Drop for TempFile {
    fn drop(&mut self) {
        let _ = self.path.as_ref().map(fs::remove_file);
    }
}

/// Has this process save in `dir`, whatever its environment says.
pub(crate) fn save_in(dir: PathBuf) {
    let _ = CHOSEN_DIR.set(dir);
}

pub(crate) fn temp_dir() -> PathBuf {
    let usual = || paths::attach(&env::current_dir().unwrap_or_default(), &env::temp_dir());
    CHOSEN_DIR.get().cloned().unwrap_or_else(usual)
}

/// Where a file would be saved now.
pub(crate) fn new_path(extension: &str) -> PathBuf {
    temp_dir().join(format!("agentcli-{:016x}.{extension}", RandomState::new().hash_one(())))
}
