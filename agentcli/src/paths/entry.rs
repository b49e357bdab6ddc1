//! A directory's entries, without following any.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

/// Whether anything is at `path`. Unlike `Path::exists`, this counts a dangling symlink.
pub(crate) fn entry_exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Whether `dir` holds anything called `name`, even a dangling symlink.
pub(crate) fn has_entry(dir: &Path, name: &str) -> bool {
    entry_exists(&dir.join(name))
}

/// The names in `dir`, or none if it cannot be read.
pub(crate) fn sorted_names(dir: &Path) -> Vec<OsString> {
    let Ok(entries) = fs::read_dir(dir) else { return Vec::new() };
    let mut names: Vec<_> = entries.flatten().map(|entry| entry.file_name()).collect();
    names.sort_unstable();
    names
}
