//! The part of a list that one answer holds, and what it says of the rest.

use super::{Checksum, Cursor};
use crate::command::Reply;
use crate::output::{Budget, Envelope, Format};
use crate::text::json::{self, Bulk, Cut, Json, Node, Unit};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::io::{self, Write};

/// How a list's run went: what is needed to end its page.
#[derive(Serialize, Deserialize)]
pub(crate) struct Page {
    pub(crate) start: Cursor,
    /// One for each item; or only for the last, if the page cannot end earlier.
    pub(crate) marks: Vec<Checksum>,
    /// Known if the command ran to its end.
    pub(crate) total: Option<u64>,
    /// The command was ended before it had pushed every item.
    pub(crate) is_unfinished: bool,
    /// It is a stream of JSON lines, and a signal or a timeout has ended it.
    pub(crate) is_stopped_stream: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Pagination {
    total: Option<u64>,
    returned: usize,
    truncated: bool,
    has_more: bool,
    pub(crate) next_cursor: Option<String>,
}

impl Page {
    fn pagination(&self, budget: &Budget, returned: usize, is_cut: bool) -> Pagination {
        let has_more = is_cut || (self.is_unfinished && budget.has_cursor());
        let next_cursor =
            (has_more && budget.has_cursor()).then(|| self.cursor_after(returned).token());
        Pagination { total: self.total, returned, truncated: has_more, has_more, next_cursor }
    }

    fn cursor_after(&self, count: usize) -> Cursor {
        let Some(index) = count.checked_sub(1) else { return self.start };
        let mark = self.marks.get(index).or(self.marks.last()).copied().unwrap_or_default();
        Cursor { offset: self.start.offset.saturating_add(count as u64), mark, ..self.start }
    }

    pub(crate) fn longest_pagination() -> Pagination {
        let many = u32::MAX;
        let next_cursor = Some(Cursor { offset: many.into(), ..Cursor::start(0) }.token());
        let (total, returned) = (Some(many.into()), many as usize);
        Pagination { total, returned, truncated: false, has_more: false, next_cursor }
    }
}

impl Envelope {
    /// `data` holds the items that were not streamed. Keeps as many as fit, and loses none: a cursor
    /// leads to the rest, or else they are saved.
    pub(crate) fn end_page(&mut self, page: &Page, budget: &Budget) {
        let array = self.data.take().unwrap_or_default();
        let items = items_of(&array);
        if let Some(streamed) = self.meta.items_emitted {
            let pagination = page.pagination(budget, streamed, !items.is_empty());
            self.meta.pagination = pagination.has_more.then_some(pagination);
            if !items.is_empty() {
                self.save_rest(Rest { all: array, shown: 0, streamed }, None);
                self.data.take_if(|_| self.meta.truncated);
            }
            if page.is_stopped_stream && self.data.is_none() {
                self.data = Reply::default().partial().json;
            }
            return;
        }
        let mut sent = items.len();
        self.meta.pagination = Some(page.pagination(budget, sent, false));
        if budget.has_cursor() {
            sent = self.keep_first(page, budget, &items);
            self.cap(budget, Format::Json);
        } else {
            let shown = budget.items.map_or(sent, |most| most.min(sent));
            self.data = (shown == sent).then(|| array.clone());
            self.save_rest(Rest { all: array, shown, streamed: 0 }, budget.room);
        }
        // What the cap took is in a file, so a cursor goes on after it.
        if let (Some(pagination), true) = (&mut self.meta.pagination, self.meta.truncated) {
            pagination.returned = self.data.as_deref().map_or(0, |data| items_of(data).len());
            pagination.truncated |= pagination.returned < sent;
            pagination.has_more |= pagination.truncated && !budget.has_cursor();
        }
    }

    /// Saves all of `rest`, unless `data` has it all and there is `room` for that.
    fn save_rest(&mut self, rest: Rest, room: Option<usize>) {
        self.bulk = Some(Box::new(rest));
        let cap = Some(room.unwrap_or(usize::MAX));
        self.cap(&Budget { cap, ..Budget::default() }, Format::Json);
    }

    /// Puts as many `items` in `data` as the page has room for, but at least one. Says how many.
    fn keep_first(&mut self, page: &Page, budget: &Budget, items: &[&RawValue]) -> usize {
        let mut count = items.len();
        loop {
            self.data = Some(json::of(&items[..count]));
            self.meta.pagination = Some(page.pagination(budget, count, count < items.len()));
            let mut excess = budget.room.map_or(0, |room| self.len().saturating_sub(room));
            if excess == 0 || count <= 1 {
                return count;
            }
            while excess > 0 && count > 1 {
                count -= 1;
                excess = excess.saturating_sub(items[count].get().len() + ",".len());
            }
        }
    }
}

fn items_of(array: &RawValue) -> Vec<&RawValue> {
    if let Node::List(items) = Node::open(array) { items } else { Vec::new() }
}

/// The items of a command that cannot be run again for the rest.
struct Rest {
    all: Json,
    /// How many the answer may have.
    shown: usize,
    /// How many others went to stdout before them.
    streamed: usize,
}

impl Bulk for Rest {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.all.write_json(out)
    }

    fn fit(&self, room: usize, cuts: &mut Vec<Cut>) -> Option<Json> {
        let items = items_of(&self.all);
        let data = json::of(&items[..self.shown]).fit(room, &mut Vec::new())?;
        let (returned, total) =
            (self.streamed + items_of(&data).len(), self.streamed + items.len());
        cuts.push(Cut { pointer: String::new(), returned, total, unit: Unit::Items });
        Some(data)
    }
}
