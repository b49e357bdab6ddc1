//! Making outside text safe for a terminal, a shell or an envelope.

use std::ffi::OsStr;
use std::fmt::Write as _;

/// Escapes whatever would command the terminal, or reorder the text around it.
pub(crate) fn printable(text: &str) -> String {
    escaped(text, false)
}

/// As [`printable`], with the choice to keep tabs.
pub(crate) fn escaped(text: &str, keep_tabs: bool) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        let _ = if is_unprintable(c) && !(keep_tabs && c == '\t') {
            write!(shown, "{}", c.escape_default())
        } else {
            shown.write_char(c)
        };
    }
    shown
}

pub(crate) fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether [`push_word`] can write `word` so that a shell reads exactly its bytes.
pub(crate) fn is_quotable(word: &OsStr) -> bool {
    if cfg!(windows) {
        as_printable(word).is_some_and(is_same_in_windows_shells)
    } else {
        // A shell drops the newlines at the end of what `printf` makes.
        !word.as_encoded_bytes().ends_with(b"\n")
    }
}

/// Whether Git Bash, PowerShell and cmd all read `text` between double quotes as it is.
fn is_same_in_windows_shells(text: &str) -> bool {
    !(text.is_empty()
        || text.contains(['"', '$', '`', '%', '!', '\u{201c}', '\u{201d}', '\u{201e}'])
        || text.contains(r"\\")
        || text.ends_with('\\')
        || text.starts_with('/'))
}

/// The first word of a command. `None` if it would need quotes on Windows, where PowerShell takes
/// that for a string.
pub(crate) fn program_word(program: &OsStr) -> Option<String> {
    let mut word = String::new();
    match program.to_str() {
        Some(text) if cfg!(windows) => push_word(&mut word, text.replace('\\', "/").as_ref()),
        _ => push_word(&mut word, program),
    }
    Some(word).filter(|word| cfg!(unix) || !word.starts_with('"'))
}

fn as_printable(word: &OsStr) -> Option<&str> {
    word.to_str().filter(|text| !text.contains(is_unprintable))
}

/// Appends `word`, quoted for a POSIX shell, or on Windows for any shell. The result is printable,
/// so it means the same on a terminal as in JSON.
pub(crate) fn push_word(command: &mut String, word: &OsStr) {
    if !command.is_empty() {
        command.push(' ');
    }
    match as_printable(word) {
        Some(text) if needs_no_quotes(text) => command.push_str(text),
        _ if cfg!(windows) => command.extend(["\"", &printable(&word.to_string_lossy()), "\""]),
        Some(text) => command.extend(["'", &text.replace('\'', r"'\''"), "'"]),
        None => push_as_bytes(command, word),
    }
}

/// Appends what a POSIX shell turns into exactly the bytes of `word`. It is all ASCII.
pub(crate) fn push_as_bytes(command: &mut String, word: &OsStr) {
    command.push_str("\"$(printf '");
    for &byte in word.as_encoded_bytes() {
        let _ = if is_plain(byte) && byte != b'-' {
            command.write_char(byte.into())
        } else {
            write!(command, "\\{byte:03o}")
        };
    }
    command.push_str("')\"");
}

fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-_./:=,+@".contains(&byte)
}

pub(crate) fn needs_no_quotes(text: &str) -> bool {
    // PowerShell splits a word at a comma, and at a dot or colon after a single hyphen.
    let is_short_flag = text.starts_with('-') && !text.starts_with("--");
    let is_split =
        cfg!(windows) && (text.contains(',') || (is_short_flag && text.contains(['.', ':'])));
    text.bytes().all(is_plain) && !(text.is_empty() || text.starts_with(['=', '@']) || is_split)
}

/// Bends `code` to `^[A-Z][A-Z0-9_]+$`: a slip in an error path should not cost the answer.
pub(crate) fn upper_snake(code: &str) -> String {
    let bend = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_uppercase() } else { '_' };
    let mut code: String = code.chars().map(bend).collect();
    if code.len() < 2 || !code.as_bytes()[0].is_ascii_uppercase() {
        code.insert_str(0, "CODE_");
    }
    code
}

/// Whether `byte` is part of a UTF-8 character, but not its first.
pub(crate) fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}
