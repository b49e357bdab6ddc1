//! The answer: `ok`, `data`, `error`, `warnings` and `meta`.

use super::list::page::{Page, Pagination};
use super::{PreviewToken, Warning};
use crate::call::{Call, Danger, Settings};
use crate::command::Reply;
use crate::error::{Error, Exit};
use crate::text::json::{self, Bulk, Json, LONGEST_SHORT_ANSWER, Object};
use serde::{Deserialize, Serialize};
use std::io::{self, BufWriter, Write};
use std::mem;
use std::ops::Not;
use std::path::Path;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Envelope {
    ok: bool,
    pub(crate) data: Option<Json>,
    pub(super) error: Option<ErrorBody>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) meta: Meta,
    /// Set until the answer is final. Only a worker's supervisor ever sees it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) page: Option<Page>,
    /// What the author's `render` made of `data`.
    #[serde(skip)]
    pub(crate) rendered: Option<String>,
    #[serde(skip)]
    pub(super) bulk: Option<Box<dyn Bulk>>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct ErrorBody {
    pub(super) code: String,
    pub(super) message: String,
    phase: Phase,
    retryable: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) retry_after_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) suggestion: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) cause: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) context: Option<Json>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Phase {
    #[default]
    Validation,
    Execution,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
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
    pub(super) command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) project_root: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) config_sources: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) write_protected: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) preview_token: Option<String>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) pagination: Option<Pagination>,
    /// `--fields` has left keys out of a page's items.
    #[serde(skip_serializing_if = "Not::not")]
    pub(crate) narrowed: bool,
    /// Set if the items went to stdout as they came.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) items_emitted: Option<usize>,
}

/// Whether a host may cut an answer.
#[derive(PartialEq, Eq)]
pub(crate) enum Length {
    Short,
    Long,
}

impl Envelope {
    /// `meta` says what kind of answer it is; the rest of it is filled in here.
    pub(crate) fn new(call: &Call, reply: Reply, error: Option<&Error>, meta: Meta) -> Self {
        let exit_code = error.map_or(0, Error::exit_code);
        let error = error.map(|error| ErrorBody::new(error, call));
        let notes = mem::take(&mut *call.notes());
        let (settings, mut warnings) = (&call.settings, notes.warnings);
        for warning in &mut warnings {
            warning.redact(&call.secrets);
        }
        let mut text = |path: &Path| path_text(path, &mut warnings);
        let meta = Meta {
            cwd: call.base().map(&mut text),
            cwd_arg: settings.base.as_ref().and_then(|base| base.arg.as_deref()).map(&mut text),
            duration_ms: duration_ms(call),
            command: settings.command.clone(),
            project_root: settings.project_root.as_deref().map(&mut text),
            config_sources: notes.config_sources.iter().map(|source| text(source)).collect(),
            write_protected: call.is_protected(),
            preview_token: reply.token.map(|token| token.to_string()),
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
            page: None,
            rendered: reply.text,
            bulk: reply.bulk,
        }
    }

    /// A failure with no details, and with long values in the fields that every failure has.
    pub(super) fn bare_failure(settings: &Settings) -> Self {
        let error = ErrorBody {
            code: Error::streaming_not_supported().code().to_owned(),
            message: "...".to_owned(),
            ..ErrorBody::default()
        };
        let meta = Meta {
            cwd: settings.base.as_ref().map(|base| base.path.to_string_lossy().into_owned()),
            phase: Some(error.phase),
            exit_code: u8::MAX,
            duration_ms: u32::MAX.into(),
            command: settings.command.clone(),
            preview_token: (settings.danger == Danger::Destructive)
                .then(|| PreviewToken::default().to_string()),
            ..Meta::default()
        };
        Self { error: Some(error), meta, ..Self::default() }
    }

    /// Writes it as the one line of an answer, or as the last line of a stream.
    pub(crate) fn write_json(&self, out: &mut dyn Write) -> io::Result<Length> {
        #[derive(Serialize)]
        struct LastLine<'a> {
            #[serde(rename = "_summary")]
            is_summary: bool,
            ok: bool,
            warnings: &'a [Warning],
            meta: &'a Meta,
        }
        let Self { ok, warnings, meta, .. } = self;
        if *ok && meta.items_emitted.is_some() && self.data.is_none() {
            json::write_line(out, &LastLine { is_summary: true, ok: true, warnings, meta })?;
            return Ok(Length::Short);
        }
        // Hosts cut a long answer, and some keep only its start. So there `data` comes last.
        let is_short = self.bulk_alone().is_none()
            && self.data.as_ref().is_none_or(|data| data.get().len() <= LONGEST_SHORT_ANSWER);
        let usual =
            is_short.then(|| json::to_line(self)).filter(|line| line.len() <= LONGEST_SHORT_ANSWER);
        match usual {
            Some(line) => out.write_all((line + "\n").as_bytes()).map(|()| Length::Short),
            None => self.write_data_last(&mut BufWriter::new(out)).map(|()| Length::Long),
        }
    }

    /// What [`write_json`](Self::write_json) writes, without the newline.
    pub(crate) fn to_line(&self) -> String {
        let mut line = Vec::new();
        let _ = self.write_json(&mut line);
        line.pop();
        String::from_utf8(line).unwrap_or_default()
    }

    fn write_data_last(&self, out: &mut dyn Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct Head<'a> {
            ok: bool,
            meta: &'a Meta,
            error: &'a Option<ErrorBody>,
            warnings: &'a [Warning],
        }
        let Self { ok, data, error, warnings, meta, .. } = self;
        let head = json::to_line(&Head { ok: *ok, meta, error, warnings });
        write!(out, r#"{},"data":"#, head.strip_suffix('}').unwrap_or_default())?;
        match self.bulk_alone() {
            Some(bulk) => bulk.write_json(out)?,
            None => json::write(out, data)?,
        }
        out.write_all(b"}\n").and_then(|()| out.flush())
    }

    /// The data, if it is held in no other form.
    fn bulk_alone(&self) -> Option<&dyn Bulk> {
        self.bulk.as_deref().filter(|_| self.data.is_none())
    }

    /// The parts that hold the command's own values.
    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut Json> {
        let of_error = self.error.iter_mut().filter_map(|error| error.context.as_mut());
        let of_warnings = self.warnings.iter_mut().filter_map(|warning| warning.context.as_mut());
        self.data.iter_mut().chain(of_error).chain(of_warnings)
    }

    /// The length of the line, newline included.
    pub(super) fn len(&self) -> usize {
        json::line_len(self)
    }

    /// Makes a worker's answer that of `call`, which may have been stopped meanwhile.
    pub(crate) fn handed_over(mut self, call: &Call, stop: Option<&Error>) -> Self {
        self.meta.duration_ms = duration_ms(call);
        self.warnings.append(&mut call.notes().warnings);
        let Some(stop) = stop else { return self };
        // The worker is stopped by SIGTERM, whatever the reason.
        let cause = match self.error.take() {
            Some(own) if own.code == "CANCELLED" => own.cause,
            own => {
                if self.page.is_none() {
                    self.data = Reply { json: self.data, ..Reply::default() }.partial().json;
                }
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
        let facts = error
            .context()
            .iter()
            .map(|(key, value)| (key.as_str(), call.encode_error_part(value)));
        let context = Object(facts.collect());
        let started = call.past_validation.is_set() && !error.has_exit(Exit::ArgError);
        let scrubbed = |text: &str| {
            let mut text = text.to_owned();
            call.secrets.redact(&mut text);
            text
        };
        let mut context = (!context.0.is_empty()).then(|| json::of(&context));
        if let Some(context) = &mut context {
            call.secrets.redact_json(context);
        }
        let wait_ms = error.retry_after().map(|wait| wait.as_nanos().div_ceil(1_000_000));
        Self {
            code: error.code().to_owned(),
            message: scrubbed(&error.to_string()),
            phase: if started { Phase::Execution } else { Phase::Validation },
            retryable: wait_ms.is_some()
                || error.has_exit(Exit::RateLimited)
                || error.has_exit(Exit::Unavailable)
                || (error.has_exit(Exit::Timeout) && call.settings.danger == Danger::Safe),
            retry_after_ms: wait_ms.map(|ms| ms.try_into().unwrap_or(u64::MAX)),
            suggestion: error.suggestion().map(scrubbed),
            cause: error.cause_text().map(scrubbed),
            context,
        }
    }
}

fn duration_ms(call: &Call) -> u64 {
    call.clock.started.elapsed().as_millis().try_into().unwrap_or(u64::MAX)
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
