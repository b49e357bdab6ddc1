//! Resolving and joining paths that need not exist.

use crate::paths::normalize_lexically;
use crate::sys;
use std::path::{Path, PathBuf};

/// Linux's own limit for one path. It ends a loop of symlinks.
const MAX_SYMLINKS: u8 = 40;

/// The absolute `path` with every symlink followed, even one whose target does not exist yet.
pub(crate) fn resolve_symlinks(path: &Path) -> PathBuf {
    let mut symlinks_left = MAX_SYMLINKS;
    resolve_with_limit(path, &mut symlinks_left)
}

fn resolve_with_limit(path: &Path, symlinks_left: &mut u8) -> PathBuf {
    if let Ok(existing) = sys::canonicalize(path) {
        return existing;
    }
    let Some(parent) = path.parent() else { return path.to_owned() };
    let Some(last_name) = path.iter().next_back() else { return path.to_owned() };

    let parent = resolve_with_limit(parent, symlinks_left);
    let path = parent.join(last_name);
    match path.read_link() {
        Ok(target) if *symlinks_left > 0 => {
            *symlinks_left -= 1;
            resolve_with_limit(&parent.join(target), symlinks_left)
        }
        _ => normalize_lexically(&path),
    }
}

/// Like `root.join(relative)`, but without a final separator when `relative` is empty.
pub(crate) fn join_relative(root: &Path, relative: &Path) -> PathBuf {
    root.components().chain(relative.components()).collect()
}
