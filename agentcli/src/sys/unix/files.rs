//! Paths, files and directories, on Unix.

use std::ffi::OsStr;
use std::fs::{self, DirBuilder, File, OpenOptions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, FileTypeExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::{env, io};

/// Identifies a directory. Unlike a path, it stays the same if the directory is renamed or removed.
#[derive(PartialEq, Eq)]
pub(crate) struct DirId {
    device: u64,
    inode: u64,
}

impl DirId {
    /// Identifies the current directory of this process.
    pub(crate) fn current() -> Option<Self> {
        let metadata = fs::metadata(".").ok()?;
        Some(Self { device: metadata.dev(), inode: metadata.ino() })
    }
}

pub(crate) fn canonicalize(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path)
}

/// Returns `path`, because only Windows has verbatim prefixes.
pub(crate) fn strip_verbatim_prefix(path: &Path) -> &Path {
    path
}

/// Reads only `HOME`, as git does. A caller that unsets it does not want the account's home used.
pub(crate) fn home_dir() -> Option<PathBuf> {
    env::var_os("HOME").map(PathBuf::from)
}

/// Decodes a path from a file or a log. Any bytes can be a name here.
pub(crate) fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

pub(crate) fn is_pipe(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.file_type().is_fifo())
}

/// Whether every user may create files in `dir`, as in `/tmp`.
pub(crate) fn is_world_writable(dir: &Path) -> bool {
    const WRITABLE_BY_OTHERS: u32 = 0o002;
    dir.metadata().is_ok_and(|metadata| metadata.mode() & WRITABLE_BY_OTHERS != 0)
}

/// Whether another user owns `path`. A symlink is not followed.
pub(crate) fn is_owned_by_other_user(path: &Path) -> bool {
    // SAFETY: `geteuid` has no preconditions.
    let user = unsafe { libc::geteuid() };
    path.symlink_metadata().is_ok_and(|metadata| metadata.uid() != user)
}

/// Creates a new file that only this user can read or write.
pub(crate) fn create_private_file(path: &Path) -> io::Result<File> {
    OpenOptions::new().read(true).write(true).create_new(true).mode(0o600).open(path)
}

/// Creates a new directory that only this user can enter.
pub(crate) fn create_private_dir(path: &Path) -> io::Result<()> {
    DirBuilder::new().mode(0o700).create(path)
}

/// Whether `error` says that this process, or the system, has too many open files.
pub(crate) fn is_out_of_descriptors(error: &io::Error) -> bool {
    matches!(error.raw_os_error(), Some(libc::EMFILE | libc::ENFILE))
}
