//! Opening a list command's list as the flags ask, and closing it into the answer.

use crate::args::Options;
use crate::call::{Call, ListRequest, Settings};
use crate::command::Reply;
use crate::error::Error;
use crate::output::list::{Cursor, ListForm, Listing, Page};
use crate::output::{Envelope, Format, Meta};
use std::io::ErrorKind::BrokenPipe;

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

/// `query` is the digest that a cursor must have been made for.
pub(super) fn open(
    settings: &Settings,
    query: u64,
    identity: &'static [&'static str],
) -> Result<Listing, Error> {
    let ListRequest { form, cursor, fields } = &settings.list;
    if *form == ListForm::Lines && !settings.mode.is_command_line() {
        let message = "a stream goes to stdout, so it cannot be had in-process";
        return Err(Error::argument(message, "Follow the cursors, or pass --limit 0"));
    }
    let start = match cursor {
        None => Cursor::start(query),
        Some(_) if !settings.budget.has_cursor() => {
            let message = "this command changes things, so it has no cursor: it would run again";
            return Err(Error::argument(message, "Read the rest from the file in `meta.full_output`"));
        }
        Some(token) => Cursor::read(token, query).ok_or_else(|| {
            Error::argument(
                "this cursor was not made for these arguments in this directory",
                "Repeat the call that gave the cursor, changing nothing else; or leave it out to start again",
            )
        })?,
    };
    Ok(Listing::new(start, *form, fields, identity))
}

/// The answer of a call whose list was opened, however it ended.
pub(super) fn close(
    listing: &Listing,
    call: &Call,
    error: Option<Error>,
    is_stopped: bool,
) -> Envelope {
    let (mut tally, start) = (listing.close(call), listing.start);
    let has_reader = tally.write_failure.is_none();
    let unwritten = tally.write_failure.take().filter(|cause| cause.kind() != BrokenPipe);
    let error =
        error.map(Error::with_data_in_context).or(unwritten
            .map(|cause| Error::general(format!("cannot write the items to stdout: {cause}"))));
    let is_unfinished = is_stopped || (tally.is_full && call.settings.budget.has_cursor());
    let total = (error.is_none() && !is_unfinished).then_some(tally.pushed);
    let mut meta = Meta::default();
    meta.items_emitted = (listing.form != ListForm::Page).then_some(tally.taken);
    let ends_early = total.is_some_and(|total| total < start.offset);
    if error.is_none() && (tally.has_moved || ends_early) {
        let changed = Error::list_changed(call.settings.mode.wording());
        return Envelope::new(call, Reply::default(), Some(&changed), meta);
    }
    meta.narrowed = listing.form == ListForm::Page && !listing.fields.is_empty();
    let mut envelope = Envelope::new(call, Reply::json(tally.take_held()), error.as_ref(), meta);
    let is_unfinished = is_unfinished && has_reader;
    let is_stopped_stream = is_stopped && listing.form == ListForm::Lines;
    let marks = tally.marks;
    envelope.page = Some(Page { start, marks, total, is_unfinished, is_stopped_stream });
    envelope
}
