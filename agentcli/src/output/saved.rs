//! Private temporary files, for what does not fit in an answer.

use crate::{paths, sys};
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::{env, io};

/// Is told of each file that is kept. A server sets it, so as to bound their total.
#[cfg(feature = "mcp")]
pub(crate) static KEEPER: std::sync::OnceLock<fn(&std::path::Path)> = std::sync::OnceLock::new();

/// A new file that only the user can read. It is removed again unless it is kept.
pub(crate) struct Scratch {
    file: File,
    path: Option<PathBuf>,
}

impl Scratch {
    pub(crate) fn create(extension: &str) -> io::Result<Self> {
        let name = format!("agentcli-{:016x}.{extension}", RandomState::new().hash_one(()));
        let path = temp_dir().join(name);
        Ok(Self { file: sys::create_private(&path)?, path: Some(path) })
    }

    pub(crate) fn as_file(&self) -> &File {
        &self.file
    }

    pub(crate) fn keep(mut self) -> PathBuf {
        let path = self.path.take().unwrap_or_default();
        #[cfg(feature = "mcp")]
        KEEPER.get().inspect(|record| record(&path));
        path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = self.path.as_ref().map(fs::remove_file);
    }
}

pub(super) fn temp_dir() -> PathBuf {
    paths::attach(&env::current_dir().unwrap_or_default(), &env::temp_dir())
}
