//! Keeping an answer within `--max-output`, without losing any of it.

use super::node::{Node, unquote};
use super::{Envelope, Warning};
use crate::call::Settings;
use crate::{Error, paths, sys};
use serde::Serialize;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::{env, fs, io, mem};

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
    pub(crate) fn cap(&mut self, cap: usize) {
        let total_bytes = self.len();
        if self.reply.text.as_ref().is_some_and(|text| text.len() > cap) {
            self.reply.text = None;
        }
        if total_bytes <= cap {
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

        let json = String::from_utf8(mem::take(&mut self.reply.json)).unwrap_or_default();
        let total_warnings = self.warnings.len();
        let mut room = cap / 4;
        self.warnings.retain(|warning| {
            room = room.saturating_sub(serde_json::to_vec(warning).map_or(0, |json| json.len()));
            room > 0
        });
        let omitted_warnings = total_warnings - self.warnings.len();

        // The notice's length depends on the cuts, so the room for `data` is found by shrinking.
        let mut room = cap.saturating_sub(self.len());
        loop {
            let mut cuts = Vec::new();
            let data = fit(&json, room, "", &mut cuts);
            let is_least = data.is_none() || room == 0;
            if data.is_none() {
                cuts.clear();
            }
            self.reply.json = data.unwrap_or_default().into_bytes();
            self.warnings.push(notice(&cuts, total_bytes, omitted_warnings));
            match self.len().saturating_sub(cap) {
                0 => return,
                _ if is_least => return self.shed(cap),
                excess => room = room.min(self.reply.json.len()).saturating_sub(excess),
            }
            self.warnings.pop();
        }
    }

    /// Drops details, the least useful first, until the envelope fits.
    fn shed(&mut self, cap: usize) {
        let steps: [fn(&mut Self, usize); 7] = [
            |envelope, _| drop(envelope.warnings.drain(..envelope.warnings.len() - 1)),
            |envelope, _| envelope.error.iter_mut().for_each(|error| error.context = None),
            |envelope, _| envelope.warnings.iter_mut().for_each(|notice| notice.context = None),
            |envelope, excess| {
                envelope
                    .error
                    .iter_mut()
                    .flat_map(|error| &mut error.cause)
                    .for_each(|cause| shorten(cause, excess))
            },
            |envelope, _| {
                (envelope.meta.project_root, envelope.meta.cwd_arg) = (None, None);
                envelope.meta.config_sources.clear();
            },
            |envelope, excess| {
                envelope.error.iter_mut().for_each(|error| shorten(&mut error.message, excess))
            },
            // Half a suggested command would be dangerous.
            |envelope, _| {
                envelope
                    .error
                    .iter_mut()
                    .for_each(|error| (error.suggestion, error.cause) = (None, None))
            },
        ];
        for step in steps {
            match self.len().saturating_sub(cap) {
                0 => return,
                excess => step(self, excess),
            }
        }
    }

    fn save(&self) -> io::Result<PathBuf> {
        let path =
            temp_dir().join(format!("agentcli-{:016x}.json", RandomState::new().hash_one(())));
        let written = self.write_json(&mut sys::create_private(&path)?);
        written.inspect_err(|_| drop(fs::remove_file(&path))).map(|()| path)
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
    text.replace_range(end.., "...");
}

/// A list that lost its end.
#[derive(Serialize)]
struct Cut {
    /// A JSON pointer into `data`.
    pointer: String,
    returned: usize,
    total: usize,
}

fn notice(cuts: &[Cut], total_bytes: usize, omitted_warnings: usize) -> Warning {
    #[derive(Serialize)]
    struct Counts<'a> {
        total_bytes: usize,
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        lists: &'a [Cut],
        #[serde(skip_serializing_if = "Option::is_none")]
        omitted_warnings: Option<usize>,
    }
    let (returned, total) =
        cuts.iter().fold((0, 0), |(a, b), cut| (a + cut.returned, b + cut.total));
    let message = if cuts.is_empty() {
        format!("cut from {total_bytes} bytes")
    } else {
        format!("{returned} of {total} items shown")
    };
    let lists = &cuts[..cuts.len().min(NAMED_CUTS)];
    let omitted_warnings = (omitted_warnings > 0).then_some(omitted_warnings);
    Warning::new("OUTPUT_TRUNCATED", message).with_context(&Counts {
        total_bytes,
        lists,
        omitted_warnings,
    })
}

/// `json` within `room` bytes, by cutting lists between items. `None` if that is not enough.
fn fit(json: &str, room: usize, pointer: &str, cuts: &mut Vec<Cut>) -> Option<String> {
    if json.len() <= room {
        return Some(json.to_owned());
    }
    match Node::open(json) {
        Node::Scalar(_) => None,
        Node::List(items) => {
            // Each item brings a comma, except one.
            let mut left = room.checked_sub("[]".len())? + 1;
            let fits =
                |item: &&&str| left.checked_sub(item.len() + 1).map(|rest| left = rest).is_some();
            let returned = items.iter().take_while(fits).count();
            cuts.push(Cut { pointer: pointer.to_owned(), returned, total: items.len() });
            Some(format!("[{}]", items[..returned].join(",")))
        }
        Node::Object(members) => {
            let mut spare = room.checked_sub(least(json))?;
            // The members that need least go first, and each may use an even share of what is
            // left, so one long list cannot starve the others.
            let mut order: Vec<_> = members
                .iter()
                .enumerate()
                .map(|(index, (_, value))| (value.len() - least(value), index))
                .collect();
            order.sort_unstable();
            let mut written = vec![String::new(); members.len()];
            for (done, &(wanted, index)) in order.iter().enumerate() {
                let (key, value) = members[index];
                let pointer =
                    format!("{pointer}/{}", unquote(key).replace('~', "~0").replace('/', "~1"));
                let least = value.len() - wanted;
                let value = fit(value, least + spare / (order.len() - done), &pointer, cuts)?;
                spare -= value.len().saturating_sub(least);
                written[index] = format!("{key}:{value}");
            }
            Some(format!("{{{}}}", written.join(",")))
        }
    }
}

/// The length of `json` with all its lists empty.
fn least(json: &str) -> usize {
    if json.starts_with('[') {
        return "[]".len();
    }
    match Node::open(json) {
        Node::Object(members) if !members.is_empty() => {
            1 + members
                .iter()
                .map(|(key, value)| key.len() + least(value) + ":,".len())
                .sum::<usize>()
        }
        _ => json.len(),
    }
}
