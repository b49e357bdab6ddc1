//! A limit on the files in which a server saves what does not fit in its answers.

use crate::sys::sync::lock;
use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

const MAX_FILES: usize = 1000;
const MAX_BYTES: u64 = 512 << 20;

/// The list is a static, since a process runs only one server.
static SAVED_FILES: Mutex<SavedFiles> = Mutex::new(SavedFiles::new());

/// Notes a newly saved file, and removes the oldest files if the limit is then exceeded.
pub(super) fn record(path: &Path) {
    lock(&SAVED_FILES).record(path);
}

struct SavedFiles {
    oldest_first: VecDeque<FileWithSize>,
}

struct FileWithSize {
    path: PathBuf,
    bytes: u64,
}

impl SavedFiles {
    const fn new() -> Self {
        Self { oldest_first: VecDeque::new() }
    }

    fn record(&mut self, path: &Path) {
        // A file that is gone takes no room.
        let bytes = path.metadata().map_or(0, |metadata| metadata.len());
        self.oldest_first.push_back(FileWithSize { path: path.to_owned(), bytes });

        if self.is_over_limit() {
            // The client may have removed some files itself.
            self.oldest_first.retain(|file| file.path.exists());
        }
        // The newest file stays whatever its size, since its answer has yet to be read.
        while self.oldest_first.len() > 1 && self.is_over_limit() {
            if let Some(oldest) = self.oldest_first.pop_front() {
                let _ = fs::remove_file(oldest.path);
            }
        }
    }

    fn is_over_limit(&self) -> bool {
        let total_bytes: u64 = self.oldest_first.iter().map(|file| file.bytes).sum();
        self.oldest_first.len() > MAX_FILES || total_bytes > MAX_BYTES
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::saved::TempFile;

    #[test]
    fn the_oldest_go_when_the_bytes_are_too_many_but_never_the_newest() {
        let mut saved = SavedFiles::new();
        let mut paths = Vec::new();
        // Saves a file of this size, and says which of all the files still exist.
        let mut add = |bytes| {
            let sparse = TempFile::create("json").unwrap();
            sparse.as_file().set_len(bytes).unwrap();
            paths.push(sparse.keep());
            saved.record(paths.last().unwrap());
            paths.iter().map(|path| path.exists()).collect::<Vec<_>>()
        };
        add(MAX_BYTES / 2);
        assert_eq!(add(MAX_BYTES / 2), [true, true]);
        assert_eq!(add(1), [false, true, true]);
        assert_eq!(add(MAX_BYTES * 2), [false, false, false, true]);
        fs::remove_file(&paths[3]).unwrap();
    }
}
