//! The items of a list command, on their way to stdout or to a page.
//!
//! They are kept with the call and not with the command, so that an answer to a timeout or a
//! signal has them too.

mod cursor;
pub(super) mod page;

pub(crate) use page::Page;

pub(crate) use cursor::{Checksum, Cursor};

use super::Warning;
use crate::call::Call;
use crate::error::Error;
use crate::sys::sync::{self, Latch, lock};
use crate::text::json::{self, Json};
use cursor::Trail;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{io, mem, thread};

/// A pipe takes this much in one piece, so a stream that is cut off ends in a whole line.
const AT_ONCE: usize = 4096;
/// The longest that an item waits for others to fill a write.
const FLUSH_EVERY: Duration = Duration::from_millis(40);

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ListForm {
    /// An array in the envelope.
    #[default]
    Page,
    /// A line of JSON for each item.
    Lines,
    Text,
}

pub(crate) struct Listing {
    pub(crate) start: Cursor,
    pub(crate) form: ListForm,
    /// The keys that `--fields` keeps, and whether any item has had each.
    pub(crate) fields: Vec<(String, Latch)>,
    /// The keys that tell items apart; all, if there are none.
    pub(crate) identity: &'static [&'static str],
    state: Mutex<Tally>,
}

/// What became of the items.
#[derive(Default)]
pub(crate) struct Tally {
    /// All that the command has pushed, the skipped ones included.
    pub(crate) pushed: u64,
    /// Those that fitted the budget.
    pub(crate) taken: usize,
    /// An item did not fit.
    pub(crate) is_full: bool,
    pub(crate) write_failure: Option<io::Error>,
    /// The items before the cursor are not those that it was made after.
    pub(crate) has_moved: bool,
    /// Of each item that a cursor may yet be made after: the last one taken, and in a page that may
    /// still be cut to size, all of them.
    pub(crate) marks: Vec<Checksum>,
    trail: Trail,
    taken_bytes: usize,
    /// The items that were not streamed, each after a comma.
    held: Vec<u8>,
    unwritten: Vec<u8>,
    is_closed: bool,
}

impl Listing {
    pub(crate) fn new(
        start: Cursor,
        form: ListForm,
        fields: &[String],
        identity: &'static [&'static str],
    ) -> Self {
        let fields = fields.iter().map(|name| (name.clone(), Latch::default())).collect();
        Self { start, form, fields, identity, state: Mutex::default() }
    }

    /// Has a thread write the waiting items of `call` now and then, until its list is closed.
    pub(crate) fn keep_flushing(call: &Arc<Call>) -> io::Result<()> {
        let call = Arc::clone(call);
        let flush = move || {
            while let Some(listing) = call.list.get() {
                sync::sleep(FLUSH_EVERY);
                let mut state = lock(&listing.state);
                if state.is_closed {
                    break;
                }
                state.flush(&call);
            }
        };
        thread::Builder::new().spawn(flush).map(drop)
    }

    /// Counts an item that an earlier page has returned, unless the list has changed since.
    pub(crate) fn skip(&self, identity: &[u8]) -> Result<(), Error> {
        let mut state = lock(&self.state);
        state.pushed += 1;
        state.trail.add(identity);
        if state.pushed == self.start.offset && state.trail.mark() != self.start.mark {
            state.has_moved = true;
            state.is_full = true;
            return Err(Error::page_full());
        }
        Ok(())
    }

    /// Takes one item: its `identity`, the `json` of the fields that were asked for, and the
    /// `line` that stands for it in a stream, without its newline.
    pub(crate) fn take(
        &self,
        call: &Call,
        identity: &[u8],
        json: &[u8],
        line: &[u8],
    ) -> Result<(), Error> {
        let (budget, mut state) = (&call.settings.budget, lock(&self.state));
        let streams = self.form != ListForm::Page;
        let bytes = state.taken_bytes + line.len() + usize::from(streams);
        state.is_full |= !budget.admits(state.taken, bytes);
        if streams && state.unwritten.len() + line.len() >= AT_ONCE {
            state.flush(call);
        }
        let fits = !state.is_full && !state.is_closed && state.write_failure.is_none();
        if !fits && budget.has_cursor() {
            return Err(Error::page_full());
        }
        state.pushed += 1;
        if fits {
            if budget.has_cursor() {
                if !streams && budget.room.is_some() {
                    state.mark_last();
                }
                state.trail.add(identity);
            }
            (state.taken, state.taken_bytes) = (state.taken + 1, bytes);
        }
        if fits && streams {
            state.unwritten.extend_from_slice(line);
            state.unwritten.push(b'\n');
        } else {
            state.held.push(b',');
            state.held.extend_from_slice(json);
        }
        Ok(())
    }

    /// Writes what is waiting, and takes no more.
    pub(crate) fn close(&self, call: &Call) -> Tally {
        let mut state = lock(&self.state);
        state.flush(call);
        state.mark_last();
        let absent = self.fields.iter().filter(|(_, is_found)| !is_found.is_set());
        for (name, _) in absent.filter(|_| state.taken > 0) {
            let warning = Warning::new("UNKNOWN_FIELD", format!("no item has the field `{name}`"));
            call.warn(warning.with_context(&json::Object(vec![("field", name)])));
        }
        mem::replace(&mut state, Tally { is_closed: true, ..Tally::default() })
    }
}

impl Tally {
    /// The items that were not streamed, as an array.
    pub(crate) fn take_held(&mut self) -> Json {
        let mut array = mem::take(&mut self.held);
        array.splice(..array.len().min(1), *b"[");
        array.push(b']');
        RawValue::from_string(String::from_utf8(array).unwrap_or_default()).unwrap_or_default()
    }

    fn mark_last(&mut self) {
        if self.taken > 0 {
            self.marks.push(self.trail.mark());
        }
    }

    fn flush(&mut self, call: &Call) {
        if !self.unwritten.is_empty() && self.write_failure.is_none() {
            self.write_failure = call.write_to_caller(&self.unwritten).err();
        }
        self.unwritten.clear();
    }
}
