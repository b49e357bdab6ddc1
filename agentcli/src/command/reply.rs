//! What a hook returned, with its type erased.

use super::context::Context;
use crate::call::Call;
use crate::error::Error;
use crate::output::{Format, PreviewToken, partial_data};
use crate::paths::serialize::{self, EncodingNotes};
use crate::text::json::{self, Cuttable, EncodedJson, Json, LONGEST_SHORT_ANSWER, OrderedObject};
use serde::Serialize;
use std::process::ExitCode;

/// The result of a command, ready to go into an envelope. The default has no data.
#[derive(Default)]
#[doc(hidden)]
pub struct Reply {
    /// The envelope's `data`.
    pub(crate) json: Option<Json>,
    /// The same data in a form that can be cut to size. It stands in for `json` if the data is too
    /// large to hold in memory, or if nothing will look into the data.
    pub(crate) cuttable: Option<Box<dyn Cuttable>>,
    /// The text that the author's `render` made of the result.
    pub(crate) text: Option<String>,
    /// The exit code that the command returned, if it returns one.
    pub(crate) exit: Option<ExitCode>,
    /// Set for the preview of a destructive command.
    pub(crate) token: Option<PreviewToken>,
}

/// What generated code calls with a hook's result.
impl Reply {
    /// Serializes `value`, with its paths made absolute.
    ///
    /// The whole value is serialized before any of it is written, so a failure halfway can still
    /// be answered with an envelope.
    pub fn data<T: Serialize + ?Sized>(value: &T, cx: &Context) -> Result<Self, Error> {
        if cx.call.command_owns_stdout() {
            return Ok(Self::default());
        }

        let mut json = Vec::new();
        let mut notes = EncodingNotes::default();
        serialize::encode_into(&mut json, value, cx.cwd(), &mut notes)
            .map_err(|cause| Error::unserializable(&cause))?;
        cx.call.check_relative_paths(&notes.relative)?;
        cx.call.warn_of_inexact(&notes);

        Self::from_encoded(json, cx).map_err(|cause| Error::unserializable(&cause))
    }

    /// Adds the exit code that the command returned. Only a command that has stdout to itself may
    /// fail in that way, because an envelope would have no error to show.
    pub fn with_exit(self, exit: Option<ExitCode>, cx: &Context) -> Result<Self, Error> {
        let is_failure = exit.is_some_and(|code| code != ExitCode::SUCCESS);
        if is_failure && !cx.call.command_owns_stdout() {
            return Err(Error::general(
                "the command returned a failing `ExitCode`, but is not raw",
            )
            .with_suggestion(
                "This is for the program's author: return an `Error`, or add `#[agent(raw)]`",
            ));
        }
        Ok(Self { exit, ..self })
    }

    /// Adds the text that `render` makes. `render` is called only if text may be shown.
    #[must_use]
    pub fn rendered(mut self, cx: &Context, render: impl FnOnce() -> String) -> Self {
        if cx.call.settings.format != Format::Json && !cx.call.command_owns_stdout() {
            self.text = Some(render());
        }
        self
    }
}

/// The replies that the framework makes.
impl Reply {
    /// The envelope's `data` must be an object, an array or null, so any other `json` is wrapped in
    /// `{"value": ..}`.
    pub(crate) fn from_json(json: Json) -> Self {
        let json = match json.get().as_bytes().first() {
            None | Some(b'n') => None,
            Some(b'{' | b'[') => Some(json),
            Some(_) => Some(json::serialize(&OrderedObject(vec![("value", json)]))),
        };
        Self { json, ..Self::default() }
    }

    /// Takes over what a serializer has written. Long data is not parsed again if it will only be
    /// copied to stdout.
    fn from_encoded(json: Vec<u8>, cx: &Context) -> serde_json::Result<Self> {
        let is_long_collection =
            json.len() > LONGEST_SHORT_ANSWER && matches!(json[0], b'{' | b'[');
        // A preview is read again, to compute its token.
        let is_only_copied = cx.call.settings.writes_data_unchanged() && !cx.is_preview();
        if is_long_collection && is_only_copied {
            return Ok(Self { cuttable: Some(Box::new(EncodedJson(json))), ..Self::default() });
        }
        json::from_bytes(json).map(Self::from_json)
    }

    /// The data that `Error::with_data` has attached to `error`, if there is any.
    pub(crate) fn from_error(error: &Error, call: &Call) -> Self {
        match error.data() {
            Some(data) => Self::from_json(call.encode_error_part(data)),
            None => Self::default(),
        }
    }

    /// The reply to a call that asks only for validation, and passes it.
    pub(crate) fn validated() -> Self {
        Self::from_json(json::serialize(&OrderedObject(vec![("valid", json::serialize(&true))])))
    }

    /// The reply to `--version`, given the `NAME VERSION` line that clap would print.
    pub(crate) fn from_version_line(line: &str) -> Self {
        let (name, version) = line.trim_ascii().split_once(' ').unwrap_or(("", line));
        Self::from_json(json::serialize(&OrderedObject(vec![("name", name), ("version", version)])))
    }

    /// Marks this reply as the partial result of a call that was stopped.
    pub(crate) fn into_partial(self) -> Self {
        // Captured output has a mark of its own.
        if self.cuttable.as_ref().is_some_and(|cuttable| cuttable.has_partial_field()) {
            return self;
        }

        let result = match (self.json, self.cuttable) {
            (Some(json), _) => Some(json),
            (None, Some(cuttable)) => cuttable.to_json(),
            (None, None) => None,
        };
        // Without a result, a person is shown nothing rather than the mark alone.
        let text = if result.is_none() { Some(String::new()) } else { None };
        Self { text, json: Some(partial_data(result)), ..Self::default() }
    }
}
