//! Text from files, made fit for a person's terminal.

use agentcli::Context;
use std::path::Path;

/// `path` as seen from the base.
pub(crate) fn path(cx: &Context, path: &Path) -> String {
    text(&path.strip_prefix(cx.cwd()).unwrap_or(path).to_string_lossy())
}

/// What `render` returns is written as it is, so a file must not get to command the terminal, or
/// to break or reorder the line.
pub(crate) fn text(text: &str) -> String {
    let moves_text = |c| {
        matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}')
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.replace(|c: char| (c.is_control() && c != '\t') || moves_text(c), "\u{fffd}")
}
