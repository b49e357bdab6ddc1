//! Turning each item into the bytes that the caller asked for.
//!
//! A stream may have millions of items, so the buffers are used again for each.

use super::item_json;
use crate::call::Call;
use crate::command::context::Context;
use crate::error::{Code, Error};
use crate::output::list::{EncodedItem, FLUSH_EVERY, Listing};
use crate::output::{ListForm, Warning};
use crate::paths::serialize::{self, EncodingNotes};
use crate::sys::sync;
use crate::text::json;
use serde::Serialize;
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::{io, mem};

/// How many paths that are not UTF-8 get a warning. It bounds the memory of an endless stream.
const MOST_NON_UTF8_WARNINGS: usize = 1000;

/// The author's `render` for one item. It finds the running command through the context.
type RenderItem<T> = fn(&Context, &T) -> String;

/// Passes the items that a command pushes on to the call's [`Listing`].
pub(super) struct ItemWriter<T> {
    cx: Context,
    /// How many of the coming items were on earlier pages.
    left_to_skip: u64,
    encoder: ItemEncoder,
    formatter: LineFormatter<T>,
}

impl<T> ItemWriter<T> {
    /// `None` unless `cx` belongs to the call of a list command.
    pub(super) fn for_call(cx: &Context) -> Result<Option<Self>, Error> {
        let Some(listing) = cx.call.list.get() else { return Ok(None) };
        if listing.form != ListForm::Page {
            spawn_flusher(Arc::clone(&cx.call))
                .map_err(|cause| Error::general(format!("cannot start a thread: {cause}")))?;
        }
        Ok(Some(Self {
            cx: cx.clone(),
            left_to_skip: listing.start.offset,
            encoder: ItemEncoder::default(),
            formatter: LineFormatter { render: None, line: Vec::new() },
        }))
    }

    pub(super) fn set_render(&mut self, render: RenderItem<T>) {
        self.formatter.render = Some(render);
    }
}

impl<T: Serialize> ItemWriter<T> {
    pub(super) fn write(&mut self, item: &T) -> Result<(), Error> {
        let cx = &self.cx;
        let call = &*cx.call;
        let Some(listing) = call.list.get() else { return Ok(()) };

        // With a cursor, the caller can ask for this item again. Without one, the item may stand
        // for a change that has been made, so it is kept before the command is told to stop.
        let stop_reason = call.stop_reason();
        if let Some(reason) = stop_reason
            && call.settings.budget.has_cursor()
        {
            return Err(reason.error());
        }

        if self.left_to_skip > 0 {
            self.left_to_skip -= 1;
            let json = self.encoder.encode_skipped(item, cx);
            return listing.skip(&item_json::identity(json, listing.identity));
        }

        let whole_json = self.encoder.encode(item, cx)?;
        let selected = if listing.fields.is_empty() {
            None
        } else {
            item_json::select_fields(whole_json, &listing.fields)
        };
        let json = selected.as_ref().map_or(whole_json, String::as_bytes);
        let line = self.formatter.format(item, json, listing, cx);
        let identity = &item_json::identity(whole_json, listing.identity);
        let encoded = EncodedItem { identity, json, line };
        listing.push(&encoded, &|bytes| call.write_to_caller(bytes))?;

        if !self.encoder.notes.is_empty() {
            self.encoder.warn_of_inexact(call);
        }
        match stop_reason {
            Some(reason) => Err(reason.error()),
            None => Ok(()),
        }
    }
}

/// Serializes items, and warns of what their JSON cannot hold exactly.
#[derive(Default)]
struct ItemEncoder {
    /// The JSON of the latest item.
    json: Vec<u8>,
    /// What has been noticed, and not yet warned of.
    notes: EncodingNotes,
    /// The paths that have been warned of as not UTF-8.
    warned_paths: HashSet<PathBuf>,
}

impl ItemEncoder {
    #[inline]
    fn encode<T: Serialize>(&mut self, item: &T, cx: &Context) -> Result<&[u8], Error> {
        self.json.clear();
        serialize::encode_into(&mut self.json, item, cx.cwd(), &mut self.notes)
            .map_err(|cause| Error::unserializable(&cause))?;
        if !self.notes.relative.is_empty() {
            cx.call.check_relative_paths(&mem::take(&mut self.notes.relative))?;
        }
        Ok(&self.json)
    }

    /// Serializes an item of an earlier page, only to tell whether the list has changed since.
    #[inline]
    fn encode_skipped<T: Serialize>(&mut self, item: &T, cx: &Context) -> &[u8] {
        self.json.clear();
        // An item that cannot be serialized was on no earlier page, so it counts as a change.
        let _ =
            serialize::encode_into(&mut self.json, item, cx.cwd(), &mut EncodingNotes::default());
        &self.json
    }

    /// Turns the notes into warnings. Each path is warned of once, however many items have it.
    fn warn_of_inexact(&mut self, call: &Call) {
        let mut notes = mem::take(&mut self.notes);
        notes.non_utf8.retain(|path| {
            let has_room = self.warned_paths.len() < MOST_NON_UTF8_WARNINGS;
            has_room && self.warned_paths.insert(path.clone())
        });
        call.warn_of_inexact(&notes);

        if self.warned_paths.len() == MOST_NON_UTF8_WARNINGS {
            let message = format!(
                "only the first {MOST_NON_UTF8_WARNINGS} paths that are not UTF-8 are named"
            );
            call.warn_once(Warning::new(Code::WarningsOmitted, message));
        }
    }
}

/// Makes the line that stands for an item in the form that the caller asked for.
struct LineFormatter<T> {
    render: Option<RenderItem<T>>,
    /// The latest line, if it was not simply the item's JSON.
    line: Vec<u8>,
}

impl<T> LineFormatter<T> {
    /// The line for `item`, without a newline. `json` has the item's selected fields.
    #[inline]
    fn format<'a>(
        &'a mut self,
        item: &T,
        json: &'a [u8],
        listing: &Listing,
        cx: &Context,
    ) -> &'a [u8] {
        match listing.form {
            ListForm::Page => json,
            ListForm::Lines => as_json_line(json, &mut self.line),
            ListForm::Text => {
                let text = match self.render {
                    // The author's `render` knows nothing of `--fields`.
                    Some(render) if listing.fields.is_empty() => render(cx, item),
                    _ => item_json::to_text_row(json),
                };
                self.line = text.into_bytes();
                self.line.strip_suffix(b"\n").unwrap_or(&self.line)
            }
        }
    }
}

/// `json` as a line of a stream, built in `buffer` if it must change.
///
/// Each line is an object, so any other value is wrapped in `{"value": ..}`. Unicode's line
/// separators are escaped.
#[inline]
fn as_json_line<'a>(json: &'a [u8], buffer: &'a mut Vec<u8>) -> &'a [u8] {
    let is_object = json.starts_with(b"{");
    if is_object && json.is_ascii() {
        return json;
    }

    buffer.clear();
    if !is_object {
        buffer.extend_from_slice(br#"{"value":"#);
    }
    // Writing to a vector cannot fail.
    let _ = json::write_encoded(buffer, json);
    if !is_object {
        buffer.push(b'}');
    }
    buffer
}

/// Starts a thread that writes the waiting lines of a stream now and then, until the list is closed.
fn spawn_flusher(call: Arc<Call>) -> io::Result<()> {
    sync::spawn_thread(move || {
        let Some(listing) = call.list.get() else { return };
        while !listing.is_closed() {
            sync::sleep(FLUSH_EVERY);
            listing.flush(&|bytes| call.write_to_caller(bytes));
        }
    })?;
    Ok(())
}
