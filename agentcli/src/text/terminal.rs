//! Escaping untrusted text so that it is safe to print on a terminal.

/// Whether `c` could control a terminal, break a line, or reorder the text around it.
pub(crate) fn is_unprintable(c: char) -> bool {
    let is_line_separator = matches!(c, '\u{2028}' | '\u{2029}');
    let is_bidi_control = matches!(
        c,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    );
    c.is_control() || is_line_separator || is_bidi_control
}

/// Replaces each [unprintable](is_unprintable) character with its Rust escape, such as `\u{1b}`.
pub(crate) fn printable(text: &str) -> String {
    escape_where(text, is_unprintable)
}

/// Like [`printable`], but leaves tabs as they are.
pub(crate) fn printable_with_tabs(text: &str) -> String {
    escape_where(text, |c| c != '\t' && is_unprintable(c))
}

fn escape_where(text: &str, needs_escape: fn(char) -> bool) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if needs_escape(c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    escaped
}
