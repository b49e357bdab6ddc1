//! Where a link of the project leads in the copy.

use crate::check::path_rewrite::{Redirect, physical};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

/// Whether `target`, followed from `depth` directories down, never climbs above the top. A `..`
/// after a name could, since that name may be a link.
pub(super) fn stays_within(target: &Path, depth: usize) -> bool {
    let mut steps = target.components().filter(|step| *step != Component::CurDir).peekable();
    let climbs = std::iter::from_fn(|| steps.next_if_eq(&Component::ParentDir)).count();
    climbs <= depth && steps.all(|step| matches!(step, Component::Normal(_)))
}

/// A stand-in for `target`, if that is a directory above the project. It has a link to each of the
/// real one's entries, except that those which lead to the project lead to the copy.
pub(super) fn stand_in(redirect: &Redirect, target: &Path) -> io::Result<Option<PathBuf>> {
    let above = physical(target);
    if !redirect.is_above_project(&above) {
        return Ok(None);
    }
    let dir = redirect.stage.join("above").join(above.iter().count().to_string());
    if !dir.exists() {
        fs::create_dir_all(&dir)?;
        for entry in fs::read_dir(&above).into_iter().flatten().flatten() {
            let real = entry.path();
            let target = stand_in(redirect, &real)?.or_else(|| redirect.moved(&real));
            symlink(target.as_ref().unwrap_or(&real), &dir.join(entry.file_name()), &real)?;
        }
    }
    Ok(Some(dir))
}

/// Makes `link`, which stands for `model`.
#[cfg(unix)]
pub(super) fn symlink(target: &Path, link: &Path, _model: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(windows)]
pub(super) fn symlink(target: &Path, link: &Path, model: &Path) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if model.is_dir() { symlink_dir(target, link) } else { symlink_file(target, link) }
}
