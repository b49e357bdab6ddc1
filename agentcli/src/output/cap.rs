//! Keeping an answer within `--max-output`, without losing any of it.

use super::Envelope;
use super::envelope::ErrorBody;
use super::saved::{self, temp_dir};
use crate::call::{Format, Settings, Warning};
use crate::error::Error;
use crate::json::{self, Bulk, Cut};
use serde::Serialize;
use std::io::{self, BufWriter, Seek, Write};
use std::num::NonZero;
use std::path::PathBuf;

/// The longest that a cut envelope can be after shedding everything, apart from the names in it.
const SKELETON: usize = 384;
/// What `meta.pagination` and `meta.narrowed` add to that.
const PAGINATION: usize = 176;
/// A longer `meta.command` is a stray word that was taken for an external subcommand.
const LONGEST_NAME: usize = 256;
/// How many cut lists the warning names.
const NAMED_CUTS: usize = 8;

/// The cap that applies. One that no envelope could meet is refused now, before any side effect;
/// the author's default is raised instead, since the caller did not choose it.
pub(crate) fn checked_cap(
    flag: Option<usize>,
    default: usize,
    settings: &Settings,
) -> Result<Option<usize>, Error> {
    let cap = flag.unwrap_or(default);
    if cap == 0 {
        return Ok(None);
    }
    let least = least_cap(settings);
    if flag.is_some() && cap < least {
        let message = format!("--max-output {cap} leaves no room for the envelope itself");
        return Err(Error::argument(message, format!("Give --max-output at least {least}")));
    }
    Ok(Some(cap.max(least)))
}

/// The room that any answer to the call needs.
pub(crate) fn least_cap(settings: &Settings) -> usize {
    SKELETON
        + if settings.is_list { PAGINATION } else { 0 }
        + settings.base.as_ref().map_or(0, |base| base.path.as_os_str().len())
        + settings.command.as_ref().map_or(0, String::len).min(LONGEST_NAME)
        + temp_dir().as_os_str().len()
}

impl Envelope {
    /// Makes the answer final: its page is ended, and it is within `cap`.
    pub(crate) fn fit(&mut self, cap: Option<usize>, format: Format) {
        match (self.page.take(), cap) {
            (Some(page), _) => self.end_page(&page, cap),
            (None, Some(cap)) => self.cap(cap, format),
            (None, None) => {}
        }
    }

    pub(super) fn cap_json(&mut self, cap: usize) {
        self.cap(cap, Format::Json);
    }

    fn cap(&mut self, cap: usize, format: Format) {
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
        let total_bytes = match self.save(&*whole) {
            Ok((path, bytes)) => {
                self.meta.full_output = Some(path.to_string_lossy().into_owned());
                bytes
            }
            Err(cause) => {
                self.data = whole.fit(usize::MAX, &mut Vec::new());
                let dir = temp_dir();
                let message = format!(
                    "the answer is not cut, as it could not be saved in {}: {cause}",
                    dir.display()
                );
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
                    self.meta.command.take_if(|name| name.len() > LONGEST_NAME);
                }
                (5, Some(error)) => shorten(&mut error.message, excess),
                // Half a suggested command would be dangerous.
                (6, Some(error)) => (error.suggestion, error.cause) = (None, None),
                _ => {}
            }
        }
    }

    /// Writes the envelope, which has no `data`, with `whole` in that place. Gives the file's size.
    fn save(&self, whole: &dyn Bulk) -> io::Result<(PathBuf, u64)> {
        let line = json::to_line(self) + "\n";
        let (before, after) = line.split_once("null").unwrap_or_default();
        let file = saved::Scratch::create("json")?;
        let mut out = BufWriter::new(file.as_file());
        out.write_all(before.as_bytes())?;
        whole.write_json(&mut out)?;
        out.write_all(after.as_bytes())?;
        let bytes = out.into_inner()?.stream_position()?;
        Ok((file.keep(), bytes))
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
    let message = match cuts.iter().fold((0, 0), |(a, b), cut| (a + cut.returned, b + cut.total)) {
        (_, 0) => format!("cut from {total_bytes} bytes"),
        (returned, total) => format!("{returned} of {total} items shown"),
    };
    let (lists, omitted_warnings) =
        (&cuts[..cuts.len().min(NAMED_CUTS)], NonZero::new(omitted_warnings));
    Warning::new("OUTPUT_TRUNCATED", message).with_context(&Counts {
        total_bytes,
        lists,
        omitted_warnings,
    })
}
