//! What the test programs share.

use agentcli::App;
use std::process::ExitCode;

/// With this variable set, the test programs enable isolation.
pub const ISOLATED: &str = "FIXTURES_ISOLATED";

/// With this variable set, they call `in_process`.
pub const IN_PROCESS: &str = "FIXTURES_IN_PROCESS";

/// With this variable set, their `main` is async.
pub const IN_RUNTIME: &str = "FIXTURES_IN_RUNTIME";

pub fn run_fixture(app: &mut App) -> ExitCode {
    if std::env::var_os(ISOLATED).is_some() {
        app.enable_isolation();
    }
    if std::env::var_os(IN_PROCESS).is_some() {
        app.in_process();
    }
    as_main(|| app.run())
}

/// Runs `main`, as under `#[tokio::main]` if the test asks for that.
pub fn as_main<T>(main: impl FnOnce() -> T) -> T {
    if std::env::var_os(IN_RUNTIME).is_none() {
        return main();
    }
    tokio::runtime::Runtime::new().unwrap().block_on(async { main() })
}
