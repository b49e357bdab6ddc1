//! The answer: `ok`, `data`, `error`, `warnings` and `meta`.

use crate::call::Call;
use crate::command::reply::Reply;
use crate::command::route::Danger;
use crate::error::well_formed;
use crate::json::split::{self as json, Object};
use crate::{Error, Exit};
use std::fmt::Write as _;
use std::io::{self, Write};
use std::mem;
use std::path::Path;

pub(crate) struct Envelope {
    pub(crate) reply: Reply,
    pub(crate) error: Option<ErrorBody>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) meta: Meta,
}

pub(crate) struct ErrorBody {
    code: String,
    pub(crate) message: String,
    phase: Phase,
    retryable: bool,
    pub(crate) suggestion: Option<String>,
    pub(crate) cause: Option<String>,
    /// A JSON object.
    pub(crate) context: Option<String>,
}

#[derive(Clone, Copy)]
enum Phase {
    Validation,
    Execution,
}

#[derive(PartialEq)]
pub(crate) struct Warning {
    pub(crate) code: String,
    pub(crate) message: String,
    /// A JSON object.
    pub(crate) context: Option<String>,
}

#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "this is the wire format")]
pub(crate) struct Meta {
    cwd: Option<String>,
    pub(crate) cwd_arg: Option<String>,
    pub(crate) exit_code: u8,
    duration_ms: usize,
    command: Option<String>,
    pub(crate) project_root: Option<String>,
    pub(crate) config_sources: Vec<String>,
    pub(crate) dry_run: bool,
    pub(crate) validate_only: bool,
    pub(crate) help: bool,
    not_modified: bool,
    /// Set when the answer was cut.
    pub(crate) full_output: Option<String>,
}

impl Envelope {
    pub(crate) fn success(call: &Call, reply: Reply) -> Self {
        let notes = mem::take(&mut *call.notes());
        let settings = &call.settings;
        let mut meta = Meta {
            duration_ms: call.started.elapsed().as_millis().try_into().unwrap_or(usize::MAX),
            command: settings.command.clone(),
            not_modified: notes.not_modified,
            ..Meta::default()
        };
        let mut warnings = notes.warnings;
        if let Some(base) = &settings.base {
            meta.cwd = Some(path_text(&base.path, &mut warnings));
            meta.cwd_arg = base.arg.as_ref().map(|arg| path_text(arg, &mut warnings));
        }
        meta.project_root =
            settings.project_root.as_ref().map(|root| path_text(root, &mut warnings));
        for source in &notes.config_sources {
            meta.config_sources.push(path_text(source, &mut warnings));
        }
        Self { reply, error: None, warnings, meta }
    }

    /// `data` is `reply`, or else what the error carries.
    pub(crate) fn failure(call: &Call, error: Error, reply: Option<Reply>) -> Self {
        let reply = reply.unwrap_or_else(|| Reply::of_error(&error, call));
        let error = error.0;
        let mut context = Object::new();
        for (key, value) in &error.context {
            context.member(&json::string(key), &value.finish(call));
        }

        let exit_is = |exit: Exit| error.exit_code == exit.code();
        let started = call.executing.is_set() && !exit_is(Exit::ArgError);
        let harmless = call.settings.danger == Danger::Safe;
        let retryable = exit_is(Exit::RateLimited)
            || exit_is(Exit::Unavailable)
            || (exit_is(Exit::Timeout) && harmless);

        let mut envelope = Self::success(call, reply);
        envelope.meta.exit_code = error.exit_code;
        envelope.error = Some(ErrorBody {
            code: error.code,
            message: error.message,
            phase: if started { Phase::Execution } else { Phase::Validation },
            retryable,
            suggestion: error.suggestion,
            cause: error.cause,
            context: (!error.context.is_empty()).then(|| context.finish()),
        });
        envelope
    }

    /// The JSON before `data`, `data` itself, which may be huge, and the rest of the line.
    fn pieces(&self) -> (&'static str, &str, String) {
        let head =
            if self.error.is_none() { r#"{"ok":true,"data":"# } else { r#"{"ok":false,"data":"# };
        let data = if self.reply.json.is_empty() { "null" } else { &self.reply.json };
        let mut tail = Object::continued();
        match &self.error {
            Some(error) => tail.object("error", &|object| error.write(object)),
            None => tail.json("error", "null"),
        };
        tail.list("warnings", &mut self.warnings.iter().map(Warning::to_json));
        let phase = self.error.as_ref().map(|error| error.phase);
        tail.object("meta", &|object| self.meta.write(object, phase));
        (head, data, tail.finish() + "\n")
    }

    /// The length of the line, newline included.
    pub(crate) fn len(&self) -> usize {
        let (head, data, tail) = self.pieces();
        head.len() + data.len() + tail.len()
    }

    pub(crate) fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        const COPY_LIMIT: usize = 1 << 16;
        let (head, data, mut tail) = self.pieces();
        if data.len() < COPY_LIMIT {
            // One write keeps the line whole among others on a shared pipe or log.
            tail.insert_str(0, data);
            tail.insert_str(0, head);
            return out.write_all(tail.as_bytes());
        }
        [head, data, &tail].iter().try_for_each(|piece| out.write_all(piece.as_bytes()))
    }

    /// The line, without its newline.
    pub(crate) fn to_line(&self) -> String {
        let (head, data, tail) = self.pieces();
        [head, data, tail.trim_ascii_end()].concat()
    }
}

fn path_text(path: &Path, warnings: &mut Vec<Warning>) -> String {
    if let Some(text) = path.to_str() {
        return text.to_owned();
    }
    let warning = Warning::not_utf8(path);
    if !warnings.contains(&warning) {
        warnings.push(warning);
    }
    path.to_string_lossy().into_owned()
}

impl Phase {
    fn name(self) -> &'static str {
        match self {
            Self::Validation => "validation",
            Self::Execution => "execution",
        }
    }
}

impl ErrorBody {
    fn write(&self, error: &mut Object) {
        error
            .text("code", &self.code)
            .text("message", &self.message)
            .text("phase", self.phase.name());
        error.json("retryable", if self.retryable { "true" } else { "false" });
        error
            .text_if_any("suggestion", self.suggestion.as_ref())
            .text_if_any("cause", self.cause.as_ref());
        if let Some(context) = &self.context {
            error.json("context", context);
        }
    }
}

impl Meta {
    fn write(&self, meta: &mut Object, phase: Option<Phase>) {
        meta.text_if_any("cwd", self.cwd.as_ref()).text_if_any("cwd_arg", self.cwd_arg.as_ref());
        if let Some(phase) = phase {
            meta.text("phase", phase.name());
        }
        meta.number("exit_code", self.exit_code.into()).number("duration_ms", self.duration_ms);
        meta.text_if_any("command", self.command.as_ref())
            .text_if_any("project_root", self.project_root.as_ref());
        if !self.config_sources.is_empty() {
            meta.list(
                "config_sources",
                &mut self.config_sources.iter().map(|path| json::string(path)),
            );
        }
        meta.true_if("dry_run", self.dry_run)
            .true_if("validate_only", self.validate_only)
            .true_if("help", self.help)
            .true_if("not_modified", self.not_modified)
            .true_if("truncated", self.full_output.is_some())
            .text_if_any("full_output", self.full_output.as_ref());
    }
}

impl Warning {
    pub(crate) fn new(code: &str, message: String) -> Self {
        Self { code: well_formed(code), message, context: None }
    }

    pub(crate) fn not_utf8(path: &Path) -> Self {
        let mut hex = String::new();
        for byte in path.as_os_str().as_encoded_bytes() {
            let _ = write!(hex, "{byte:02x}");
        }
        let path = path.to_string_lossy();
        let mut warning = Self::new(
            "PATH_NOT_UTF8",
            format!("a path is not UTF-8, so it is shown inexactly: {path}"),
        );
        warning.context = Some(Object::new().text("path", &path).text("bytes_hex", &hex).finish());
        warning
    }

    pub(crate) fn to_json(&self) -> String {
        let mut warning = Object::new();
        warning.text("code", &self.code).text("message", &self.message);
        if let Some(context) = &self.context {
            warning.json("context", context);
        }
        warning.finish()
    }
}
