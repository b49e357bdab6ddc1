//! The answer: `ok`, `data`, `error`, `warnings` and `meta`.

use super::Reply;
use crate::call::Call;
use crate::error::well_formed;
use crate::shape::Danger;
use crate::{Error, Exit};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use std::fmt::Write as _;
use std::io::{self, Write};
use std::mem;
use std::ops::Not;
use std::path::Path;

#[derive(Serialize)]
pub(crate) struct Envelope {
    // `data` is JSON already, and may be huge, so it is written around serde.
    #[serde(skip)]
    pub(super) reply: Reply,
    pub(super) error: Option<ErrorBody>,
    pub(super) warnings: Vec<Warning>,
    pub(crate) meta: Meta,
}

#[derive(Serialize)]
pub(super) struct ErrorBody {
    pub(super) code: String,
    pub(super) message: String,
    phase: Phase,
    retryable: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) suggestion: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) cause: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) context: Option<Box<RawValue>>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Phase {
    Validation,
    Execution,
}

#[derive(Serialize)]
pub(crate) struct Warning {
    pub(crate) code: String,
    pub(super) message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) context: Option<Box<RawValue>>,
}

#[derive(Default, Serialize)]
#[expect(clippy::struct_excessive_bools, reason = "this is the wire format")]
pub(crate) struct Meta {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) cwd: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) cwd_arg: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    phase: Option<Phase>,
    pub(crate) exit_code: u8,
    duration_ms: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<String>,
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
    pub(crate) fn success(call: &Call, reply: Reply) -> Self {
        let notes = mem::take(&mut *call.notes());
        let mut warnings = notes.warnings;
        let mut text = |path: &Path| {
            if let Some(text) = path.to_str() {
                return text.to_owned();
            }
            let warning = Warning::not_utf8(path);
            if !warnings.iter().any(|earlier| earlier.is_same_as(&warning)) {
                warnings.push(warning);
            }
            path.to_string_lossy().into_owned()
        };
        let settings = &call.settings;
        let base = settings.base.as_ref();
        let meta = Meta {
            cwd: base.map(|base| text(&base.path)),
            cwd_arg: base.and_then(|base| base.arg.as_deref()).map(&mut text),
            duration_ms: call.started.elapsed().as_millis().try_into().unwrap_or(u64::MAX),
            command: settings.command.clone(),
            project_root: settings.project_root.as_deref().map(&mut text),
            config_sources: notes.config_sources.iter().map(|path| text(path)).collect(),
            not_modified: notes.not_modified,
            ..Meta::default()
        };
        Self { reply, error: None, warnings, meta }
    }

    /// `data` is `reply`, or else what the error carries.
    pub(crate) fn failure(call: &Call, error: Error, reply: Option<Reply>) -> Self {
        let error = *error.0;
        let reply = reply.or_else(|| Some(Reply::json(error.data?.finish(call))));
        let members = error.context.iter().map(|(key, value)| {
            let key = serde_json::to_string(key).unwrap_or_default();
            format!("{key}:{}", String::from_utf8_lossy(&value.finish(call)))
        });
        let members = members.collect::<Vec<_>>().join(",");

        let exit_is = |exit: Exit| error.exit_code == exit.code();
        let started = call.executing.is_set() && !exit_is(Exit::ArgError);
        let phase = if started { Phase::Execution } else { Phase::Validation };
        let harmless = call.settings.danger == Danger::Safe;
        let retryable = exit_is(Exit::RateLimited)
            || exit_is(Exit::Unavailable)
            || (exit_is(Exit::Timeout) && harmless);

        let mut envelope = Self::success(call, reply.unwrap_or_default());
        envelope.meta.exit_code = error.exit_code;
        envelope.meta.phase = Some(phase);
        envelope.error = Some(ErrorBody {
            code: error.code,
            message: error.message,
            phase,
            retryable,
            suggestion: error.suggestion,
            cause: (!error.causes.is_empty()).then(|| error.causes.join(": ")),
            context: RawValue::from_string(format!("{{{members}}}"))
                .ok()
                .filter(|_| !members.is_empty()),
        });
        envelope
    }

    /// The JSON before `data`, `data`, and the JSON after it up to the newline.
    fn pieces(&self) -> (&'static [u8], &[u8], Vec<u8>) {
        let head: &[u8] =
            if self.error.is_none() { br#"{"ok":true,"data":"# } else { br#"{"ok":false,"data":"# };
        let data = if self.reply.json.is_empty() { b"null" } else { &*self.reply.json };
        let mut tail = Vec::with_capacity(256);
        // These fields hold only strings, numbers and finished JSON, which cannot fail.
        let _ = serde_json::to_writer(&mut tail, self);
        tail[0] = b',';
        tail.push(b'\n');
        (head, data, tail)
    }

    /// The length of the line, newline included.
    pub(super) fn len(&self) -> usize {
        let (head, data, tail) = self.pieces();
        head.len() + data.len() + tail.len()
    }

    pub(crate) fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        const COPY_LIMIT: usize = 1 << 16;
        let (head, data, tail) = self.pieces();
        if data.len() < COPY_LIMIT {
            // One write keeps the line whole among others on a shared pipe or log.
            return out.write_all(&[head, data, &tail].concat());
        }
        [head, data, &tail].into_iter().try_for_each(|piece| out.write_all(piece))
    }

    /// The line, without its newline.
    pub(crate) fn to_line(&self) -> String {
        let (head, data, tail) = self.pieces();
        String::from_utf8([head, data, tail.trim_ascii_end()].concat()).unwrap_or_default()
    }
}

impl Warning {
    pub(crate) fn new(code: &str, message: String) -> Self {
        Self { code: well_formed(code), message, context: None }
    }

    pub(super) fn with_context(mut self, context: &impl Serialize) -> Self {
        self.context = to_raw_value(context).ok();
        self
    }

    pub(super) fn not_utf8(path: &Path) -> Self {
        #[derive(Serialize)]
        struct Exact<'a> {
            path: &'a str,
            bytes_hex: &'a str,
        }
        let mut hex = String::new();
        for byte in path.as_os_str().as_encoded_bytes() {
            let _ = write!(hex, "{byte:02x}");
        }
        let path = path.to_string_lossy();
        let message = format!("a path is not UTF-8, so it is shown inexactly: {path}");
        Self::new("PATH_NOT_UTF8", message).with_context(&Exact { path: &path, bytes_hex: &hex })
    }

    fn is_same_as(&self, other: &Self) -> bool {
        self.context.as_deref().map(RawValue::get) == other.context.as_deref().map(RawValue::get)
    }
}
