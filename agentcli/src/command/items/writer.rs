//! Turning each item into the bytes that the caller asked for.

use super::item_json;
use crate::call::Call;
use crate::command::Context;
use crate::error::{Code, Error};
use crate::output::ListForm;
use crate::output::Warning;
use crate::output::list::{EncodedItem, FLUSH_EVERY};
use crate::paths::serialize::{self, EncodingNotes};
use crate::sys::sync;
use crate::text::json;
use serde::Serialize;
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::{io, mem, thread};

/// Bounds the memory that the warnings of an endless stream take.
const MOST_LOSSY: usize = 1000;

pub(super) struct Outlet<T> {
    cx: Context,
    /// The author's, which reaches the command through the context.
    pub(super) render: Option<fn(&Context, &T) -> String>,
    to_skip: u64,
    /// Used again for each item.
    json: Vec<u8>,
    line: Vec<u8>,
    remarks: EncodingNotes,
    /// The paths that have been warned of as not UTF-8.
    lossy: HashSet<PathBuf>,
}

impl<T> Outlet<T> {
    /// `None` unless `cx` is that of a list command's call.
    pub(super) fn open(cx: &Context) -> Result<Option<Self>, Error> {
        let Some(listing) = cx.call.list.get() else { return Ok(None) };
        if listing.form != ListForm::Page {
            keep_flushing(Arc::clone(&cx.call))
                .map_err(|cause| Error::general(format!("cannot start a thread: {cause}")))?;
        }
        Ok(Some(Self {
            cx: cx.clone(),
            render: None,
            to_skip: listing.start.offset,
            json: Vec::new(),
            line: Vec::new(),
            remarks: EncodingNotes::default(),
            lossy: HashSet::new(),
        }))
    }

    fn warn_of_remarks(&mut self) {
        let mut remarks = mem::take(&mut self.remarks);
        remarks
            .lossy
            .retain(|path| self.lossy.len() < MOST_LOSSY && self.lossy.insert(path.clone()));
        self.cx.call.warn_of_inexact(&remarks);
        if self.lossy.len() == MOST_LOSSY {
            let message = format!("only the first {MOST_LOSSY} paths that are not UTF-8 are named");
            self.cx.call.warn_once(Warning::new(Code::WarningsOmitted, message));
        }
    }
}

impl<T: Serialize> Outlet<T> {
    pub(super) fn send(&mut self, item: &T) -> Result<(), Error> {
        let call = &*self.cx.call;
        let Some(listing) = call.list.get() else { return Ok(()) };
        let stop = call.stop_reason();
        if let Some(stop) = stop.filter(|_| call.settings.budget.has_cursor()) {
            return Err(stop.error());
        }
        self.json.clear();
        if self.to_skip > 0 {
            self.to_skip -= 1;
            // An item that cannot be serialized is not one that was returned.
            let _ = serialize::encode_into(
                &mut self.json,
                item,
                self.cx.cwd(),
                &mut EncodingNotes::default(),
            );
            return listing.skip(&item_json::identity(&self.json, listing.identity));
        }
        serialize::encode_into(&mut self.json, item, self.cx.cwd(), &mut self.remarks)
            .map_err(|cause| Error::unserializable(&cause))?;
        if !self.remarks.relative.is_empty() {
            call.check_relative_paths(&mem::take(&mut self.remarks.relative))?;
        }
        let narrowed = if listing.fields.is_empty() {
            None
        } else {
            item_json::narrowed(&self.json, &listing.fields)
        };
        let json = narrowed.as_ref().map_or(&*self.json, String::as_bytes);
        let line = match (listing.form, self.render.filter(|_| listing.fields.is_empty())) {
            (ListForm::Page, _) => json,
            (ListForm::Lines, _) => as_object(json, &mut self.line),
            (ListForm::Text, render) => {
                let text = render.map_or_else(|| item_json::as_row(json), |it| it(&self.cx, item));
                self.line = text.into_bytes();
                self.line.strip_suffix(b"\n").unwrap_or(&self.line)
            }
        };
        let identity = &item_json::identity(&self.json, listing.identity);
        listing
            .push(&EncodedItem { identity, json, line }, &|bytes| call.write_to_caller(bytes))?;

        if !self.remarks.is_empty() {
            self.warn_of_remarks();
        }
        // The item may stand for a change that has been made, so it was kept first.
        stop.map_or(Ok(()), |stop| Err(stop.error()))
    }
}

/// Has a thread write the waiting lines of a stream now and then, until its list is closed.
fn keep_flushing(call: Arc<Call>) -> io::Result<()> {
    thread::Builder::new().spawn(move || {
        let Some(listing) = call.list.get() else { return };
        while !listing.is_closed() {
            sync::sleep(FLUSH_EVERY);
            listing.flush(&|bytes| call.write_to_caller(bytes));
        }
    })?;
    Ok(())
}

/// Each line of a stream is an object, so anything else is wrapped in one.
#[inline]
fn as_object<'a>(json: &'a [u8], line: &'a mut Vec<u8>) -> &'a [u8] {
    let is_object = json.starts_with(b"{");
    if is_object && json.is_ascii() {
        return json;
    }
    line.clear();
    if !is_object {
        line.extend_from_slice(br#"{"value":"#);
    }
    let _ = json::write_encoded(line, json);
    line.extend((!is_object).then_some(b'}'));
    line
}
