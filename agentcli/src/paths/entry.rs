//! Whether a directory entry exists, without following it.

use std::path::Path;

/// Whether anything is at `path`. Unlike `Path::exists`, this counts a dangling symlink.
pub(crate) fn entry_exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Whether `dir` holds anything called `name`, even a dangling symlink.
pub(crate) fn has_entry(dir: &Path, name: &str) -> bool {
    entry_exists(&dir.join(name))
}
