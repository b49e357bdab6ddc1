//! Shortening text that a message quotes.

/// The first `max_chars` of `text`, followed by `...` if there is more.
pub(crate) fn excerpt(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
