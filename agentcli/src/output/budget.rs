//! How much one answer may hold, and where the rest goes.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Budget {
    /// The most bytes of an answer. One that is longer is cut, and saved whole.
    pub(crate) cap: Option<usize>,
    /// The most items of a list.
    pub(crate) items: Option<usize>,
    /// The most bytes of a page or a stream.
    pub(crate) room: Option<usize>,
    /// What bounds both of those if the call fails. A host may show less of a failure.
    pub(crate) failing: Option<usize>,
    /// The most bytes of a captured stream that are kept at all, in the answer or in its file.
    pub(crate) ceiling: Option<usize>,
    pub(crate) overflow: Overflow,
}

/// Where the items go that a list has no room for.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Overflow {
    /// The command is safe, so it is ended early, and run again for the rest.
    Cursor,
    #[default]
    File,
}

impl Budget {
    /// Whether a list that has `taken` items can have another, which brings it to `bytes`.
    pub(crate) fn admits(&self, taken: usize, bytes: usize) -> bool {
        // The first item is taken whatever its size, or no cursor could get past it.
        self.items.is_none_or(|most| taken < most)
            && (taken == 0 || self.room.is_none_or(|room| bytes <= room))
    }

    pub(crate) fn of_failure(self) -> Self {
        Self { cap: self.failing.or(self.cap), room: self.failing.or(self.room), ..self }
    }

    pub(crate) fn has_cursor(&self) -> bool {
        self.overflow == Overflow::Cursor
    }
}
