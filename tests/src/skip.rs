//! Passing over a test that this machine cannot run, and saying so.

use std::io::{self, Write};
use std::{env, thread};

/// With this variable set, a test that would be skipped fails instead.
const NO_SKIPS: &str = "AGENTCLI_NO_SKIPS";

/// Says why the running test, or a part of it, is left out.
#[track_caller]
#[allow(unreachable_pub, reason = "the compile tests include this file too")]
pub fn skip(why: &str) {
    assert!(env::var_os(NO_SKIPS).is_none(), "{why}, and {NO_SKIPS} forbids skipping this test");
    report(why);
}

/// As [`skip()`], for a check that needs files which cannot be installed, so that CI lacks them too.
#[allow(unreachable_pub, reason = "the compile tests include this file too")]
pub fn report(why: &str) {
    // The harness may have left its own line open.
    let line = format!("\nskipped: {why} ({})\n", thread::current().name().unwrap_or("a test"));
    // Not `eprint!`, which the test harness hides when a test passes.
    io::stderr().write_all(line.as_bytes()).unwrap();
}
