//! Joining a path to a base so that it names what the kernel would find from there.

use super::{PathFault, has_entry};
use crate::sys;
use std::path::{self, Component, Path, PathBuf};

pub(crate) fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether `given` names the same file from any directory.
pub(crate) fn is_in_full(given: &Path) -> bool {
    given.is_absolute() || given.starts_with("~")
}

/// Whether a program's name is a path, rather than something to look for on `PATH`.
pub(crate) fn has_directory(program: &Path) -> bool {
    program.parent().is_some_and(|dir| !dir.as_os_str().is_empty())
}

/// As [`attach`], for a path of the command's own. An empty one stays empty, so that the system
/// refuses it: it is usually a name that was left out, and must not mean all of `base`.
pub(crate) fn resolve(base: &Path, path: &Path) -> PathBuf {
    if path.as_os_str().is_empty() { PathBuf::new() } else { attach(base, path) }
}

/// The relative path that leads from the physical `dir` to `path`.
pub(crate) fn relative(dir: &Path, path: &Path) -> Option<PathBuf> {
    let mut way_up = PathBuf::new();
    for shared in dir.ancestors() {
        if let Ok(way_down) = path.strip_prefix(shared) {
            return Some(way_up.iter().chain(way_down).collect());
        }
        way_up.push("..");
    }
    None
}

/// Joins as text and drops `.`, without touching the disk. An absolute `path` is kept as it is.
pub(crate) fn attach(base: &Path, path: &Path) -> PathBuf {
    if path.is_absolute() {
        return path.to_owned();
    }
    let mut joined = start(base, path);
    joined.extend(steps(base, path));
    if ends_in_separator(path) && path.file_name().is_some() {
        joined.push("");
    }
    joined
}

/// `path` with `.` and `..` taken as text: where it would lead if nothing were a link.
pub(crate) fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for step in path.components() {
        match step {
            Component::CurDir => {}
            Component::ParentDir => _ = tidied.pop(),
            step => tidied.push(step),
        }
    }
    tidied
}

/// Makes a path that came from outside absolute.
///
/// A `~` is refused if any directory in `globbed_in` has an entry of that name, which a shell's
/// `*` may have produced.
pub(crate) fn locate(
    base: &Path,
    given: &Path,
    globbed_in: &[&Path],
) -> Result<PathBuf, PathFault> {
    let expanded = expand(given, globbed_in)?;
    let path = expanded.as_deref().unwrap_or(given);
    let mut located = start(base, path);
    for step in steps(base, path) {
        match step {
            Component::ParentDir => located = parent(&located)?,
            step => located.push(step),
        }
    }
    if !located.is_absolute() {
        return Err(PathFault::DriveRelative(located));
    }
    // The separator makes a link mean its target, and a new name mean a directory.
    if ends_in_separator(given) && !located.symlink_metadata().is_ok_and(|found| found.is_dir()) {
        located.push("");
    }
    Ok(located)
}

/// Refuses what is no path, and replaces a leading `~`.
pub(crate) fn expand(given: &Path, globbed_in: &[&Path]) -> Result<Option<PathBuf>, PathFault> {
    match given.as_os_str().as_encoded_bytes() {
        [] => Err(PathFault::Empty),
        [b'-'] => Err(PathFault::Dash),
        bytes if bytes.contains(&0) => Err(PathFault::HoldsNul),
        bytes if has_scheme(bytes) => Err(PathFault::Url(given.display().to_string())),
        [b'~', ..] => {
            let Ok(rest) = given.strip_prefix("~") else { return Ok(None) };
            if let Some(dir) = globbed_in.iter().find(|dir| has_entry(dir, "~")) {
                return Err(PathFault::AmbiguousTilde(dir.join("~")));
            }
            let home = sys::home_dir().filter(|home| home.is_absolute());
            Ok(Some(home.ok_or(PathFault::NoHome)?.join(rest)))
        }
        _ => Ok(None),
    }
}

/// A copy of `base` with room for `path`.
fn start(base: &Path, path: &Path) -> PathBuf {
    let mut start = PathBuf::with_capacity(base.as_os_str().len() + path.as_os_str().len() + 1);
    start.push(base);
    start
}

/// The components that lead from `base` to `path`.
fn steps<'a>(base: &'a Path, path: &'a Path) -> impl Iterator<Item = Component<'a>> {
    path.components().filter(move |step| match step {
        Component::CurDir => false,
        // On Windows `C:name` continues from the base, if the base is on that drive.
        Component::Prefix(_) => path.has_root() || base.components().next() != Some(*step),
        _ => true,
    })
}

fn parent(dir: &Path) -> Result<PathBuf, PathFault> {
    let mut parent = if cfg!(windows) {
        // Windows itself takes `..` as text.
        dir.to_owned()
    } else {
        enter(dir)?
    };
    parent.pop();
    Ok(parent)
}

/// Checks that a process could stand in `dir`.
pub(crate) fn check_searchable(dir: &Path) -> Result<(), PathFault> {
    // Looking up `.` inside it needs exactly what `chdir` would.
    match dir.join(".").metadata() {
        Ok(found) if found.is_dir() => Ok(()),
        Ok(_) => Err(PathFault::NotDirectory(dir.to_owned())),
        Err(error) => Err(PathFault::from_io(dir, error)),
    }
}

/// Where a process would physically be after entering `dir`.
pub(super) fn enter(dir: &Path) -> Result<PathBuf, PathFault> {
    check_searchable(dir)?;
    sys::canonicalize(dir).map_err(|error| PathFault::from_io(dir, error))
}

pub(crate) fn ends_in_separator(path: &Path) -> bool {
    let bytes = path.as_os_str().as_encoded_bytes();
    let bytes = bytes.strip_suffix(b".").unwrap_or(bytes);
    bytes.last().is_some_and(|&last| path::is_separator(last.into()))
}

fn has_scheme(bytes: &[u8]) -> bool {
    let in_scheme = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
    let length = bytes.iter().take_while(in_scheme).count();
    // One letter is a Windows drive.
    length > 1 && bytes[0].is_ascii_alphabetic() && bytes[length..].starts_with(b"://")
}
