//! The path by which a host should start this program.

use crate::{paths, sys};
use std::path::{Path, PathBuf};
use std::{env, io};

/// The path that it was run by, made absolute. A package manager keeps such a link across an
/// upgrade, and removes the file behind it. `launch` is the directory that it was run from.
pub(crate) fn find(launch: Option<&Path>) -> io::Result<PathBuf> {
    let file = sys::own_file()?;
    let Ok(physical) = sys::canonicalize(&file) else { return Ok(file) };
    for path in meanings_of_name() {
        let path = paths::tidy(&paths::attach(launch.unwrap_or(Path::new("")), &path));
        if !is_same_for_a_host(&path) {
            continue;
        }
        // Whoever starts a program may give it any name.
        if sys::canonicalize(&path).is_ok_and(|target| target == physical) {
            return Ok(path);
        }
    }
    Ok(file)
}

/// The files that the first word of the command line may have stood for.
fn meanings_of_name() -> Vec<PathBuf> {
    let name = PathBuf::from(env::args_os().next().unwrap_or_default());
    if paths::has_directory(&name) {
        return vec![name];
    }
    let Some(search_path) = sys::launch_variable("PATH") else { return Vec::new() };
    env::split_paths(search_path).map(|dir| dir.join(&name)).collect()
}

fn is_same_for_a_host(path: &Path) -> bool {
    path.is_absolute() && !path.starts_with("/proc") && !path.starts_with("/dev/fd")
}
