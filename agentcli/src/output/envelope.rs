//! The answer: `ok`, `data`, `error`, `warnings` and `meta`.

use crate::call::{Call, Danger, Warning};
use crate::command::Reply;
use crate::error::{Error, Exit};
use crate::json::{self, Bulk, Json, Object};
use serde::{Deserialize, Serialize};
use std::mem;
use std::ops::Not;
use std::path::Path;

#[derive(Serialize, Deserialize)]
pub(crate) struct Envelope {
    ok: bool,
    pub(super) data: Option<Json>,
    pub(super) error: Option<ErrorBody>,
    pub(super) warnings: Vec<Warning>,
    pub(crate) meta: Meta,
    /// What the author's `render` made of `data`.
    #[serde(skip)]
    pub(super) rendered: Option<String>,
    #[serde(skip)]
    pub(super) bulk: Option<Box<dyn Bulk>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct ErrorBody {
    code: String,
    pub(super) message: String,
    phase: Phase,
    retryable: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) suggestion: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) cause: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) context: Option<Json>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Phase {
    Validation,
    Execution,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
#[expect(clippy::struct_excessive_bools, reason = "this is the wire format")]
pub(crate) struct Meta {
    #[serde(skip_serializing_if = "Option::is_none")]
    cwd: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) cwd_arg: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    phase: Option<Phase>,
    pub(crate) exit_code: u8,
    duration_ms: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) project_root: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) config_sources: Vec<String>,
    #[serde(skip_serializing_if = "Not::not")]
    pub(crate) dry_run: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub(crate) validate_only: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub(crate) help: bool,
    #[serde(skip_serializing_if = "Not::not")]
    not_modified: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub(super) truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) full_output: Option<String>,
}

impl Envelope {
    /// `meta` says what kind of answer it is; the rest of it is filled in here.
    pub(crate) fn new(call: &Call, reply: Reply, error: Option<&Error>, meta: Meta) -> Self {
        let exit_code = error.map_or(0, Error::exit_code);
        let error = error.map(|error| ErrorBody::new(error, call));
        let notes = mem::take(&mut *call.notes());
        let (settings, mut warnings) = (&call.settings, notes.warnings);
        let mut text = |path: &Path| path_text(path, &mut warnings);
        let meta = Meta {
            cwd: call.base().map(&mut text),
            cwd_arg: settings.base.as_ref().and_then(|base| base.arg.as_deref()).map(&mut text),
            duration_ms: duration_ms(call),
            command: settings.command.clone(),
            project_root: settings.project_root.as_deref().map(&mut text),
            config_sources: notes.config_sources.iter().map(|source| text(source)).collect(),
            not_modified: notes.not_modified,
            exit_code,
            phase: error.as_ref().map(|error| error.phase),
            ..meta
        };
        Self {
            ok: error.is_none(),
            data: reply.json,
            error,
            warnings,
            meta,
            rendered: reply.text,
            bulk: reply.bulk,
        }
    }

    /// The length of the line, newline included.
    pub(super) fn len(&self) -> usize {
        json::line_len(self)
    }

    /// Makes a worker's answer that of `call`, which may have been stopped meanwhile.
    pub(crate) fn relayed(mut self, call: &Call, stop: Option<&Error>) -> Self {
        self.meta.duration_ms = duration_ms(call);
        let Some(stop) = stop else { return self };
        // The worker is stopped by SIGTERM, whatever the reason.
        let cause = match self.error.take() {
            Some(own) if own.code == "CANCELLED" => own.cause,
            own => {
                self.data = Reply { json: self.data, ..Reply::default() }.partial().json;
                own.map(|own| format!("{}: {}", own.code, own.message))
            }
        };
        let error = ErrorBody { cause, ..ErrorBody::new(stop, call) };
        (self.meta.exit_code, self.meta.phase) = (stop.exit_code(), Some(error.phase));
        Self { ok: false, error: Some(error), ..self }
    }
}

impl ErrorBody {
    fn new(error: &Error, call: &Call) -> Self {
        let facts = error.facts().iter().map(|(key, value)| (key.as_str(), call.finish(value)));
        let context = Object(facts.collect());
        let started = call.executing.is_set() && !error.has_exit(Exit::ArgError);
        Self {
            code: error.code().to_owned(),
            message: error.to_string(),
            phase: if started { Phase::Execution } else { Phase::Validation },
            retryable: error.has_exit(Exit::RateLimited)
                || error.has_exit(Exit::Unavailable)
                || (error.has_exit(Exit::Timeout) && call.settings.danger == Danger::Safe),
            suggestion: error.suggestion().map(str::to_owned),
            cause: error.cause_text().map(str::to_owned),
            context: (!context.0.is_empty()).then(|| json::of(&context)),
        }
    }
}

fn duration_ms(call: &Call) -> u64 {
    call.started.elapsed().as_millis().try_into().unwrap_or(u64::MAX)
}

fn path_text(path: &Path, warnings: &mut Vec<Warning>) -> String {
    if let Some(text) = path.to_str() {
        return text.to_owned();
    }
    let warning = Warning::not_utf8(path);
    if !warnings.iter().any(|earlier| json::to_line(earlier) == json::to_line(&warning)) {
        warnings.push(warning);
    }
    path.to_string_lossy().into_owned()
}
