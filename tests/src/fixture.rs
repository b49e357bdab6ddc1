//! What the test programs share.

use agentcli::App;
use std::process::ExitCode;

/// With this variable set, the test programs enable isolation. `.ci/run` runs the tests both ways.
pub const ISOLATED: &str = "FIXTURES_ISOLATED";

/// With this variable set, their `main` is async.
pub const IN_RUNTIME: &str = "FIXTURES_IN_RUNTIME";

pub fn is_isolated() -> bool {
    std::env::var_os(ISOLATED).is_some()
}

pub fn run_fixture(app: &mut App) -> ExitCode {
    as_main(|| if is_isolated() { app.enable_isolation().run() } else { app.run() })
}

/// Runs `main`, as under `#[tokio::main]` if the test asks for that.
pub fn as_main<T>(main: impl FnOnce() -> T) -> T {
    if std::env::var_os(IN_RUNTIME).is_none() {
        return main();
    }
    tokio::runtime::Runtime::new().unwrap().block_on(async { main() })
}
