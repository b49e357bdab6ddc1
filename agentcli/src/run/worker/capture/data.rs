//! The `data` of a captured answer: what a command printed, and how it exited.

use super::buffer::Stream;
use super::recorder::gap;
use crate::call::Call;
use crate::command::Reply;
use crate::error::Code;
use crate::output::Warning;
use crate::text::json::{self, Bulk, Cut, Json, JsonForm, Object, Unit};
use serde::{Serialize, Serializer};
use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Not;
use std::{array, fmt};

const NAMES: [&str; 2] = ["stdout", "stderr"];

#[derive(Serialize)]
pub(super) struct Ending {
    #[serde(rename = "partial", skip_serializing_if = "Not::not")]
    pub(super) is_partial: bool,
    /// `None` if a signal ended it.
    pub(super) exit_code: Option<i32>,
    /// Of an exit that is declared to be normal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) meaning: Option<String>,
}

pub(super) struct Printed {
    ending: Ending,
    streams: [Stream; 2],
    sizes: [Size; 2],
}

/// Of a stream's text.
#[derive(Clone, Copy, Default)]
struct Size {
    bytes: usize,
    line_breaks: usize,
}

#[derive(Serialize)]
struct Data<'a, T> {
    #[serde(flatten)]
    ending: &'a Ending,
    #[serde(skip_serializing_if = "Option::is_none")]
    json: Option<Json>,
    stdout: T,
    stderr: T,
}

impl Printed {
    pub(super) fn new(ending: Ending, streams: [Stream; 2]) -> Self {
        Self { ending, streams, sizes: Default::default() }
    }

    /// If a cap has to cut it, stdout is text even if it is declared to be JSON of some `form`.
    pub(super) fn into_reply(mut self, call: &Call, form: Option<JsonForm>) -> Reply {
        for ((stream, size), name) in self.streams.iter().zip(&mut self.sizes).zip(NAMES) {
            let is_exact = stream.each_piece(&mut |text| {
                size.bytes += text.len();
                size.line_breaks += count_breaks(text);
                Ok(())
            });
            if matches!(is_exact, Ok(false)) {
                call.warn(not_utf8(name, stream));
            }
        }
        let json = match self.streams.each_ref().map(Stream::whole) {
            [Some(Cow::Borrowed(stdout)), Some(stderr)] => {
                let json = form.and_then(|form| json::printed(stdout, form));
                let stdout = if json.is_some() { "" } else { stdout };
                Some(json::of(&Data { json, ..self.data([stdout, &stderr]) }))
            }
            [Some(stdout), Some(stderr)] => Some(json::of(&self.data([&*stdout, &stderr]))),
            _ => None,
        };
        Reply { json, bulk: Some(Box::new(self)), ..Reply::default() }
    }

    fn data<T>(&self, [stdout, stderr]: [T; 2]) -> Data<'_, T> {
        Data { ending: &self.ending, json: None, stdout, stderr }
    }
}

fn not_utf8(name: &str, stream: &Stream) -> Warning {
    let mut context = vec![("stream", name.to_owned())];
    let exact = match stream.save() {
        Ok(path) => {
            context.push(("path", path.display().to_string()));
            format!("are in {}", path.display())
        }
        Err(cause) => format!("could not be saved: {cause}"),
    };
    let message = format!("{name} is not UTF-8, so it is shown inexactly; the exact bytes {exact}");
    Warning::new(Code::OutputNotUtf8, message).with_context(&Object(context))
}

impl Serialize for Stream {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Display for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut written = Ok(());
        let read = self.each_piece(&mut |text| {
            written = f.write_str(text);
            written.map_err(io::Error::other)
        });
        // `collect_str` allows for no failure but that of its own writer.
        written?;
        read.map(drop)
            .or_else(|cause| write!(f, "\n[... the rest could not be read back: {cause} ...]"))
    }
}

impl Bulk for Printed {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        json::write(out, &self.data(self.streams.each_ref()))
    }

    fn says_if_partial(&self) -> bool {
        true
    }

    fn fit(&self, room: usize, cuts: &mut Vec<Cut>) -> Option<Json> {
        let spare = room.checked_sub(json::line_len(&self.data(["", ""])))?;
        let wants = self
            .streams
            .each_ref()
            .map(|stream| stream.whole().map_or(room, |text| escaped_len(&text)));
        let each = json::fair_share(&wants, spare);
        let texts: [String; 2] = array::from_fn(|index| match self.streams[index].whole() {
            Some(text) if wants[index] <= each => text.into_owned(),
            _ => {
                let pointer = format!("/{}", NAMES[index]);
                let (text, cut) = two_ends(&self.streams[index], self.sizes[index], each, pointer);
                cuts.push(cut);
                text
            }
        });
        Some(json::of(&self.data(texts)))
    }
}

/// The stream's two ends within `room` bytes of JSON. They are cut between lines, unless that would
/// lose most of one of them.
fn two_ends(stream: &Stream, size: Size, room: usize, pointer: String) -> (String, Cut) {
    let [head, tail] = stream.ends();
    let unfinished = usize::from(!tail.ends_with('\n'));
    let total = size.line_breaks + unfinished;
    let Some(spare) = room.checked_sub(escaped_len(&gap(size.bytes, "bytes"))) else {
        return (String::new(), Cut { pointer, returned: 0, total, unit: Unit::Items });
    };
    let head = &head[..fitting(head.chars(), spare / 2)];
    let tail = &tail[tail.len() - fitting(tail.chars().rev(), spare / 2)..];
    let first = head.rsplit_once('\n').filter(|(first, lost)| first.len() >= lost.len());
    let last = tail.split_once('\n').filter(|(lost, last)| last.len() > lost.len());
    let Some(((first, _), (_, last))) = first.zip(last) else {
        let (returned, total) = (head.len() + tail.len(), size.bytes);
        let text = [head, &gap(total.saturating_sub(returned), "bytes"), tail].concat();
        return (text, Cut { pointer, returned, total, unit: Unit::Bytes });
    };
    let returned = count_breaks(head) + count_breaks(last) + unfinished;
    let text = [first, &gap(total.saturating_sub(returned), "lines"), last].concat();
    (text, Cut { pointer, returned, total, unit: Unit::Items })
}

/// The length of as many of `chars` as fit in `room` bytes of JSON.
fn fitting(chars: impl Iterator<Item = char>, mut room: usize) -> usize {
    let fits = |c: &char| {
        room.checked_sub(escaped_len(c.encode_utf8(&mut [0; 4])))
            .inspect(|left| room = *left)
            .is_some()
    };
    chars.take_while(fits).map(char::len_utf8).sum()
}

fn escaped_len(text: &str) -> usize {
    json::line_len(&text) - "\"\"\n".len()
}

fn count_breaks(text: &str) -> usize {
    text.matches('\n').count()
}
