//! The path by which a host should start this program.

use crate::{paths, sys};
use std::path::{Path, PathBuf};
use std::{env, io};

/// The path that the program was run by, made absolute, or else the path of its executable.
///
/// The first is often a symlink, which a package manager keeps across an upgrade while it removes
/// the executable behind it.
pub(super) fn find(launch_dir: Option<&Path>) -> io::Result<PathBuf> {
    let executable = sys::current_exe()?;
    let Ok(physical) = sys::canonicalize(&executable) else { return Ok(executable) };

    for candidate in candidates_for_first_word() {
        let path = paths::normalize_lexically(&paths::join_lexically(
            launch_dir.unwrap_or(Path::new("")),
            &candidate,
        ));
        if !is_same_in_every_process(&path) {
            continue;
        }
        // Whoever starts a program may give it any name, so the name has to be verified.
        if sys::canonicalize(&path).is_ok_and(|target| target == physical) {
            return Ok(path);
        }
    }
    Ok(executable)
}

/// The files that the first word of the command line may have meant.
fn candidates_for_first_word() -> Vec<PathBuf> {
    let Some(name) = env::args_os().next().map(PathBuf::from) else { return Vec::new() };
    if paths::has_directory_part(&name) {
        return vec![name];
    }
    let Some(search_path) = sys::launch_variable("PATH") else { return Vec::new() };
    env::split_paths(search_path).map(|dir| dir.join(&name)).collect()
}

fn is_same_in_every_process(path: &Path) -> bool {
    let is_per_process = path.starts_with("/proc") || path.starts_with("/dev/fd");
    path.is_absolute() && !is_per_process
}
