//! A bound on the files in which a server saves what does not fit in its answers.

use crate::sys::sync::lock;
use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

const MAX_FILES: usize = 1000;
const MAX_BYTES: u64 = 512 << 20;

/// A process is one server.
static SAVED: Mutex<Saved> = Mutex::new(Saved(VecDeque::new()));

/// The files with their sizes, oldest first.
struct Saved(VecDeque<(PathBuf, u64)>);

pub(crate) fn record(path: &Path) {
    lock(&SAVED).record(path);
}

impl Saved {
    /// The newest file stays whatever its size, since its answer has yet to be read.
    fn record(&mut self, path: &Path) {
        self.0.push_back((path.to_owned(), path.metadata().map_or(0, |file| file.len())));
        if self.is_over() {
            // What the client has removed takes no room.
            self.0.retain(|(path, _)| path.exists());
        }
        while self.0.len() > 1 && self.is_over() {
            let _ = self.0.pop_front().map(|(oldest, _)| fs::remove_file(oldest));
        }
    }

    fn is_over(&self) -> bool {
        self.0.len() > MAX_FILES || self.0.iter().map(|(_, bytes)| bytes).sum::<u64>() > MAX_BYTES
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::saved::TempFile;

    #[test]
    fn the_oldest_go_when_the_bytes_are_too_many_but_never_the_newest() {
        let (mut saved, mut paths) = (Saved(VecDeque::new()), Vec::new());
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
