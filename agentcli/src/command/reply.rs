//! What a hook returned, with its type erased.

use crate::call::Call;
use crate::json::encode;
use crate::json::split::Object;
use crate::output::Format;
use crate::{Context, Error};
use serde::Serialize;
use std::fmt::Display;
use std::process::ExitCode;

#[derive(Default)]
#[doc(hidden)]
pub struct Reply {
    /// The envelope's `data`; empty for `null`.
    pub(crate) json: String,
    /// What the author's `render` made of it.
    pub(crate) text: Option<String>,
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
            .advising(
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
    fn json(json: String) -> Self {
        let json = match json.as_bytes().first() {
            None | Some(b'n') => String::new(),
            Some(b'{' | b'[') => json,
            Some(_) => Object::new().json("value", &json).finish(),
        };
        Self { json, ..Self::default() }
    }

    pub(crate) fn of_error(error: &Error, call: &Call) -> Self {
        Self::json(error.0.data.as_ref().map(|data| data.finish(call)).unwrap_or_default())
    }

    pub(crate) fn valid() -> Self {
        Self::json(Object::new().true_if("valid", true).finish())
    }

    /// The `data` of a call that was stopped, and then handed back this.
    pub(crate) fn partial(&self) -> Self {
        let mut data = Object::new();
        data.true_if("partial", true);
        if !self.json.is_empty() {
            data.json("result", &self.json);
        }
        Self::json(data.finish())
    }

    /// The `data` for clap's `--version` line.
    pub(crate) fn version(line: &str) -> Self {
        let (name, version) = line.trim_ascii().split_once(' ').unwrap_or(("", line));
        Self::json(Object::new().text("name", name).text("version", version).finish())
    }
}

fn unserializable(cause: &serde_json::Error) -> Error {
    Error::general(format!("the command ran, but its result could not be serialized: {cause}"))
        .advising("This is a bug in the program. Check what it did before running it again")
}
