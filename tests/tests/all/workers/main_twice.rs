//! A worker runs `main` again. That is harmless, or else it is named.

use crate::mcp::client::Client;
use agentcli_tests::{Answer, Run, Sandbox};
use serde_json::json;
use std::process::Command;

/// Launched in the sandbox's root, to work in `p`.
pub(super) fn twice(w: &Sandbox, habits: &str, line: &str) -> Command {
    let mut command = w.command(env!("CARGO_BIN_EXE_twice"));
    command.args(["--cwd", "p"]).args(line.split(' '));
    command.env("HABITS", habits).env("LOCK", w.path("flock"));
    command
}

#[track_caller]
pub(super) fn assert_names_setup(answer: &Answer, cause: &str) {
    assert_eq!(answer.error(1, "WORKER_NOT_STARTED")["phase"], "validation");
    assert!(answer.message().contains(cause), "{answer:?}");
    assert!(answer.suggestion().contains("`App::setup`"), "{answer:?}");
}

#[test]
fn the_worker_gets_the_environment_that_the_tool_was_launched_with() {
    let w = Sandbox::new(&["p/"]);
    let token = twice(&w, "take-token", "token").env("TOKEN", "secret").answer();
    assert_eq!(token.data()["value"], "secret");
    let list = twice(&w, "append", "variable LIST").env("LIST", "first").answer();
    assert_eq!(list.data()["value"], "first:more");

    let mut client = Client::greet(twice(&w, "take-token", "mcp").env("TOKEN", "secret"));
    assert_eq!(client.call("token", json!({"cwd": w.at("p")})).data()["value"], "secret");
}

#[test]
fn the_destructors_of_main_run_in_both_processes() {
    let w = Sandbox::new(&["p/"]);
    for _ in 0..2 {
        twice(&w, "lock-file", "token").answer().data();
        assert!(!w.path("lock").exists() && !w.path("p/lock").exists());
    }
}

#[test]
fn the_supervisor_returns_after_a_timeout_too() {
    for line in ["hang --timeout 200ms", "drone --json --timeout 200ms"] {
        let w = Sandbox::new(&["p/"]);
        twice(&w, "lock-file", line).answer().error(10, "TIMEOUT");
        assert!(!w.path("lock").exists(), "{line}");
    }
}

#[test]
fn a_main_that_ends_early_in_the_base_is_named() {
    let w = Sandbox::new(&["needed", "p/"]);
    for line in ["token", "drone --json"] {
        assert_names_setup(&twice(&w, "need-file", line).answer(), "7");
    }
    let mut client = Client::greet(&mut twice(&w, "need-file", "mcp"));
    assert_names_setup(&client.call("token", json!({"cwd": w.at("p")})), "7");

    let as_text = twice(&w, "need-file", "token --output text").output().unwrap();
    assert_eq!(as_text.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&as_text.stderr).contains("`App::setup`"), "{as_text:?}");
}

#[test]
fn a_main_that_quietly_gives_way_to_its_supervisor_is_no_success() {
    let w = Sandbox::new(&["p/"]);
    for line in ["token", "drone --json"] {
        assert_names_setup(&twice(&w, "give-way", line).answer(), "ended before");
    }
    let as_text = twice(&w, "give-way", "token --output text").output().unwrap();
    assert_eq!(as_text.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&as_text.stderr).contains("`App::setup`"), "{as_text:?}");
}

#[test]
#[cfg(unix)] // `flock`.
fn a_lock_that_the_supervisor_holds_is_never_a_silent_hang() {
    let start = |line| {
        let w = Sandbox::new(&["p/"]);
        let tool = twice(&w, "flock", line).stdout(std::process::Stdio::piped()).spawn().unwrap();
        (tool, w)
    };
    // Together, since each waits for some seconds.
    let tools = ["token", "drone --json"].map(start);
    let w = Sandbox::new(&["p/"]);
    let mut client = Client::greet(&mut twice(&w, "flock", "mcp"));
    assert_names_setup(&client.call("token", json!({"cwd": w.at("p")})), "did not reach");
    for (tool, _kept) in tools {
        assert_names_setup(&Answer::of(&tool.wait_with_output().unwrap()), "did not reach");
    }
}

#[test]
#[cfg(unix)] // `flock`.
fn a_timeout_names_a_worker_that_is_stuck_in_main() {
    let w = Sandbox::new(&["p/"]);
    for line in ["token --timeout 200ms", "drone --json --timeout 200ms"] {
        let answer = twice(&w, "flock", line).answer();
        assert_eq!(answer.error(10, "TIMEOUT")["phase"], "validation");
        assert!(answer.suggestion().contains("`App::setup`"), "{answer:?}");
    }
}

#[test]
fn a_main_that_clears_the_environment_still_gets_its_call() {
    let w = Sandbox::new(&["p/p/"]);
    let answer = twice(&w, "clear-environment", "variable HABITS").answer();
    assert_eq!((&answer.data()["value"], &answer.meta()["cwd"]), (&json!(""), &json!(w.at("p"))));
}

#[test]
#[cfg(unix)] // Descriptors.
fn a_main_that_closes_descriptors_is_named_and_starts_no_further_worker() {
    let w = Sandbox::new(&["p/p/p/"]);
    assert_names_setup(&twice(&w, "close-descriptors", "token").answer(), "closed");
}

#[test]
fn a_main_that_leaves_the_base_is_refused() {
    let w = Sandbox::new(&["p/", "home/p/"]);
    let answer = twice(&w, "go-home", "hang").answer();
    assert_eq!(answer.error(1, "CWD_CHANGED")["phase"], "validation");
    assert_eq!(answer.meta()["cwd"], w.at("p"));
    assert!(answer.suggestion().contains("`main`"), "{answer:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn the_worker_does_not_look_for_the_base_again() {
    let w = Sandbox::new(&["b/b/"]);
    let mut command = w.command(env!("CARGO_BIN_EXE_twice"));
    let answer = command.args(["variable", "PWD", "--cwd", "/proc/self/cwd/b"]).answer();
    assert_eq!(answer.data()["value"], w.at("b"));
    assert_eq!(answer.meta()["cwd"], w.at("b"));
}

#[test]
#[cfg(unix)] // `exec`.
fn a_main_that_hands_over_to_the_projects_own_program_gives_one_answer() {
    let w = Sandbox::new(&[]);
    w.script("p/local", "echo done");
    let output = twice(&w, "hand-over", "token").output().unwrap();
    assert_eq!((output.status.code(), output.stdout), (Some(0), b"done\n".to_vec()));
}
