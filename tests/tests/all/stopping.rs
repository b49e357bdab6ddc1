//! Signals and timeouts: one answer, and no child left behind.

use agentcli_tests::{Answer, Descendant, Run, Sandbox, eventually};
#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use serde_json::json;
#[cfg(unix)]
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};

const EVENTS: &str = env!("CARGO_BIN_EXE_events");

/// Starts a command in a process group of its own, and waits until it is under way.
#[cfg(unix)] // Signals.
fn start(w: &Sandbox, args: &[&str]) -> Child {
    let mut command = w.command(EVENTS);
    let child = command
        .args(args)
        .process_group(0)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    eventually("the command starts", || w.path("ready").exists());
    child
}

#[cfg(unix)] // Signals.
fn stop(child: Child, signal: Signal) -> Answer {
    kill_process(Pid::from_child(&child), signal).unwrap();
    Answer::of(&child.wait_with_output().unwrap())
}

/// Waits until the processes listed in `pids` are dead, if not yet reaped.
#[track_caller]
fn assert_all_die(w: &Sandbox, count: usize) {
    let pids = std::fs::read_to_string(w.path("pids")).unwrap();
    assert_eq!(pids.lines().count(), count);
    for pid in pids.lines() {
        eventually("the child dies", || !agentcli_tests::Descendant::with_id(pid).is_alive());
    }
}

/// A shell, its child, and an orphan that has left the tree.
const FAMILY: &str = "echo $$ >> pids; sleep 600 & echo $! >> pids; (sleep 600 & echo $! >> pids); touch ready; wait";

#[test]
#[cfg(unix)] // Signals.
fn a_signal_is_answered_even_when_the_command_is_blocked() {
    for (signal, exit_code) in [(Signal::TERM, 143), (Signal::INT, 130)] {
        let w = Sandbox::new(&[]);
        let answer = stop(start(&w, &["block"]), signal);
        assert_eq!(answer.error(exit_code, "CANCELLED")["phase"], "execution");
        assert_eq!(
            (&answer.json["data"], &answer.meta()["cwd"]),
            (&json!({"partial": true}), &json!(w.at("")))
        );
    }
}

#[test]
#[cfg(unix)] // Signals.
fn a_storm_of_signals_gives_one_envelope() {
    let w = Sandbox::new(&[]);
    let mut child =
        start(&w, &["shell", "trap '' TERM; echo $$ > pids; touch ready; exec sleep 600"]);
    while child.try_wait().unwrap().is_none() {
        kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
        std::thread::sleep(std::time::Duration::from_micros(200));
    }
    Answer::of(&child.wait_with_output().unwrap()).error(143, "CANCELLED");
    assert_all_die(&w, 1);
}

#[test]
#[cfg(unix)] // Signals.
fn a_command_that_watches_for_cancellation_keeps_its_result() {
    let w = Sandbox::new(&[]);
    let result = json!({"done": 3, "late_child": "cannot run `true`: the call has been cancelled"});
    assert_eq!(
        stop(start(&w, &["cooperate"]), Signal::TERM).json["data"],
        json!({"partial": true, "result": result})
    );
}

#[test]
#[cfg(unix)] // Signals.
fn the_data_of_a_failure_after_cancellation_is_kept() {
    let w = Sandbox::new(&[]);
    let answer = stop(start(&w, &["cooperate", "--fail"]), Signal::TERM);
    assert_eq!(answer.json["data"], json!({"partial": true, "result": [3]}));
    assert_eq!(answer.error(143, "CANCELLED")["cause"], "STOPPED: stopped");
}

#[test]
fn a_timeout_is_answered_and_is_retryable_only_for_a_safe_command() {
    let w = Sandbox::new(&[]);
    assert_eq!(
        w.command(EVENTS).args(["block", "--timeout", "100ms"]).answer().error(10, "TIMEOUT")["retryable"],
        false
    );
    assert_eq!(w.command(EVENTS).arg("slow").answer().error(10, "TIMEOUT")["retryable"], true);
    w.command(EVENTS).args(["greet", "--timeout", "1h"]).answer().data();

    let text = w.command(EVENTS).args(["slow", "--output", "text"]).output().unwrap();
    assert_eq!(text.status.code(), Some(10));
    assert!(text.stderr.starts_with(b"error: the command did not finish within 100 ms"));
}

#[test]
#[cfg(unix)] // Signals.
fn the_flag_overrides_the_declared_timeout() {
    let w = Sandbox::new(&[]);
    assert!(
        w.command(EVENTS).args(["slow", "--timeout", "0.15"]).answer().message().contains("150 ms")
    );
    let child = start(&Sandbox::new(&[]), &["slow", "--timeout", "0"]);
    std::thread::sleep(std::time::Duration::from_millis(400));
    stop(child, Signal::TERM).error(143, "CANCELLED");
}

#[test]
#[cfg(target_os = "linux")]
#[cfg_attr(agentcli_other_unix, ignore = "only Linux tells whose an orphan is")]
fn children_and_their_descendants_are_stopped() {
    let w = Sandbox::new(&[]);
    stop(start(&w, &["shell", FAMILY]), Signal::TERM).error(143, "CANCELLED");
    assert_all_die(&w, 3);

    let w = Sandbox::new(&[]);
    Answer::of(&start(&w, &["shell", FAMILY, "--timeout=2s"]).wait_with_output().unwrap())
        .error(10, "TIMEOUT");
    assert_all_die(&w, 3);
}

#[test]
#[cfg(unix)] // Signals.
fn children_that_a_library_started_are_stopped_too() {
    let w = Sandbox::new(&[]);
    stop(
        start(&w, &["shell", "--unmanaged", "echo $$ > pids; touch ready; exec sleep 600"]),
        Signal::INT,
    )
    .error(130, "CANCELLED");
    assert_all_die(&w, 1);
}

#[test]
#[cfg(unix)] // Signals.
fn a_child_is_asked_first_and_killed_if_it_stays() {
    let w = Sandbox::new(&[]);
    let script =
        "trap 'touch asked' TERM; echo $$ > pids; touch ready; while :; do sleep 0.05; done";
    stop(start(&w, &["shell", script]), Signal::TERM).error(143, "CANCELLED");
    assert!(w.path("asked").exists());
    assert_all_die(&w, 1);
}

#[test]
#[cfg(unix)] // Signals.
fn children_die_with_a_kill_of_the_whole_group() {
    let w = Sandbox::new(&[]);
    let mut child = start(&w, &["shell", FAMILY]);
    kill_process_group(Pid::from_child(&child), Signal::KILL).unwrap();
    child.wait().unwrap();
    assert_all_die(&w, 3);
}

#[test]
#[cfg(unix)] // Signals.
fn ctrl_c_on_the_group_is_a_cancellation_and_not_the_childs_failure() {
    let w = Sandbox::new(&[]);
    let child = start(&w, &["shell", "touch ready; exec sleep 600"]);
    kill_process_group(Pid::from_child(&child), Signal::INT).unwrap();
    Answer::of(&child.wait_with_output().unwrap()).error(130, "CANCELLED");
}

#[test]
#[cfg(unix)] // Signals.
fn a_command_with_its_own_handler_keeps_the_signal() {
    let w = Sandbox::new(&[]);
    assert_eq!(stop(start(&w, &["graceful"]), Signal::TERM).data()["value"], "drained");
}

#[test]
#[cfg(unix)] // Signals.
fn a_hang_up_is_answered_unless_it_is_ignored() {
    for (disposition, signal) in
        [("--default-signal=HUP", "SIGHUP"), ("--ignore-signal=HUP", "SIGTERM")]
    {
        let w = Sandbox::new(&[]);
        let child = w
            .command("env")
            .args([disposition, EVENTS, "block"])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        eventually("the command starts", || w.path("ready").exists());
        kill_process(Pid::from_child(&child), Signal::HUP).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(100));
        assert!(stop(child, Signal::TERM).message().ends_with(signal));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_child_inherited_from_the_launcher_is_spared() {
    let script = r#"exec > >(cat); exec "$0" block --timeout 100ms"#;
    Sandbox::new(&[]).command("bash").args(["-c", script, EVENTS]).answer().error(10, "TIMEOUT");
}

#[test]
#[cfg(unix)] // Signals.
fn a_signal_ends_a_process_whose_answer_nobody_reads() {
    let w = Sandbox::new(&[]);
    let (_unread, mut full) = std::io::pipe().unwrap();
    rustix::io::ioctl_fionbio(&full, true).unwrap();
    while std::io::Write::write(&mut full, &[0; 4096]).is_ok() {}
    let mut child =
        w.command(EVENTS).args(["block", "--timeout=300ms"]).stdout(full).spawn().unwrap();
    std::thread::sleep(std::time::Duration::from_secs(1));
    eventually("it ends", || {
        kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
        child.try_wait().unwrap().is_some()
    });
}

/// Another PID namespace can hold a tool with the same id.
#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn a_marker_cannot_be_guessed_from_the_process_id() {
    let w = Sandbox::new(&[]);
    let script = r#"
        (env AGENTCLI_CALL_$$_0=1 sleep 300 >&- 2>&- & echo $! > pid)
        exec "$0" shell 'sleep 300' --timeout 300ms"#;
    w.command("sh").args(["-c", script, EVENTS]).answer().error(10, "TIMEOUT");
    let bystander = Descendant::from_file(&w.path("pid"));
    assert!(bystander.is_alive());
    bystander.kill();
}
