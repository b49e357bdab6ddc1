//! Following symlinks to where a path really leads, even if its end does not exist yet.

use super::lexical::ends_in_separator;
use crate::sys;
use std::path::{Component, Path, PathBuf};

/// As many symlinks as Linux follows in one lookup.
const MOST_LINKS: usize = 40;

/// The physical path that writing to the absolute `path` would reach. `None` if its symlinks form a
/// loop. Unlike `fs::canonicalize`, this works for a path that does not exist.
pub(crate) fn resolve_symlinks(path: &Path) -> Option<PathBuf> {
    let mut links_left = MOST_LINKS;
    let followed = follow_links(PathBuf::new(), path, &mut links_left)?;
    if sys::PATHS_HAVE_ONE_SPELLING {
        return Some(followed);
    }
    Some(canonicalize_existing_part(&followed).unwrap_or(followed))
}

/// Whether writing to the absolute `path` would land in `dir` or beneath it.
pub(crate) fn lies_under(path: &Path, dir: &Path) -> bool {
    let Some(path) = resolve_symlinks(path) else { return false };
    let Some(dir) = resolve_symlinks(dir) else { return false };
    path.starts_with(dir)
}

/// Rewrites the absolute `path` to start with the physical `dir`, if it enters `dir` under another
/// name, as through a symlink.
///
/// A symlink inside `dir` is not followed, and nor is a symlink that `path` ends in.
pub(crate) fn respell_under(dir: &Path, path: &Path) -> Option<PathBuf> {
    // `components().as_path()` drops a final separator, which would hide a symlink.
    let mut prefixes: Vec<_> = path.components().as_path().ancestors().collect();
    if sys::PATHS_HAVE_ONE_SPELLING && !prefixes.iter().any(|prefix| prefix.is_symlink()) {
        return None;
    }
    if path.is_symlink() {
        prefixes.remove(0);
    }

    // The shortest prefix that reaches `dir` is replaced, so that the symlinks after it remain.
    for prefix in prefixes.into_iter().rev() {
        let Ok(mut respelt) = sys::canonicalize(prefix) else { continue };
        if !respelt.starts_with(dir) {
            continue;
        }
        respelt.extend(path.strip_prefix(prefix).ok()?);
        if ends_in_separator(path) && prefix != path {
            respelt.push("");
        }
        return Some(respelt);
    }
    None
}

/// Walks `path` from `current`, following every symlink, dangling or not. `None` for a loop.
fn follow_links(mut current: PathBuf, path: &Path, links_left: &mut usize) -> Option<PathBuf> {
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = current.pop(),
            Component::Prefix(_) | Component::RootDir => current.push(component),
            Component::Normal(name) => match current.join(name).read_link() {
                Ok(target) => {
                    *links_left = links_left.checked_sub(1)?;
                    current =
                        follow_links(current, sys::strip_verbatim_prefix(&target), links_left)?;
                }
                Err(_) => current.push(name),
            },
        }
    }
    Some(current)
}

/// Spells the longest existing prefix of `path` as the disk does, where names ignore case or have
/// short forms.
fn canonicalize_existing_part(path: &Path) -> Option<PathBuf> {
    for prefix in path.ancestors() {
        if let Ok(mut canonical) = sys::canonicalize(prefix) {
            canonical.extend(path.strip_prefix(prefix).ok()?);
            return Some(canonical);
        }
    }
    None
}
