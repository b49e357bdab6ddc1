//! `App::setup`: once for each call, in the process that runs the command.

use crate::mcp::client::Client;
use agentcli::Binary;
use agentcli_tests::{Answer, IN_PROCESS, Run, Sandbox};
use serde_json::json;
use std::fs;
use std::process::Command;

const PREPARED: &str = env!("CARGO_BIN_EXE_prepared");

fn sandbox() -> Sandbox {
    let w = Sandbox::new(&[]);
    w.write(".env", "STAGE=decoy\n").write("p/.env", "STAGE=real\n");
    w
}

fn prepared(w: &Sandbox, launch_dir: &str, line: &str) -> Command {
    let mut command = w.command(PREPARED);
    command.current_dir(w.path(launch_dir)).args(line.split_whitespace());
    command.env_remove("STAGE").env_remove("KEY");
    command
}

/// The same call, without a worker and with one.
fn both_ways(w: &Sandbox, line: &str) -> [Command; 2] {
    [prepared(w, "p", line), prepared(w, "", &format!("--cwd p {line}"))]
}

/// Takes the project's log. The process that first writes to it is called `A`.
fn take_log(w: &Sandbox) -> String {
    let log = fs::read_to_string(w.path("p/log")).unwrap_or_default();
    let _ = fs::remove_file(w.path("p/log"));
    let first = log.lines().next().and_then(|line| line.strip_prefix("setup in "));
    log.replace(first.unwrap_or("nobody"), "A").lines().collect::<Vec<_>>().join(", ")
}

const WHOLE_CALL: &str = "setup in A, run in A, drop second, drop first";

#[test]
fn it_runs_once_before_clap_parses_and_its_result_outlives_the_command() {
    let w = sandbox();
    for mut command in both_ways(&w, "") {
        assert_eq!(command.answer().data()[0], "real");
        assert_eq!(take_log(&w), WHOLE_CALL);
    }
    assert!(!w.path("log").exists());
}

#[test]
fn each_mcp_call_runs_it_and_the_server_does_not() {
    let w = sandbox();
    let mut client = Client::greet(&mut prepared(&w, "", "mcp"));
    for _ in 0..2 {
        assert_eq!(client.call("prepared", json!({"cwd": w.at("p")})).data()[0], "real");
        assert_eq!(take_log(&w), WHOLE_CALL);
    }
    assert!(!w.path("log").exists());
}

#[test]
fn it_can_supply_a_secret_that_the_server_lacks() {
    let w = sandbox();
    let mut client = Client::greet(&mut prepared(&w, "", "mcp"));
    let live = json!({"cwd": w.at("p"), "stage": "live"});
    client.call("prepared", live.clone()).refused("variable KEY", "server's environment");
    w.write("p/.env", "KEY=from-the-project\n");
    assert_eq!(client.call("prepared", live).data()[0], "live");
}

#[test]
fn the_built_in_commands_and_app_call_do_not_run_it() {
    let w = sandbox();
    for line in ["manifest", "--schema", "manifest --cwd ..", "--cwd gone"] {
        prepared(&w, "p", line).answer();
        assert!(take_log(&w).is_empty() && !w.path("log").exists(), "{line}");
    }
    assert_eq!(prepared(&w, "p", "").env("CALL", "1").answer().data()[0], "none");
    assert!(take_log(&w).starts_with("run in"));
}

#[test]
fn in_process_it_is_given_the_base_all_the_same() {
    let w = sandbox();
    prepared(&w, "", "--cwd p").env(IN_PROCESS, "1").answer().data();
    assert_eq!(take_log(&w), WHOLE_CALL);
}

#[test]
fn its_failure_is_an_ordinary_one() {
    let w = sandbox();
    for mut command in both_ways(&w, "") {
        let answer = command.env("SETUP", "fail").answer();
        assert_eq!(answer.error(12, "UNPREPARED")["phase"], "validation");
        assert_eq!(answer.meta()["cwd"], w.at("p"));
        assert_eq!(take_log(&w), "setup in A, drop first");

        command.env("SETUP", "panic").answer().error(1, "PANIC");
        command.env("SETUP", "leave").answer().error(1, "CWD_CHANGED");
        let quoting = command.env("SETUP", "quote-key").env("KEY", "a-long-secret").answer();
        assert_eq!(quoting.message(), "bad key [redacted]");
        assert!(quoting.suggestion().contains("`setup` failed"), "{quoting:?}");
        assert!(!take_log(&w).contains("run in"));
    }
}

#[test]
fn what_it_prints_does_not_spoil_the_answer() {
    let w = sandbox();
    for mut command in both_ways(&w, "") {
        assert_eq!(command.env("SETUP", "print").answer().stderr, "starting\n");
    }
}

#[test]
fn it_gets_all_of_stdin() {
    let w = sandbox();
    let tool = Binary::new(PREPARED).launched_in(w.root()).env("SETUP", "read").stdin("input");
    assert_eq!(Answer::of_call(&tool.call(["--cwd", "p"])).data()[1], "input");
}

#[test]
#[cfg(target_os = "linux")]
fn no_thread_has_been_started_yet() {
    let w = sandbox();
    for mut command in both_ways(&w, "--timeout 60s --heartbeat-interval 60") {
        assert_eq!(command.env("SETUP", "threads").answer().data()[1], "1");
    }
}

#[test]
fn a_timeout_covers_it() {
    let w = sandbox();
    for mut command in both_ways(&w, "--timeout 300ms") {
        command.env("SETUP", "hang").answer().error(10, "TIMEOUT");
    }
}

#[test]
fn its_result_is_dropped_after_a_timeout_too() {
    let w = sandbox();
    let log = agentcli_tests::with_time_to_start(|timeout| {
        prepared(&w, "", "--cwd p --hang --timeout").arg(timeout).answer().error(10, "TIMEOUT");
        let log = take_log(&w);
        log.contains("run in").then_some(log)
    });
    assert_eq!(log, WHOLE_CALL);
}

#[test]
fn the_value_parser_of_the_authors_own_flag_sees_the_directory_that_was_meant() {
    let w = sandbox();
    for line in ["-C p", "-Cp"] {
        assert_eq!(prepared(&w, "", line).answer().data()[0], "real");
    }
    assert_eq!(prepared(&w, "", "").env("PREPARED_DIR", "p").answer().data()[0], "real");
    let mut client = Client::greet(&mut prepared(&w, "", "mcp --cwd ."));
    assert_eq!(client.call("prepared", json!({"directory": "p"})).data()[0], "real");
}

#[test]
fn help_and_the_version_do_not_need_it() {
    let w = sandbox();
    for line in ["--help", "--version --json"] {
        for mut command in both_ways(&w, line) {
            command.env("SETUP", "fail").answer().data();
            assert_eq!(take_log(&w), "");
        }
    }
}

#[test]
#[cfg_attr(windows, ignore = "`process::exit` runs no hook there")]
fn its_result_is_dropped_if_the_command_ends_the_process() {
    let w = sandbox();
    for mut command in both_ways(&w, "--exit") {
        command.answer().error(1, "GENERAL_ERROR");
        assert_eq!(take_log(&w), WHOLE_CALL);
    }
}
