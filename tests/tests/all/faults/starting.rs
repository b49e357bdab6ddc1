//! A program that is started in an unusual way, or that cannot start its worker.

use super::{ADOPTED, LISTS, run};
use crate::mcp::client::Client;
use agentcli_tests::{IN_RUNTIME, Run, Sandbox};
use serde_json::json;

#[test]
fn every_way_in_works_under_an_async_main() {
    let w = Sandbox::new(&["p/"]);
    let start = |program, args: &[&str]| {
        let mut command = run(&w, program, args);
        command.env(IN_RUNTIME, "1");
        command
    };
    let mut client = Client::greet(&mut start(ADOPTED, &["--mcp"]));
    assert_eq!(client.call("echo", json!({"cwd": "p"})).data()["stdout"], "in p: echo\n");
    let mut client = Client::greet(&mut start(LISTS, &["mcp"]));
    assert_eq!(client.call("count", json!({"up_to": 1})).data()[0]["n"], 0);
    client.call("awaited", json!({})).data();
    for (program, args) in [
        (ADOPTED, &["--json", "--timeout=60s", "echo"][..]),
        (ADOPTED, &["--schema"]),
        (ADOPTED, &["--skill", "--json"]),
        (LISTS, &["awaited"]),
        (LISTS, &["manifest"]),
        (LISTS, &["skill", "--json"]),
    ] {
        start(program, args).answer().data();
    }
    assert_eq!(start(ADOPTED, &["--cwd=p", "echo"]).output().unwrap().stdout, b"in p: echo\n");
}

#[test]
#[cfg(target_os = "linux")]
fn an_argument_that_no_command_line_can_hold_is_bad_input() {
    let w = Sandbox::new(&[]);
    let mut client = Client::greet(&mut run(&w, ADOPTED, &["--mcp"]));
    client.call("echo", json!({"text": "x".repeat(200_000)})).refused("too long", "file");
}

#[test]
#[cfg_attr(windows, ignore = "it needs ulimit")]
fn a_lack_of_descriptors_is_named() {
    let limited = ["-c", r#"ulimit -n 7; exec "$0" --json echo"#, ADOPTED];
    let answer = run(&Sandbox::new(&[]), "sh", &limited).answer();
    assert!(answer.suggestion().contains("ulimit -n"), "{answer:?}");
}

#[test]
#[cfg(all(target_os = "linux", not(agentcli_other_unix)))]
fn a_lack_of_proc_is_named() {
    let (w, script) = (Sandbox::new(&[]), r#"mount -t tmpfs none /proc; exec "$@""#);
    let Some(mut command) = super::signals::unshared(&w, "-m", script) else { return };
    let answer = command.args([ADOPTED, "--json", "echo"]).answer();
    assert!(answer.suggestion().contains("Mount /proc"), "{answer:?}");
}

#[test]
#[cfg(all(
    target_os = "linux",
    target_env = "gnu",
    target_arch = "x86_64",
    not(agentcli_other_unix)
))]
fn the_dynamic_loader_is_not_taken_for_the_program() {
    let w = Sandbox::new(&[]);
    let line = [ADOPTED, "/usr/bin/touch", "ran", "--json"];
    let answer = run(&w, "/lib64/ld-linux-x86-64.so.2", &line).answer();
    assert!(answer.message().contains("dynamic loader") && !w.path("ran").exists(), "{answer:?}");
}
