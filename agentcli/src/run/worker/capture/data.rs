//! The `data` of a captured answer: how the command exited, and what it printed.

use super::buffer::{Decoding, OutputBuffer};
use super::excerpt::{TextSize, escaped_len, keep_both_ends};
use crate::call::Call;
use crate::command::Reply;
use crate::error::Code;
use crate::output::Warning;
use crate::text::json::{self, Cut, Cuttable, Json, JsonForm, OrderedObject};
use serde::Serialize;
use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Not;

/// The fields of `data` that say how the command exited.
#[derive(Serialize)]
pub(super) struct ExitFields {
    #[serde(rename = "partial", skip_serializing_if = "Not::not")]
    pub(super) is_partial: bool,
    /// `None` if a signal ended the command.
    pub(super) exit_code: Option<i32>,
    /// What the exit code means, if the author has declared it to be normal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) meaning: Option<String>,
}

/// `data` as it is serialized. `Text` is a string, or a buffer that is read back as it is written.
#[derive(Serialize)]
struct DataFields<'a, Text> {
    #[serde(flatten)]
    exit: &'a ExitFields,
    /// The command's stdout, if that is the JSON which it was declared to be.
    #[serde(skip_serializing_if = "Option::is_none")]
    json: Option<Json>,
    stdout: Text,
    stderr: Text,
}

/// All of `data`, which may be too long for the answer.
pub(super) struct CapturedData {
    exit: ExitFields,
    stdout: CapturedStream,
    stderr: CapturedStream,
}

impl CapturedData {
    /// Warns `call` of each stream that is not UTF-8.
    pub(super) fn new(
        exit: ExitFields,
        stdout: OutputBuffer,
        stderr: OutputBuffer,
        call: &Call,
    ) -> Self {
        let stdout = CapturedStream::measure("stdout", stdout, call);
        let stderr = CapturedStream::measure("stderr", stderr, call);
        Self { exit, stdout, stderr }
    }

    /// `json_form` is the form of JSON that the command is declared to print, if any. If a cap has
    /// to cut the answer, stdout is given as text all the same.
    pub(super) fn into_reply(self, json_form: Option<JsonForm>) -> Reply {
        let json = self.json_in_memory(json_form);
        Reply { json, cuttable: Some(Box::new(self)), ..Reply::default() }
    }

    /// All of `data` as JSON. `None` if a part of either stream is in a file.
    fn json_in_memory(&self, json_form: Option<JsonForm>) -> Option<Json> {
        let stdout = self.stdout.buffer.text_in_memory()?;
        let stderr = self.stderr.buffer.text_in_memory()?;
        let mut fields = self.fields(&*stdout, &*stderr);

        let is_utf8 = matches!(stdout, Cow::Borrowed(_));
        if is_utf8 && let Some(form) = json_form {
            fields.json = json::parse_program_output(&stdout, form);
        }
        if fields.json.is_some() {
            fields.stdout = "";
        }
        Some(json::serialize(&fields))
    }

    fn fields<Text>(&self, stdout: Text, stderr: Text) -> DataFields<'_, Text> {
        DataFields { exit: &self.exit, json: None, stdout, stderr }
    }
}

impl Cuttable for CapturedData {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        json::write(out, &self.fields(&self.stdout.buffer, &self.stderr.buffer))
    }

    fn has_partial_field(&self) -> bool {
        true
    }

    fn fit(&self, room: usize, cuts: &mut Vec<Cut>) -> Option<Json> {
        let room_for_text = room.checked_sub(json::line_len(&self.fields("", "")))?;
        // A stream that is partly in a file is longer than the cap, and wants all the room.
        let stdout_wants = self.stdout.escaped_len_in_memory().unwrap_or(room);
        let stderr_wants = self.stderr.escaped_len_in_memory().unwrap_or(room);
        let share = json::fair_share(&[stdout_wants, stderr_wants], room_for_text);

        let stdout = self.stdout.fit(share, cuts);
        let stderr = self.stderr.fit(share, cuts);
        Some(json::serialize(&self.fields(stdout.as_str(), stderr.as_str())))
    }
}

/// The command's stdout or stderr.
struct CapturedStream {
    /// The stream's key in `data`.
    name: &'static str,
    buffer: OutputBuffer,
    size: TextSize,
}

impl CapturedStream {
    /// Reads `buffer` through to find its size, and warns `call` if it is not UTF-8.
    fn measure(name: &'static str, buffer: OutputBuffer, call: &Call) -> Self {
        let mut size = TextSize::default();
        let decoding = buffer.for_each_chunk(&mut |text| {
            size.add(text);
            Ok(())
        });
        let stream = Self { name, buffer, size };
        if matches!(decoding, Ok(Decoding::Lossy)) {
            stream.save_exact_bytes(call);
        }
        stream
    }

    /// Saves a stream that is not UTF-8 in a file, and names that file in a warning.
    fn save_exact_bytes(&self, call: &Call) {
        let name = self.name;
        let mut context = vec![("stream", name.to_owned())];
        let whereabouts = match self.buffer.save() {
            Ok(path) => {
                context.push(("path", path.display().to_string()));
                format!("are in {}", path.display())
            }
            Err(cause) => format!("could not be saved: {cause}"),
        };
        let message =
            format!("{name} is not UTF-8, so it is shown inexactly; the exact bytes {whereabouts}");
        call.warn(Warning::new(Code::OutputNotUtf8, message).with_context(&OrderedObject(context)));
    }

    fn escaped_len_in_memory(&self) -> Option<usize> {
        self.buffer.text_in_memory().map(|text| escaped_len(&text))
    }

    /// As much of the text as fits in `room` bytes of JSON. If it is cut, `cuts` is told how.
    fn fit(&self, room: usize, cuts: &mut Vec<Cut>) -> String {
        if let Some(text) = self.buffer.text_in_memory()
            && escaped_len(&text) <= room
        {
            return text.into_owned();
        }
        let pointer = format!("/{}", self.name);
        let (text, cut) = keep_both_ends(&self.buffer, self.size, room, pointer);
        cuts.push(cut);
        text
    }
}
