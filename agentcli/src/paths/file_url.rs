//! Reading a `file://` URL, in order to suggest the plain path instead.

use super::wrong_syntax::windows_drive_path;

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

/// Replaces each `%XX` with its byte. Any other `%` is kept.
fn percent_decode(mut encoded: &[u8]) -> Vec<u8> {
    let mut decoded = Vec::new();
    while let [first, after_first @ ..] = encoded {
        if let [b'%', high, low, after_escape @ ..] = encoded
            && let Some(byte) = parse_hex([*high, *low])
        {
            decoded.push(byte);
            encoded = after_escape;
        } else {
            decoded.push(*first);
            encoded = after_first;
        }
    }
    decoded
}

fn parse_hex(digits: [u8; 2]) -> Option<u8> {
    u8::from_str_radix(str::from_utf8(&digits).ok()?, 16).ok()
}
