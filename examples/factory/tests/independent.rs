//! Every command does the same wherever it is launched.

#![cfg(unix)]

use agentcli::check::Check;
use agentcli_tests::{Run, Sandbox, lacks_strace};

const FACTORY: &str = env!("CARGO_BIN_EXE_factory");

#[track_caller]
fn assert_independent(site: &Sandbox, flag: &str, args: &[&str]) {
    let mut check = Check::new(site.path("target"), FACTORY);
    check.flag(flag).args(args).env("HOME", site.path("home")).env("GIT_CONFIG_NOSYSTEM", "1");
    let report = check.assert_independent();
    assert!(report.score() == 3 || !cfg!(target_os = "linux") || lacks_strace(), "{report}");
    assert!(report.notes().is_empty(), "{report}");
}

#[test]
fn every_command_is_independent_of_its_launch_directory() {
    let site = Sandbox::new(&["home/", "target/src/lib.rs"]);
    site.write("target/task.md", "Add a line\n");
    site.script("target/agent.sh", "cat > /dev/null; echo more >> src/lib.rs");
    site.repository("target", "Someone");
    let for_real = |args: &[&str]| {
        site.command(FACTORY).args(["--cwd", "target"]).args(args).answer().data();
    };

    assert_independent(&site, "--cwd", &["install"]);
    assert_independent(&site, "--target-root", &["install"]);
    for_real(&["install"]);

    let run = ["run", "task.md", "--agent", "./agent.sh"];
    assert_independent(&site, "--cwd", &run);
    assert_independent(&site, "--cwd", &[&run[..], &["--branch", "work", "--commit"]].concat());
    for_real(&run);

    assert_independent(&site, "--cwd", &["runs"]);
    assert_independent(&site, "--cwd", &["diff"]);
    assert_independent(&site, "--cwd", &["diff", "--against", "main"]);
}
