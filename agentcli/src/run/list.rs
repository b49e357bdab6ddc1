//! Opening a list command's list as the flags ask, and closing it into the answer.

use super::envelope;
use crate::args::Options;
use crate::call::{Call, ListRequest, Settings};
use crate::command::Reply;
use crate::error::{Code, Error};
use crate::output::list::{Cursor, Listing, Page};
use crate::output::{Envelope, Format, ListForm, Meta, Warning};
use crate::text::json::OrderedObject;
use std::io;

/// How a list command ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ListEnd {
    Returned,
    /// By a signal, a timeout or the client.
    Stopped,
}

pub(super) fn form(options: &Options, format: Format) -> ListForm {
    match format {
        Format::Json if options.streams => ListForm::Lines,
        Format::Json => ListForm::Page,
        Format::Text => ListForm::Text,
    }
}

pub(super) fn request(options: &Options, format: Format) -> ListRequest {
    ListRequest {
        form: form(options, format),
        cursor: options.cursor.clone().filter(|token| !token.is_empty()),
        fields: options.fields.clone().unwrap_or_default(),
    }
}

/// `call_digest` is the digest that a cursor must have been made for.
pub(super) fn open(
    settings: &Settings,
    call_digest: u64,
    identity: &'static [&'static str],
) -> Result<Listing, Error> {
    let ListRequest { form, cursor, fields } = &settings.list;
    if *form == ListForm::Lines && !settings.mode.is_command_line() {
        let message = "a stream goes to stdout, so it cannot be had in-process";
        return Err(Error::argument(message, "Follow the cursors, or pass --limit 0"));
    }
    let start = match cursor {
        Some(token) => read_cursor(token, call_digest, settings)?,
        None => Cursor::start(call_digest),
    };
    Ok(Listing::new(start, *form, fields, identity, settings.budget))
}

fn read_cursor(token: &str, call_digest: u64, settings: &Settings) -> Result<Cursor, Error> {
    if !settings.budget.has_cursor() {
        let message = "this command changes things, so it has no cursor: it would run again";
        return Err(Error::argument(message, "Read the rest from the file in `meta.full_output`"));
    }
    Cursor::from_token(token, call_digest).ok_or_else(|| {
        Error::argument(
            "this cursor was not made for these arguments in this directory",
            "Repeat the call that gave the cursor, changing nothing else; or leave it out to start again",
        )
    })
}

/// The answer of a call whose list was opened, however it ended.
pub(super) fn close(
    listing: &Listing,
    call: &Call,
    error: Option<Error>,
    end: ListEnd,
) -> Envelope {
    let is_stopped = end == ListEnd::Stopped;
    let mut tally = listing.close(&|bytes| call.write_to_caller(bytes));
    if tally.taken > 0 {
        warn_of_unknown_fields(listing, call);
    }
    let mut meta = Meta::default();
    if listing.form != ListForm::Page {
        meta.items_emitted = Some(tally.taken);
    }
    let items = match tally.take_held() {
        Ok(items) => items,
        Err(cause) => {
            let error = Error::unserializable(&cause);
            return envelope::build(call, Reply::default(), Some(&error), meta);
        }
    };

    let error = match (error, &tally.write_failure) {
        (Some(error), _) => Some(error.with_data_in_context()),
        // A reader that has left, as `head` does, had all that it wanted.
        (None, Some(cause)) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Some(Error::general(format!("cannot write the items to stdout: {cause}")))
        }
        (None, _) => None,
    };
    let was_ended_for_cursor = tally.is_full && call.settings.budget.has_cursor();
    let is_unfinished = is_stopped || was_ended_for_cursor;
    let total = if error.is_none() && !is_unfinished { Some(tally.pushed) } else { None };

    let ends_before_cursor = total.is_some_and(|total| total < listing.start.offset);
    if error.is_none() && (tally.has_changed || ends_before_cursor) {
        let changed = Error::list_changed(call.settings.mode.wording());
        return envelope::build(call, Reply::default(), Some(&changed), meta);
    }

    meta.narrowed = listing.form == ListForm::Page && !listing.fields.is_empty();
    let mut envelope = envelope::build(call, Reply::from_json(items), error.as_ref(), meta);
    envelope.page = Some(Page {
        start: listing.start,
        checksums: tally.checksums,
        total,
        // A reader that has left needs no cursor.
        is_unfinished: is_unfinished && tally.write_failure.is_none(),
        is_stopped_stream: is_stopped && listing.form == ListForm::Lines,
    });
    envelope
}

fn warn_of_unknown_fields(listing: &Listing, call: &Call) {
    for name in listing.unknown_fields() {
        let warning = Warning::new(Code::UnknownField, format!("no item has the field `{name}`"));
        call.warn(warning.with_context(&OrderedObject(vec![("field", name)])));
    }
}
