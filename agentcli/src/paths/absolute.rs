//! Making a caller's path absolute, so that it names what the kernel would find from the base.

use super::entry::has_entry;
use super::fault::PathFault;
use super::lexical::{components_to_join, copy_with_room_for, ends_in_separator};
use crate::sys;
use std::path::{Component, Path, PathBuf};

/// Makes `given` absolute, starting from `base`.
///
/// A leading `~` is replaced, as [`expand_tilde`] does with `glob_dirs`. A `..` is looked up on the
/// disk, because it may follow a symlink. Other symlinks are kept, and the path need not exist.
pub(crate) fn make_absolute(
    base: &Path,
    given: &Path,
    glob_dirs: &[&Path],
) -> Result<PathBuf, PathFault> {
    let expanded = expand_tilde(given, glob_dirs)?;
    let path = expanded.as_deref().unwrap_or(given);

    let mut absolute = copy_with_room_for(base, path);
    for component in components_to_join(base, path) {
        match component {
            Component::ParentDir => absolute = parent_dir(&absolute)?,
            component => absolute.push(component),
        }
    }
    if !absolute.is_absolute() {
        return Err(PathFault::DriveRelative(absolute));
    }

    // A final separator makes a symlink mean its target, and a new name mean a directory.
    if ends_in_separator(given) && !is_real_directory(&absolute) {
        absolute.push("");
    }
    Ok(absolute)
}

/// Replaces a leading `~` with the home directory. Returns `None` if `given` has no such `~`.
///
/// # Errors
///
/// Fails if `given` is no path at all, such as a URL or the empty string.
///
/// Also fails for a `~` if one of `glob_dirs` has an entry of that name. They are the directories in
/// which the caller's shell may have expanded a `*`, so the `~` could mean that entry.
pub(crate) fn expand_tilde(
    given: &Path,
    glob_dirs: &[&Path],
) -> Result<Option<PathBuf>, PathFault> {
    check_is_path(given)?;
    let Some(below_home) = strip_tilde(given) else { return Ok(None) };

    if let Some(dir) = glob_dirs.iter().find(|dir| has_entry(dir, "~")) {
        return Err(PathFault::AmbiguousTilde(dir.join("~")));
    }
    match sys::home_dir() {
        Some(home) if home.is_absolute() => Ok(Some(home.join(below_home))),
        _ => Err(PathFault::NoHome),
    }
}

/// Checks that a process could make `dir` its current directory.
pub(crate) fn check_searchable(dir: &Path) -> Result<(), PathFault> {
    // Looking up `.` inside the directory needs exactly what `chdir` would.
    match dir.join(".").metadata() {
        Ok(metadata) if metadata.is_dir() => Ok(()),
        Ok(_) => Err(PathFault::NotDirectory(dir.to_owned())),
        Err(error) => Err(PathFault::from_io(dir, error)),
    }
}

/// The physical directory that a process would be in after `chdir(dir)`.
pub(super) fn canonicalize_dir(dir: &Path) -> Result<PathBuf, PathFault> {
    check_searchable(dir)?;
    sys::canonicalize(dir).map_err(|error| PathFault::from_io(dir, error))
}

fn check_is_path(given: &Path) -> Result<(), PathFault> {
    match given.as_os_str().as_encoded_bytes() {
        [] => Err(PathFault::Empty),
        [b'-'] => Err(PathFault::Dash),
        bytes if bytes.contains(&0) => Err(PathFault::HoldsNul),
        bytes if has_url_scheme(bytes) => Err(PathFault::Url(given.display().to_string())),
        _ => Ok(()),
    }
}

fn has_url_scheme(bytes: &[u8]) -> bool {
    let can_be_in_scheme = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
    let length = bytes.iter().take_while(can_be_in_scheme).count();
    match bytes.split_at(length) {
        // A single letter is a Windows drive.
        ([] | [_], _) => false,
        ([first, ..], after_scheme) => {
            first.is_ascii_alphabetic() && after_scheme.starts_with(b"://")
        }
    }
}

/// What follows the first component of `given`, if that component is `~`.
fn strip_tilde(given: &Path) -> Option<&Path> {
    // Testing the first byte spares most paths the cost of being parsed.
    match given.as_os_str().as_encoded_bytes() {
        [b'~', ..] => given.strip_prefix("~").ok(),
        _ => None,
    }
}

/// The directory that the system takes `dir/..` to mean.
fn parent_dir(dir: &Path) -> Result<PathBuf, PathFault> {
    // Windows takes `..` as text, but Unix goes up from wherever a symlink leads.
    let mut parent = if cfg!(windows) { dir.to_owned() } else { canonicalize_dir(dir)? };
    parent.pop();
    Ok(parent)
}

/// Whether `path` is a directory, and not a symlink to one.
fn is_real_directory(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir())
}
