//! Paths, files and directories, on Windows.

use std::fs::{self, File, OpenOptions};
use std::path::{Path, PathBuf};
use std::{env, io};

/// File names ignore case, and may have a short form such as `PROGRA~1`.
pub(crate) const PATHS_HAVE_ONE_SPELLING: bool = false;

/// Identifies a directory. The path is enough, because Windows lets nobody rename or remove the
/// current directory of a process.
#[derive(PartialEq, Eq)]
pub(crate) struct DirId(PathBuf);

impl DirId {
    /// Identifies the current directory of this process.
    pub(crate) fn current() -> Option<Self> {
        env::current_dir().ok().map(Self)
    }
}

/// Like `fs::canonicalize`, but without the `\\?\` prefix, which many programs do not understand.
pub(crate) fn canonicalize(path: &Path) -> io::Result<PathBuf> {
    let physical = dunce::canonicalize(path)?;
    // dunce leaves the prefix on the path of a network share.
    if let Some(text) = physical.to_str()
        && let Some(share_path) = text.strip_prefix(r"\\?\UNC\")
    {
        return Ok(PathBuf::from(format!(r"\\{share_path}")));
    }
    Ok(physical)
}

/// Removes the `\\?\` prefix from `path`, if the path means the same without it.
pub(crate) fn strip_verbatim_prefix(path: &Path) -> &Path {
    dunce::simplified(path)
}

pub(crate) fn home_dir() -> Option<PathBuf> {
    env::home_dir()
}

/// Decodes a path from a file or a log. Bytes that are not UTF-8 are replaced.
pub(crate) fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

/// Looks only at the name, because opening a named pipe would use up its connection.
pub(crate) fn is_pipe(path: &Path) -> bool {
    path.starts_with(r"\\.\pipe")
}

/// Access control lists are not read. Windows does not share a temporary directory between users.
pub(crate) fn is_world_writable(_dir: &Path) -> bool {
    false
}

/// The owners of files are not read.
pub(crate) fn is_owned_by_other_user(_path: &Path) -> bool {
    false
}

/// Creates a new file. No permissions are set, because the user's temporary directory is private.
pub(crate) fn create_private_file(path: &Path) -> io::Result<File> {
    OpenOptions::new().read(true).write(true).create_new(true).open(path)
}

/// Like [`create_private_file`], for a directory.
pub(crate) fn create_private_dir(path: &Path) -> io::Result<()> {
    fs::create_dir(path)
}

/// Windows has no limit like `ulimit -n`.
pub(crate) fn is_out_of_descriptors(_error: &io::Error) -> bool {
    false
}
