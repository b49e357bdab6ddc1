//! Turning bytes from a file, a log or a command line back into an `OsString`.

use crate::sys;
use std::ffi::OsString;

pub(super) fn os_string(bytes: &[u8]) -> OsString {
    sys::path_from_bytes(bytes).into_os_string()
}
