//! Whether this machine can run the tests that trace a process.

use crate::skip;
use std::process::Command;
use std::sync::LazyLock;

/// Whether strace is missing or may not trace. If so, this has called [`skip()`].
#[must_use]
#[track_caller]
pub fn lacks_strace() -> bool {
    static OBSTACLE: LazyLock<Option<&str>> = LazyLock::new(|| {
        match Command::new("strace").args(["-e", "trace=none", "true"]).output() {
            Ok(probe) if probe.status.success() => None,
            Ok(_) => Some("strace may not trace processes here"),
            Err(_) => Some("strace is not installed"),
        }
    });
    let Some(why) = *OBSTACLE else { return false };
    skip(why);
    true
}
