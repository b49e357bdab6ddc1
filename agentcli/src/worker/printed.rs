//! The `data` of a captured answer: what a command printed, and how it exited.

use super::stream::Stream;
use crate::call::{Call, Warning};
use crate::command::Reply;
use crate::json::{self, Bulk, Cut, Json, Object};
use serde::{Serialize, Serializer};
use std::io::{self, Write};
use std::ops::Not;
use std::{array, fmt};

const NAMES: [&str; 2] = ["stdout", "stderr"];

pub(super) struct Printed {
    /// `None` if a signal ended it.
    exit_code: Option<i32>,
    is_partial: bool,
    streams: [Stream; 2],
    /// How many line breaks each has.
    breaks: [usize; 2],
}

#[derive(Serialize)]
struct Data<T> {
    #[serde(skip_serializing_if = "Not::not")]
    partial: bool,
    exit_code: Option<i32>,
    stdout: T,
    stderr: T,
}

impl Printed {
    pub(super) fn new(exit_code: Option<i32>, is_partial: bool, streams: [Stream; 2]) -> Self {
        Self { exit_code, is_partial, streams, breaks: [0; 2] }
    }

    pub(super) fn into_reply(mut self, call: &Call) -> Reply {
        for ((stream, breaks), name) in self.streams.iter().zip(&mut self.breaks).zip(NAMES) {
            let is_exact = stream.each_piece(&mut |text| {
                *breaks += count_breaks(text);
                Ok(())
            });
            if matches!(is_exact, Ok(false)) {
                call.warn(not_utf8(name, stream));
            }
        }
        let is_in_memory = self.streams.iter().all(|stream| stream.whole().is_some());
        let json = is_in_memory.then(|| json::of(&self.data(self.streams.each_ref())));
        Reply { json, bulk: Some(Box::new(self)), ..Reply::default() }
    }

    fn data<T>(&self, [stdout, stderr]: [T; 2]) -> Data<T> {
        Data { partial: self.is_partial, exit_code: self.exit_code, stdout, stderr }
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
    Warning::new("OUTPUT_NOT_UTF8", message).with_context(&Object(context))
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

    fn fit(&self, room: usize, cuts: &mut Vec<Cut>) -> Option<Json> {
        if room == usize::MAX {
            return Some(json::of(&self.data(self.streams.each_ref())));
        }
        let spare = room.checked_sub(json::line_len(&self.data(["", ""])))?;
        let wants = self
            .streams
            .each_ref()
            .map(|stream| stream.whole().map_or(room, |text| escaped_len(&text)));
        let each = json::fair_share(&wants, spare);
        let texts: [String; 2] = array::from_fn(|index| match self.streams[index].whole() {
            Some(text) if wants[index] <= each => text.into_owned(),
            _ => {
                let (text, returned, total) =
                    first_and_last(&self.streams[index], self.breaks[index], each);
                cuts.push(Cut { pointer: format!("/{}", NAMES[index]), returned, total });
                text
            }
        });
        Some(json::of(&self.data(texts)))
    }
}

/// The stream's two ends within `room` bytes of JSON, with the number of whole lines in them and
/// in the stream. A line is cut only if no whole one fits.
fn first_and_last(stream: &Stream, breaks: usize, room: usize) -> (String, usize, usize) {
    let [head, tail] = stream.ends();
    let unfinished = usize::from(!tail.ends_with('\n'));
    let total = breaks + unfinished;
    let gap = |count: usize| format!("\n[... {count} lines cut ...]\n");
    let Some(each) = room.checked_sub(escaped_len(&gap(total))).map(|left| left / 2) else {
        return (String::new(), 0, total);
    };
    let head = &head[..fitting(head.chars(), each)];
    let tail = &tail[tail.len() - fitting(tail.chars().rev(), each)..];
    let (first, last) =
        (head.rsplit_once('\n'), tail.split_once('\n').filter(|(_, last)| !last.is_empty()));
    let returned = count_breaks(head) + last.map_or(0, |(_, last)| count_breaks(last) + unfinished);
    let (first, last) =
        (first.map_or(head, |(first, _)| first), last.map_or(tail, |(_, last)| last));
    ([first, &gap(total.saturating_sub(returned)), last].concat(), returned, total)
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
