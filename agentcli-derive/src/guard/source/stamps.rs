//! Reads from disk, and remembers enough to notice a later change.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::roots::FoundBy;

/// The state of every path that was tried. A missing path has no stamp, and is remembered too,
/// because its creation is a change.
#[derive(Default)]
pub(crate) struct FileStamps(Vec<(PathBuf, Option<Stamp>)>);

#[derive(PartialEq, Eq)]
struct Stamp {
    is_file: bool,
    modified: Option<SystemTime>,
    len: u64,
}

impl Stamp {
    fn read(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        Some(Self {
            is_file: metadata.is_file(),
            modified: metadata.modified().ok(),
            len: metadata.len(),
        })
    }
}

impl FileStamps {
    /// Whether what was read can still be used.
    pub(crate) fn are_current(&self, found_by: FoundBy) -> bool {
        match found_by {
            FoundBy::Compiler => true,
            FoundBy::Guess => self.0.iter().all(|(path, stamp)| Stamp::read(path) == *stamp),
        }
    }

    /// Returns `None` for a file that cannot be read, which the compiler will report.
    pub(crate) fn read_file(&mut self, path: &Path) -> Option<String> {
        let stamp = Stamp::read(path);
        let is_file = stamp.as_ref().is_some_and(|stamp| stamp.is_file);
        self.0.push((path.to_owned(), stamp));
        if !is_file {
            return None;
        }
        fs::read_to_string(path).ok()
    }

    pub(crate) fn read_dir(&mut self, directory: &Path) -> Option<fs::ReadDir> {
        self.0.push((directory.to_owned(), Stamp::read(directory)));
        fs::read_dir(directory).ok()
    }

    pub(crate) fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}
