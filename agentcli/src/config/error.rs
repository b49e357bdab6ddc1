//! Why a config file cannot be used.

use crate::error::Error;
use crate::paths::Explanation;
use std::path::Path;

const TOO_DEEP: &str = "it is nested too deeply";
const CORRECT_THE_FILE: &str = "Correct the file at that place";

/// A fault in a config file. [`in_file`](Self::in_file) adds the file's path.
pub(super) struct ConfigError {
    pub(super) message: String,
    pub(super) suggestion: String,
    /// The line of the fault, counted from 1, if it is known.
    line: Option<usize>,
}

impl ConfigError {
    pub(super) fn new(message: impl Into<String>, suggestion: impl Into<String>) -> Self {
        Self { message: message.into(), suggestion: suggestion.into(), line: None }
    }

    /// Puts a parser's error in the form that all formats share.
    pub(super) fn from_parser(message: &str, line: Option<usize>) -> Self {
        let message = without_position(message);
        // Each parser has its own words for its limit on nesting.
        if message.contains("recursion limit") || message.contains("recursion depth") {
            return Self::too_deep(line);
        }
        Self::new(message, CORRECT_THE_FILE).on_line(line)
    }

    pub(super) fn too_deep(line: Option<usize>) -> Self {
        Self::new(TOO_DEEP, CORRECT_THE_FILE).on_line(line)
    }

    pub(super) fn on_line(self, line: Option<usize>) -> Self {
        Self { line, ..self }
    }

    /// The `CONFIG_INVALID` error for this fault in the file at `path`.
    pub(super) fn in_file(self, path: &Path) -> Error {
        Error::invalid_config(path, self.line, &Explanation::new(self.message, self.suggestion))
    }
}

/// `message` without a final "at line 3 column 7", since the line is reported separately. A message
/// that has a second position, or goes on after its position, is kept whole.
fn without_position(message: &str) -> &str {
    let Some((cause, position)) = message.rsplit_once(" at line ") else { return message };
    let goes_on = position.contains(',');
    let has_second_position = cause.contains(" at line ");
    if goes_on || has_second_position { message } else { cause }
}

/// The line, counted from 1, of the byte at `offset`. `None` if that is past the end of `text`.
pub(super) fn line_at_offset(text: &str, offset: usize) -> Option<usize> {
    let before = text.as_bytes().get(..offset)?;
    Some(before.split(|byte| *byte == b'\n').count())
}
