//! Finding the nearest config file at or above the base.

use super::error::ConfigError;
use crate::command::Context;
use crate::error::Error;
use crate::output::Warning;
use crate::paths::{self, PathFault};
use std::io;
use std::path::{Path, PathBuf};

/// The nearest file called `name`. A file that cannot be used is an error rather than skipped, since
/// a farther file would silently take its place.
pub(super) fn nearest_file(cx: &Context, name: &Path) -> Result<Option<PathBuf>, Error> {
    let name = match paths::expand_tilde(name, &[]) {
        Ok(Some(in_home)) => in_home,
        Err(PathFault::NoHome) => return Ok(None),
        Ok(None) | Err(_) => name.to_owned(),
    };

    let search = paths::search_up(cx.cwd(), &[&name], &may_exist);
    let is_in_base = search.dir.as_deref() == Some(cx.cwd());
    if !is_in_base {
        check_base_still_exists(cx)?;
    }
    if let Some(warning) = Warning::of_skipped_match(&search) {
        warn_unless_repeated(cx, warning);
    }

    let Some(dir) = search.dir else { return Ok(None) };
    let path = paths::join_lexically(&dir, &name);
    // Opening a named pipe would block.
    if is_special_file(&path) {
        let error = ConfigError::new("it is not a regular file", "Replace it with a file");
        return Err(error.in_file(&path));
    }
    Ok(Some(path))
}

/// A broken symlink counts, and so does a path that cannot be looked at.
fn may_exist(path: &Path) -> bool {
    match path.symlink_metadata() {
        Ok(_) => true,
        Err(error) => {
            !matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
        }
    }
}

fn is_special_file(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// A search from a worktree that has just been removed would find the files of the checkout around it.
fn check_base_still_exists(cx: &Context) -> Result<(), Error> {
    let base = cx.cwd();
    if !base.exists() {
        return Err(Error::base_vanished(base));
    }
    if let Some(checkout) = paths::checkout_around_removed_worktree(base) {
        let wording = cx.call.settings.mode.wording();
        return Err(Error::stale_worktree(base, &checkout, Some(wording)));
    }
    Ok(())
}

fn warn_unless_repeated(cx: &Context, warning: Warning) {
    let is_repeated = cx.call.notes().warnings.iter().any(|earlier| earlier.is_same_as(&warning));
    if !is_repeated {
        cx.call.warn(warning);
    }
}
