//! Which calls have a worker: by default, under `enable_isolation` and under `in_process`.

use crate::mcp::client::Client;
use agentcli_tests::{Answer, Descendant, IN_PROCESS, ISOLATED, Run, Sandbox};
#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use serde_json::json;
#[cfg(unix)]
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Stdio};

const UNSEEN: &str = env!("CARGO_BIN_EXE_unseen");

fn plain(w: &Sandbox, args: &[&str]) -> Command {
    let mut command = w.command(UNSEEN);
    command.args(args);
    command
}

fn isolated(w: &Sandbox, args: &[&str]) -> Command {
    let mut command = plain(w, args);
    command.env(ISOLATED, "1");
    command
}

fn in_process(w: &Sandbox, args: &[&str]) -> Command {
    let mut command = plain(w, args);
    command.env(IN_PROCESS, "1");
    command
}

#[test]
fn a_call_has_a_worker_only_if_it_needs_one() {
    let w = Sandbox::new(&["p/"]);
    let has_worker = |mut command: Command| {
        let launched = command.stdout(Stdio::piped()).spawn().unwrap();
        let id = launched.id().to_string();
        Answer::of(&launched.wait_with_output().unwrap()).data()["value"] != id
    };
    assert!(!has_worker(plain(&w, &["process"])));
    assert!(!has_worker(plain(&w, &["process", "--cwd", "p/..", "--timeout", "60s"])));
    assert!(has_worker(plain(&w, &["process", "--cwd", "p"])));
    assert!(has_worker(isolated(&w, &["process"])));
    assert!(!has_worker(in_process(&w, &["process", "--cwd", "p"])));

    let mut client = Client::greet(&mut in_process(&w, &["mcp"]));
    let answer = client.call("process", json!({"cwd": w.at("")}));
    assert_ne!(answer.data()["value"], client.process.id().to_string());
}

#[test]
fn in_process_cannot_be_combined_with_what_needs_a_worker() {
    let w = Sandbox::new(&[]);
    let answer = isolated(&w, &["shell", "echo > ran"]).env(IN_PROCESS, "1").answer();
    answer.error(1, "GENERAL_ERROR");
    assert!(answer.message().contains("`in_process`, but `enable_isolation`"), "{answer:?}");
    assert!(!w.path("ran").exists());
}

#[test]
fn strings_parsers_and_plain_children_all_see_the_base() {
    let w = Sandbox::new(&["f", "p/f", "p/p/f", "p/only"]);
    for base in [["--cwd", "p"], ["-C", "p"]] {
        let answer = plain(&w, &["read", "f", "--parsed", "only"]).args(base).answer();
        assert_eq!(
            (&answer.data()["value"], &answer.meta()["cwd"]),
            (&json!("p/f\np/only\n"), &json!(w.at("p")))
        );
    }
    assert_eq!(
        plain(&w, &["--cwd", "p", "shell", "cat f; echo $PWD"]).answer().data()["value"],
        format!("p/f\n{}\n", w.at("p"))
    );
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn the_workers_children_inherit_nothing_of_the_link() {
    let w = Sandbox::new(&["p/p/f"]);
    let probe = ["shell", "ls /dev/fd; env | grep -c AGENTCLI_WORKER"];
    assert_eq!(isolated(&w, &probe).answer().data(), plain(&w, &probe).answer().data());
    let inner =
        isolated(&w, &["--cwd", "p", "shell", &format!("{UNSEEN} --cwd p read f --output text")])
            .answer();
    assert_eq!(inner.data()["value"], "p/p/f\n");
}

#[test]
#[cfg(unix)] // Signals.
fn a_crash_is_answered_in_json_and_passed_on_in_text() {
    let w = Sandbox::new(&[]);
    for (args, signal) in
        [(&["abort"][..], 6), (&["overflow"], 6), (&["shell", "kill -KILL $PPID"], 9)]
    {
        let answer = isolated(&w, args).answer();
        assert_eq!(
            (&answer.error(1, "CRASHED")["context"]["signal"], &answer.meta()["cwd"]),
            (&json!(signal), &json!(w.at("")))
        );
        assert_eq!(
            isolated(&w, args).arg("--output=text").output().unwrap().status.signal(),
            Some(signal)
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
#[cfg_attr(agentcli_other_unix, ignore = "only Linux tells whose an orphan is")]
fn a_stop_reaches_the_orphans_of_plain_children() {
    let w = Sandbox::new(&[]);
    let child = isolated(&w, &["shell", "(sleep 600 & echo $! > new); mv new pid; sleep 600"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let orphan = Descendant::from_file(&w.path("pid"));
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    Answer::of(&child.wait_with_output().unwrap()).error(143, "CANCELLED");
    assert!(!orphan.is_alive());
}

#[test]
#[cfg(unix)] // Signals.
fn the_echo_of_a_signal_to_the_group_does_not_end_the_grace() {
    let w = Sandbox::new(&[]);
    let script = "trap 'trap \"\" TERM; sleep 0.3; touch tidied; exit' TERM; echo $$ > pid; while :; do sleep 0.02; done";
    let child =
        isolated(&w, &["shell", script]).process_group(0).stdout(Stdio::piped()).spawn().unwrap();
    Descendant::from_file(&w.path("pid"));
    kill_process_group(Pid::from_child(&child), Signal::TERM).unwrap();
    Answer::of(&child.wait_with_output().unwrap()).error(143, "CANCELLED");
    assert!(w.path("tidied").exists());
}

#[test]
fn a_raw_command_gives_a_captured_answer_when_a_flag_asks() {
    let w = Sandbox::new(&["p/f"]);
    let print = |extra: &[&str]| plain(&w, &[&["print", "--cwd", "p"], extra].concat());
    assert_eq!(print(&["f"]).output().unwrap().stdout, b"p/f\n");
    assert_eq!(
        print(&["f", "--envelope"]).answer().data(),
        &json!({"exit_code": 0, "stdout": "p/f\n", "stderr": ""})
    );
    let failed = print(&["f", "--json", "--exit", "4"]).answer();
    assert_eq!(
        (&failed.error(1, "COMMAND_FAILED")["phase"], &failed.json["data"]["exit_code"]),
        (&json!("execution"), &json!(4))
    );
    print(&["gone", "--json"]).answer().refused("does not exist", "spelling");
    print(&["f", "--json", "--exit", "99"]).answer().error(2, "UNLUCKY");
    assert!(print(&["--help", "--json"]).answer().stderr.contains("--json"));
}

#[test]
fn in_process_a_raw_command_refuses_to_answer_in_json() {
    let w = Sandbox::new(&["f"]);
    in_process(&w, &["print", "f", "--json"]).answer().refused("its own output", "Leave out");
    assert_eq!(in_process(&w, &["print", "f"]).output().unwrap().stdout, b"f\n");
}

#[test]
fn in_process_a_result_that_points_into_the_launch_directory_is_an_error() {
    let w = Sandbox::new(&["here", "both", "p/both"]);
    let answer = |mut command: Command| command.args(["--cwd", "p"]).answer();
    let wrong = answer(in_process(&w, &["locate", "both", "here"]));
    assert_eq!(wrong.error(1, "PATH_IN_LAUNCH_DIR")["context"], json!({"path": "here"}));
    assert!(wrong.json["data"].is_null());
    answer(in_process(&w, &["locate", "both", "neither"])).data();
    answer(plain(&w, &["locate", "here"])).data();
}

#[test]
fn a_relative_default_of_the_authors_own_flag_is_applied_once() {
    let w = Sandbox::new(&["dist/"]);
    let answer = plain(&w, &["site"]).answer();
    assert!(answer.json["ok"] == true && answer.meta()["cwd"] == w.at("dist"), "{answer:?}");
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn the_callers_own_git_settings_reach_a_worker() {
    let w = Sandbox::new(&["p/"]);
    w.repository("", "Someone").repository("p", "Another");
    let mut command = plain(&w, &["--cwd", "p", "shell", "git config http.proxy"]);
    command.env("GIT_CONFIG_PARAMETERS", "'http.proxy'='kept'");
    assert_eq!(command.answer().data()["value"], "kept\n");
}

#[test]
#[cfg(unix)] // Windows lets nobody remove a directory that is in use.
fn a_raw_command_that_is_refused_before_its_worker_still_answers_in_json() {
    let w = Sandbox::new(&["gone/"]);
    let script = r#"cd gone; rmdir ../gone; exec "$0" print f --json"#;
    w.command("sh").args(["-c", script, UNSEEN]).answer().refused("no longer exists", "--cwd");
}
