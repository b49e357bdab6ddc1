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
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let _ = if (c.is_control() || reorders) && !(keep_tabs && c == '\t') {
            write!(shown, "{}", c.escape_default())
        } else {
            shown.write_char(c)
        };
    }
    shown
}

/// Appends `word`, quoted for a POSIX shell, or on Windows for PowerShell.
pub(crate) fn push_word(command: &mut String, word: &OsStr) {
    if !command.is_empty() {
        command.push(' ');
    }
    let bytes = word.as_encoded_bytes();
    if !bytes.is_empty()
        && bytes.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_./:=,+@".contains(byte))
    {
        return command.push_str(&word.to_string_lossy());
    }
    command.push('\'');
    for chunk in bytes.utf8_chunks() {
        command.push_str(&chunk.valid().replace('\'', if cfg!(windows) { "''" } else { r"'\''" }));
        // JSON cannot carry these bytes, and `printf` makes them in every POSIX shell.
        for byte in chunk.invalid() {
            let _ = write!(command, "'\"$(printf '\\{byte:o}')\"'");
        }
    }
    command.push('\'');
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
