//! Harm to others, and false success.

use super::{ADOPTED, EVENTS, FAULTS, run};
use agentcli_tests::{Run, Sandbox, eventually};
#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process};
use std::io::Read;
use std::process::Stdio;
use std::time::Duration;

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_ends_a_persons_loop() {
    let w = Sandbox::new(&[]);
    let script = r#"for n in 1 2; do "$0" shell 'test -e once && exit; touch once; echo begun; sleep 600'; done; echo went on"#;
    let mut terminal = agentcli_tests::Terminal::start(&w, &["bash", "-c", script, EVENTS], &[]);
    terminal.wait_for("begun").type_in("\x03");
    let shown = terminal.finish().1;
    assert!(shown.contains("cancelled by SIGINT") && !shown.contains("went on"), "{shown}");
}

#[test]
#[cfg(unix)] // Signals.
fn a_slow_reader_gets_the_whole_answer_after_a_signal() {
    let w = Sandbox::new(&[]);
    let mut child = run(&w, EVENTS, &["list", "20000"]).stdout(Stdio::piped()).spawn().unwrap();
    let (mut stdout, mut line) = (child.stdout.take().unwrap(), Vec::new());
    eventually("the answer begins", || rustix::io::ioctl_fionread(&stdout).unwrap() > 0);
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    // Slowly enough to outlast the two seconds of grace.
    while (&mut stdout).take(20_000).read_to_end(&mut line).unwrap() > 0 {
        std::thread::sleep(Duration::from_millis(120));
    }
    child.wait().unwrap();
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&line).unwrap()["data"]["total"], 20000);
}

#[test]
#[cfg_attr(windows, ignore = "it needs signals")]
fn a_signal_to_a_forked_copy_ends_only_that() {
    assert_eq!(run(&Sandbox::new(&[]), FAULTS, &["fork"]).answer().data()["value"], "Some(15)");
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn a_timeout_covers_finding_the_base() {
    let w = Sandbox::new(&["hung/"]);
    // It stands in for a mount that never answers.
    let hang =
        w.library("int pause(void); char *realpath(const char *a, char *b) { for (;;) pause(); }");
    let mut command =
        run(&w, "timeout", &["-k1", "60", "env", &format!("LD_PRELOAD={hang}"), EVENTS]);
    let answer = command.args(["greet", "--cwd", "hung", "--timeout", "50ms"]).answer();
    assert_eq!(answer.error(10, "TIMEOUT")["phase"], "validation");
}

#[test]
#[cfg_attr(windows, ignore = "it needs ulimit")]
fn a_limit_on_file_size_costs_only_the_saved_copy() {
    let w = Sandbox::new(&[]);
    let adopted = [ADOPTED, "--json", "sh", "seq 5000"];
    for argv in [&[EVENTS, "list", "5000"][..], &adopted] {
        let answer = run(&w, "sh", &["-c", r#"ulimit -f 1; exec "$@" --max-output 1000"#, "sh"])
            .args(argv)
            .answer();
        assert_eq!((answer.warning_codes(), w.snapshot("").len()), (vec!["OUTPUT_NOT_SAVED"], 1));
        let listed = answer.data()["items"].as_array().map(Vec::len);
        assert_eq!(
            listed.or(answer.data()["stdout"].as_str().map(|text| text.lines().count())),
            Some(5000)
        );
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs signals")]
fn children_can_be_waited_for_though_the_launcher_ignores_them() {
    let w = Sandbox::new(&[]);
    let ignoring = |argv: &[&str]| run(&w, "env", &["--ignore-signal=CHLD"]).args(argv).answer();
    assert_eq!(ignoring(&[FAULTS, "child", "echo done"]).data()["value"], "done\n");
    assert_eq!(ignoring(&[ADOPTED, "--json", "sh", "echo done"]).data()["stdout"], "done\n");
}
