//! Shortening text that a report or an error quotes.

const MAX_CHARS: usize = 240;

/// The start of `text`, followed by `...` if there is more.
pub(super) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
