//! Shortening text that a report or an error quotes.

use crate::text;

const MAX_CHARS: usize = 240;

/// The start of `text`, followed by `...` if there is more.
pub(super) fn excerpt(text: &str) -> String {
    text::excerpt(text, MAX_CHARS)
}
