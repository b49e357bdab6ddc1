//! The part of a list that one answer holds, and what it says of the rest.

use super::Envelope;
use crate::call::list::Window;
use crate::json::{self, Bulk, Cut, Json, Node};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::io::{self, Write};

/// How a list's run went: what is needed to end its page.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Page {
    pub(crate) window: Window,
    /// Known if the command ran to its end.
    pub(crate) total: Option<u64>,
    /// The command was ended before it had pushed every item.
    pub(crate) is_unfinished: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Pagination {
    total: Option<u64>,
    returned: usize,
    truncated: bool,
    has_more: bool,
    pub(super) next_cursor: Option<String>,
}

impl Page {
    fn pagination(&self, returned: usize, is_cut: bool) -> Pagination {
        let has_more = is_cut || (self.is_unfinished && self.window.can_resume);
        let next_cursor =
            (has_more && self.window.can_resume).then(|| self.window.cursor_after(returned));
        Pagination { total: self.total, returned, truncated: has_more, has_more, next_cursor }
    }
}

impl Envelope {
    /// `data` holds the items that were not streamed. Keeps as many as fit, and loses none: a cursor
    /// leads to the rest, or else they are saved.
    pub(super) fn end_page(&mut self, page: &Page, cap: Option<usize>) {
        let array = self.data.take().unwrap_or_default();
        let items = items_of(&array);
        if let Some(emitted) = self.meta.items_emitted {
            return self.end_stream(page, emitted, &items);
        }
        self.meta.pagination = Some(page.pagination(items.len(), false));
        let Window { limit, room, can_resume, .. } = page.window;
        let (sent, cap) = if can_resume {
            (self.keep_first(page, &items), cap)
        } else {
            let limit = limit.unwrap_or(usize::MAX);
            self.data = (items.len() <= limit).then(|| array.clone());
            self.bulk = Some(Box::new(Overflow { all: array.clone(), limit, streamed: 0 }));
            (items.len(), room.or(Some(usize::MAX)))
        };
        cap.inspect(|cap| self.cap_json(*cap));
        // What the cap took is in a file, so a cursor goes on after it.
        if let (Some(pagination), true) = (&mut self.meta.pagination, self.meta.truncated) {
            pagination.returned = self.data.as_deref().map_or(0, |data| items_of(data).len());
            pagination.truncated |= pagination.returned < sent;
            pagination.has_more |= pagination.truncated && !can_resume;
        }
    }

    /// Puts as many `items` in `data` as the page has room for, but at least one. Says how many.
    fn keep_first(&mut self, page: &Page, items: &[&RawValue]) -> usize {
        let mut count = items.len();
        loop {
            self.data = Some(json::of(&items[..count]));
            self.meta.pagination = Some(page.pagination(count, count < items.len()));
            let mut excess = page.window.room.map_or(0, |room| self.len().saturating_sub(room));
            if excess == 0 || count <= 1 {
                return count;
            }
            while excess > 0 && count > 1 {
                count -= 1;
                excess = excess.saturating_sub(items[count].get().len() + ",".len());
            }
        }
    }

    fn end_stream(&mut self, page: &Page, emitted: usize, rest: &[&RawValue]) {
        let pagination = page.pagination(emitted, !rest.is_empty());
        self.meta.pagination = pagination.has_more.then_some(pagination);
        if !rest.is_empty() {
            self.bulk =
                Some(Box::new(Overflow { all: json::of(rest), limit: 0, streamed: emitted }));
            self.cap_json(usize::MAX);
            self.data.take_if(|_| self.meta.truncated);
        }
    }
}

fn items_of(array: &RawValue) -> Vec<&RawValue> {
    if let Node::List(items) = Node::open(array) { items } else { Vec::new() }
}

/// The items of a command that cannot be run again for the rest.
struct Overflow {
    all: Json,
    limit: usize,
    /// How many others went to stdout before them.
    streamed: usize,
}

impl Bulk for Overflow {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.all.write_json(out)
    }

    fn fit(&self, room: usize, cuts: &mut Vec<Cut>) -> Option<Json> {
        if room == usize::MAX {
            return Some(self.all.clone());
        }
        let items = items_of(&self.all);
        let data = json::of(&items[..items.len().min(self.limit)]).fit(room, &mut Vec::new())?;
        let (returned, total) =
            (self.streamed + items_of(&data).len(), self.streamed + items.len());
        cuts.push(Cut { pointer: String::new(), returned, total });
        Some(data)
    }
}
