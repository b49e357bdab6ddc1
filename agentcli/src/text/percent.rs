//! Decoding the `%XX` escapes of a URL.

/// Replaces each `%XX` with its byte. Any other `%` is kept.
pub(crate) fn percent_decode(mut encoded: &[u8]) -> Vec<u8> {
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
