//! Cancellation, timeouts, the bound on calls, and the server's own end.

use super::client::{Client, SERVED, eventually, served};
use agentcli_tests::{Descendant, Sandbox, with_time_to_start};
#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use serde_json::json;
#[cfg(unix)]
use std::os::unix::process::CommandExt;

/// Begins a call whose grandchild runs until it is stopped.
fn sleeper(client: &mut Client, w: &Sandbox, name: &str) -> (u64, Descendant) {
    let script = format!("sleep 300 & echo $! > {name}; wait");
    (client.begin("shell", &json!({"script": script})), Descendant::from_file(&w.path(name)))
}

fn cancel(client: &mut Client, id: u64) {
    client.notify("notifications/cancelled", &json!({"requestId": id}));
}

#[test]
fn cancelling_a_call_stops_its_children_and_no_others() {
    let w = Sandbox::new(&[]);
    let mut client = Client::start(&w, &["mcp"]);
    let (id, doomed) = sleeper(&mut client, &w, "doomed");
    let (_, spared) = sleeper(&mut client, &w, "spared");
    let polling = client.begin("wait", &json!({"until": "never"}));
    eventually(|| w.path("started").exists());

    cancel(&mut client, id);
    cancel(&mut client, polling);
    eventually(|| !doomed.is_alive() && w.path("cancelled").exists());
    // A cancelled call gets no response, so this one's is the next.
    client.call("look", json!({})).data();
    assert!(spared.is_alive());
}

#[test]
fn a_timeout_is_answered_whether_or_not_the_command_returns() {
    let w = Sandbox::new(&[]);
    let (mut client, blocked) = with_time_to_start(|timeout| {
        let mut client = Client::start(&w, &["mcp", "--timeout", timeout]);
        let answer = client.call("mishap", json!({"kind": "hang"}));
        w.path("hanging").exists().then_some((client, answer))
    });
    blocked.error(10, "TIMEOUT");
    assert!(blocked.suggestion().ends_with("a longer `timeout`"), "{}", blocked.json);
    assert_eq!(blocked.warning_codes(), [""; 0]);
    assert_eq!(blocked.meta()["cwd"], w.at(""));

    let polling = with_time_to_start(|timeout| {
        let answer = client.call("wait", json!({"until": "never", "timeout": timeout}));
        w.path("started").exists().then_some(answer)
    });
    polling.error(10, "TIMEOUT");
    assert!(polling.json["data"]["result"]["files"].is_array(), "{polling:?}");

    let with_its_own = client.call("wait", json!({"until": "never", "timeout": "70ms"}));
    with_its_own.error(10, "TIMEOUT");
    assert!(with_its_own.message().contains("70 ms"), "{with_its_own:?}");
}

#[test]
#[cfg_attr(windows, ignore = "Wine cannot carry 64 workers beside other tests")]
fn a_call_beyond_the_bound_waits_its_turn_but_not_for_ever() {
    let w = Sandbox::new(&[]);
    let mut client = Client::start(&w, &["mcp"]);
    for n in 0..64 {
        w.write(format!("{n}/file"), "");
        client.begin("wait", &json!({"cwd": n.to_string(), "until": "go"}));
    }
    eventually(|| (0..64).all(|n| w.path(format!("{n}/started")).exists()));
    assert_eq!(client.call("look", json!({})).error(12, "SERVER_BUSY")["retryable"], true);

    let waiting = client.begin("look", &json!({}));
    client.ask("ping", &json!({}));
    w.write("0/go", "");
    let answers = [client.answer(), client.answer()];
    assert!(answers.iter().all(|(_, answer)| answer.json["ok"] == true));
    assert!(answers.iter().any(|(id, _)| *id == waiting));
}

#[test]
fn closing_stdin_answers_what_is_pending_and_stops_every_child() {
    let w = Sandbox::new(&[]);
    let mut client = Client::start(&w, &["mcp"]);
    client.call("shell", json!({"script": "sleep 300 & echo $! > left"})).data();
    let left_behind = Descendant::from_file(&w.path("left"));
    let (slow, running) = sleeper(&mut client, &w, "running");
    let quick = client.begin("look", &json!({}));
    client.close_stdin();

    let [(first, finished), (second, stopped)] = [client.answer(), client.answer()];
    assert_eq!((first, second), (quick, slow));
    finished.data();
    stopped.error(130, "CANCELLED");
    assert!(client.end().success());
    assert!(!running.is_alive());
    // Only Linux tells whose an orphan is.
    if cfg!(all(target_os = "linux", not(agentcli_other_unix))) {
        assert!(!left_behind.is_alive());
    } else if left_behind.is_alive() {
        left_behind.kill();
    }
}

#[test]
#[cfg(unix)] // Signals.
fn a_slow_server_still_answers_what_was_pending_when_stdin_closed() {
    let w = Sandbox::new(&[]);
    let mut client = Client::start(&w, &["mcp"]);
    let (slow, _) = sleeper(&mut client, &w, "running");
    client.close_stdin();
    std::thread::sleep(std::time::Duration::from_millis(500));

    // This stands for a busy machine. rmcp alone would wait for only 5 s.
    let server = Pid::from_child(&client.process);
    kill_process(server, Signal::STOP).unwrap();
    std::thread::sleep(std::time::Duration::from_secs(5));
    kill_process(server, Signal::CONT).unwrap();

    let (id, stopped) = client.answer();
    assert_eq!(id, slow);
    stopped.error(130, "CANCELLED");
    assert!(client.end().success());
}

#[test]
#[cfg(unix)] // Signals.
fn sigterm_stops_the_calls_and_their_children_and_writes_no_envelope() {
    let w = Sandbox::new(&[]);
    let mut client = Client::start(&w, &["mcp", "--json"]);
    let (_, running) = sleeper(&mut client, &w, "running");
    client.begin("wait", &json!({"until": "never"}));
    eventually(|| w.path("started").exists());

    kill_process(Pid::from_child(&client.process), Signal::TERM).unwrap();
    for _ in 0..2 {
        client.answer().1.error(143, "CANCELLED");
    }
    assert_eq!(client.end().code(), Some(143));
    assert!(!running.is_alive() && w.path("cancelled").exists());
}

#[test]
#[cfg(unix)] // Signals.
fn a_call_whose_child_dies_of_the_stop_never_answers_ok() {
    for to_group in [false, true].repeat(4) {
        let w = Sandbox::new(&[]);
        let mut client = Client::greet(served(&w, &["mcp"]).process_group(0));
        let calls: Vec<_> = (0..12).map(|n| sleeper(&mut client, &w, &n.to_string())).collect();
        let send = if to_group { kill_process_group } else { kill_process };
        send(Pid::from_child(&client.process), Signal::TERM).unwrap();
        for _ in calls {
            client.answer().1.error(143, "CANCELLED");
        }
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn what_the_launcher_started_outlives_the_server() {
    let w = Sandbox::new(&[]);
    let script = r#"(sleep 300 & echo $! > pid; wait) >&- 2>&- & exec "$0" mcp"#;
    let mut client = Client::greet(w.command("sh").args(["-c", script, SERVED]));
    let bystander = Descendant::from_file(&w.path("pid"));
    client.close_stdin();
    assert!(client.end().success());
    assert!(bystander.is_alive());
    bystander.kill();
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn a_filter_on_stdout_gets_every_answer() {
    let w = Sandbox::new(&[]);
    // `tac` writes nothing until its input ends.
    let script = r#"exec > >(tac); exec "$0" mcp"#;
    let mut client = Client::spawn(w.command("bash").args(["-c", script, SERVED]));
    client.write(r#"{"jsonrpc": "2.0", "id": 7, "method": "ping"}"#);
    client.close_stdin();
    assert_eq!(client.read()["id"], 7);
}
