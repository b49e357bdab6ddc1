//! The answer: `ok`, `data`, `error`, `warnings` and `meta`.

use super::Warning;
use super::list::{Page, Pagination};
use crate::error::Code;
use crate::text::json::{self, Cuttable, Json, LONGEST_SHORT_ANSWER, OrderedObject};
use serde::{Deserialize, Serialize};
use std::io::{self, BufWriter, Write};
use std::ops::Not;

#[derive(Serialize, Deserialize)]
pub(crate) struct Envelope {
    ok: bool,
    pub(crate) data: Option<Json>,
    pub(super) error: Option<ErrorBody>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) meta: Meta,
    /// Set for a list until its page is ended. It is serialized only from a worker to its supervisor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) page: Option<Page>,
    /// What the author's `render` made of `data`.
    #[serde(skip)]
    pub(crate) rendered: Option<String>,
    /// The data in a form that can be cut. It stands in for `data` if that is `None`.
    #[serde(skip)]
    pub(crate) cuttable: Option<Box<dyn Cuttable>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ErrorBody {
    pub(crate) code: Code,
    pub(crate) message: String,
    pub(crate) phase: Phase,
    pub(crate) retryable: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) retry_after_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) suggestion: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) cause: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) context: Option<Json>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Phase {
    Validation,
    Execution,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
#[expect(clippy::struct_excessive_bools, reason = "this is the wire format")]
pub(crate) struct Meta {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) cwd: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) cwd_arg: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) phase: Option<Phase>,
    pub(crate) exit_code: u8,
    pub(crate) duration_ms: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) project_root: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) config_sources: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) write_protected: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) preview_token: Option<String>,
    #[serde(skip_serializing_if = "Not::not")]
    pub(crate) dry_run: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub(crate) validate_only: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub(crate) help: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub(crate) not_modified: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub(crate) truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) full_output: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) pagination: Option<Pagination>,
    /// `--fields` has left keys out of a page's items.
    #[serde(skip_serializing_if = "Not::not")]
    pub(crate) narrowed: bool,
    /// Set if the items went to stdout as they came.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) items_emitted: Option<usize>,
}

/// Whether an answer is so long that a host may cut it.
#[derive(PartialEq, Eq)]
pub(crate) enum Length {
    Short,
    Long,
}

/// The `data` of a call that was stopped, with the `result` that the command still returned.
pub(crate) fn partial_data(result: Option<Json>) -> Json {
    let mut members = vec![("partial", json::serialize(&true))];
    if let Some(result) = result {
        members.push(("result", result));
    }
    json::serialize(&OrderedObject(members))
}

impl Meta {
    /// Gives the fields of a page their longest values, for [`smallest_cap`](super::smallest_cap).
    pub(crate) fn reserve_room_for_page(&mut self) {
        self.pagination = Some(Pagination::longest());
        self.narrowed = true;
    }

    pub(super) fn next_cursor(&self) -> Option<&str> {
        self.pagination.as_ref()?.next_cursor.as_deref()
    }
}

impl Envelope {
    /// A success with no data.
    pub(crate) fn new(meta: Meta, warnings: Vec<Warning>) -> Self {
        Self {
            ok: true,
            data: None,
            error: None,
            warnings,
            meta,
            page: None,
            rendered: None,
            cuttable: None,
        }
    }

    /// Makes it a failure.
    pub(crate) fn fail(&mut self, error: ErrorBody, exit_code: u8) {
        self.ok = false;
        self.meta.exit_code = exit_code;
        self.meta.phase = Some(error.phase);
        self.error = Some(error);
    }

    pub(crate) fn error(&self) -> Option<&ErrorBody> {
        self.error.as_ref()
    }

    /// The parts that hold the command's own values.
    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut Json> {
        let of_error = self.error.iter_mut().filter_map(|error| error.context.as_mut());
        let of_warnings = self.warnings.iter_mut().filter_map(|warning| warning.context.as_mut());
        self.data.iter_mut().chain(of_error).chain(of_warnings)
    }

    /// The length of its line of JSON, newline included.
    pub(super) fn len(&self) -> usize {
        json::line_len(self)
    }

    /// Writes it as the one line of an answer, or as the last line of a stream.
    pub(crate) fn write_json(&self, out: &mut dyn Write) -> io::Result<Length> {
        let ends_stream = self.meta.items_emitted.is_some() && self.data.is_none();
        if self.ok && ends_stream {
            self.write_stream_summary(out)?;
            return Ok(Length::Short);
        }
        if let Some(line) = self.short_line() {
            out.write_all((line + "\n").as_bytes())?;
            return Ok(Length::Short);
        }
        self.write_with_data_last(&mut BufWriter::new(out))?;
        Ok(Length::Long)
    }

    /// What [`write_json`](Self::write_json) writes, without the newline.
    pub(crate) fn to_line(&self) -> String {
        let mut line = json::write_to_string(&|out| self.write_json(out).map(drop));
        line.pop();
        line
    }

    fn write_stream_summary(&self, out: &mut dyn Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct StreamSummary<'a> {
            #[serde(rename = "_summary")]
            is_summary: bool,
            ok: bool,
            warnings: &'a [Warning],
            meta: &'a Meta,
        }
        let Self { ok, warnings, meta, .. } = self;
        json::write_line(out, &StreamSummary { is_summary: true, ok: *ok, warnings, meta })
    }

    /// The line with its keys in the usual order, unless it would be long.
    fn short_line(&self) -> Option<String> {
        // Long data is ruled out first, so that it is not serialized twice.
        let has_long_data = match &self.data {
            Some(data) => data.get().len() > LONGEST_SHORT_ANSWER,
            None => self.cuttable.is_some(),
        };
        if has_long_data {
            return None;
        }
        let line = json::to_line(self);
        if line.len() <= LONGEST_SHORT_ANSWER { Some(line) } else { None }
    }

    /// Hosts cut a long answer, and some keep only its start. So there `data` comes last.
    fn write_with_data_last(&self, out: &mut dyn Write) -> io::Result<()> {
        write!(out, r#"{{"ok":{}"#, self.ok)?;
        write_member(out, "meta", &self.meta)?;
        write_member(out, "error", &self.error)?;
        write_member(out, "warnings", &self.warnings)?;
        out.write_all(br#","data":"#)?;
        match (&self.data, &self.cuttable) {
            (None, Some(cuttable)) => cuttable.write_json(out)?,
            (data, _) => json::write(out, data)?,
        }
        out.write_all(b"}\n")?;
        out.flush()
    }

    /// Writes the line in the usual order, with `data` in place of the envelope's own.
    pub(super) fn write_with_data(
        &self,
        data: &dyn Cuttable,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        write!(out, r#"{{"ok":{},"data":"#, self.ok)?;
        data.write_json(out)?;
        write_member(out, "error", &self.error)?;
        write_member(out, "warnings", &self.warnings)?;
        write_member(out, "meta", &self.meta)?;
        out.write_all(b"}\n")
    }
}

/// Writes a further member of an object. serde cannot write the whole, since a [`Cuttable`] is a stream.
fn write_member(out: &mut dyn Write, key: &str, value: &impl Serialize) -> io::Result<()> {
    write!(out, r#","{key}":"#)?;
    json::write(out, value)
}
