//! Keeping an answer within `--max-output`, without losing any of it.

use super::envelope::ErrorBody;
use super::list::Page;
use super::saved::{self, temp_dir};
use super::{Budget, Envelope, Format, Warning};
use crate::call::Settings;
use crate::text::json::{self, Bulk, Cut, Unit};
use serde::Serialize;
use std::io::{self, BufWriter, Seek, Write};
use std::num::NonZero;
use std::path::PathBuf;

/// A longer `meta.command` is a stray word that was taken for an external subcommand.
const LONGEST_NAME: usize = 256;
/// How many cut lists the warning names.
const NAMED_CUTS: usize = 8;

/// The room that any answer to the call needs: that of a failure which has shed all that it can.
pub(crate) fn smallest_cap(settings: &Settings, is_list: bool) -> usize {
    let mut least = Envelope::bare_failure(settings);
    least.warnings.push(Warning { context: None, ..notice(&[], u32::MAX.into(), 0) });
    least.meta.command.take_if(|name| name.len() > LONGEST_NAME);
    least.meta.full_output = Some(saved::new_path("json").to_string_lossy().into_owned());
    (least.meta.truncated, least.meta.narrowed) = (true, is_list);
    least.meta.pagination = is_list.then(Page::longest_pagination);
    least.len()
}

impl Envelope {
    /// Makes the answer final: its page is ended, and it is within `budget`.
    pub(crate) fn fit(&mut self, budget: &Budget, format: Format) {
        let budget = if self.error.is_some() { budget.of_failure() } else { *budget };
        match self.page.take() {
            Some(page) => self.end_page(&page, &budget),
            None => self.cap(&budget, format),
        }
    }

    pub(super) fn cap(&mut self, budget: &Budget, format: Format) {
        let Some(cap) = budget.cap else { return };
        // A padded table can be much longer than its JSON.
        let text_len =
            |envelope: &Self| if format == Format::Json { 0 } else { envelope.data_text().len() };
        self.rendered.take_if(|text| text.len() > cap);
        let is_all_here = self.data.is_some() || self.bulk.is_none();
        if is_all_here && self.len() <= cap && text_len(self) <= cap {
            return;
        }
        let data = self.data.take();
        let whole = self.bulk.take().unwrap_or_else(|| Box::new(data.unwrap_or_default()));
        let saved = self
            .save(&*whole)
            .map_err(|cause| format!("could not be saved in {}: {cause}", temp_dir().display()));
        let (total_bytes, unsaved) = match saved {
            Ok((path, bytes)) => {
                self.meta.full_output = Some(path.to_string_lossy().into_owned());
                (bytes, None)
            }
            // A safe command can be asked again, so nothing is lost.
            Err(why) if budget.has_cursor() => {
                let advice = "for the rest, ask again for less, or with a higher cap";
                (
                    json::measure(&|out| self.write_with(&*whole, out)) as u64,
                    Some(format!("the whole answer {why}; {advice}")),
                )
            }
            Err(why) => {
                self.data = whole.whole();
                let message = format!("the answer is not cut, as it {why}");
                return self.warnings.push(Warning::new("OUTPUT_NOT_SAVED", message));
            }
        };

        self.meta.truncated = true;
        let (mut kept, mut room) = (0, cap / 4);
        while let Some(rest) =
            self.warnings.get(kept).and_then(|next| room.checked_sub(json::line_len(next)))
        {
            (kept, room) = (kept + 1, rest);
        }
        let omitted_warnings = self.warnings.len() - kept;
        self.warnings.truncate(kept);
        self.warnings.extend(unsaved.map(|message| Warning::new("OUTPUT_NOT_SAVED", message)));

        // The notice's length depends on the cuts, so the room for `data` is found by shrinking.
        let mut room = cap.saturating_sub(self.len());
        loop {
            let mut cuts = Vec::new();
            let data = whole.fit(room, &mut cuts);
            let is_least = data.is_none() || room == 0;
            if data.is_none() {
                cuts.clear();
            }
            let used = room.min(data.as_ref().map_or(0, |data| data.get().len()));
            self.data = data;
            self.warnings.push(notice(&cuts, total_bytes, omitted_warnings));
            room = match (self.len().saturating_sub(cap), text_len(self) > cap) {
                (0, false) => return,
                _ if is_least => return self.shed(cap),
                (0, true) => used * 15 / 16,
                (excess, _) => used.saturating_sub(excess),
            };
            self.warnings.pop();
        }
    }

    /// Drops details, the least useful first, until the envelope fits.
    fn shed(&mut self, cap: usize) {
        for step in 0..7 {
            let excess = self.len().saturating_sub(cap);
            match (step, &mut self.error) {
                _ if excess == 0 => return,
                (0, _) => self.warnings = Vec::from_iter(self.warnings.pop()),
                (1, Some(error)) => error.context = None,
                (2, _) => self.warnings[0].context = None,
                (3, Some(ErrorBody { cause: Some(cause), .. })) => shorten(cause, excess),
                (4, _) => {
                    (self.meta.project_root, self.meta.cwd_arg) = (None, None);
                    self.meta.config_sources.clear();
                    self.meta.write_protected = None;
                    self.meta.command.take_if(|name| name.len() > LONGEST_NAME);
                }
                (5, Some(error)) => shorten(&mut error.message, excess),
                // Half a suggested command would be dangerous.
                (6, Some(error)) => (error.suggestion, error.cause) = (None, None),
                _ => {}
            }
        }
    }

    /// Also gives the file's size.
    fn save(&self, whole: &dyn Bulk) -> io::Result<(PathBuf, u64)> {
        let file = saved::TempFile::create("json")?;
        let mut out = BufWriter::new(file.as_file());
        self.write_with(whole, &mut out)?;
        let bytes = out.into_inner()?.stream_position()?;
        Ok((file.keep(), bytes))
    }

    /// Writes the envelope, which has no `data`, with `whole` in that place.
    fn write_with(&self, whole: &dyn Bulk, out: &mut dyn Write) -> io::Result<()> {
        let line = json::to_line(self) + "\n";
        let (before, after) = line.split_once("null").unwrap_or_default();
        out.write_all(before.as_bytes())?;
        whole.write_json(out)?;
        out.write_all(after.as_bytes())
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

fn notice(cuts: &[Cut], total_bytes: u64, omitted_warnings: usize) -> Warning {
    #[derive(Serialize)]
    struct Counts<'a> {
        total_bytes: u64,
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        lists: &'a [Cut],
        #[serde(skip_serializing_if = "Option::is_none")]
        omitted_warnings: Option<NonZero<usize>>,
    }
    let shown = |(unit, name)| {
        let cuts = cuts.iter().filter(|cut| cut.unit == unit);
        let (returned, total) = cuts.fold((0, 0), |(a, b), cut| (a + cut.returned, b + cut.total));
        (total > 0).then(|| format!("{returned} of {total} {name} shown"))
    };
    let shown = [(Unit::Items, "items"), (Unit::Bytes, "bytes")].into_iter().filter_map(shown);
    let message = shown
        .reduce(|items, bytes| format!("{items}, and {bytes}"))
        .unwrap_or_else(|| format!("cut from {total_bytes} bytes"));
    let (lists, omitted_warnings) =
        (&cuts[..cuts.len().min(NAMED_CUTS)], NonZero::new(omitted_warnings));
    Warning::new("OUTPUT_TRUNCATED", message).with_context(&Counts {
        total_bytes,
        lists,
        omitted_warnings,
    })
}
