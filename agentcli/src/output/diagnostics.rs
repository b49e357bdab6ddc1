//! What a person reads on stderr: an answer's warnings, notes and error.

use super::Envelope;
use crate::sys;
use crate::text::printable;
use anstream::AutoStream;
use std::fmt::Write as _;
use std::io::Write as _;

/// The word that a diagnostic starts with.
#[derive(Clone, Copy)]
enum Label {
    Error,
    Cause,
    Warning,
    Hint,
    Note,
}

impl Envelope {
    /// All but the data, in colour.
    pub(crate) fn diagnostics_text(&self) -> String {
        let mut text = String::new();
        let mut add = |label, message: &str| text += &diagnostic(label, message);
        for warning in &self.warnings {
            add(Label::Warning, &warning.message);
        }
        if let Some(path) = &self.meta.full_output {
            let what = if self.meta.items_emitted.is_some() { "rest" } else { "whole answer" };
            add(Label::Note, &format!("the {what} is in {path}"));
        }
        if let Some(cursor) = self.meta.next_cursor() {
            add(Label::Note, &format!("to see the items after these, add --cursor {cursor}"));
        }
        if self.meta.dry_run {
            add(Label::Note, "this was a dry run; nothing was changed");
            if let Some(token) = &self.meta.preview_token {
                add(Label::Note, &format!("the token of this preview is {token}"));
            }
        }
        if let Some(error) = &self.error {
            add(Label::Error, &error.message);
            if let Some(cause) = &error.cause {
                add(Label::Cause, cause);
            }
            if let Some(suggestion) = &error.suggestion {
                add(Label::Hint, suggestion);
            }
            if let Some(wait) = error.retry_after_ms {
                add(Label::Note, &format!("try again in {} s", wait.div_ceil(1000)));
            }
        }
        text
    }

    /// One short line with what a caller needs to go on, for a host that shows no long line.
    pub(crate) fn summary_line(&self) -> String {
        let meta = &self.meta;
        let is_ok = self.error.is_none();
        let mut line =
            format!("the answer is long. In short, ok: {is_ok}, exit_code: {}", meta.exit_code);
        let fields = [
            ("error", self.error.as_ref().map(|error| error.code.name())),
            ("cwd", meta.cwd.as_deref()),
            ("next_cursor", meta.next_cursor()),
            ("full_output", meta.full_output.as_deref()),
        ];
        for (name, value) in fields {
            if let Some(value) = value {
                let _ = write!(line, ", {name}: {}", printable(value));
            }
        }
        if meta.dry_run {
            line += ", dry_run: true";
        }
        if !self.warnings.is_empty() {
            let _ = write!(line, ", warnings: {}", self.warnings.len());
        }
        diagnostic(Label::Note, &line)
    }
}

/// Shows a warning now, and not with the answer.
pub(crate) fn print_warning(message: &str) {
    write_to_stderr(&diagnostic(Label::Warning, message));
}

/// Writes with colours if stderr wants them, and without std's lock, which a blocked command may
/// hold. A failure to write has nowhere to be reported.
pub(crate) fn write_to_stderr(text: &str) {
    if text.is_empty() {
        return;
    }
    if let Ok(stderr) = sys::unlocked_stderr() {
        let _ = AutoStream::auto(stderr).write_all(text.as_bytes());
    }
}

/// Further lines of `message` are indented, so that none can pass for another diagnostic.
fn diagnostic(label: Label, message: &str) -> String {
    const RED: &str = "1;31";
    const YELLOW: &str = "1;33";
    const CYAN: &str = "1;36";
    let (word, style) = match label {
        Label::Error => ("error", RED),
        Label::Cause => ("cause", RED),
        Label::Warning => ("warning", YELLOW),
        Label::Hint => ("hint", CYAN),
        Label::Note => ("note", CYAN),
    };
    let mut text = format!("\x1b[{style}m{word}:\x1b[0m ");
    for (index, line) in message.trim_ascii_end().split('\n').enumerate() {
        let indent = if index == 0 { 0 } else { word.len() + ": ".len() };
        let _ = writeln!(text, "{:indent$}{}", "", printable(line));
    }
    text
}
