//! A child with a time limit of its own, and one whose output is shown and kept.

use agentcli_tests::{Answer, Descendant, Run, Sandbox, eventually};
use serde_json::json;
use std::fs::{self, File};
use std::process::{Command, Output, Stdio};
use std::{io, thread};

const EVENTS: &str = env!("CARGO_BIN_EXE_events");

fn task(w: &Sandbox, how: &str, script: &str) -> Command {
    let mut command = w.command(EVENTS);
    command.args(["task", how, script]);
    command
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
#[cfg_attr(agentcli_other_unix, ignore = "only Linux tells whose an orphan is")]
fn a_time_limit_stops_that_child_and_its_descendants_and_no_other() {
    let daemon = "sleep 60 > /dev/null 2>&1 & echo $! > earlier";
    let script = "trap '' TERM; sleep 60 & echo $! > child; (sleep 60 & echo $! > orphan); wait";
    for how in ["status", "output"] {
        let w = Sandbox::new(&[]);
        let answer = task(&w, how, script).args(["--millis=2000", "--before", daemon]).answer();
        let why = "`sh` was stopped, as it did not finish within 2s";
        assert_eq!(*answer.data(), json!({"kind": "timed out", "why": why}));
        let [earlier, child, orphan] =
            ["earlier", "child", "orphan"].map(|name| Descendant::from_file(&w.path(name)));
        assert!(earlier.is_alive() && !child.is_alive());
        earlier.kill();
        assert!(!orphan.is_alive());
    }
}

#[test]
fn a_child_that_ends_in_time_is_as_any_other_and_spawn_has_no_limit() {
    let (w, script) = (Sandbox::new(&[]), "echo out; echo err >&2; exit 3");
    let answer = task(&w, "output", script).arg("--millis=60000").answer();
    assert_eq!(*answer.data(), json!({"code": 3, "stdout": "out\n", "stderr": "err\n"}));
    let answer = task(&w, "status", script).arg("--millis=60000").answer();
    assert_eq!((answer.data(), &*answer.stderr), (&json!({"code": 3}), "out\nerr\n"));
    assert_eq!(task(&w, "spawn", "sleep 0.2").arg("--millis=1").answer().data()["code"], 0);
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn tee_shows_output_as_it_comes_and_keeps_the_end_of_it() {
    let w = Sandbox::new(&[]);
    let script =
        "printf first; until [ -e go ]; do sleep 0.02; done; seq 90000; echo why >&2; exit 4";
    let shown = File::create(w.path("shown")).unwrap();
    let tool = task(&w, "tee", script).stdout(Stdio::piped()).stderr(shown).spawn().unwrap();
    let shown = || fs::read_to_string(w.path("shown")).unwrap();
    eventually("the first word is shown", || shown().contains("first"));
    w.write("go", "");
    let answer = Answer::of(&tool.wait_with_output().unwrap());
    let all: String = (1..=90000).flat_map(|n| [n.to_string(), "\n".into()]).collect();
    let kept = &all[all.len() - 65536..];
    assert_eq!(
        *answer.data(),
        json!({"code": 4, "stdout": kept, "stderr": "why\n", "timed_out": false})
    );
    assert!(shown().replace("why\n", "").ends_with(&all));
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn tee_keeps_the_output_of_a_child_that_times_out() {
    let script = "trap 'echo last; exit 0' TERM; echo first; sleep 60 & wait";
    let answer = task(&Sandbox::new(&[]), "tee", script).arg("--millis=2000").answer();
    let data = answer.data();
    assert_eq!((&data["stdout"], &data["timed_out"]), (&json!("first\nlast\n"), &json!(true)));
}

#[test]
fn a_daemon_that_holds_the_pipes_is_left_running_with_a_warning() {
    for how in ["tee", "output"] {
        let (w, script) = (Sandbox::new(&[]), "sleep 60 & echo $! > daemon; echo started");
        let answer = task(&w, how, script).arg("--millis=50000").answer();
        let daemon = Descendant::from_file(&w.path("daemon"));
        assert!(daemon.is_alive() && answer.data()["stdout"] == "started\n");
        daemon.kill();
        assert_eq!(answer.warning_codes(), ["OUTPUT_STILL_OPEN"]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn output_that_passes_through_a_slow_filter_is_waited_for() {
    let script = "exec bash -c 'exec > >(sleep .3; cat); echo hi'";
    for (how, limit) in [("output", Some("60000")), ("tee", Some("60000")), ("tee", None)] {
        let w = Sandbox::new(&[]);
        let limit = limit.map(|millis| format!("--millis={millis}"));
        let answer = task(&w, how, script).args(limit).answer();
        assert_eq!(answer.data()["stdout"], "hi\n", "{how}");
        assert_eq!(answer.warning_codes(), [""; 0]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn a_filter_is_waited_for_while_it_keeps_writing() {
    let script = "seq 12 | while read n; do sleep .25; echo $n; done &";
    let answer = task(&Sandbox::new(&[]), "tee", script).answer();
    assert!(answer.data()["stdout"].as_str().unwrap().ends_with("11\n12\n"), "{answer:?}");
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn the_limit_of_tee_holds_though_nobody_reads_stderr() {
    let w = Sandbox::new(&[]);
    let mut tool = task(&w, "tee", "yes");
    // An agent is told of a long answer on stderr, which must not hold it up either.
    tool.env("AI_AGENT", "1");
    tool.arg("--millis=1000").stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut tool = tool.spawn().unwrap();
    let _unread = tool.stderr.take();
    let stdout = tool.stdout.take().unwrap();
    let reader = thread::spawn(|| io::read_to_string(stdout).unwrap());
    eventually("the tool ends", || tool.try_wait().unwrap().is_some());
    let status = tool.wait().unwrap();
    let stdout = reader.join().unwrap().into_bytes();
    let answer = Answer::of(&Output { status, stdout, stderr: Vec::new() });
    assert_eq!(answer.data()["timed_out"], true);
    assert_eq!(answer.warning_codes(), ["OUTPUT_NOT_SHOWN"]);
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn an_answer_in_text_does_not_wait_for_that_stderr_either() {
    for (limit, exit_code) in [("--millis=1000", 0), ("--timeout=1s", 10)] {
        let w = Sandbox::new(&[]);
        let mut tool = task(&w, "tee", "yes");
        tool.args([limit, "--output=text"]).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut tool = tool.spawn().unwrap();
        eventually("the tool ends", || tool.try_wait().unwrap().is_some());
        assert_eq!(tool.wait().unwrap().code(), Some(exit_code));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn tee_does_not_garble_a_progress_bar() {
    let w = Sandbox::new(&[]);
    let script = "printf 'one '; until [ -e go ]; do sleep 0.02; done; printf 'line\\nrest'";
    let mut terminal = agentcli_tests::Terminal::start(&w, &[EVENTS, "task", "tee", script], &[]);
    terminal.wait_for("1/2 working");
    w.write("go", "");
    let (_, shown) = terminal.finish();
    // What a line holds after it was last wiped is what stays on the screen.
    let kept: Vec<_> = shown.lines().filter_map(|line| line.rsplit("\x1b[2K").next()).collect();
    assert_eq!(kept[..2], ["one line", "rest"], "{shown:?}");
}
