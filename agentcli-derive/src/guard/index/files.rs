//! The files that an index was built from.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::guard::source::{Excerpt, FileStamps, Source};

#[derive(Default)]
pub(crate) struct SourceFiles {
    pub(super) sources: Vec<Arc<Source>>,
    /// Which of `sources` belong to the crate itself, and not to a library.
    pub(super) own_crate: Range<usize>,
    pub(crate) stamps: FileStamps,
    /// Some file names a function that changes directory. If none does, no helper has to be
    /// scanned for that hazard.
    pub(crate) may_change_directory: bool,
}

impl SourceFiles {
    /// The source that was read from a canonical path.
    pub(crate) fn find(&self, file: &Path) -> Option<Arc<Source>> {
        // Comparing as `Path` would parse the components of both, which is slow.
        let wanted = Some(file.as_os_str());
        self.sources
            .iter()
            .find(|source| source.file.as_deref().map(Path::as_os_str) == wanted)
            .cloned()
    }

    pub(crate) fn own_crate_paths(&self) -> Vec<PathBuf> {
        let sources = &self.sources[self.own_crate.clone()];
        sources.iter().filter_map(|source| source.file.clone()).collect()
    }

    pub(super) fn read(&mut self, path: &Path) -> Option<Excerpt> {
        const BYTE_ORDER_MARK: char = '\u{feff}';

        let mut text = self.stamps.read_file(path)?;
        if text.starts_with(BYTE_ORDER_MARK) {
            text.remove(0);
        }
        let code = Excerpt::from_file(path.canonicalize().ok()?, text);
        self.sources.push(Arc::clone(&code.source));
        Some(code)
    }
}
