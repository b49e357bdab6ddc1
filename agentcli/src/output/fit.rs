//! Making an answer final. A list keeps as many items as fit, and loses none: a cursor leads to the
//! rest, or else they are saved.

use super::list::Page;
use super::{Budget, Envelope, Format, ListForm, Overflow, partial_data};
use crate::text::json::{self, Cut, CutUnit, Cuttable, Json, Node};
use serde_json::value::RawValue;
use std::io::{self, Write};

impl Envelope {
    /// Ends the answer's page, if it has one, and brings it within `budget`.
    pub(crate) fn fit(&mut self, budget: &Budget, format: Format) {
        let budget = if self.error.is_some() { budget.after_failure() } else { *budget };
        let Some(page) = self.page.take() else {
            if let Some(cap) = budget.answer_bytes() {
                self.apply_cap(cap, budget.overflow, format);
            }
            return;
        };
        // Until now, a list's `data` holds all the items that were not streamed.
        let items = self.data.take().unwrap_or_else(json::null);
        match (self.meta.items_emitted, budget.overflow) {
            (Some(streamed), _) => self.end_stream(&page, &budget, items, streamed),
            (None, Overflow::Cursor) => self.end_page_with_cursor(&page, &budget, &items),
            (None, Overflow::File) => self.end_page_with_file(&page, &budget, items),
        }
    }

    fn end_stream(&mut self, page: &Page, budget: &Budget, left_over: Json, streamed: usize) {
        let left_out = items_of(&left_over).len();
        let pagination = page.pagination(budget, streamed, left_out);
        if pagination.has_more {
            self.meta.pagination = Some(pagination);
        }
        if left_out > 0 {
            self.save_items(ItemsToSave { all: left_over, most_shown: 0, streamed }, None);
            // If they could not be saved, they stay in `data`.
            if self.meta.truncated {
                self.data = None;
            }
        }
        if page.is_stopped_stream && self.data.is_none() {
            self.data = Some(partial_data(None));
        }
    }

    fn end_page_with_cursor(&mut self, page: &Page, budget: &Budget, array: &RawValue) {
        let count = self.fill_page(page, budget, &items_of(array));
        // A page always has one item, so it can still be too long. What the cap takes is saved,
        // and so the cursor goes on after it.
        if let Some(cap) = budget.answer_bytes() {
            self.apply_cap(cap, Overflow::Cursor, Format::Json);
        }
        self.recount_page(count, Overflow::Cursor);
    }

    fn end_page_with_file(&mut self, page: &Page, budget: &Budget, array: Json) {
        let count = items_of(&array).len();
        self.meta.pagination = Some(page.pagination(budget, count, 0));
        let most_shown = budget.items.unwrap_or(count).min(count);
        if most_shown == count {
            self.data = Some(array.clone());
        }
        let items = ItemsToSave { all: array, most_shown, streamed: 0 };
        self.save_items(items, budget.list_bytes(ListForm::Page));
        self.recount_page(count, Overflow::File);
    }

    /// Puts as many `items` in `data` as the page has room for, but at least one. Returns how many.
    fn fill_page(&mut self, page: &Page, budget: &Budget, items: &[&RawValue]) -> usize {
        let mut count = items.len();
        loop {
            self.data = Some(json::serialize(&items[..count]));
            self.meta.pagination = Some(page.pagination(budget, count, items.len() - count));
            let Some(room) = budget.list_bytes(ListForm::Page) else { return count };
            let mut excess = self.len().saturating_sub(room);
            if excess == 0 || count <= 1 {
                return count;
            }
            while excess > 0 && count > 1 {
                count -= 1;
                excess = excess.saturating_sub(items[count].get().len() + ",".len());
            }
        }
    }

    /// Saves all the `items`, unless `data` has them all and the answer fits in `room`.
    fn save_items(&mut self, items: ItemsToSave, room: Option<usize>) {
        self.cuttable = Some(Box::new(items));
        self.apply_cap(room.unwrap_or(usize::MAX), Overflow::File, Format::Json);
    }

    /// Corrects `meta.pagination` if the cap has cut a page of `count` items.
    fn recount_page(&mut self, count: usize, overflow: Overflow) {
        if !self.meta.truncated {
            return;
        }
        let Some(pagination) = &mut self.meta.pagination else { return };
        pagination.returned = self.data.as_deref().map_or(0, |data| items_of(data).len());
        if pagination.returned < count {
            pagination.truncated = true;
        }
        if pagination.truncated && overflow == Overflow::File {
            pagination.has_more = true;
        }
    }
}

fn items_of(array: &RawValue) -> Vec<&RawValue> {
    match Node::parse(array) {
        Node::List(items) => items,
        Node::Object(_) | Node::Scalar => Vec::new(),
    }
}

/// The items of a command that cannot be run again for the rest.
struct ItemsToSave {
    all: Json,
    /// How many of them the answer may have.
    most_shown: usize,
    /// How many other items went to stdout before them.
    streamed: usize,
}

impl Cuttable for ItemsToSave {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        self.all.write_json(out)
    }

    fn fit(&self, room: usize, cuts: &mut Vec<Cut>) -> Option<Json> {
        let items = items_of(&self.all);
        let data = json::serialize(&items[..self.most_shown]).fit(room, &mut Vec::new())?;
        cuts.push(Cut {
            pointer: String::new(),
            returned: self.streamed + items_of(&data).len(),
            total: self.streamed + items.len(),
            unit: CutUnit::Items,
        });
        Some(data)
    }
}
