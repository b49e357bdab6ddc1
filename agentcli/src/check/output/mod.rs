//! What a run printed, as JSON where it is JSON and as text otherwise.

mod compare;
mod patterns;
mod relative_paths;

pub(super) use compare::{differences, is_all_volatile};
pub(super) use patterns::Facts;
pub(super) use relative_paths::relative_paths;

use super::subprocess::Ended;
use super::workspace::{PROJECT, Stage};
use serde_json::Value;

/// A stream that reaches this length is cut.
pub(super) const MOST_BYTES: usize = 16 << 20;
/// Nothing passes on a cut stream, so a look at its start for faults is enough.
const BYTES_WHEN_CUT: usize = 256 << 10;

/// All of it has placeholders for the stage's directories.
pub(super) struct Output {
    pub(super) stdout: String,
    pub(super) stderr: String,
    /// The JSON on stdout: one document, or one for each line that is one.
    pub(super) documents: Vec<Value>,
    /// The rest of stdout, or stderr if stdout is empty; then the text that the documents captured.
    text: String,
    /// What a captured answer holds of the command's stderr, or else of its stdout.
    captured: String,
    pub(super) is_cut: bool,
}

impl Output {
    /// Also returns `meta.cwd`, as it was printed.
    pub(super) fn read(ended: &Ended, stage: &Stage) -> (Self, Option<Value>) {
        let (stdout, stderr) = (plain_text(&ended.stdout), plain_text(&ended.stderr));
        let is_silent = stdout.trim().is_empty();
        let (mut documents, mut text) =
            if is_silent { (Vec::new(), stderr.clone()) } else { split(&stdout) };
        let mut reported = documents.iter().map(|document| &document["meta"]["cwd"]);
        let reported = reported.rfind(|cwd| !cwd.is_null()).cloned();
        let is_capped = documents.iter().any(|document| document["meta"]["truncated"] == true);
        let mut streams = Vec::new();
        for document in &mut documents {
            take_streams(document, &mut streams);
        }
        for stream in &streams {
            let (inner, rest) = split(stream);
            documents.extend(inner);
            text.extend(["\n", &rest]);
        }
        for document in &mut documents {
            redact(document, stage);
        }
        let output = Self {
            is_cut: is_capped
                || if is_silent { &ended.stderr } else { &ended.stdout }.len() >= MOST_BYTES,
            captured: stage.redact(streams.first().map_or("", String::as_str)),
            stdout: stage.redact(&stdout),
            stderr: stage.redact(&stderr),
            text: stage.redact(&text),
            documents,
        };
        (output, reported)
    }

    /// The line most likely to say why the run failed.
    pub(super) fn complaint(&self) -> Option<String> {
        let message = |document: &Value| Some(document["error"]["message"].as_str()?.to_owned());
        let stream = if self.stderr.trim().is_empty() { &self.stdout } else { &self.stderr };
        let has_failed = |document: &Value| document["error"]["code"] == "COMMAND_FAILED";
        let own_words =
            telling_line(&self.captured).filter(|_| self.documents.iter().any(has_failed));
        own_words
            .or_else(|| self.documents.iter().find_map(message))
            .or_else(|| telling_line(stream))
    }

    /// Whether it is the envelope in which agentcli wraps what a tool printed.
    pub(super) fn is_captured_answer(&self) -> bool {
        let has = |key| self.documents.iter().any(|document| document["data"].get(key).is_some());
        ["exit_code", "stdout", "stderr"].into_iter().all(has)
    }

    pub(super) fn names_project(&self) -> bool {
        self.text.contains(PROJECT)
            || self.documents.iter().any(|document| document.to_string().contains(PROJECT))
    }

    /// A NUL ends a line too, as under `-z` and `-print0`.
    fn lines(&self) -> impl Iterator<Item = &str> {
        self.text.split(['\n', '\0']).map(str::trim).filter(|line| !line.is_empty())
    }
}

fn telling_line(stream: &str) -> Option<String> {
    let mut lines = stream.lines().map(str::trim).filter(|line| !line.is_empty());
    let error = lines.clone().find(|line| line.to_ascii_lowercase().contains("error:"));
    error.or_else(|| lines.next()).map(str::to_owned)
}

/// Moves out the output that an answer has captured, stderr first. As one string, it would hide
/// its paths, and one volatile word would excuse all of it.
fn take_streams(value: &mut Value, streams: &mut Vec<String>) {
    match value {
        Value::Object(members) => {
            for key in ["stderr", "stdout"] {
                if let Some(Value::String(text)) = members.get_mut(key) {
                    let text = plain_text(std::mem::take(text).as_bytes());
                    streams.extend(Some(text).filter(|text| !text.trim().is_empty()));
                }
            }
            members.values_mut().for_each(|member| take_streams(member, streams));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| take_streams(item, streams)),
        _ => {}
    }
}

fn plain_text(mut bytes: &[u8]) -> String {
    if bytes.len() >= MOST_BYTES {
        bytes = &bytes[..BYTES_WHEN_CUT];
        bytes = &bytes[..bytes.iter().rposition(|byte| *byte == b'\n').unwrap_or(bytes.len())];
    }
    let text = String::from_utf8_lossy(bytes);
    // Colours and cursor movements: `ESC [`, parameters, and one final letter.
    let mut pieces = text.trim_start_matches('\u{feff}').split("\x1b[");
    let first = pieces.next().unwrap_or_default();
    let rest = pieces.map(|piece| piece.split_once(|c| ('@'..='~').contains(&c)));
    [first].into_iter().chain(rest.flatten().map(|(_, after)| after)).collect()
}

/// Separates the JSON documents that begin a line from the text around them.
fn split(stdout: &str) -> (Vec<Value>, String) {
    let (mut documents, mut text, mut rest) = (Vec::new(), String::new(), stdout.trim_start());
    while !rest.is_empty() {
        if rest.starts_with(['{', '[']) {
            let mut stream = serde_json::Deserializer::from_str(rest).into_iter();
            // Alone on its lines, unlike the `[1]` of `[1] done`.
            if let Some(Ok(document)) = stream.next()
                && let after = rest[stream.byte_offset()..].trim_start_matches([' ', '\r'])
                && (after.is_empty() || after.starts_with(['\n', '{']))
            {
                documents.push(document);
                rest = after.trim_start();
                continue;
            }
        }
        let (line, after) = rest.split_at(rest.find('\n').map_or(rest.len(), |end| end + 1));
        text.push_str(line);
        rest = after;
    }
    (documents, text)
}

fn redact(value: &mut Value, stage: &Stage) {
    match value {
        Value::String(text) => *text = stage.redact(text),
        Value::Array(items) => items.iter_mut().for_each(|item| redact(item, stage)),
        Value::Object(members) => {
            for (key, mut member) in std::mem::take(members) {
                redact(&mut member, stage);
                members.insert(stage.redact(&key), member);
            }
        }
        _ => {}
    }
}

/// Whether the JSON path `place` is where an envelope echoes the flag, which is judged by itself.
fn is_reported_directory(place: &str) -> bool {
    matches!(place, "meta.cwd" | "meta.cwd_arg")
}

/// The JSON path of `key` in the object at `place`.
fn member_place(place: &str, key: &str) -> String {
    if place.is_empty() { key.to_owned() } else { format!("{place}.{key}") }
}

/// The last word of a key in any case style: `checked_paths` and `outFile` give `paths` and `file`.
fn last_word(key: &str) -> String {
    let word = key.rsplit(['_', '-', '.', ' ']).next().unwrap_or(key);
    let is_mixed = word.contains(char::is_lowercase);
    word[word.rfind(char::is_uppercase).filter(|_| is_mixed).unwrap_or(0)..].to_lowercase()
}
