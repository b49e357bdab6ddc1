//! Output and paths, handled as text.

use std::ffi::OsString;

/// The start of `text`, for quoting it.
pub(super) fn excerpt(text: &str) -> String {
    const MOST_CHARS: usize = 240;
    match text.char_indices().nth(MOST_CHARS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

#[cfg(unix)]
pub(super) fn os_string(bytes: &[u8]) -> OsString {
    <OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes.to_vec())
}

#[cfg(not(unix))]
pub(super) fn os_string(bytes: &[u8]) -> OsString {
    String::from_utf8_lossy(bytes).into_owned().into()
}
