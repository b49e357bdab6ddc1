//! Examining and joining paths as text. Nothing here touches the disk.

use std::path::{self, Component, Path, PathBuf};

/// Whether `path` is `-`, the usual name for stdin or stdout.
pub(crate) fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether `given` is absolute or starts at `~`, and so names the same file from any directory.
pub(crate) fn is_absolute_or_tilde(given: &Path) -> bool {
    given.is_absolute() || given.starts_with("~")
}

/// Whether a program's name is a path, rather than something to look for on `PATH`.
pub(crate) fn has_directory_part(program: &Path) -> bool {
    program.parent().is_some_and(|dir| !dir.as_os_str().is_empty())
}

/// Whether `path` ends in `/` or `/.`. `Path::components` hides both endings.
pub(crate) fn ends_in_separator(path: &Path) -> bool {
    let bytes = path.as_os_str().as_encoded_bytes();
    let bytes = bytes.strip_suffix(b".").unwrap_or(bytes);
    bytes.last().is_some_and(|&last| path::is_separator(last.into()))
}

/// Joins `path` to `base`, dropping each `.` but keeping each `..` and a final separator. An
/// absolute `path` is returned unchanged.
pub(crate) fn join_lexically(base: &Path, path: &Path) -> PathBuf {
    if path.is_absolute() {
        return path.to_owned();
    }
    let mut joined = copy_with_room_for(base, path);
    joined.extend(components_to_join(base, path));
    if ends_in_separator(path) && path.file_name().is_some() {
        joined.push("");
    }
    joined
}

/// Like [`join_lexically`], but an empty `path` stays empty, so that the system refuses it.
///
/// This is for a path that the author's code supplies. There an empty path is usually a name that
/// was left out, and must not come to mean all of `base`.
pub(crate) fn join_unless_empty(base: &Path, path: &Path) -> PathBuf {
    if path.as_os_str().is_empty() { PathBuf::new() } else { join_lexically(base, path) }
}

/// Removes each `.` and `..`. The result is where `path` would lead if nothing were a symlink.
pub(crate) fn normalize_lexically(path: &Path) -> PathBuf {
    let mut normalized = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = normalized.pop(),
            component => normalized.push(component),
        }
    }
    normalized
}

/// The relative path that leads from the physical `dir` to `path`. There is none between two
/// Windows drives.
pub(crate) fn relative_path(dir: &Path, path: &Path) -> Option<PathBuf> {
    let mut way_up = PathBuf::new();
    for ancestor in dir.ancestors() {
        if let Ok(way_down) = path.strip_prefix(ancestor) {
            return Some(way_up.iter().chain(way_down).collect());
        }
        way_up.push("..");
    }
    None
}

/// A copy of `base` that `path` can be pushed onto without another allocation.
pub(super) fn copy_with_room_for(base: &Path, path: &Path) -> PathBuf {
    let mut copy = PathBuf::with_capacity(base.as_os_str().len() + path.as_os_str().len() + 1);
    copy.push(base);
    copy
}

/// The components of `path` that must be pushed onto `base` to join the two.
pub(super) fn components_to_join<'a>(
    base: &'a Path,
    path: &'a Path,
) -> impl Iterator<Item = Component<'a>> {
    path.components().filter(move |component| match component {
        Component::CurDir => false,
        // On Windows `C:name` continues from the base, if the base is on that drive.
        Component::Prefix(_) => path.has_root() || base.components().next() != Some(*component),
        _ => true,
    })
}
