//! Which signal reaches whom, in a sandbox too.

use super::{ADOPTED, EVENTS, FAULTS, run};
use crate::mcp::client::Client;
use agentcli_tests::{Answer, Descendant, Run, Sandbox, eventually, skip};
#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;
use std::fs;
use std::process::{Command, Stdio};

/// It logs each signal, and takes a while to remove its lock.
const LOCKER: &str = r#"trap 'echo TERM >> log; exit' TERM
for name in INT HUP; do trap "echo $name >> log; stop=1" $name; done
touch lock; echo begun >&2
while [ -z "$stop" ]; do sleep 0.05; done; sleep 0.3; rm lock"#;

fn log(w: &Sandbox) -> (String, bool) {
    (fs::read_to_string(w.path("log")).unwrap_or_default(), w.path("lock").exists())
}

#[test]
#[cfg(unix)] // Signals.
fn children_get_the_signal_that_the_tool_got_and_time_to_act_on_it() {
    for (signal, name, exit) in [(Signal::INT, "INT\n", 130), (Signal::HUP, "HUP\n", 143)] {
        for argv in [[ADOPTED, "--json", "become"], [EVENTS, "--json", "shell"]] {
            let w = Sandbox::new(&[]);
            let mut command = run(&w, "env", &["--default-signal"]);
            let tool = command.args(argv).arg(LOCKER).stdout(Stdio::piped()).stderr(Stdio::null());
            let tool = tool.spawn().unwrap();
            eventually("the lock is taken", || w.path("lock").exists());
            kill_process(Pid::from_child(&tool), signal).unwrap();
            Answer::of(&tool.wait_with_output().unwrap()).error(exit, "CANCELLED");
            assert_eq!(log(&w), (name.to_owned(), false), "{argv:?}");
        }
    }
}

#[test]
#[cfg(unix)] // Signals.
fn a_server_passes_its_signal_on_once() {
    for (argv, tool) in [([ADOPTED, "--mcp"], "become"), ([FAULTS, "mcp"], "child")] {
        let w = Sandbox::new(&[]);
        let mut client = Client::greet(run(&w, "env", &["--default-signal"]).args(argv));
        client.begin(tool, &json!({"script": LOCKER}));
        eventually("the lock is taken", || w.path("lock").exists());
        kill_process(Pid::from_child(&client.process), Signal::INT).unwrap();
        client.answer().1.error(130, "CANCELLED");
        assert_eq!(log(&w), ("INT\n".to_owned(), false), "{argv:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_reaches_a_child_once() {
    for argv in [[ADOPTED, "--json", "become", LOCKER], [EVENTS, "--json", "shell", LOCKER]] {
        let w = Sandbox::new(&[]);
        let mut terminal = agentcli_tests::Terminal::start(&w, &argv, &[]);
        eventually("the lock is taken", || w.path("lock").exists());
        terminal.type_in("\x03");
        assert!(terminal.finish().1.contains("CANCELLED"));
        assert_eq!(log(&w), ("INT\n".to_owned(), false), "{argv:?}");
    }
}

#[test]
#[cfg(unix)] // Signals.
fn a_flood_of_signals_does_not_block_the_stop() {
    let w = Sandbox::new(&[]);
    let script =
        "trap '' USR1; trap 'touch asked' TERM; echo $$ > pid; while :; do sleep 0.05; done";
    // Linux adds this slack to a sleep each time a signal interrupts it. It is usually 50 µs.
    let launch = r#"echo 50000000 > /proc/self/timerslack_ns; exec "$0" "$@""#;
    let mut tool = run(&w, "sh", &["-c", launch, ADOPTED, "--timeout", "1500ms", "become", script]);
    let mut tool = tool.stderr(Stdio::null()).spawn().unwrap();
    let id = Pid::from_child(&tool);
    eventually("the tool ends", || {
        if w.path("asked").exists() {
            (0..20_000).for_each(|_| kill_process(id, Signal::USR1).unwrap());
        }
        tool.try_wait().unwrap().is_some()
    });
    assert_eq!(tool.wait().unwrap().code(), Some(10));
}

#[test]
#[cfg(unix)] // Signals.
fn a_child_that_starts_during_the_stop_does_not_survive() {
    let w = Sandbox::new(&[]);
    let mut tool = run(&w, EVENTS, &["linger"]);
    let tool = tool.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    eventually("the command runs", || w.path("ready").exists());
    kill_process(Pid::from_child(&tool), Signal::TERM).unwrap();
    let answer = Answer::of(&tool.wait_with_output().unwrap());
    assert!(!Descendant::with_id(&answer.json["data"]["result"]["child"].to_string()).is_alive());
}

/// `script` runs under `unshare` with `options`; `None` if this machine allows no such thing.
pub(super) fn unshared(w: &Sandbox, options: &str, script: &str) -> Option<Command> {
    if !run(w, "unshare", &["-r", options, "true"]).status().is_ok_and(|status| status.success()) {
        skip("`unshare` cannot make a namespace");
        return None;
    }
    Some(run(w, "unshare", &["-r", options, "sh", "-c", script, "sh"]))
}

/// The namespace outlives the tool, and then says whether anything still holds the lock.
const THEN_LOOK: &str = r#""$@" --timeout 1s; code=$?; flock -n held touch free; exit $code"#;

#[test]
#[cfg(not(agentcli_other_unix))]
#[cfg_attr(windows, ignore = "it needs Linux's namespaces")]
fn descendants_are_stopped_though_proc_is_an_outer_namespaces() {
    let script = "exec 9> held; flock 9; (sleep 600 &); env -i sleep 600";
    for argv in [&[ADOPTED, "--json", "sh"][..], &[ADOPTED, "sh"], &[EVENTS, "shell"]] {
        let w = Sandbox::new(&[]);
        let Some(mut command) = unshared(&w, "-fp", THEN_LOOK) else { return };
        let output = command.args(argv).arg(script).output().unwrap();
        assert_eq!(output.status.code(), Some(10), "{output:?}");
        assert!(
            w.path("free").exists() && !format!("{output:?}").contains("STILL_RUNNING"),
            "{output:?}"
        );
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs Linux's namespaces")]
fn a_child_is_stopped_though_no_process_can_be_listed_and_the_answer_warns() {
    let w = Sandbox::new(&[]);
    let blind = format!("mount -t tmpfs none /proc; mount --bind /dev/null /bin/ps; {THEN_LOOK}");
    let Some(mut command) = unshared(&w, "-fpm", &blind) else { return };
    command.args([EVENTS, "shell", "exec 9> held; flock 9; exec sleep 600"]);
    let answer = command.answer();
    answer.error(10, "TIMEOUT");
    assert_eq!((answer.warning_codes(), w.path("free").exists()), (vec!["STILL_RUNNING"], true));
}
