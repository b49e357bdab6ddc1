//! Every compile-time verdict: `pass/` must build and run, `fail/` must give its `.stderr`.

// Not a dependency on that package, whose features would change the messages.
#[path = "../../tests/src/skip.rs"]
mod skip;

use std::process::Command;

/// The compiler that wrote the `.stderr` files. Each version words its messages differently.
const SNAPSHOT_COMPILER: &str = "rustc 1.95.";

#[test]
fn ui() {
    let cases = trybuild::TestCases::new();
    cases.pass("pass/*.rs");
    let rustc = std::env::var_os("RUSTC").unwrap_or("rustc".into());
    let version = Command::new(rustc).arg("--version").output().unwrap().stdout;
    if version.starts_with(SNAPSHOT_COMPILER.as_bytes()) {
        cases.compile_fail("fail/*.rs");
    } else {
        skip::skip(&format!("the exact compile errors are those of {SNAPSHOT_COMPILER}x"));
    }
}
