//! Keeping an answer within `--max-output`, without losing any of it.

use super::saved::{self, TempFile};
use super::{Envelope, ErrorBody, Format, Meta, Overflow, Phase, Warning};
use crate::error::Code;
use crate::text::json::{self, Cut, CutUnit, Cuttable};
use serde::Serialize;
use std::io::{self, BufWriter, Seek};
use std::num::NonZero;
use std::path::PathBuf;

/// A longer `meta.command` is a stray word that was taken for an external subcommand.
const LONGEST_COMMAND_NAME: usize = 256;
/// How many of the lists that were cut the warning names.
const MOST_NAMED_CUTS: usize = 8;

/// What an envelope can do without, the least useful first.
#[derive(Clone, Copy)]
enum Detail {
    EarlierWarnings,
    ErrorContext,
    WarningContext,
    EndOfCause,
    OptionalMeta,
    EndOfMessage,
    SuggestionAndCause,
}

const DETAILS: [Detail; 7] = [
    Detail::EarlierWarnings,
    Detail::ErrorContext,
    Detail::WarningContext,
    Detail::EndOfCause,
    Detail::OptionalMeta,
    Detail::EndOfMessage,
    Detail::SuggestionAndCause,
];

/// The room that any answer with this `meta` needs. That is the length of a failure which has been
/// cut, has lost every [`Detail`], and has long values in the fields that remain.
pub(crate) fn smallest_cap(mut meta: Meta) -> usize {
    meta.command.take_if(|name| name.len() > LONGEST_COMMAND_NAME);
    meta.duration_ms = u32::MAX.into();
    meta.truncated = true;
    meta.full_output = Some(saved::new_path("json").to_string_lossy().into_owned());
    let warning = Warning { context: None, ..truncation_warning(&[], u32::MAX.into(), 0) };
    let error = ErrorBody {
        // The longest of the framework's codes.
        code: Code::StreamingNotSupported,
        message: "...".to_owned(),
        phase: Phase::Validation,
        retryable: false,
        retry_after_ms: None,
        suggestion: None,
        cause: None,
        context: None,
    };
    let mut envelope = Envelope::new(meta, vec![warning]);
    envelope.fail(error, u8::MAX);
    envelope.len()
}

impl Envelope {
    /// If the answer is longer than `cap`, saves it whole in a file, and cuts it.
    pub(super) fn apply_cap(&mut self, cap: usize, overflow: Overflow, format: Format) {
        self.rendered.take_if(|text| text.len() > cap);
        let has_all_data = self.data.is_some() || self.cuttable.is_none();
        if has_all_data && self.len() <= cap && self.text_fits(cap, format) {
            return;
        }
        let whole = self.take_whole_data();

        let mut not_saved = None;
        let total_bytes = match self.save(&*whole) {
            Ok((path, bytes)) => {
                self.meta.full_output = Some(path.to_string_lossy().into_owned());
                bytes
            }
            Err(cause) => {
                let why = format!("could not be saved in {}: {cause}", saved::temp_dir().display());
                if overflow == Overflow::File {
                    // The command must not run twice, so what is cut would be lost.
                    self.data = whole.to_json();
                    let message = format!("the answer is not cut, as it {why}");
                    self.warnings.push(Warning::new(Code::OutputNotSaved, message));
                    return;
                }
                let advice = "for the rest, ask again for less, or with a higher cap";
                let message = format!("the whole answer {why}; {advice}");
                not_saved = Some(Warning::new(Code::OutputNotSaved, message));
                json::written_len(&|out| self.write_with_data(&*whole, out)) as u64
            }
        };

        self.meta.truncated = true;
        let omitted_warnings = self.cut_warnings(cap / 4);
        self.warnings.extend(not_saved);
        let warning_for = |cuts: &[Cut]| truncation_warning(cuts, total_bytes, omitted_warnings);
        self.cut_data(&*whole, cap, format, &warning_for);
    }

    /// A padded table can be much longer than its JSON.
    fn text_fits(&self, cap: usize, format: Format) -> bool {
        format == Format::Json || self.data_text().len() <= cap
    }

    fn take_whole_data(&mut self) -> Box<dyn Cuttable> {
        match (self.cuttable.take(), self.data.take()) {
            (Some(cuttable), _) => cuttable,
            (None, Some(data)) => Box::new(data),
            (None, None) => Box::new(json::null()),
        }
    }

    /// Returns the file's path and its size.
    fn save(&self, whole: &dyn Cuttable) -> io::Result<(PathBuf, u64)> {
        let file = TempFile::create("json")?;
        let mut out = BufWriter::new(file.as_file());
        self.write_with_data(whole, &mut out)?;
        let bytes = out.into_inner()?.stream_position()?;
        Ok((file.keep(), bytes))
    }

    /// Keeps the first warnings that fit in `room`, and returns how many are left out.
    fn cut_warnings(&mut self, room: usize) -> usize {
        let mut kept = 0;
        let mut bytes = 0;
        for warning in &self.warnings {
            bytes += json::line_len(warning);
            if bytes > room {
                break;
            }
            kept += 1;
        }
        let omitted = self.warnings.len() - kept;
        self.warnings.truncate(kept);
        omitted
    }

    /// Puts as much of `whole` in `data` as fits, and adds the warning that says what was cut. The
    /// length of that warning depends on the cuts, so the room for `data` is found by shrinking.
    fn cut_data(
        &mut self,
        whole: &dyn Cuttable,
        cap: usize,
        format: Format,
        warning_for: &dyn Fn(&[Cut]) -> Warning,
    ) {
        let mut room = cap.saturating_sub(self.len());
        loop {
            let mut cuts = Vec::new();
            self.data = whole.fit(room, &mut cuts);
            if self.data.is_none() {
                cuts.clear();
            }
            self.warnings.push(warning_for(&cuts));

            let excess = self.len().saturating_sub(cap);
            if excess == 0 && self.text_fits(cap, format) {
                return;
            }
            let used = match &self.data {
                Some(data) if room > 0 => room.min(data.get().len()),
                _ => return self.drop_details(cap),
            };
            self.warnings.pop();
            // If only the text is too long, there is no telling how much JSON must go.
            room = if excess > 0 { used.saturating_sub(excess) } else { used * 15 / 16 };
        }
    }

    /// For an envelope that is too long even with the least data.
    fn drop_details(&mut self, cap: usize) {
        for detail in DETAILS {
            let excess = self.len().saturating_sub(cap);
            if excess == 0 {
                return;
            }
            self.drop_detail(detail, excess);
        }
    }

    /// The last warning is the one that says that the answer was cut, and it stays.
    fn drop_detail(&mut self, detail: Detail, excess: usize) {
        match (detail, &mut self.error) {
            (Detail::EarlierWarnings, _) => self.warnings = Vec::from_iter(self.warnings.pop()),
            (Detail::ErrorContext, Some(error)) => error.context = None,
            (Detail::WarningContext, _) => self.warnings[0].context = None,
            (Detail::EndOfCause, Some(ErrorBody { cause: Some(cause), .. })) => {
                shorten(cause, excess);
            }
            (Detail::OptionalMeta, _) => {
                self.meta.project_root = None;
                self.meta.cwd_arg = None;
                self.meta.config_sources.clear();
                self.meta.write_protected = None;
                self.meta.command.take_if(|name| name.len() > LONGEST_COMMAND_NAME);
            }
            (Detail::EndOfMessage, Some(error)) => shorten(&mut error.message, excess),
            // The suggestion is not shortened, since half a command would be dangerous.
            (Detail::SuggestionAndCause, Some(error)) => {
                error.suggestion = None;
                error.cause = None;
            }
            _ => {}
        }
    }
}

fn shorten(text: &mut String, excess: usize) {
    let mut end = text.len().saturating_sub(excess + "...".len());
    while !text.is_char_boundary(end) {
        end -= 1;
    }
    text.truncate(end);
    text.push_str("...");
}

fn truncation_warning(cuts: &[Cut], total_bytes: u64, omitted_warnings: usize) -> Warning {
    #[derive(Serialize)]
    struct TruncationContext<'a> {
        total_bytes: u64,
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        lists: &'a [Cut],
        #[serde(skip_serializing_if = "Option::is_none")]
        omitted_warnings: Option<NonZero<usize>>,
    }
    let items = how_many_shown(cuts, CutUnit::Items, "items");
    let bytes = how_many_shown(cuts, CutUnit::Bytes, "bytes");
    let message = match (items, bytes) {
        (Some(items), Some(bytes)) => format!("{items}, and {bytes}"),
        (Some(shown), None) | (None, Some(shown)) => shown,
        (None, None) => format!("cut from {total_bytes} bytes"),
    };
    Warning::new(Code::OutputTruncated, message).with_context(&TruncationContext {
        total_bytes,
        lists: &cuts[..cuts.len().min(MOST_NAMED_CUTS)],
        omitted_warnings: NonZero::new(omitted_warnings),
    })
}

/// Such as "3 of 10 items shown". `None` if no cut counts in this `unit`.
fn how_many_shown(cuts: &[Cut], unit: CutUnit, unit_name: &str) -> Option<String> {
    let mut returned = 0;
    let mut total = 0;
    for cut in cuts.iter().filter(|cut| cut.unit == unit) {
        returned += cut.returned;
        total += cut.total;
    }
    if total == 0 { None } else { Some(format!("{returned} of {total} {unit_name} shown")) }
}
