//! Reading a `file://` URL, in order to suggest the plain path instead.

use super::wrong_syntax::windows_drive_path;
use crate::text::percent_decode;

/// The path that `url` stands for. `None` unless it is a `file://` URL with a path in UTF-8.
pub(super) fn to_path(url: &str) -> Option<String> {
    let after_scheme = url.strip_prefix("file://")?;
    let encoded = after_scheme.strip_prefix("localhost").unwrap_or(after_scheme);
    if encoded.is_empty() {
        return None;
    }
    let path = String::from_utf8(percent_decode(encoded.as_bytes())).ok()?;
    Some(windows_drive_path(path.as_ref()).unwrap_or(path))
}
