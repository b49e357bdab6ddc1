//! `Binary`, which an author's tests use.

use agentcli::Binary;
use agentcli_tests::{Answer, Sandbox};
use std::env;

const TWICE: &str = env!("CARGO_BIN_EXE_twice");
const UNSEEN: &str = env!("CARGO_BIN_EXE_unseen");

#[test]
fn it_gives_the_envelope_and_the_exit_of_the_real_program() {
    let w = Sandbox::new(&["f", "p/f"]);
    let tool = Binary::new(UNSEEN).launched_in(w.root());
    assert_eq!(Answer::of_call(&tool.call(["read", "f"])).data()["value"], "f\n");
    assert_eq!(Answer::of_call(&tool.call(["read", "f", "--cwd", "p"])).data()["value"], "p/f\n");
    assert_eq!(tool.call(["read"]).exit_code(), 2);
}

#[test]
#[should_panic(expected = "If it needs `--json`, pass that")]
fn output_that_is_no_envelope_fails_the_test_with_advice() {
    let w = Sandbox::new(&["f"]);
    Binary::new(UNSEEN).launched_in(w.root()).call(["print", "f"]);
}

#[test]
fn the_variables_of_agents_and_git_hooks_do_not_reach_the_program() {
    const NAMES: [&str; 4] = ["CI", "AI_AGENT", "CODEX_THREAD_ID", "GIT_DIR"];
    let value = |tool: &Binary, name| tool.call(["variable", name]).json()["data"]["value"].take();
    if env::var_os("RUN_BY_AN_AGENT").is_some() {
        let tool = Binary::new(agentcli_tests::with_drive(TWICE));
        assert_eq!(NAMES.map(|name| value(&tool, name)), [""; 4]);
        assert_eq!(value(&tool, "RUN_BY_AN_AGENT"), "1");
        assert_eq!(value(&tool.clone().env("CI", "set"), "CI"), "set");
        assert_eq!(value(&tool.env_remove("RUN_BY_AN_AGENT"), "RUN_BY_AN_AGENT"), "");
        return;
    }
    // This test runs itself again, with those variables.
    let w = Sandbox::new(&[]);
    let mut again = w.command(env::current_exe().unwrap());
    again.args(["--exact", std::thread::current().name().unwrap()]).env("RUN_BY_AN_AGENT", "1");
    let output = again.envs(NAMES.map(|name| (name, "1"))).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
}
