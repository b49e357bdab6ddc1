//! Opening a list command's list as the flags ask, and closing it into the answer.

use crate::args::{CommandLine, Options};
use crate::call::list::{Form, Listing, Window};
use crate::call::{Call, Danger, Format, Settings};
use crate::command::Reply;
use crate::error::Error;
use crate::output::{self, Envelope, Meta, Page};
use std::io::ErrorKind::BrokenPipe;

/// `query` is the digest that a cursor must have been made for.
pub(super) fn open(
    line: &CommandLine<'_>,
    options: &Options,
    settings: &Settings,
    query: u64,
) -> Result<Listing, Error> {
    let form = match settings.format {
        Format::Json if options.stream => Form::Lines,
        Format::Json => Form::Page,
        Format::Text | Format::Plain => Form::Text,
    };
    let can_resume = settings.danger == Danger::Safe;
    let offset = match &options.cursor {
        None => 0,
        Some(_) if !can_resume => {
            let message = "this command changes things, so it has no cursor: it would run again";
            return Err(Error::argument(message, "Read the rest from the file in `meta.full_output`"));
        }
        Some(token) => Window::offset_in(token, query).ok_or_else(|| {
            Error::argument(
                "this cursor was not made for these arguments in this directory",
                "Repeat the call that gave the cursor, changing nothing else; or leave it out to start again",
            )
        })?,
    };
    // A stream has no limit but those that the caller gives.
    let own_cap = options.max_output.and(settings.max_output);
    let (limit, room) = match (form, options.max_output) {
        (Form::Page, Some(_)) => (line.facts.limit(), own_cap),
        (Form::Page, None) => (line.facts.limit(), line.program.page_bytes.or(settings.max_output)),
        (Form::Lines, _) => (0, own_cap.map(|cap| cap - output::least_cap(settings))),
        (Form::Text, _) => (0, own_cap),
    };
    let limit = Some(options.limit.unwrap_or(limit)).filter(|limit| *limit > 0);
    Ok(Listing::new(Window { query, offset, limit, room, can_resume }, form, &options.fields))
}

/// The answer of a call whose list was opened, however it ended.
pub(super) fn close(
    listing: &Listing,
    call: &Call,
    error: Option<Error>,
    is_stopped: bool,
) -> Envelope {
    let (mut tally, window) = (listing.close(call), listing.window);
    let has_reader = tally.write_failure.is_none();
    let unwritten = tally.write_failure.take().filter(|cause| cause.kind() != BrokenPipe);
    let error =
        error.map(Error::with_data_in_context).or(unwritten
            .map(|cause| Error::general(format!("cannot write the items to stdout: {cause}"))));
    let is_unfinished = is_stopped || (tally.is_full && window.can_resume);
    let total = (error.is_none() && !is_unfinished).then_some(tally.pushed);
    let mut meta = Meta::default();
    meta.narrowed = listing.form == Form::Page && !listing.fields.is_empty();
    meta.items_emitted = (listing.form != Form::Page).then_some(tally.taken);
    let mut envelope = Envelope::new(call, Reply::json(tally.take_held()), error.as_ref(), meta);
    envelope.page = Some(Page { window, total, is_unfinished: is_unfinished && has_reader });
    envelope
}
