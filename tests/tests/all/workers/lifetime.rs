//! A worker lives no longer than its supervisor, and one signal reaches it once.

use super::main_twice::twice;
use crate::mcp::client::Client;
use agentcli_tests::{Descendant, Sandbox, eventually};
use serde_json::json;
use std::process::{Child, Stdio};

#[track_caller]
fn assert_dies_with(supervisor: &mut Child, w: &Sandbox) {
    let worker = Descendant::from_file(&w.path("p/pid"));
    let id = std::fs::read_to_string(w.path("p/pid")).unwrap();
    assert_ne!(id.trim(), supervisor.id().to_string(), "there is no worker");
    supervisor.kill().unwrap();
    supervisor.wait().unwrap();
    eventually("the worker ends", || !worker.is_alive());
}

#[test]
fn a_worker_dies_with_its_supervisor() {
    for (habits, line) in [("", "hang"), ("", "drone --json"), ("stall", "token")] {
        let w = Sandbox::new(&["p/stall"]);
        let mut tool = twice(&w, habits, line).stdout(Stdio::null()).spawn().unwrap();
        assert_dies_with(&mut tool, &w);
    }
}

#[test]
fn a_worker_dies_with_its_server() {
    let w = Sandbox::new(&["p/"]);
    let mut client = Client::greet(&mut twice(&w, "", "mcp"));
    client.begin("hang", &json!({"cwd": w.at("p")}));
    assert_dies_with(&mut client.process, &w);
}

#[test]
#[cfg(unix)] // `exec`.
fn an_adopted_worker_dies_with_its_supervisor_as_another_program_too() {
    let w = Sandbox::new(&["p/"]);
    let mut tool = w.command(env!("CARGO_BIN_EXE_adopted"));
    tool.args(["--cwd", "p", "become", "echo $$ > pid; exec sleep 600"]);
    assert_dies_with(&mut tool.spawn().unwrap(), &w);
}

/// `timeout` signals the process, and then its group.
#[test]
#[cfg(unix)] // Signals.
fn a_signal_that_is_repeated_at_once_does_not_end_the_grace() {
    use agentcli_tests::Answer;
    use rustix::process::{Pid, Signal, kill_process, kill_process_group};
    use std::os::unix::process::CommandExt;
    use std::time::{Duration, Instant};

    for launch_dir in ["", "p"] {
        let attempt = |_| {
            let w = Sandbox::new(&["p/"]);
            let mut tool = w.command(env!("CARGO_BIN_EXE_twice"));
            tool.current_dir(w.path(launch_dir)).args(["tidy", "--cwd", &w.at("p")]);
            let tool = tool.process_group(0).stdout(Stdio::piped()).spawn().unwrap();
            eventually("the command runs", || w.path("p/ready").exists());
            let first = Instant::now();
            kill_process(Pid::from_child(&tool), Signal::TERM).unwrap();
            std::thread::sleep(Duration::from_millis(10));
            kill_process_group(Pid::from_child(&tool), Signal::TERM).unwrap();
            // A busy machine may hold this thread up, and then they are two signals.
            let is_at_once = first.elapsed() < Duration::from_millis(30);
            let answer = Answer::of(&tool.wait_with_output().unwrap());
            is_at_once.then_some(answer)
        };
        let answer = (0..100).find_map(attempt).expect("the two signals can be sent at once");
        answer.error(143, "CANCELLED");
        assert_eq!(answer.json["data"]["result"]["value"], "tidied", "from {launch_dir:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_worker_that_is_stopped_and_continued_alone_is_still_followed() {
    use rustix::process::{Pid, Signal, kill_process};

    let w = Sandbox::new(&["p/"]);
    let mut tool = twice(&w, "", "hang").stdout(Stdio::null()).spawn().unwrap();
    Descendant::from_file(&w.path("p/pid"));
    let id = std::fs::read_to_string(w.path("p/pid")).unwrap().trim().parse().unwrap();
    let state = || std::fs::read_to_string(format!("/proc/{id}/stat")).unwrap();
    kill_process(Pid::from_raw(id).unwrap(), Signal::STOP).unwrap();
    eventually("the worker stops", || state().contains(") T "));
    // Time for the supervisor to copy that, if it is going to.
    std::thread::sleep(std::time::Duration::from_millis(200));
    for signal in [Signal::CONT, Signal::TERM] {
        kill_process(Pid::from_raw(id).unwrap(), signal).unwrap();
    }
    eventually("the supervisor ends", || tool.try_wait().unwrap().is_some());
    assert_eq!(tool.wait().unwrap().code(), Some(143));
}
