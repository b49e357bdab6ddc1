//! What the test programs share.

use agentcli::App;
use std::process::ExitCode;

/// With this variable set, the test programs enable isolation. `.ci/run` runs the tests both ways.
pub const ISOLATED: &str = "FIXTURES_ISOLATED";

pub fn is_isolated() -> bool {
    std::env::var_os(ISOLATED).is_some()
}

pub fn run_fixture(app: &mut App) -> ExitCode {
    if is_isolated() { app.enable_isolation().run() } else { app.run() }
}
