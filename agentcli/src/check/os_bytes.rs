//! Turning bytes from a file, a log or a command line back into an `OsString`.

use std::ffi::OsString;

#[cfg(unix)]
pub(super) fn os_string(bytes: &[u8]) -> OsString {
    use std::os::unix::ffi::OsStringExt as _;
    OsString::from_vec(bytes.to_vec())
}

/// Bytes that are not UTF-8 are replaced, since only Unix allows any bytes in a name.
#[cfg(not(unix))]
pub(super) fn os_string(bytes: &[u8]) -> OsString {
    String::from_utf8_lossy(bytes).into_owned().into()
}
