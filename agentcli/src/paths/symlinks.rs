//! Where a path really leads, even when its end does not exist yet.

use super::lexical::ends_in_separator;
use crate::sys;
use std::path::{Component, Path, PathBuf};

/// As many links as Linux follows in one lookup.
const MAX_LINKS: usize = 40;

/// Where writing to the absolute `path` would land. `None` if its links form a loop.
pub(crate) fn physical(path: &Path) -> Option<PathBuf> {
    let followed = follow(PathBuf::new(), path, &mut { MAX_LINKS })?;
    let as_on_disk = |start: &Path| {
        let mut path = sys::canonicalize(start).ok()?;
        path.extend(followed.strip_prefix(start).ok()?);
        Some(path)
    };
    let respelt = followed.ancestors().filter(|_| !sys::HAS_ONE_SPELLING).find_map(as_on_disk);
    respelt.or(Some(followed))
}

/// Whether writing to the absolute `path` would land in `dir` or beneath it.
pub(crate) fn lies_under(path: &Path, dir: &Path) -> bool {
    matches!((physical(path), physical(dir)), (Some(path), Some(dir)) if path.starts_with(&dir))
}

/// The absolute `path` as it is spelt from the physical `dir`, if it gets there by another way. No
/// link inside `dir` is followed, and nor is one that `path` ends in.
pub(crate) fn spelt_from(dir: &Path, path: &Path) -> Option<PathBuf> {
    let mut starts: Vec<_> = path.components().as_path().ancestors().collect();
    if sys::HAS_ONE_SPELLING && !starts.iter().any(|start| start.is_symlink()) {
        return None;
    }
    if path.is_symlink() {
        starts.remove(0);
    }
    starts.into_iter().rev().find_map(|start| {
        let mut spelt = sys::canonicalize(start).ok().filter(|real| real.starts_with(dir))?;
        spelt.extend(path.strip_prefix(start).ok()?);
        if ends_in_separator(path) && start != path {
            spelt.push("");
        }
        Some(spelt)
    })
}

/// Walks `path` from `at`, following every link, dangling or not. `None` for a loop.
fn follow(mut at: PathBuf, path: &Path, links_left: &mut usize) -> Option<PathBuf> {
    for step in path.components() {
        match step {
            Component::CurDir => {}
            Component::ParentDir => _ = at.pop(),
            Component::Prefix(_) | Component::RootDir => at.push(step),
            Component::Normal(name) => match at.join(name).read_link() {
                Ok(target) => {
                    *links_left = links_left.checked_sub(1)?;
                    at = follow(at, sys::simplified(&target), links_left)?;
                }
                Err(_) => at.push(name),
            },
        }
    }
    Some(at)
}
