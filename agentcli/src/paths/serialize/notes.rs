//! What was noticed while a value was serialized.

use std::path::PathBuf;

/// What the caller may need to be warned of, after a value has been serialized.
#[derive(Clone, Default)]
pub(crate) struct EncodingNotes {
    /// The paths that are not UTF-8, and so were written with replacement characters.
    pub(crate) non_utf8: Vec<PathBuf>,
    /// The first few paths that were relative, as they were before they were joined to the base.
    pub(crate) relative: Vec<PathBuf>,
    /// An infinity or a NaN was written as `null`.
    pub(crate) has_non_finite: bool,
}

impl EncodingNotes {
    /// How many relative paths are noted.
    pub(crate) const MOST_RELATIVE: usize = 32;

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.non_utf8.is_empty() && self.relative.is_empty() && !self.has_non_finite
    }
}
