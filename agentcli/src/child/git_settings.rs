//! The settings that `git -c` hands down to its children. A sandbox may set git's proxy that way too.

use crate::sys;
use std::ffi::{OsStr, OsString};

/// This variable holds entries such as `'user.name'='A B'`, with a space between them.
pub(super) const VARIABLE: &str = "GIT_CONFIG_PARAMETERS";

/// The prefixes of the entries that say who commits.
const IDENTITY_PREFIXES: [&[u8]; 3] = [b"'user.", b"'author.", b"'committer."];

/// `settings` without the entries that say who commits. `None` if there is no such entry.
pub(super) fn without_identity(settings: &OsStr) -> Option<OsString> {
    let mut entries = split_entries(settings.as_encoded_bytes());
    if !entries.iter().any(|entry| is_identity(entry)) {
        return None;
    }
    entries.retain(|entry| !is_identity(entry));
    Some(sys::path_from_bytes(&entries.join(&b' ')).into())
}

fn is_identity(entry: &[u8]) -> bool {
    let entry = entry.to_ascii_lowercase();
    IDENTITY_PREFIXES.iter().any(|prefix| entry.starts_with(prefix))
}

/// Splits `settings` at the spaces outside quotes. git writes a literal quote as `\'`, outside quotes.
fn split_entries(settings: &[u8]) -> Vec<&[u8]> {
    let mut entries = Vec::new();
    let mut entry_start = 0;
    let mut is_quoted = false;
    let mut is_escaped = false;
    for (offset, &byte) in settings.iter().enumerate() {
        if byte == b'\'' && !is_escaped {
            is_quoted = !is_quoted;
        }
        is_escaped = byte == b'\\' && !is_quoted;
        if byte == b' ' && !is_quoted {
            entries.push(&settings[entry_start..offset]);
            entry_start = offset + 1;
        }
    }
    entries.push(&settings[entry_start..]);
    entries.retain(|entry| !entry.is_empty());
    entries
}
