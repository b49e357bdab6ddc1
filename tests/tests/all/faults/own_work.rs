//! The time that we take over an answer is never held against the command.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use super::{ADOPTED, EVENTS, LISTS, run};
use crate::mcp::client::Client;
use agentcli_tests::{Answer, Run, Sandbox, eventually};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use std::fs;
use std::process::{Command, Stdio};

/// A disk that stalls once: on reading captured output back, or else on saving an answer.
const SLOW_DISK: &str = r#"
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
static void stall(int fd, const char *ending) {
    static int done;
    char link[64], path[4096] = "";
    sprintf(link, "/proc/self/fd/%d", fd);
    if (done || readlink(link, path, 4095) < 0 || !strstr(path, ending)) return;
    done = 1;
    close(creat("stalled", 0600));
    for (int i = 0; i < 50; i++) usleep(100000);
}
ssize_t read(int fd, void *to, size_t n) { stall(fd, ".bin"); return syscall(SYS_read, fd, to, n); }
ssize_t write(int fd, const void *from, size_t n) { stall(fd, ".json"); return syscall(SYS_write, fd, from, n); }
"#;

/// A worker that takes longer than the grace to hand over its answer, as it does for a long one.
const SLOW_HANDOVER: &str = r#"
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
ssize_t write(int fd, const void *from, size_t n) {
    if (n > 10 && !memcmp(from, "{\"Answer\":", 10))
        for (int i = 0; i < 50; i++) usleep(100000);
    return syscall(SYS_write, fd, from, n);
}
"#;

fn on_slow_disk(w: &Sandbox, argv: &[&str]) -> Command {
    let mut command = run(w, argv[0], &argv[1..]);
    command.env("LD_PRELOAD", w.library(SLOW_DISK)).args(["--json", "--max-output=2000"]);
    command
}

fn saved(answer: &Answer) -> Value {
    serde_json::from_slice(&fs::read(answer.meta()["full_output"].as_str().unwrap()).unwrap())
        .unwrap()
}

#[test]
fn a_signal_while_the_answer_is_saved_does_not_cost_it() {
    for argv in [[LISTS, "change", "900"], [EVENTS, "list", "900"], [ADOPTED, "sh", "seq 9000"]] {
        let w = Sandbox::new(&[]);
        let tool =
            on_slow_disk(&w, &argv).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        eventually("the disk stalls", || w.path("stalled").exists());
        kill_process(Pid::from_child(&tool), Signal::TERM).unwrap();
        let answer = Answer::of(&tool.wait_with_output().unwrap());
        assert!(saved(&answer)["data"].to_string().contains("899"), "{answer:?}");
    }
}

#[test]
fn a_tool_that_times_out_is_answered_with_its_long_output() {
    let w = Sandbox::new(&[]);
    let answer = on_slow_disk(&w, &[ADOPTED, "--timeout=2s", "sh", "seq 9000; sleep 600"]).answer();
    answer.error(10, "TIMEOUT");
    assert!(answer.json["data"]["stdout"].as_str().unwrap().ends_with("\n9000\n"), "{answer:?}");
    assert_eq!(saved(&answer)["data"]["partial"], true);
}

#[test]
fn a_tool_that_ends_in_time_has_succeeded() {
    let w = Sandbox::new(&[]);
    let answer = on_slow_disk(&w, &[ADOPTED, "--timeout=4s", "sh", "seq 9000"]).answer();
    assert_eq!((&answer.data()["exit_code"], answer.data().get("partial")), (&json!(0), None));

    let mut client = Client::greet(&mut on_slow_disk(&w, &[ADOPTED, "--mcp"]));
    assert_eq!(
        client.call("sh", json!({"script": "seq 9000", "timeout": "4s"})).data()["exit_code"],
        0
    );
}

#[test]
fn a_long_list_that_times_out_keeps_its_items() {
    let w = Sandbox::new(&[]);
    let mut server = run(&w, LISTS, &["mcp"]);
    let mut client = Client::greet(server.env("LD_PRELOAD", w.library(SLOW_HANDOVER)));
    let arguments =
        json!({"up_to": 10_000, "sizes": [200], "then": "hang", "timeout": "3s", "limit": 1});
    let answer = client.call("change", arguments);
    answer.error(10, "TIMEOUT");
    assert_eq!(
        (answer.warning_codes(), &answer.json["data"][0]["n"]),
        (vec!["OUTPUT_TRUNCATED"], &json!(0))
    );
}
