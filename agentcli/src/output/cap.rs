//! Keeping an answer within `--max-output`, without losing any of it.

use super::Envelope;
use super::envelope::ErrorBody;
use super::fit::{Cut, fit};
use crate::call::{Format, Settings, Warning};
use crate::error::Error;
use crate::{json, paths, sys};
use serde::Serialize;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};
use std::{env, fs, io};

/// The longest that a cut envelope can be after shedding everything, apart from the names in it.
const SKELETON: usize = 384;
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
    let cwd = settings.base.as_ref().map_or(0, |base| base.path.as_os_str().len());
    let least = SKELETON
        + cwd
        + settings.command.as_ref().map_or(0, String::len)
        + temp_dir().as_os_str().len();
    if flag.is_some() && cap < least {
        let message = format!("--max-output {cap} leaves no room for the envelope itself");
        return Err(Error::argument(message, format!("Give --max-output at least {least}")));
    }
    Ok(Some(cap.max(least)))
}

impl Envelope {
    pub(crate) fn cap(&mut self, cap: usize, format: Format) {
        // A padded table can be much longer than its JSON.
        let text_len =
            |envelope: &Self| if format == Format::Json { 0 } else { envelope.data_text().len() };
        let total_bytes = self.len();
        if self.rendered.as_ref().is_some_and(|text| text.len() > cap) {
            self.rendered = None;
        }
        if total_bytes <= cap && text_len(self) <= cap {
            return;
        }
        match self.save() {
            Ok(path) => self.meta.full_output = Some(path.to_string_lossy().into_owned()),
            Err(cause) => {
                let dir = temp_dir();
                let message = format!(
                    "the answer is not cut, as it could not be saved in {}: {cause}",
                    dir.display()
                );
                return self.warnings.push(Warning::new("OUTPUT_NOT_SAVED", message));
            }
        }

        self.meta.truncated = true;
        let whole = self.data.take().unwrap_or_default();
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
            let data = fit(&whole, room, "", &mut cuts);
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
                }
                (5, Some(error)) => shorten(&mut error.message, excess),
                // Half a suggested command would be dangerous.
                (6, Some(error)) => (error.suggestion, error.cause) = (None, None),
                _ => {}
            }
        }
    }

    fn save(&self) -> io::Result<PathBuf> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        // The file must be new, so a name that is taken, by chance or on purpose, is skipped.
        for attempt in now.subsec_nanos()..now.subsec_nanos() + 1000 {
            let path = temp_dir().join(format!("agentcli-{:x}-{attempt:x}.json", now.as_secs()));
            match sys::create_private(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                file => {
                    let written = self.write_json(&mut file?);
                    return written.inspect_err(|_| drop(fs::remove_file(&path))).map(|()| path);
                }
            }
        }
        Err(io::ErrorKind::AlreadyExists.into())
    }
}

fn temp_dir() -> PathBuf {
    let dir = env::temp_dir();
    if dir.is_absolute() {
        dir
    } else {
        paths::attach(&env::current_dir().unwrap_or_default(), &dir)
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

fn notice(cuts: &[Cut], total_bytes: usize, omitted_warnings: usize) -> Warning {
    #[derive(Serialize)]
    struct Counts<'a> {
        total_bytes: usize,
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
