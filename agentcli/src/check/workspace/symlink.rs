//! Making symlinks in the copy that do not lead back to the real project.

use crate::check::path_rewrite::{ProjectPathRewriter, resolve_symlinks};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

/// Whether a symlink to `target`, in a directory `depth` levels below some root, is certain to stay
/// below that root.
pub(super) fn stays_within(target: &Path, depth: usize) -> bool {
    let mut levels_climbed = 0;
    let mut has_passed_name = false;
    for component in target.components() {
        match component {
            Component::CurDir => {}
            Component::Normal(_) => has_passed_name = true,
            // A `..` after a name could lead anywhere, since that name may be a symlink.
            Component::ParentDir if has_passed_name => return false,
            Component::ParentDir => levels_climbed += 1,
            Component::RootDir | Component::Prefix(_) => return false,
        }
    }
    levels_climbed <= depth
}

/// A directory to link to in place of `target`, if `target` lies above the real project.
///
/// The mirror has a symlink to each entry of `target`, except that the way down to the real project
/// leads to the copy.
pub(super) fn mirror_of_ancestor(
    target: &Path,
    rewriter: &ProjectPathRewriter,
) -> io::Result<Option<PathBuf>> {
    let ancestor = resolve_symlinks(target);
    if !rewriter.dirs.is_above_original(&ancestor) {
        return Ok(None);
    }

    // The project has one ancestor at each depth, so the depth serves as the mirror's name.
    let depth = ancestor.iter().count();
    let mirror = rewriter.dirs.temp_root.join("above").join(depth.to_string());
    if !mirror.exists() {
        build_mirror(&ancestor, &mirror, rewriter)?;
    }
    Ok(Some(mirror))
}

fn build_mirror(ancestor: &Path, mirror: &Path, rewriter: &ProjectPathRewriter) -> io::Result<()> {
    fs::create_dir_all(mirror)?;
    let Ok(entries) = fs::read_dir(ancestor) else { return Ok(()) };
    for entry in entries.flatten() {
        let real = entry.path();
        let target = match mirror_of_ancestor(&real, rewriter)? {
            Some(inner_mirror) => inner_mirror,
            None => rewriter.path_in_copy(&real).unwrap_or_else(|| real.clone()),
        };
        create_symlink(&target, &mirror.join(entry.file_name()), &real)?;
    }
    Ok(())
}

#[cfg(unix)]
pub(super) fn create_symlink(target: &Path, link: &Path, _real: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// Windows has two kinds of symlink, and `target` may not have been copied yet. So the kind is
/// taken from `real`, the path that `link` stands for.
#[cfg(windows)]
pub(super) fn create_symlink(target: &Path, link: &Path, real: &Path) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if real.is_dir() { symlink_dir(target, link) } else { symlink_file(target, link) }
}
