//! The items of a running list command, on their way to stdout or to a page.
//!
//! The call holds them, and not the command, so that an answer to a timeout or a signal has them too.

use super::cursor::{Checksum, Cursor, RunningChecksum};
use crate::error::Error;
use crate::output::{Budget, ListForm};
use crate::sys::sync::{Latch, lock};
use crate::text::json::{self, Json};
use std::sync::Mutex;
use std::time::Duration;
use std::{io, mem};

/// A pipe takes this much in one piece, so a stream that is cut off ends in a whole line.
const ATOMIC_WRITE: usize = 4096;
/// The longest that an item should wait for others to fill a write.
pub(crate) const FLUSH_EVERY: Duration = Duration::from_millis(40);

/// Writes to the caller's stdout.
type WriteToCaller<'a> = &'a dyn Fn(&[u8]) -> io::Result<()>;

pub(crate) struct Listing {
    pub(crate) start: Cursor,
    pub(crate) form: ListForm,
    /// The keys that `--fields` keeps, and whether any item has had each.
    pub(crate) fields: Vec<(String, Latch)>,
    /// The keys that tell items apart. If there are none, all keys do.
    pub(crate) identity: &'static [&'static str],
    budget: Budget,
    tally: Mutex<Tally>,
}

/// One item, in the three forms that are needed of it.
pub(crate) struct EncodedItem<'a> {
    /// The JSON of the keys that tell it from other items.
    pub(crate) identity: &'a [u8],
    /// The JSON of the fields that were asked for.
    pub(crate) json: &'a [u8],
    /// What stands for it in a stream, without the newline.
    pub(crate) line: &'a [u8],
}

/// What has become of the items so far.
#[derive(Default)]
pub(crate) struct Tally {
    /// How many items the command has pushed, the skipped ones included.
    pub(crate) pushed: u64,
    /// How many of them fitted the budget.
    pub(crate) taken: usize,
    taken_bytes: usize,
    /// An item did not fit.
    pub(crate) is_full: bool,
    pub(crate) write_failure: Option<io::Error>,
    /// The items before the cursor are not those that it was made after.
    pub(crate) has_changed: bool,
    /// The checksum after each item that the page may yet end with.
    pub(crate) checksums: Vec<Checksum>,
    running_checksum: RunningChecksum,
    /// The items that were not streamed, each after a comma.
    held: Vec<u8>,
    /// The lines of a stream that wait to be written.
    unwritten: Vec<u8>,
    is_closed: bool,
}

impl Listing {
    pub(crate) fn new(
        start: Cursor,
        form: ListForm,
        fields: &[String],
        identity: &'static [&'static str],
        budget: Budget,
    ) -> Self {
        let fields = fields.iter().map(|name| (name.clone(), Latch::default())).collect();
        Self { start, form, fields, identity, budget, tally: Mutex::default() }
    }

    /// Counts an item that an earlier page has returned. If the list has changed since, this ends
    /// the command.
    pub(crate) fn skip(&self, identity: &[u8]) -> Result<(), Error> {
        let mut tally = lock(&self.tally);
        tally.pushed += 1;
        tally.running_checksum.add(identity);
        let is_at_cursor = tally.pushed == self.start.offset;
        if is_at_cursor && tally.running_checksum.current() != self.start.checksum {
            tally.has_changed = true;
            tally.is_full = true;
            return Err(Error::page_full());
        }
        Ok(())
    }

    /// Takes one item. If it does not fit, a safe command is ended, and any other goes on.
    pub(crate) fn push(
        &self,
        item: &EncodedItem<'_>,
        write: WriteToCaller<'_>,
    ) -> Result<(), Error> {
        let mut tally = lock(&self.tally);
        let is_stream = self.form != ListForm::Page;
        let newline = usize::from(is_stream);
        let bytes = tally.taken_bytes + item.line.len() + newline;
        if !self.has_room(tally.taken, bytes) {
            tally.is_full = true;
        }
        if is_stream && tally.unwritten.len() + item.line.len() >= ATOMIC_WRITE {
            tally.flush(write);
        }

        if !tally.takes_more() {
            if self.budget.has_cursor() {
                return Err(Error::page_full());
            }
            tally.pushed += 1;
            tally.hold(item.json);
            return Ok(());
        }

        if self.budget.has_cursor() {
            if self.may_end_earlier() {
                tally.record_checksum();
            }
            tally.running_checksum.add(item.identity);
        }
        tally.pushed += 1;
        tally.taken += 1;
        tally.taken_bytes = bytes;
        if is_stream {
            tally.unwritten.extend_from_slice(item.line);
            tally.unwritten.push(b'\n');
        } else {
            tally.hold(item.json);
        }
        Ok(())
    }

    /// Whether a list that has `taken` items can have another, which brings it to `bytes`.
    fn has_room(&self, taken: usize, bytes: usize) -> bool {
        if self.budget.items.is_some_and(|most| taken >= most) {
            return false;
        }
        // The first item is taken whatever its size, or no cursor could get past it.
        taken == 0 || self.budget.list_bytes(self.form).is_none_or(|most| bytes <= most)
    }

    /// A page with a limit in bytes may have to give up its last items, to make room for the envelope.
    fn may_end_earlier(&self) -> bool {
        self.form == ListForm::Page && self.budget.list_bytes(self.form).is_some()
    }

    /// Writes the lines of a stream that are waiting.
    pub(crate) fn flush(&self, write: WriteToCaller<'_>) {
        lock(&self.tally).flush(write);
    }

    pub(crate) fn is_closed(&self) -> bool {
        lock(&self.tally).is_closed
    }

    /// Writes what is waiting, and takes no more.
    pub(crate) fn close(&self, write: WriteToCaller<'_>) -> Tally {
        let mut tally = lock(&self.tally);
        tally.flush(write);
        tally.record_checksum();
        mem::replace(&mut tally, Tally { is_closed: true, ..Tally::default() })
    }

    /// The names in `--fields` that no item has had.
    pub(crate) fn unknown_fields(&self) -> impl Iterator<Item = &str> {
        let unknown = self.fields.iter().filter(|(_, is_found)| !is_found.is_set());
        unknown.map(|(name, _)| name.as_str())
    }
}

impl Tally {
    /// The items that were not streamed, as an array.
    pub(crate) fn take_held(&mut self) -> serde_json::Result<Json> {
        let mut array = mem::take(&mut self.held);
        match array.first_mut() {
            Some(first_comma) => *first_comma = b'[',
            None => array.push(b'['),
        }
        array.push(b']');
        json::from_bytes(array)
    }

    fn takes_more(&self) -> bool {
        !self.is_full && !self.is_closed && self.write_failure.is_none()
    }

    fn hold(&mut self, json: &[u8]) {
        self.held.push(b',');
        self.held.extend_from_slice(json);
    }

    /// Records the checksum up to the last item that was taken.
    fn record_checksum(&mut self) {
        if self.taken > 0 {
            self.checksums.push(self.running_checksum.current());
        }
    }

    fn flush(&mut self, write: WriteToCaller<'_>) {
        if !self.unwritten.is_empty() && self.write_failure.is_none() {
            self.write_failure = write(&self.unwritten).err();
        }
        self.unwritten.clear();
    }
}
