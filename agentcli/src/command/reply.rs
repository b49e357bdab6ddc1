//! What a hook returned, with its type erased.

use crate::call::Call;
use crate::command::Context;
use crate::error::Error;
use crate::output::partial_data;
use crate::output::{Format, PreviewToken};
use crate::paths::serialize;
use crate::text::json::{self, Bulk, Finished, Json, LONGEST_SHORT_ANSWER, Object};
use serde::Serialize;
use std::process::ExitCode;

#[derive(Default)]
#[doc(hidden)]
pub struct Reply {
    /// The envelope's `data`.
    pub(crate) json: Option<Json>,
    /// The same data in a form that can be cut. If it is too large to hold, or nothing will look into
    /// it, there is no `json`.
    pub(crate) bulk: Option<Box<dyn Bulk>>,
    /// What the author's `render` made of it.
    pub(crate) text: Option<String>,
    pub(crate) exit: Option<ExitCode>,
    /// Set for the preview of a destructive command.
    pub(crate) token: Option<PreviewToken>,
}

impl Reply {
    /// The whole value is serialized before any of it is written, so a failure halfway can still
    /// be answered properly.
    pub fn data<T: Serialize + ?Sized>(value: &T, cx: &Context) -> Result<Self, Error> {
        if cx.call.command_owns_stdout() {
            return Ok(Self::default());
        }
        let (mut json, mut remarks) = (Vec::new(), serialize::EncodingNotes::default());
        serialize::encode_into(&mut json, value, cx.cwd(), &mut remarks)
            .map_err(|cause| Error::unserializable(&cause))?;
        cx.call.check_relative_paths(&remarks.relative)?;
        cx.call.warn_of_inexact(&remarks);
        Self::of_encoded(json, cx).map_err(|cause| Error::unserializable(&cause))
    }

    fn of_encoded(json: Vec<u8>, cx: &Context) -> serde_json::Result<Self> {
        let is_long = json.len() > LONGEST_SHORT_ANSWER && matches!(json[0], b'{' | b'[');
        // A preview is read again, for its token.
        if is_long && cx.call.settings.writes_data_unchanged() && !cx.is_preview() {
            return Ok(Self { bulk: Some(Box::new(Finished(json))), ..Self::default() });
        }
        json::from_bytes(json).map(Self::json)
    }

    pub fn with_exit(self, exit: Option<ExitCode>, cx: &Context) -> Result<Self, Error> {
        if cx.call.command_owns_stdout() || exit.is_none_or(|code| code == ExitCode::SUCCESS) {
            return Ok(Self { exit, ..self });
        }
        Err(Error::general("the command returned a failing `ExitCode`, but is not raw")
            .with_suggestion(
                "This is for the program's author: return an `Error`, or add `#[agent(raw)]`",
            ))
    }

    #[must_use]
    pub fn rendered(mut self, cx: &Context, render: impl FnOnce() -> String) -> Self {
        if cx.call.settings.format != Format::Json && !cx.call.command_owns_stdout() {
            self.text = Some(render());
        }
        self
    }

    /// `data` must be an object, an array or null, so a scalar is wrapped.
    pub(crate) fn json(json: Json) -> Self {
        let json = match json.get().as_bytes().first() {
            None | Some(b'n') => None,
            Some(b'{' | b'[') => Some(json),
            Some(_) => Some(json::of(&Object(vec![("value", json)]))),
        };
        Self { json, ..Self::default() }
    }

    pub(crate) fn of_error(error: &Error, call: &Call) -> Self {
        error.data().map(|data| Self::json(call.encode_error_part(data))).unwrap_or_default()
    }

    pub(crate) fn valid() -> Self {
        Self::json(json::of(&Object(vec![("valid", json::of(&true))])))
    }

    /// The `data` of a call that was stopped, and then handed back this. Captured output says
    /// for itself that it is partial.
    pub(crate) fn partial(self) -> Self {
        if self.bulk.as_ref().is_some_and(|bulk| bulk.says_if_partial()) {
            return self;
        }
        let json = self.json.or_else(|| self.bulk?.whole());
        // A person has no use for the marker alone.
        let text = json.is_none().then(String::new);
        Self { text, json: Some(partial_data(json)), ..Self::default() }
    }

    /// The `data` for clap's `--version` line.
    pub(crate) fn version(line: &str) -> Self {
        let (name, version) = line.trim_ascii().split_once(' ').unwrap_or(("", line));
        Self::json(json::of(&Object(vec![("name", name), ("version", version)])))
    }
}
