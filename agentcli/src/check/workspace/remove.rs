//! Removing a file or a tree, whatever its permissions are.

#[cfg(unix)]
use std::os::unix::fs::PermissionsExt as _;
use std::path::Path;
use std::{fs, io};

/// Removes whatever is at `path`, if anything is, without following symlinks.
pub(super) fn remove_all(path: &Path) -> io::Result<()> {
    let Ok(metadata) = path.symlink_metadata() else { return Ok(()) };
    if metadata.is_dir() { remove_tree(path) } else { remove_file_or_symlink(path) }
}

fn remove_file_or_symlink(path: &Path) -> io::Result<()> {
    let result = fs::remove_file(path);
    // On Windows, a symlink to a directory is removed as a directory.
    if result.is_err() && fs::remove_dir(path).is_ok() {
        return Ok(());
    }
    result
}

fn remove_tree(dir: &Path) -> io::Result<()> {
    if fs::remove_dir_all(dir).is_ok() {
        return Ok(());
    }

    // This directory, or one inside it, may be read-only.
    #[cfg(unix)]
    fs::set_permissions(dir, fs::Permissions::from_mode(0o700))?;
    for entry in fs::read_dir(dir)? {
        remove_all(&entry?.path())?;
    }
    fs::remove_dir(dir)
}
