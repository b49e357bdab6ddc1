//! Every command does the same wherever it is launched.

#![cfg(unix)]

use agentcli::check::{self, Check};
use agentcli_tests::{Sandbox, lacks_strace};

#[test]
fn every_command_is_independent_of_its_launch_directory() {
    let project = Sandbox::new(&["package.json", "src/index.ts", "build/out.js", "vendor/lib.ts"]);
    project.write(".toolrc", r#"{"exclude": ["vendor"]}"#).write(".gitignore", "build/\n");
    project.write("src/untidy.ts", "trailing \n").repository("", "Someone");

    for args in [&["lint"][..], &["lint", "src"], &["list-files"], &["build"], &["validate"]] {
        let mut check = Check::new(project.root(), env!("CARGO_BIN_EXE_released-tool"));
        let report = check.args(args).assert_independent();
        assert!(report.score() == 3 || !cfg!(target_os = "linux") || lacks_strace(), "{report}");
    }
}

#[test]
fn a_caller_can_verify_where_it_worked() {
    let site = Sandbox::new(&["project/src/index.ts", "alias -> project"]);
    let call =
        |args| check::call(site.path("alias"), env!("CARGO_BIN_EXE_released-tool"), args).unwrap();
    let found = call(["lint", "src"]).json();
    assert_eq!(found["data"]["checked_paths"][0], site.at("project/src/index.ts"));
    assert_eq!(call(["lint", "absent"]).exit_code(), 2);
}
