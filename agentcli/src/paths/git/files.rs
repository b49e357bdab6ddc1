//! Reading the small files in a git directory. Each function returns `None` on any failure.

use crate::sys;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// A damaged file may have any size, so no more than this is read.
const MOST_BYTES: u64 = 1 << 20;

/// The content of the regular file at `path`.
pub(super) fn read_file(path: &Path) -> Option<Vec<u8>> {
    let metadata = path.metadata().ok()?;
    // Opening a named pipe would block.
    if !metadata.is_file() {
        return None;
    }

    let size = metadata.len().min(MOST_BYTES);
    let mut bytes = Vec::with_capacity(size.try_into().ok()?);
    File::open(path).ok()?.take(size).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

/// The content of a file that holds one line, without the line ending.
pub(super) fn read_line(path: &Path) -> Option<Vec<u8>> {
    let mut line = read_file(path)?;
    while matches!(line.last(), Some(b'\n' | b'\r')) {
        line.pop();
    }
    Some(line)
}

/// The path that is written in the file `dir/name`. A relative path is taken from `dir`.
pub(in crate::paths) fn read_path(dir: &Path, name: &str) -> Option<PathBuf> {
    let line = read_line(&dir.join(name))?;
    Some(dir.join(sys::path_from_bytes(&line)))
}
