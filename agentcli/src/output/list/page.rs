//! What one answer says of the rest of its list.

use super::cursor::{Checksum, Cursor};
use crate::output::Budget;
use serde::{Deserialize, Serialize};

/// How a list's run went, which is all that is needed to end its page after any item.
#[derive(Serialize, Deserialize)]
pub(crate) struct Page {
    pub(crate) start: Cursor,
    /// The checksum after each item; or only after the last, if the page cannot end earlier.
    pub(crate) checksums: Vec<Checksum>,
    /// How many items the whole list has. It is known if the command ran to its end.
    pub(crate) total: Option<u64>,
    /// The command was ended before it had pushed every item.
    pub(crate) is_unfinished: bool,
    /// The list is a stream of JSON lines, and a signal or a timeout has ended it.
    pub(crate) is_stopped_stream: bool,
}

/// `meta.pagination`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Pagination {
    total: Option<u64>,
    pub(in crate::output) returned: usize,
    pub(in crate::output) truncated: bool,
    pub(in crate::output) has_more: bool,
    pub(in crate::output) next_cursor: Option<String>,
}

impl Page {
    /// For an answer with the first `returned` items, and without `left_out` more that were pushed.
    pub(in crate::output) fn pagination(
        &self,
        budget: &Budget,
        returned: usize,
        left_out: usize,
    ) -> Pagination {
        let can_go_on = self.is_unfinished && budget.has_cursor();
        let has_more = left_out > 0 || can_go_on;
        let mut next_cursor = None;
        if has_more && budget.has_cursor() {
            next_cursor = Some(self.cursor_after(returned).token());
        }
        Pagination { total: self.total, returned, truncated: has_more, has_more, next_cursor }
    }

    fn cursor_after(&self, count: usize) -> Cursor {
        // A page with no items has no checksum, and ends where it starts.
        let Some(&checksum) = self.checksums.iter().take(count).next_back() else {
            return self.start;
        };
        Cursor { offset: self.start.offset.saturating_add(count as u64), checksum, ..self.start }
    }
}

impl Pagination {
    pub(in crate::output) fn longest() -> Self {
        let many = u32::MAX;
        Self {
            total: Some(many.into()),
            returned: many as usize,
            truncated: false,
            has_more: false,
            next_cursor: Some(Cursor { offset: many.into(), ..Cursor::start(0) }.token()),
        }
    }
}
