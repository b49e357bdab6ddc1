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
    // A shell drops the newlines at the end of what `printf` makes.
    if cfg!(windows) {
        as_printable(word).is_some()
    } else {
        !word.as_encoded_bytes().ends_with(b"\n")
    }
}

fn as_printable(word: &OsStr) -> Option<&str> {
    word.to_str().filter(|text| !text.contains(is_unprintable))
}

/// Appends `word`, quoted for a POSIX shell, or on Windows for PowerShell. The result is printable,
/// so it means the same on a terminal as in JSON.
pub(crate) fn push_word(command: &mut String, word: &OsStr) {
    if !command.is_empty() {
        command.push(' ');
    }
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./:=,+@".contains(&byte);
    match as_printable(word) {
        Some(text)
            if !text.is_empty() && !text.starts_with(['=', '@']) && text.bytes().all(is_plain) =>
        {
            command.push_str(text)
        }
        Some(text) => {
            command.push('\'');
            for c in text.chars() {
                match c {
                    '\'' | '\u{2018}'..='\u{201b}' if cfg!(windows) => command.extend([c, c]),
                    '\'' => command.push_str(r"'\''"),
                    c => command.push(c),
                }
            }
            command.push('\'');
        }
        None => {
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
    }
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
