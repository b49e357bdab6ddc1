//! What a hook returned, with its type erased.

use super::Format;
use super::encode::encode;
use crate::{Context, Error};
use serde::Serialize;
use std::fmt::Display;
use std::process::ExitCode;

#[derive(Default)]
#[doc(hidden)]
pub struct Reply {
    /// The envelope's `data`; empty for `null`.
    pub(super) json: Vec<u8>,
    /// What the author's `render` made of it.
    pub(super) text: Option<String>,
    pub(crate) exit: Option<ExitCode>,
}

impl Reply {
    /// The whole value is serialized before any of it is written, so a failure halfway can still
    /// be answered properly.
    pub fn data<T: Serialize + ?Sized>(value: &T, cx: &Context) -> Result<Self, Error> {
        if cx.call.raw.is_set() {
            return Ok(Self::default());
        }
        encode(value, cx.cwd(), &cx.call).map(Self::json).map_err(|cause| unserializable(&cause))
    }

    pub fn with_exit(self, exit: Option<ExitCode>, cx: &Context) -> Result<Self, Error> {
        if cx.call.raw.is_set() || exit.is_none_or(|code| code == ExitCode::SUCCESS) {
            return Ok(Self { exit, ..self });
        }
        Err(Error::general("the command returned a failing `ExitCode`, but is not raw".to_owned())
            .with_suggestion(
                "This is for the program's author: return an `Error`, or add `#[agent(raw)]`",
            ))
    }

    #[must_use]
    pub fn rendered<D: Display>(mut self, cx: &Context, render: impl FnOnce() -> D) -> Self {
        if cx.call.settings.format != Format::Json && !cx.call.raw.is_set() {
            self.text = Some(render().to_string());
        }
        self
    }

    /// `data` must be an object, an array or null, so a scalar is wrapped.
    pub(crate) fn json(json: Vec<u8>) -> Self {
        let json = match json.trim_ascii_start().first() {
            None | Some(b'n') => Vec::new(),
            Some(b'{' | b'[') => json,
            Some(_) => [br#"{"value":"#, &*json, b"}"].concat(),
        };
        Self { json, ..Self::default() }
    }

    /// The `data` of a call that was stopped.
    pub(crate) fn partial(result: Option<Self>) -> Self {
        Self::json(match result.filter(|result| !result.json.is_empty()) {
            Some(result) => [br#"{"partial":true,"result":"#, &*result.json, b"}"].concat(),
            None => br#"{"partial":true}"#.to_vec(),
        })
    }

    /// The `data` for clap's `--version` line.
    pub(crate) fn version(line: &str) -> Self {
        #[derive(Serialize)]
        struct Version<'a> {
            name: &'a str,
            version: &'a str,
        }
        let (name, version) = line.trim().split_once(' ').unwrap_or(("", line));
        Self::json(serde_json::to_vec(&Version { name, version }).unwrap_or_default())
    }
}

fn unserializable(cause: &serde_json::Error) -> Error {
    Error::general(format!("the command ran, but its result could not be serialized: {cause}"))
        .with_suggestion("This is a bug in the program. Check what it did before running it again")
}
