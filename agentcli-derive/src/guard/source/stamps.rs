//! Reads from disk, and remembers enough to notice a change.

use std::{
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

/// Every path that was tried, the missing ones too.
#[derive(Default)]
pub(crate) struct Stamps(Vec<(PathBuf, Option<Stamp>)>);

#[derive(PartialEq, Eq)]
struct Stamp {
    is_file: bool,
    modified: Option<SystemTime>,
    len: u64,
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let found = fs::metadata(path).ok()?;
        Some(Self { is_file: found.is_file(), modified: found.modified().ok(), len: found.len() })
    }
}

impl Stamps {
    pub(crate) fn are_unchanged(&self) -> bool {
        self.0.iter().all(|(path, stamp)| Stamp::of(path) == *stamp)
    }

    /// A file that cannot be read is the compiler's to report.
    pub(crate) fn read(&mut self, file: &Path) -> Option<String> {
        let stamp = Stamp::of(file);
        let is_file = stamp.as_ref().is_some_and(|stamp| stamp.is_file);
        self.0.push((file.to_owned(), stamp));
        is_file.then(|| fs::read_to_string(file))?.ok()
    }

    pub(crate) fn list(&mut self, directory: &Path) -> Option<fs::ReadDir> {
        self.0.push((directory.to_owned(), Stamp::of(directory)));
        fs::read_dir(directory).ok()
    }

    pub(crate) fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}
