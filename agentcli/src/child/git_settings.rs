//! The settings that `git -c` hands down, as does a sandbox that sets git's proxy.

use crate::sys;
use std::ffi::{OsStr, OsString};

/// It holds entries such as `'user.name'='A B'`, with a space between them.
pub(super) const VARIABLE: &str = "GIT_CONFIG_PARAMETERS";

/// How the entries start that say who commits.
const IDENTITY: [&[u8]; 3] = [b"'user.", b"'author.", b"'committer."];

/// `settings` without those that say who commits. `None` if it has no such.
pub(super) fn without_identity(settings: &OsStr) -> Option<OsString> {
    let mut entries = split(settings.as_encoded_bytes());
    if !entries.iter().any(|entry| is_identity(entry)) {
        return None;
    }
    entries.retain(|entry| !is_identity(entry));
    Some(sys::path_of_bytes(&entries.join(&b' ')).into())
}

fn is_identity(entry: &[u8]) -> bool {
    let entry = entry.to_ascii_lowercase();
    IDENTITY.iter().any(|start| entry.starts_with(start))
}

/// Splits at the spaces outside quotes. There, git writes a quote itself as `\'`.
fn split(settings: &[u8]) -> Vec<&[u8]> {
    let mut is_quoted = false;
    let mut is_escaped = false;
    let is_gap = |byte: &u8| {
        if *byte == b'\'' && !is_escaped {
            is_quoted = !is_quoted;
        }
        is_escaped = *byte == b'\\' && !is_quoted;
        *byte == b' ' && !is_quoted
    };
    settings.split(is_gap).filter(|entry| !entry.is_empty()).collect()
}
