//! Turning each item into the bytes that the caller asked for.

use super::fields;
use crate::call::Warning;
use crate::call::list::{Form, Listing};
use crate::command::Context;
use crate::error::Error;
use crate::json::{self, Remarks};
use serde::Serialize;
use std::collections::HashSet;
use std::path::PathBuf;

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
    /// The paths that have been warned of as not UTF-8.
    lossy: HashSet<PathBuf>,
}

impl<T> Outlet<T> {
    /// `None` unless `cx` is that of a list command's call.
    pub(super) fn open(cx: &Context) -> Result<Option<Self>, Error> {
        let Some(listing) = cx.call.list.get() else { return Ok(None) };
        if listing.form != Form::Page {
            Listing::keep_flushing(&cx.call)
                .map_err(|cause| Error::general(format!("cannot start a thread: {cause}")))?;
        }
        Ok(Some(Self {
            cx: cx.clone(),
            render: None,
            to_skip: listing.window.offset,
            json: Vec::new(),
            line: Vec::new(),
            lossy: HashSet::new(),
        }))
    }

    fn warn_of(&mut self, mut remarks: Remarks) {
        remarks
            .lossy
            .retain(|path| self.lossy.len() < MOST_LOSSY && self.lossy.insert(path.clone()));
        self.cx.call.warn_of(&remarks);
        if self.lossy.len() == MOST_LOSSY {
            let message = format!("only the first {MOST_LOSSY} paths that are not UTF-8 are named");
            self.cx.call.warn_once(Warning::new("WARNINGS_OMITTED", message));
        }
    }
}

impl<T: Serialize> Outlet<T> {
    pub(super) fn send(&mut self, item: &T) -> Result<(), Error> {
        let call = &*self.cx.call;
        let Some(listing) = call.list.get() else { return Ok(()) };
        let stop = call.stop();
        if let Some(stop) = stop.filter(|_| listing.window.can_resume) {
            return Err(stop.error());
        }
        if self.to_skip > 0 {
            self.to_skip -= 1;
            listing.skip();
            return Ok(());
        }
        self.json.clear();
        self.line.clear();
        let remarks = json::encode_into(&mut self.json, item, self.cx.cwd())
            .map_err(|cause| Error::unserializable(&cause))?;
        if !listing.fields.is_empty() {
            fields::narrow(&mut self.json, &listing.fields);
        }
        match (listing.form, self.render.filter(|_| listing.fields.is_empty())) {
            (Form::Page, _) => {}
            (Form::Lines, _) => push_object(&mut self.line, &self.json),
            (Form::Text, Some(render)) => self.line = render(&self.cx, item).into_bytes(),
            (Form::Text, None) => self.line = fields::as_row(&self.json).into_bytes(),
        }
        if self.line.last() != Some(&b'\n') {
            self.line.push(b'\n');
        }
        listing.take(call, &self.json, &self.line)?;
        if !remarks.is_empty() {
            self.warn_of(remarks);
        }
        // The item may stand for a change that has been made, so it was kept first.
        stop.map_or(Ok(()), |stop| Err(stop.error()))
    }
}

/// Each line of a stream is an object, so anything else is wrapped in one.
#[inline]
fn push_object(line: &mut Vec<u8>, json: &[u8]) {
    if json.starts_with(b"{") {
        return json::push_unbroken(line, json);
    }
    line.extend_from_slice(br#"{"value":"#);
    json::push_unbroken(line, json);
    line.push(b'}');
}
