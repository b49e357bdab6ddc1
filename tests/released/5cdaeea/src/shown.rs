//! Text from files, made fit for a person's terminal.

use agentcli::Context;
use std::path::Path;

/// `path` as seen from the base.
pub(crate) fn path(cx: &Context, path: &Path) -> String {
    text(&path.strip_prefix(cx.cwd()).unwrap_or(path).to_string_lossy())
}

/// What `render` returns is written as it is, so a file must not get to command the terminal.
pub(crate) fn text(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\t', "\u{fffd}")
}
