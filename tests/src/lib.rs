//! Support for tests that run real binaries in real directories.

mod answer;
mod descendant;
mod docs;
mod fixture;
mod hosts;
mod sandbox;
mod skip;
pub mod spec;
mod strace;
#[cfg(target_os = "linux")]
mod terminal;

pub use answer::{Answer, Run, assert_valid_envelope, call};
pub use descendant::Descendant;
pub use fixture::{IN_PROCESS, IN_RUNTIME, ISOLATED, as_main, run_fixture};
pub use hosts::assert_hosts_accept;
pub use sandbox::{Sandbox, TMPDIR, with_drive};
pub use skip::{report, skip};
pub use strace::lacks_strace;
#[cfg(target_os = "linux")]
pub use terminal::Terminal;

/// Waits for something that another process brings about. The limit only ends a test that hangs.
#[track_caller]
pub fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if has_happened() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("gave up waiting until {what}");
}

/// For a test of a command that outlives its `--timeout`. On a slow machine the time may run out
/// before the command starts. Then `attempt` returns `None`, and is given four times as long.
#[track_caller]
pub fn with_time_to_start<T>(attempt: impl FnMut(&str) -> Option<T>) -> T {
    let timeouts = ["50ms", "200ms", "800ms", "3200ms", "12800ms", "51200ms"];
    timeouts.into_iter().find_map(attempt).expect("the command starts within some timeout")
}
