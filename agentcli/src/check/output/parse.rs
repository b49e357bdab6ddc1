//! Splitting what a run printed into JSON documents and text.

use super::reported_cwd::ReportedCwd;
use crate::check::dirs::{CheckDirs, PROJECT_PLACEHOLDER};
use crate::check::subprocess::{MAX_STREAM_BYTES, RawRunOutput};
use crate::error::Code;
use serde_json::Value;
use std::mem;

/// How much of a truncated stream is searched for faults. No aspect can pass on such a stream, so
/// its start is enough.
const BYTES_EXAMINED_IF_TRUNCATED: usize = 256 << 10;

/// The start of a terminal's escape sequence for a colour or a cursor movement.
const ESCAPE_START: &str = "\x1b[";

/// The output of one run, with placeholders for the check's directories.
///
/// An adopted tool wraps what it printed in an envelope, as the strings `stdout` and `stderr`.
/// Those embedded streams are taken out and parsed like the real ones. Left as one string, a stream
/// would hide its paths, and one volatile word would excuse all of it from comparison.
pub(crate) struct ProgramOutput {
    pub(crate) stdout: String,
    pub(crate) stderr: String,
    /// The JSON documents on stdout, followed by those in the embedded streams.
    pub(crate) documents: Vec<Value>,
    /// The rest of stdout, or stderr if stdout is blank, and then the embedded text.
    text: String,
    /// The embedded stderr, or the embedded stdout if that stderr is blank.
    first_embedded_stream: Option<String>,
    pub(crate) reported_cwd: ReportedCwd,
    /// The output reached the check's limit, or the program says that it cut its answer short.
    pub(crate) is_truncated: bool,
}

impl ProgramOutput {
    pub(crate) fn parse(raw: &RawRunOutput, dirs: &CheckDirs) -> Self {
        let stdout = plain_text(&raw.stdout);
        let stderr = plain_text(&raw.stderr);

        // Stderr counts as the program's result only if stdout is blank.
        let stdout_is_blank = stdout.trim().is_empty();
        let (mut documents, mut text) =
            if stdout_is_blank { (Vec::new(), stderr.clone()) } else { split_json(&stdout) };
        let result_bytes = if stdout_is_blank { &raw.stderr } else { &raw.stdout };

        let reported_cwd = ReportedCwd::from_documents(&documents, dirs);
        let is_truncated = result_bytes.len() >= MAX_STREAM_BYTES
            || documents.iter().any(|document| document["meta"]["truncated"] == true);

        let mut embedded_streams = Vec::new();
        for document in &mut documents {
            take_embedded_streams(document, &mut embedded_streams);
        }
        for stream in &embedded_streams {
            let (embedded_documents, embedded_text) = split_json(stream);
            documents.extend(embedded_documents);
            text.push('\n');
            text.push_str(&embedded_text);
        }

        for document in &mut documents {
            insert_placeholders(document, dirs);
        }
        Self {
            stdout: dirs.with_placeholders(&stdout),
            stderr: dirs.with_placeholders(&stderr),
            documents,
            text: dirs.with_placeholders(&text),
            first_embedded_stream: embedded_streams
                .first()
                .map(|text| dirs.with_placeholders(text)),
            reported_cwd,
            is_truncated,
        }
    }

    /// The lines that are neither JSON nor blank. A NUL ends a line too, as under `-print0`.
    pub(super) fn text_lines(&self) -> impl Iterator<Item = &str> {
        self.text.split(['\n', '\0']).map(str::trim).filter(|line| !line.is_empty())
    }

    pub(crate) fn has_same_text_as(&self, other: &Self) -> bool {
        self.stdout == other.stdout && self.text == other.text
    }

    /// The part of the output that is most likely to say why the run failed.
    pub(crate) fn failure_reason(&self) -> Option<&str> {
        // An adopted tool's envelope says only that the command failed. Its streams say why.
        let adopted_command_failed = self
            .documents
            .iter()
            .any(|document| document["error"]["code"] == Code::CommandFailed.name());
        if adopted_command_failed && let Some(stream) = &self.first_embedded_stream {
            return likeliest_error_line(stream);
        }

        for document in &self.documents {
            if let Some(message) = document["error"]["message"].as_str() {
                return Some(message);
            }
        }

        let stream = if self.stderr.trim().is_empty() { &self.stdout } else { &self.stderr };
        likeliest_error_line(stream)
    }

    /// Whether this is the envelope in which agentcli wraps what an adopted tool printed.
    pub(crate) fn is_adopted_envelope(&self) -> bool {
        let data_has =
            |key| self.documents.iter().any(|document| document["data"].get(key).is_some());
        ["exit_code", "stdout", "stderr"].into_iter().all(data_has)
    }

    /// Whether the output reveals which directory was used, by `meta.cwd` or by an absolute path.
    pub(crate) fn shows_directory(&self) -> bool {
        if self.reported_cwd != ReportedCwd::Absent {
            return true;
        }
        self.text.contains(PROJECT_PLACEHOLDER)
            || self.documents.iter().any(|json| json.to_string().contains(PROJECT_PLACEHOLDER))
    }
}

/// The first line with `error:` in it, or else the first that is not blank.
fn likeliest_error_line(stream: &str) -> Option<&str> {
    let lines = || stream.lines().map(str::trim).filter(|line| !line.is_empty());
    let error_line = lines().find(|line| line.to_ascii_lowercase().contains("error:"));
    error_line.or(lines().next())
}

/// A stream as text, without a byte order mark or escape sequences.
fn plain_text(mut bytes: &[u8]) -> String {
    if bytes.len() >= MAX_STREAM_BYTES {
        bytes = &bytes[..BYTES_EXAMINED_IF_TRUNCATED];
        if let Some(last_newline) = memchr::memrchr(b'\n', bytes) {
            bytes = &bytes[..last_newline];
        }
    }
    let text = String::from_utf8_lossy(bytes);
    strip_escape_sequences(text.trim_start_matches('\u{feff}'))
}

fn strip_escape_sequences(text: &str) -> String {
    let Some((before, sequences)) = text.split_once(ESCAPE_START) else { return text.to_owned() };
    // A sequence has any number of parameters, and then one final character in this range.
    let is_final = |c: char| ('@'..='~').contains(&c);
    let mut plain = before.to_owned();
    for sequence in sequences.split(ESCAPE_START) {
        if let Some((_parameters, after)) = sequence.split_once(is_final) {
            plain.push_str(after);
        }
    }
    plain
}

/// Separates the JSON documents that begin a line from the text around them.
fn split_json(stream: &str) -> (Vec<Value>, String) {
    let mut documents = Vec::new();
    let mut text = String::new();
    let mut remaining = stream.trim_start();
    while let Some(line) = remaining.split_inclusive('\n').next() {
        if let Some((document, after)) = leading_document(remaining) {
            documents.push(document);
            remaining = after.trim_start();
        } else {
            text.push_str(line);
            remaining = &remaining[line.len()..];
        }
    }
    (documents, text)
}

/// The JSON object or array that `text` starts with, and the text after it.
fn leading_document(text: &str) -> Option<(Value, &str)> {
    if !text.starts_with(['{', '[']) {
        return None;
    }
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    let document = values.next()?.ok()?;
    let after = text[values.byte_offset()..].trim_start_matches([' ', '\r']);

    // A document shares its last line with no text, unlike the `[1]` of `[1] done`.
    let stands_alone = after.is_empty() || after.starts_with(['\n', '{']);
    stands_alone.then_some((document, after))
}

/// Empties each string under a key `stderr` or `stdout`, and adds it to `streams` unless blank.
fn take_embedded_streams(value: &mut Value, streams: &mut Vec<String>) {
    match value {
        Value::Object(members) => {
            for key in ["stderr", "stdout"] {
                let Some(Value::String(embedded)) = members.get_mut(key) else { continue };
                let stream = plain_text(mem::take(embedded).as_bytes());
                if !stream.trim().is_empty() {
                    streams.push(stream);
                }
            }
            for member in members.values_mut() {
                take_embedded_streams(member, streams);
            }
        }
        Value::Array(items) => {
            for item in items {
                take_embedded_streams(item, streams);
            }
        }
        _ => {}
    }
}

fn insert_placeholders(value: &mut Value, dirs: &CheckDirs) {
    match value {
        Value::String(text) => *text = dirs.with_placeholders(text),
        Value::Array(items) => {
            for item in items {
                insert_placeholders(item, dirs);
            }
        }
        Value::Object(members) => {
            for (key, mut member) in mem::take(members) {
                insert_placeholders(&mut member, dirs);
                members.insert(dirs.with_placeholders(&key), member);
            }
        }
        _ => {}
    }
}
