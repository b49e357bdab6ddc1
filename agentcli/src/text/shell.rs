//! Quoting words for a command line that the caller may paste into a shell.
//!
//! On Unix the quoting is for a POSIX shell. On Windows the caller's shell is unknown, so the
//! quoting has to suit Git Bash, PowerShell and cmd alike.

use super::terminal::{is_unprintable, printable};
use std::ffi::OsStr;
use std::fmt::Write as _;

/// Appends `word` to `line`, after a space if needed, and in quotes if needed.
///
/// The result is printable, so it reads the same on a terminal as in JSON.
pub(crate) fn push_shell_word(line: &mut String, word: &OsStr) {
    if !line.is_empty() {
        line.push(' ');
    }
    match as_printable_str(word) {
        Some(text) if needs_no_quotes(text) => line.push_str(text),
        _ if cfg!(windows) => line.extend(["\"", &printable(&word.to_string_lossy()), "\""]),
        Some(text) => line.extend(["'", &text.replace('\'', r"'\''"), "'"]),
        None => push_as_printf(line, word),
    }
}

/// Appends `"$(printf '...')"`, which a POSIX shell expands to exactly the bytes of `word`. Only
/// ASCII is appended.
pub(super) fn push_as_printf(line: &mut String, word: &OsStr) {
    line.push_str("\"$(printf '");
    for &byte in word.as_encoded_bytes() {
        // `printf` would take a leading hyphen for an option.
        if is_safe_unquoted(byte) && byte != b'-' {
            line.push(byte.into());
        } else {
            let _ = write!(line, "\\{byte:03o}");
        }
    }
    line.push_str("')\"");
}

/// Quotes `program` as the first word of a line.
///
/// Returns `None` if the word needs quotes on Windows, because PowerShell would read it as a string
/// and not run it.
pub(crate) fn quote_program(program: &OsStr) -> Option<String> {
    let mut word = String::new();
    match program.to_str() {
        Some(text) if cfg!(windows) => push_shell_word(&mut word, text.replace('\\', "/").as_ref()),
        _ => push_shell_word(&mut word, program),
    }
    if cfg!(windows) && word.starts_with('"') {
        return None;
    }
    Some(word)
}

/// Whether a shell reads exactly the bytes of `word` from what [`push_shell_word`] writes.
pub(crate) fn is_quotable(word: &OsStr) -> bool {
    if cfg!(windows) {
        as_printable_str(word).is_some_and(is_quotable_on_windows)
    } else {
        // A shell drops the newlines at the end of the output of `printf`.
        !word.as_encoded_bytes().ends_with(b"\n")
    }
}

/// Whether Git Bash, PowerShell and cmd all take `text` literally between double quotes.
fn is_quotable_on_windows(text: &str) -> bool {
    // PowerShell treats the typographic double quotes like `"`.
    const SPECIAL: [char; 8] = ['"', '$', '`', '%', '!', '\u{201c}', '\u{201d}', '\u{201e}'];

    if text.is_empty() || text.contains(SPECIAL) {
        return false;
    }
    let has_escaping_backslash = text.contains(r"\\") || text.ends_with('\\');
    // Git Bash rewrites such a word into a Windows path.
    let looks_like_unix_path = text.starts_with('/');
    !has_escaping_backslash && !looks_like_unix_path
}

/// Whether a shell reads `text`, without quotes, as one literal word.
pub(crate) fn needs_no_quotes(text: &str) -> bool {
    // zsh expands a leading `=`, and PowerShell a leading `@`.
    if text.is_empty() || text.starts_with(['=', '@']) {
        return false;
    }
    if cfg!(windows) && is_split_by_powershell(text) {
        return false;
    }
    text.bytes().all(is_safe_unquoted)
}

/// PowerShell splits a word at a comma, and at a dot or colon after a single hyphen.
fn is_split_by_powershell(text: &str) -> bool {
    let is_short_flag = text.starts_with('-') && !text.starts_with("--");
    text.contains(',') || (is_short_flag && text.contains(['.', ':']))
}

fn is_safe_unquoted(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-_./:=,+@".contains(&byte)
}

/// Returns `None` if `word` is not UTF-8, or has an unprintable character.
fn as_printable_str(word: &OsStr) -> Option<&str> {
    word.to_str().filter(|text| !text.contains(is_unprintable))
}
