//! Finding the boundaries of characters in bytes that may not be valid UTF-8.

/// Whether `byte` is the second, third or fourth byte of a character.
pub(crate) fn is_utf8_continuation(byte: u8) -> bool {
    byte & 0b1100_0000 == 0b1000_0000
}
